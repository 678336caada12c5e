#!/usr/bin/env python3
"""Packs a binary for this machine, validates the packages, and uses each as its installer would.

    packaging/check.py target/release/moatless-mcp

It needs npm, and the makers' validators on PATH: `mcpb` from @anthropic-ai/mcpb, and `claude` from
@anthropic-ai/claude-code. Everything runs in a temporary folder, with an empty home folder.
"""

import json
import os
import platform
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
QUERY = "how are passwords hashed"


class Machine:
    """A user's machine with one project on it."""

    def __init__(self, base: Path) -> None:
        self.base, self.dist, self.project = base, base / "dist", base / "my project"
        self.env = {"HOME": str(base / "home"), "PATH": os.environ["PATH"]}
        self.env["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
        self.project.mkdir()
        (self.project / "auth.py").write_text("def hash_password(text):\n    return text\n")

    def run(self, *words: str | Path, status: int = 0) -> str:
        done = subprocess.run(
            words, check=False, cwd=self.project, env=self.env, capture_output=True, text=True
        )
        if done.returncode != status:
            sys.exit(f"{words} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def unpack(self, pattern: str) -> Path:
        """Like Claude Desktop, this keeps no file's mode."""
        (archive,) = self.dist.glob(pattern)
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(self.base / archive.stem)
        return self.base / archive.stem


def check_npm(machine: Machine) -> None:
    prefix = machine.base / "npm"
    machine.run("npm", "install", "--offline", "--prefix", prefix, *machine.dist.glob("*.tgz"))
    launcher = prefix / "node_modules/.bin/moatless-mcp"
    assert "auth.py:1-2" in machine.run(launcher, "search", QUERY)
    machine.run(launcher, "call", "no_such_tool", status=1)
    machine.run(launcher, "--no-such-flag", status=2)

    pipe = subprocess.PIPE
    with subprocess.Popen(
        [launcher], cwd=machine.project, env=machine.env, stdin=pipe, stdout=pipe
    ) as server:
        assert server.stdin and server.stdout
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdin.flush()
        assert b"result" in server.stdout.readline()
        server.terminate()
        # With stdin still open, the server ends only if the signal reaches it, and then with 0.
        assert server.wait(60) == 0


def check_bundle(machine: Machine) -> None:
    folder = machine.unpack("*.mcpb")
    machine.run("mcpb", "validate", folder / "manifest.json")
    launch = json.loads((folder / "manifest.json").read_text())["server"]["mcp_config"]
    words = [
        word.replace("${__dirname}", str(folder)).replace(
            "${user_config.workspace}", str(machine.project)
        )
        for word in [launch["command"], *launch["args"]]
    ]
    assert "auth.py:1-2" in machine.run(*words, "search", QUERY)


def check_plugin(machine: Machine) -> None:
    folder = machine.unpack("*-plugin.zip")
    for name in ("plugin.json", "marketplace.json"):
        machine.run("claude", "plugin", "validate", "--strict", folder / ".claude-plugin" / name)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    target = f"{platform.machine().replace('arm64', 'aarch64')}-{platform.system().lower()}"
    with tempfile.TemporaryDirectory() as base:
        machine = Machine(Path(base))
        build: list[str | Path] = [sys.executable, HERE / "build.py", "--out", machine.dist]
        machine.run(
            *build, "--repository", "example/example", f"{target}={Path(sys.argv[1]).resolve()}"
        )
        for check in (check_npm, check_bundle, check_plugin):
            check(machine)
            print(f"{check.__name__}: ok", flush=True)


if __name__ == "__main__":
    main()
