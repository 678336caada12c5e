#!/usr/bin/env python3
"""Robustness runs against a release binary, on Linux. Each exits 1 if what it checks does not hold.

    bench/stress.py {idle,edits,mixed,limits} target/release/moatless-mcp

Every run makes its own workspace and cache in a temporary folder.
"""

import argparse
import random
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from client import Broken, Json, Server, require
from place import MB, MEMORY_CAP, Place

FILES = 200
CALLS = 10_000
MIXED_SECONDS = 200
AT_ONCE = 32
LARGEST_FILE = 10 * MB
SEARCH_TIMEOUT = 5


def module(name: str) -> str:
    """About 5 kB of Python, whose first function is `name`."""
    helpers = (
        f"def helper_{n}(rows):\n    return [row * {n} for row in rows]\n" for n in range(90)
    )
    return f"def {name}():\n    pass\n" + "".join(helpers)


def populate(place: Place) -> None:
    for number in range(FILES):
        place.write(f"pkg{number % 10}/m{number}.py", module(f"mark_{number}_0_"))


def settle() -> None:
    """Long enough for the index to compact."""
    time.sleep(3)


def require_level(what: str, samples: list[float], slack: float) -> None:
    """The second half of the samples may not exceed the first by more than a fifth and `slack`."""
    print(f"{what} (MB): {' '.join(f'{sample:.1f}' for sample in samples)}")
    half = len(samples) // 2
    require(max(samples[half:]) <= 1.2 * max(samples[:half]) + slack, f"{what} grows")


def idle(place: Place) -> None:
    """An idle server uses no CPU."""
    populate(place)
    with closing(place.serve()) as server:
        server.wait_for_index()
        server.call("write_file", file_path="new.py", content=module("fresh"))
        # The threads that served the calls end after ten seconds.
        time.sleep(15)
        before = server.nanoseconds_by_thread()
        time.sleep(30)
        used = sum(
            now - before.get(task, 0) for task, now in server.nanoseconds_by_thread().items()
        )
    print(f"{used / 1e6:.3f} ms of CPU in 30 idle seconds, over {len(before)} threads")
    require(used < 1e6, "the server works while idle")


def edits(place: Place) -> None:
    """Edits, each followed by a look-up, leave memory and the cache bounded."""
    populate(place)
    memory, cache = [], []
    with closing(place.serve()) as server:
        server.wait_for_index()
        for step in range(CALLS):
            turn, number = divmod(step, FILES)
            path = f"pkg{number % 10}/m{number}.py"
            old, new = f"mark_{number}_{turn}_", f"mark_{number}_{turn + 1}_"
            server.call("string_replace", file_path=path, old_str=old, new_str=new)
            found = server.call("find_function", function_name=new)
            require(found.startswith(f"{path}:1-2"), f"after edit {step}: {found}")
            if (step + 1) % (CALLS // 10) == 0:
                memory.append(server.memory_mb())
                settle()
                cache.append(place.cache_mb())
        print(f"{CALLS} edits, each found at once; peak {server.memory_mb('VmHWM'):.0f} MB")
    require_level("heap", memory, slack=5)
    require_level("cache", cache, slack=1)


class Worker:
    """One of the concurrent callers, whose every call has a known right answer.

    It alone changes its two files and its line of the shared file. One file defines a function,
    and the other calls it.
    """

    def __init__(self, place: Place, number: int) -> None:
        self.place, self.number, self.random = place, number, random.Random(number)
        self.version = self.moves = self.tally = 0
        self.user = f"own/user{number}.py"
        self.save()

    @property
    def stem(self) -> str:
        return f"w{self.number}_{self.moves}"

    @property
    def path(self) -> str:
        return f"own/{self.stem}.py"

    @property
    def name(self) -> str:
        return f"own_{self.number}_{self.version}_"

    @property
    def line(self) -> str:
        return f"<{self.number}> {self.tally}\n"

    def texts(self) -> dict[str, str]:
        use = f"def use_{self.number}_():\n    {self.name}()\n"
        user = f"from own.{self.stem} import {self.name}\n{use}"
        return {self.path: module(self.name), self.user: user}

    def save(self) -> None:
        for path, text in self.texts().items():
            self.place.write(path, text)

    def step(self, servers: list[Server]) -> None:
        if self.random.random() < 0.15:
            self.version += 1
            self.save()
        choose = self.edit if self.random.random() < 0.35 else self.look_up
        tool, arguments, expected = choose()
        answer = self.random.choice(servers).call(tool, **arguments)
        require(expected in answer, f"expected {expected!r} from {tool} in: {answer}")
        for path, text in self.texts().items():
            found = (self.place.root / path).read_text()
            require(found == text, f"{path} starts {found[:80]!r} after: {answer}")

    def edit(self) -> tuple[str, Json, str]:
        name, path, line, kind = self.name, self.path, self.line, self.random.randrange(6)
        if kind < 2:
            self.tally += 1
            change = {"file_path": "shared.txt", "old_str": line, "new_str": self.line}
            return "string_replace", change, "Replaced 1 match"
        if kind == 2:
            self.moves += 1
            return "move_file", {"file_path": path, "new_path": self.path}, "Moved"
        self.version += 1
        if kind == 3:
            return "rename_symbol", {"name": name, "new_name": self.name}, "3 places in 2 files"
        swap: Json = {"old_str": name, "new_str": self.name}
        if kind == 4:
            return "replace_in_files", {**swap, "expected_count": 3}, "Replaced 3 matches"
        each = [{**swap, "file_path": path, "occurrence": 0} for path in self.texts()]
        return "edit_files", {"edits": each}, "Replaced 3 matches"

    def look_up(self) -> tuple[str, Json, str]:
        name, path, user = self.name, self.path, self.user
        definition, caller = f"{path}:1-2 function {name}", f"use_{self.number}_"
        removal = {"file_path": path, "span_id": name, "action": "delete", "dry_run": True}
        choices: list[tuple[str, Json, str]] = [
            ("read_file", {"file_path": "shared.txt"}, self.line),
            ("grep", {"pattern": name}, f"{path}:1"),
            ("find_function", {"function_name": name}, definition),
            ("find_symbol", {"name": name, "file_path": user, "line": 3}, definition),
            ("view_code", {"file_path": path, "span_ids": [name]}, definition),
            ("semantic_search", {"query": name}, f"{path}:1"),
            ("explore", {"query": name}, definition),
            ("find_references", {"name": name}, f"{user}:3: [call in {caller}]"),
            ("trace_calls", {"name": name}, f"  {user}:3 {caller}\n"),
            ("review_changes", {"file_pattern": user}, f"+    {name}()"),
            ("edit_symbol", removal, f"{user}:"),
            ("delete_file", {"file_path": path, "dry_run": True}, f"{user}:1"),
        ]
        return self.random.choice(choices)


def churn(place: Place, done: threading.Event) -> int:
    """Creates, renames and deletes files that no worker owns. Returns how many rounds it made."""
    rounds = 0
    while not done.wait(0.02):
        rounds += 1
        place.write("churn/new/a.py", module(f"churn_{rounds}"))
        (place.root / "churn/new").rename(place.root / "churn/old")
        (place.root / "churn/old/a.py").unlink()
    return rounds


def mixed(place: Place) -> None:
    """Concurrent calls to two servers, while files change outside, lose no edit and err nowhere."""
    populate(place)
    place.write("own/__init__.py", "")
    place.commit()
    done, memory = threading.Event(), []
    with closing(place.serve()) as first, closing(place.serve()) as second:
        workers = [Worker(place, number) for number in range(AT_ONCE)]
        place.write("shared.txt", "".join(worker.line for worker in workers))
        first.wait_for_index()
        second.wait_for_index()
        started, calls = time.monotonic(), 0

        def work_for_a_tenth(worker: Worker) -> int:
            steps, end = 0, time.monotonic() + MIXED_SECONDS / 10
            while time.monotonic() < end:
                worker.step([first, second])
                steps += 1
            return steps

        with ThreadPoolExecutor(AT_ONCE + 1) as pool:
            rounds = pool.submit(churn, place, done)
            try:
                for _ in range(10):
                    calls += sum(pool.map(work_for_a_tenth, workers))
                    memory.append(max(first.memory_mb(), second.memory_mb()))
            finally:
                done.set()
        seconds = time.monotonic() - started
        settle()
        cache = place.cache_mb()
    shared = (place.root / "shared.txt").read_text()
    require(shared == "".join(worker.line for worker in workers), "an edit was lost")
    print(
        f"{calls} calls in {seconds:.0f} s, all answered rightly;"
        f" {sum(worker.tally for worker in workers)} edits of one file, none lost;"
        f" {rounds.result()} folders renamed meanwhile; cache {cache:.1f} MB"
    )
    require_level("heap of the larger server", memory, slack=10)


@dataclass(frozen=True)
class Trial:
    """A call on a workspace of one file, and words that its answer must have."""

    title: str
    tool: str
    arguments: Json
    expected: str
    path: str = "a.txt"
    text: str = "a" * 60 + "\n"


def trials() -> Iterator[Trial]:
    def grep(title: str, pattern: str, expected: str, **file: str) -> Trial:
        return Trial(title, "grep", {"pattern": pattern}, expected, **file)

    def replace(title: str, old: str, new: str, expected: str, text: str) -> Trial:
        arguments = {"file_path": "a.txt", "old_str": old, "new_str": new, "occurrence": 0}
        return Trial(title, "string_replace", arguments, expected, text=text)

    def outline(title: str, path: str, unit: str, end: str = "") -> Trial:
        text = unit * ((LARGEST_FILE - len(end)) // len(unit)) + end
        return Trial(title, "view_code", {"file_path": path}, f"{path} (", path, text)

    huge, noise = "a" * LARGEST_FILE, random.Random(1).randbytes(LARGEST_FILE // 2).hex()
    yield grep("pattern of 10 MB", huge, "limit")
    yield grep("regex too large", r"(\w{900}){900}", "limit")
    yield grep("look-around too large", r"(?=a)(\w{900}){900}", "Error:")
    yield grep("regex nested 4,000 deep", "(" * 4000 + ")" * 4000, "nested")
    yield grep("exponential backtracking", r"(a|aa)+\1(?=b)", "backtracks")
    yield grep("quadratic backtracking on 10 MB", r"(?<!b)a*(?=b)", "backtracks", text=huge)
    yield grep("slow regex on 10 MB", r"[0-7]\w{200}[^\w]", "Partial", text=noise)
    yield grep("slow look-ahead on 10 MB", r"(?=\w*\W)\w", "Partial", text=noise)
    yield Trial("query of 10 MB", "semantic_search", {"query": noise}, "limit")
    yield Trial("name of 10 MB", "find_symbol", {"name": huge}, "1000 bytes")
    yield Trial("path of 10 MB", "read_file", {"file_path": huge}, "not a valid path")
    yield Trial("glob of 10 MB", "find_files", {"pattern": huge}, "limit")
    yield Trial("glob of 2^32 choices", "find_files", {"pattern": "{a,b}" * 32}, "No match")
    yield Trial("glob of 500 stars", "find_files", {"pattern": "*a" * 500}, "No match")
    yield Trial("file too large", "read_file", {"file_path": "a.txt"}, "limit", text=huge + "a")
    yield Trial("write too large", "write_file", {"file_path": "b", "content": huge + "a"}, "limit")
    yield replace("10 million matches", "a", "b", "matches in one file", huge)
    yield replace("a million matches in one line", "a", "\n", "Replaced", "a........." * 10**6)
    yield replace("edit that would give 1 TB", "a", "b" * MB, "limit", "a" * 10**6)
    yield replace("edit of 10 million lines", "a", "b", "Replaced", "\n" * 10**7 + "a")
    yield replace("miss of 5 million lines", "b\n" * 5 * 10**6, "", "not in", "a\n" * 5 * 10**6)
    yield outline("10 MB of functions", "a.py", "def f(a): return a\n")
    yield outline("10 MB of open brackets", "a.js", "([{")
    yield outline("10 MB in one expression", "a.rs", "1+", "1")
    yield outline("10 MB of nested classes", "a.java", "class A{")
    yield outline("10 MB of C declarations", "a.c", "int a;")
    yield outline("10 MB of broken C++", "a.cpp", "a<b<(c,")


def limits(place: Place) -> None:
    """Input past each limit is refused or cut short, and the server lives, under a memory cap."""
    failures = []
    for number, trial in enumerate(trials()):
        own = Place(place.binary, place.folder / str(number))
        own.write(trial.path, trial.text)
        with closing(own.serve(MEMORY_CAP, SEARCH_TIMEOUT)) as server:
            started = time.monotonic()
            try:
                answer = server.call(trial.tool, **trial.arguments)
                cost = f"{time.monotonic() - started:6.2f} s {server.cpu_seconds():6.2f} s of CPU"
                require(trial.expected in answer, answer[:200])
                server.wait_for_index()
                print(f"{trial.title:34} {cost} {server.memory_mb('VmHWM'):5.0f} MB")
            except (Broken, TimeoutError) as failure:
                print(f"{trial.title:34} FAILED: {failure!r}")
                failures.append(trial.title)
    require(not failures, ", ".join(failures))


def main() -> int:
    runs: list[Callable[[Place], None]] = [idle, edits, mixed, limits]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    for run in runs:
        command = commands.add_parser(run.__name__, help=run.__doc__)
        command.add_argument("binary", type=Path)
        command.set_defaults(run=run)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="stress-") as folder:
        try:
            options.run(Place(options.binary.resolve(), Path(folder)))
        except Broken as failure:
            print(f"FAILED: {failure}")
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
