#!/usr/bin/env python3
"""How the tools' cost grows with their job, and what they do past their limits. Linux only.

    bench/growth.py target/release/moatless-mcp [JOB...]

Each job runs at a usual size and at ten times that, on a new server whose data segment is capped at
1 GiB. A job whose name starts with `past_` runs once. The script exits 1 if an answer is wrong, or
if processor time or memory grows much faster than the job.
"""

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from time import perf_counter

from client import Broken, Json, require
from place import MB, MEMORY_CAP, Place

# Ten times the job may cost this many times as much, which allows for noise and for sorting.
MOST_GROWTH = 16
# Shorter times are too noisy to compare.
LEAST_MILLISECONDS = 40
PEAK = "peak memory, MB"

# A tool, its arguments, and words that its answer must have.
Step = tuple[str, Json, str]
# A job fills the workspace and then yields its calls. The server starts at the first of them.
Job = Callable[[Place, int], Iterator[Step]]


def write_users(place: Place, files: int, uses: int = 1) -> None:
    """Writes `hub`, and files that each call it from one of their 21 functions."""
    place.write("core.py", "def hub(rows):\n    return rows\n")
    helpers = "".join(f"def helper_{n}(rows):\n    return rows * {n}\n" for n in range(20))
    for n in range(files):
        user = f"def user_{n}(rows):\n" + "    hub(rows)\n" * uses
        place.write(f"pkg{n // 100}/m{n}.py", f"from core import hub\n{user}{helpers}")


def rename(place: Place, files: int) -> Iterator[Step]:
    write_users(place, files)
    yield "rename_symbol", {"name": "hub", "new_name": "centre"}, f"in {files + 1} files"
    yield "move_file", {"file_path": "core.py", "new_path": "base.py"}, "Moved"
    user = (place.root / "pkg0/m0.py").read_text()
    require(user.startswith("from base import centre\n"), "a user was not mended")
    yield "undo_edit", {"steps": 2}, "Undid this edit: Renamed"
    move = {"file_path": "core.py", "span_id": "hub", "action": "move", "to_file": "base.py"}
    yield "edit_symbol", move, "Moved"


def review(place: Place, files: int) -> Iterator[Step]:
    write_users(place, files)
    place.commit()
    write_users(place, files, uses=2)
    yield "review_changes", {}, f"definitions: {files} changed"


def batch(place: Place, files: int) -> Iterator[Step]:
    write_users(place, files)
    (place.root / "all").mkdir()
    for folder in list(place.root.glob("pkg*")):
        folder.rename(place.root / "all" / folder.name)
    paths = [str(path.relative_to(place.root)) for path in place.root.glob("all/*/*.py")]
    edits = [{"file_path": path, "old_str": "* 19", "new_str": "* 91"} for path in paths]
    yield "edit_files", {"edits": edits}, f"Replaced {files} matches"
    yield "delete_file", {"file_path": "all"}, f"with {files} files"


def hub(place: Place, callers: int) -> Iterator[Step]:
    write_users(place, callers)
    imports = "".join(f"from pkg{n // 100}.m{n} import user_{n}\n" for n in range(callers))
    calls = "".join(f"    user_{n}([])\n" for n in range(callers))
    place.write("top.py", f"{imports}def top():\n{calls}")
    yield "trace_calls", {"name": "hub", "depth": 3}, " top"
    yield "trace_calls", {"name": "top", "direction": "callees"}, " hub (core.py:1)"
    yield "trace_calls", {"name": "top", "to": "hub"}, f"{callers - 5} more are as short"


def worktrees(place: Place, count: int) -> Iterator[Step]:
    write_users(place, 500)
    place.commit()
    for n in range(count):
        place.git("worktree", "add", "--quiet", f"../tree{n}")
    for n in range(count):
        there = {"workspace": f"tree{n}"}
        yield "write_file", {**there, "file_path": "own.py", "content": f"N_{n} = 1\n"}, f"tree{n}"
        yield "find_symbol", {**there, "name": f"N_{n}"}, "own.py:1"
        yield "find_references", {**there, "name": "hub"}, "500 call"


def write_notebook(place: Place, size: int) -> None:
    """A tenth of it is code, and the rest is outputs."""
    cells = []
    for n in range(size // 2000):
        source = [f"def cell_{n}_(rows):\n", f"    cell_{max(n - 1, 0)}_(rows)\n"]
        source += ["    rows = sorted(rows, reverse=True)\n"] * 4
        outputs = [{"output_type": "display_data", "data": {"image/png": "A" * 1500}}]
        cells.append({"cell_type": "code", "metadata": {}, "outputs": outputs, "source": source})
    place.write("a.ipynb", json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1))


def notebook(place: Place, size: int) -> Iterator[Step]:
    write_notebook(place, size)
    file = {"file_path": "a.ipynb"}
    yield "view_code", {**file, "span_ids": ["cell_7_"]}, "def cell_7_(rows):"
    yield "find_function", {"function_name": "cell_7_"}, "function cell_7_"
    yield "grep", {"pattern": "cell_7_"}, "def cell_7_(rows):"
    yield (
        "string_replace",
        {**file, "old_str": "def cell_7_(", "new_str": 'def cell_7_(a="", *'},
        "Replaced",
    )
    code = {"span_id": "cell_9_", "action": "replace", "code": "def cell_9_(rows):\n    pass"}
    yield "edit_symbol", {**file, **code}, "Replaced"
    json.loads((place.root / "a.ipynb").read_text())


def make_edits(place: Place, edits: int, padding: int) -> Iterator[Step]:
    place.write("a.txt", "<0>\n" + ("x" * 99 + "\n") * (padding // 100))
    for n in range(edits):
        change = {"file_path": "a.txt", "old_str": f"<{n}>", "new_str": f"<{n + 1}>"}
        yield "string_replace", change, "Replaced"


def journal(place: Place, edits: int) -> Iterator[Step]:
    yield from make_edits(place, edits, padding=20_000)
    yield "undo_edit", {"steps": edits}, "Undid"
    require((place.root / "a.txt").read_text().startswith("<0>"), "not all was undone")


def history(place: Place, commits: int) -> Iterator[Step]:
    """The definition changes only in the first commit, so every later one has to be passed."""
    stream = ""
    for n in range(commits):
        text = f"def old():\n    pass\n\n\ndef busy():\n    return {n}\n"
        stream += f"commit refs/heads/main\ncommitter a <a@example.com> {n} +0000\n"
        stream += f"data <<END\nStep {n}.\nEND\nM 644 inline a.py\ndata <<END\n{text}END\n"
    place.root.mkdir(parents=True)
    place.git("init", "--initial-branch=main")
    place.git("fast-import", "--quiet", stdin=stream)
    place.git("reset", "--hard")
    yield "file_history", {"file_path": "a.py", "span_id": "old"}, "Step 0."


def namesakes(place: Place, classes: int) -> Iterator[Step]:
    for n in range(classes):
        method = f'public String toString() {{ return "{n}"; }}'
        place.write(f"p{n // 100}/C{n}.java", f"package p{n // 100};\nclass C{n} {{ {method} }}\n")
    yield "find_references", {"name": "toString"}, f"{classes} lines in {classes} files"


def subclasses(place: Place, classes: int) -> Iterator[Step]:
    """Each class extends the one before it."""
    for n in range(classes):
        base = f" extends C{n - 1}" if n else ""
        place.write(f"C{n}.java", f"class C{n}{base} {{ void run() {{}} }}\n")
    yield "find_references", {"name": "C0.run"}, f"{classes} lines in {classes} files"


def past_rename(place: Place, uses: int) -> Iterator[Step]:
    write_users(place, 200, uses // 200)
    yield "rename_symbol", {"name": "hub", "new_name": "centre"}, "too many uses"
    yield "trace_calls", {"name": "hub"}, "find_references"


def past_edit(place: Place, size: int) -> Iterator[Step]:
    files = size // MB
    for n in range(files):
        place.write(f"all/{n}.txt", "old\n" + ("x" * 1023 + "\n") * 1024)
    swap = {"old_str": "old", "new_str": "new", "expected_count": files}
    yield "replace_in_files", swap, "over the limit"
    yield "delete_file", {"file_path": "all"}, "Nothing was changed"


def past_review(place: Place, size: int) -> Iterator[Step]:
    place.write("README", "")
    place.commit()
    for n in range(size // MB):
        place.write(f"{n}.txt", f"{n:31}\n" * (MB // 32))
    yield "review_changes", {}, "too much has changed"


def past_notebook(place: Place, size: int) -> Iterator[Step]:
    write_notebook(place, size)
    yield "view_code", {"file_path": "a.ipynb"}, "over the limit"
    yield "find_function", {"function_name": "cell_7_"}, "Skipped 1 file"


def past_journal(place: Place, size: int) -> Iterator[Step]:
    padding = 4 * MB
    edits = size // (2 * padding)
    yield from make_edits(place, edits, padding)
    yield "undo_edit", {"steps": edits}, "Give fewer steps"
    yield "undo_edit", {"steps": 60}, "Undid"


SIZES: dict[Job, list[int]] = {
    rename: [200, 2000],
    review: [100, 1000],
    batch: [100, 1000],
    hub: [150, 1500],
    worktrees: [2, 20],
    notebook: [MB, 10 * MB],
    journal: [100, 1000],
    history: [200, 2000],
    namesakes: [2000, 20_000],
    subclasses: [500, 5000],
    past_rename: [220_000],
    past_edit: [140 * MB],
    past_review: [100 * MB],
    past_notebook: [12 * MB],
    past_journal: [560 * MB],
}


def measure(job: Job, place: Place, size: int) -> dict[str, float]:
    """The milliseconds that each tool's calls took together, and the server's peak memory."""
    steps, costs = job(place, size), defaultdict[str, float](float)
    first = next(steps)
    with closing(place.serve(MEMORY_CAP)) as server:
        server.wait_for_index()
        for tool, arguments, expected in chain([first], steps):
            started, used = perf_counter(), server.cpu_seconds()
            answer = server.call(tool, **arguments)
            costs[f"{tool}, ms"] += 1000 * (perf_counter() - started)
            costs[f"{tool}, ms of CPU"] += 1000 * (server.cpu_seconds() - used)
            require(expected in answer, f"{tool} at {size} lacks {expected!r}: {answer[:300]}")
        costs[PEAK] = server.memory_mb("VmHWM")
    return costs


def run(job: Job, binary: Path) -> None:
    results = []
    for size in SIZES[job]:
        with tempfile.TemporaryDirectory(prefix="growth-") as folder:
            results.append(measure(job, Place(binary, Path(folder)), size))
    rows = [("size", SIZES[job])] + [(what, [it[what] for it in results]) for what in results[0]]
    for what, figures in rows:
        print(f"{job.__name__:14}{what:30}" + "".join(f"{it:12,.0f}" for it in figures), flush=True)
    for what, usual in results[0].items():
        allowed = MOST_GROWTH * (usual if what == PEAK else max(usual, LEAST_MILLISECONDS))
        # The time on the clock also depends on the disk and on other programs.
        is_judged = not what.endswith(", ms")
        require(not is_judged or results[-1][what] <= allowed, f"{what} grows faster than the job")


def main() -> int:
    jobs = {job.__name__: job for job in SIZES}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", type=Path)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"default all: {', '.join(jobs)}")
    options, status = parser.parse_args(), 0
    if unknown := set(options.jobs) - set(jobs):
        parser.error(f"no such job: {', '.join(unknown)}")
    for name in options.jobs or jobs:
        try:
            run(jobs[name], options.binary.resolve())
        except (Broken, TimeoutError) as failure:
            print(f"{name:14}FAILED: {failure!r}", flush=True)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
