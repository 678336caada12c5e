#!/usr/bin/env python3
"""Times the server beside ripgrep and Universal Ctags, on Linux, and prints a column per tree.

    bench/speed.py target/release/moatless-mcp TREE...

The names asked for are a seeded sample of the functions that ctags finds once in the tree, and
every look-up and grep must name their file. One scratch file is written into each tree and removed.
"""

import argparse
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from client import Server, milliseconds, require

PROBES = 15

# A function's name, and the file that defines it.
Probe = tuple[str, str]


def choose_probes(tags: Path) -> list[Probe]:
    places = defaultdict(list)
    with tags.open(errors="replace") as lines:
        for line in lines:
            if found := re.match(r'([a-z]+(?:_[a-z]+){2,})\t(\S+\.(?:py|c))\t.*;"\tf\b', line):
                places[found[1]].append(found[2])
    unique = sorted((name, paths[0]) for name, paths in places.items() if len(paths) == 1)
    return random.Random(1).sample(unique, PROBES)


def median_ms(ask: Callable[[str, str], object], probes: list[Probe]) -> float:
    return statistics.median(milliseconds(partial(ask, *probe)) for probe in probes)


def look_up(server: Server, name: str, path: str) -> None:
    require(path in server.call("find_function", function_name=name), f"{name} was not found")


def ask_about(server: Server, tool: str, name: str, path: str) -> None:
    require(path in server.call(tool, name=name), f"{tool} did not find {name}")


def grep(server: Server, pattern: str, path: str) -> None:
    answer = server.call("grep", pattern=pattern)
    require(path in answer or "There are more" in answer, f"{pattern} was not found")


def as_regex(name: str) -> str:
    """Leaves the gram filter only the two ends of the name."""
    first, _, *rest = name.split("_")
    return rf"\b{first}_\w+_{'_'.join(rest)}\("


def edit_and_ask_ms(server: Server, tree: Path) -> float:
    scratch, times = tree / "speed_scratch.py", []
    try:
        for number in range(PROBES):
            scratch.write_text(f"def scratch_{number}():\n    pass\n")
            times.append(milliseconds(partial(look_up, server, f"scratch_{number}", scratch.name)))
    finally:
        scratch.unlink()
    return statistics.median(times)


def measure(binary: Path, tree: Path, scratch: Path) -> dict[str, str]:
    def run(*command: str | Path) -> None:
        subprocess.run(
            command, cwd=tree, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True
        )

    def since(start: float) -> float:
        return 1000 * (time.perf_counter() - start)

    ms = {"`ctags -R`": milliseconds(partial(run, "ctags", "-R", "-f", scratch / "tags", "."))}
    probes = choose_probes(scratch / "tags")
    ms["One ripgrep search"] = median_ms(lambda name, _: run("rg", "-nS", name, "."), probes)
    command: list[str | Path] = [binary, "--workspace", tree, "--cache-dir", scratch / "cache"]
    started = time.perf_counter()
    with closing(Server(command)) as server:
        ms["Start to handshake"] = since(started)
        look_up(server, *probes[0])
        ms["Start to first symbol, no index"] = since(started)
        server.wait_for_index()
        ms["Start to full index"] = since(started)
        ms["`find_function`"] = median_ms(partial(look_up, server), probes[1:])
        ms["`grep`, literal"] = median_ms(partial(grep, server), probes)
        ms["`grep`, regex"] = median_ms(
            lambda name, path: grep(server, as_regex(name), path), probes
        )
        ms["`semantic_search`"] = median_ms(
            lambda name, _: server.call("semantic_search", query=name.replace("_", " ")), probes
        )
        for tool in ("find_references", "trace_calls"):
            ms[f"`{tool}`"] = median_ms(partial(ask_about, server, tool), probes)
        ms["Outside edit to answer"] = edit_and_ask_ms(server, tree)
        size = server.call("workspace_info").split("files: ")[1].splitlines()[0]
        megabytes = {"Heap": server.memory_mb(), "Peak resident": server.memory_mb("VmHWM")}
    started = time.perf_counter()
    with closing(Server(command)) as server:
        server.wait_for_index()
        ms["Restart to full index"] = since(started)
    megabytes["Cache on disk"] = sum(it.stat().st_size for it in scratch.rglob("*.seg")) / 2**20
    times = {
        name: f"{it / 1000:.1f} s" if it >= 1000 else f"{it:.3g} ms" for name, it in ms.items()
    }
    return {"Files": size, **times, **{name: f"{it:.0f} MB" for name, it in megabytes.items()}}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", type=Path)
    parser.add_argument("trees", type=Path, nargs="+", help="of Python or C")
    options = parser.parse_args()
    columns = []
    for tree in options.trees:
        with tempfile.TemporaryDirectory(prefix="speed-") as scratch:
            columns.append(measure(options.binary.resolve(), tree.resolve(), Path(scratch)))
    print("| |", *(f"{tree.name} |" for tree in options.trees))
    print("|---" * (len(columns) + 1) + "|")
    for row in columns[0]:
        print(f"| {row} |", *(f"{column[row]} |" for column in columns))


if __name__ == "__main__":
    main()
