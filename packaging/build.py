#!/usr/bin/env python3
"""Packs built binaries for npm, Claude Desktop and the MCP registry, and packs the plugin.

    packaging/build.py --repository OWNER/NAME --out dist TARGET=BINARY...

TARGET is a Rust target, such as x86_64-unknown-linux-gnu. It needs Python 3.11 and npm, and
publishes nothing.
"""

import argparse
import hashlib
import json
import shutil
import subprocess
import tempfile
import tomllib
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
CRATE = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]
NAME: str = CRATE["name"]
VERSION: str = CRATE["version"]
ABOUT = {key: CRATE[key] for key in ("version", "description", "license", "keywords")}
REGISTRY_SCHEMA = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json"

# Parts of a Rust target, and Node's names for them.
SYSTEMS = {"linux": "linux", "darwin": "darwin", "windows": "win32"}
PROCESSORS = {"x86_64": "x64", "aarch64": "arm64"}

Json = dict[str, Any]


@dataclass(frozen=True)
class Binary:
    system: str
    processor: str
    path: Path

    @property
    def package(self) -> str:
        return f"{NAME}-{self.system}-{self.processor}"

    @property
    def file_name(self) -> str:
        return f"{NAME}.exe" if self.system == "win32" else NAME


def parse_binary(text: str) -> Binary:
    target, _, path = text.partition("=")
    parts = target.split("-")
    system = next((SYSTEMS[part] for part in parts if part in SYSTEMS), None)
    if system is None or parts[0] not in PROCESSORS:
        raise argparse.ArgumentTypeError(f"{target} is not a target that is packaged")
    if not Path(path).is_file():
        raise argparse.ArgumentTypeError(f"{text} names no file; write TARGET=BINARY")
    return Binary(system, PROCESSORS[parts[0]], Path(path))


def as_text(value: Json) -> str:
    return json.dumps(value, indent=2) + "\n"


def pack_for_npm(manifest: Json, program: Path, program_name: str, out: Path) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "package.json").write_text(as_text(manifest))
        for name in ("LICENSE", "README.md"):
            shutil.copy(ROOT / name, folder)
        shutil.copyfile(program, folder / program_name)
        (folder / program_name).chmod(0o755)
        command = [shutil.which("npm") or "npm", "pack", "--silent", "--pack-destination", str(out)]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def build_npm_packages(binaries: list[Binary], repository: str, out: Path) -> None:
    about = ABOUT | {"repository": f"github:{repository}"}
    for binary in binaries:
        platform = {"os": [binary.system], "cpu": [binary.processor], "preferUnplugged": True}
        pack_for_npm(
            {"name": binary.package} | about | platform, binary.path, binary.file_name, out
        )
    launcher = {
        "mcpName": f"io.github.{repository}",
        "bin": {NAME: "launcher.js"},
        "engines": {"node": ">=18"},
        "optionalDependencies": {binary.package: VERSION for binary in binaries},
    }
    pack_for_npm({"name": NAME} | about | launcher, HERE / "npm/launcher.js", "launcher.js", out)


def build_bundle(binary: Binary, out: Path) -> Path:
    """One for each target, since a bundle's manifest can tell systems apart but not processors."""
    entry_point = f"server/{binary.file_name}"
    words = ["${__dirname}/" + entry_point, "--workspace", "${user_config.workspace}"]
    if binary.system != "win32":
        # Claude Desktop is reported to unpack a bundle without the permission to run its files.
        words = ["/bin/sh", "-c", 'chmod u+x "$0"; exec "$0" "$@"', *words]
    launch = {
        "command": words[0],
        "args": words[1:],
        "env": {"MOATLESS_READ_ONLY": "${user_config.read_only}"},
    }
    manifest = json.loads((HERE / "bundle/manifest.json").read_text()) | ABOUT
    manifest["server"] = {"type": "binary", "entry_point": entry_point, "mcp_config": launch}
    manifest["compatibility"] = {"platforms": [binary.system]}
    bundle = out / f"{binary.package}.mcpb"
    with zipfile.ZipFile(bundle, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", as_text(manifest))
        archive.write(ROOT / "LICENSE", "LICENSE")
        archive.write(binary.path, entry_point)
    return bundle


def build_plugin(out: Path) -> None:
    plugin = HERE / "plugin"
    if json.loads((plugin / ".claude-plugin/plugin.json").read_text())["version"] != VERSION:
        raise SystemExit(f"Set the version in the plugin's plugin.json to {VERSION}.")
    shutil.make_archive(str(out / f"{NAME}-claude-plugin"), "zip", plugin)


def build_registry_entry(bundles: list[Path], repository: str, out: Path) -> None:
    site, stdio = f"https://github.com/{repository}", {"transport": {"type": "stdio"}}
    packages: list[Json] = [{"registryType": "npm", "identifier": NAME, "version": VERSION}]
    for bundle in bundles:
        packages.append(
            {
                "registryType": "mcpb",
                "identifier": f"{site}/releases/download/v{VERSION}/{bundle.name}",
                "fileSha256": hashlib.sha256(bundle.read_bytes()).hexdigest(),
            }
        )
    entry = {
        "$schema": REGISTRY_SCHEMA,
        "name": f"io.github.{repository}",
        "description": CRATE["description"],
        "version": VERSION,
        "repository": {"url": site, "source": "github"},
        "packages": [package | stdio for package in packages],
    }
    (out / "server.json").write_text(as_text(entry))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--repository", required=True, metavar="OWNER/NAME", help="on GitHub")
    parser.add_argument("--out", type=Path, default=ROOT / "dist")
    parser.add_argument("binaries", nargs="+", type=parse_binary, metavar="TARGET=BINARY")
    arguments = parser.parse_args()
    out: Path = arguments.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    build_plugin(out)
    build_npm_packages(arguments.binaries, arguments.repository, out)
    bundles = [build_bundle(binary, out) for binary in arguments.binaries]
    build_registry_entry(bundles, arguments.repository, out)


if __name__ == "__main__":
    main()
