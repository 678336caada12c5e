"""A made-up workspace with its own cache, for the robustness runs."""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from client import Server

MB = 1 << 20
MEMORY_CAP = 1024 * MB


@dataclass(frozen=True)
class Place:
    """A binary, and the folder that holds its workspace and cache."""

    binary: Path
    folder: Path

    @property
    def root(self) -> Path:
        return self.folder / "workspace"

    @property
    def cache(self) -> Path:
        return self.folder / "cache"

    def write(self, path: str, text: str) -> None:
        """Saves by rename, so that a reader sees one version or the other."""
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=self.folder, delete=False) as saved:
            saved.write(text)
        os.replace(saved.name, self.root / path)

    def serve(self, memory_cap: int | None = None, search_seconds: int = 30) -> Server:
        command: list[str | Path] = [
            self.binary,
            "--workspace",
            self.root,
            "--cache-dir",
            self.cache,
        ]
        env = {"HOME": str(self.folder), "MOATLESS_SEARCH_TIMEOUT": str(search_seconds)}
        env["PATH"] = os.environ["PATH"]
        return Server(command, env, memory_cap)

    def git(self, *arguments: str, stdin: str = "") -> None:
        identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"]
        command = ["git", *identity, "-c", "gc.auto=0", *arguments]
        subprocess.run(
            command, cwd=self.root, input=stdin, text=True, check=True, stdout=subprocess.DEVNULL
        )

    def commit(self) -> None:
        self.git("init", "--initial-branch=main")
        self.git("add", "--all")
        self.git("commit", "--message=Start")

    def cache_mb(self) -> float:
        return sum(file.stat().st_size for file in self.cache.rglob("*.seg")) / MB
