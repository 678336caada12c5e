#!/usr/bin/env python3
"""Lets a real project's type checker and tests judge renames, moves and the choice of tests.

    refactoring.py {renames,moves,bugs} BINARY CHECKOUT --sources GLOB [--check CMD] --test CMD

CHECKOUT is a clean git checkout with its dependencies installed. It is edited and put back.

    renames  sampled definitions, through `rename_symbol`
    moves    by turns a definition to a new file, a definition to another source file, and a file
    bugs     one-line bugs, each of which `run_tests` with `changed` must catch if any test does

A rename or a move is `done` if the checker has no more findings than before and the tests pass,
`refused` if the server changed nothing, and else `broken`. The last line printed is JSON.
"""

import argparse
import json
import random
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from client import Json, Server, require

OUTLINE_ROW = re.compile(r"^( *)(\d+)-(\d+) (\w+) ([\w$#]+)", re.MULTILINE)
FINDING = re.compile(r"\berror\b[: ]")
COUNT = re.compile(r"(\d+) (?:passed|failed|skipped)")
SLIPS = [
    (r" === ", " !== "),
    (r" !== ", " === "),
    (r" == ", " != "),
    (r" != ", " == "),
    (r" is not ", " is "),
    (r" is None", " is not None"),
    (r" && ", " || "),
    (r" and ", " or "),
    (r" <=? ", " > "),
    (r" >=? ", " < "),
    (r"if not ", "if "),
    (r"if \(!", "if ("),
]


@dataclass(frozen=True)
class Definition:
    path: Path
    name: str
    line: int
    is_top_level: bool


@dataclass
class Trial:
    server: Server
    options: argparse.Namespace
    sources: list[Path]
    random: random.Random

    def run(self, command: str) -> subprocess.CompletedProcess[str]:
        folder = self.options.checkout
        return subprocess.run(
            command, shell=True, cwd=folder, capture_output=True, text=True, check=False
        )

    def findings(self) -> list[str]:
        run = self.run(self.options.check)
        found = [line for line in run.stdout.splitlines() if FINDING.search(line)]
        require(bool(found) or run.returncode == 0, f"the checker crashed: {run.stderr}")
        return found

    def tests_pass(self) -> bool:
        return self.run(self.options.test).returncode == 0

    def definitions(self) -> Iterator[Definition]:
        for path in self.sources:
            lines = (self.options.checkout / path).read_text().split("\n")
            outline = self.server.call("view_code", file_path=str(path))
            for margin, first, last, _, name in OUTLINE_ROW.findall(outline):
                word = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
                numbers = range(int(first), int(last) + 1)
                line = next((it for it in numbers if word.search(lines[it - 1])), int(first))
                yield Definition(path, name, line, not margin)

    def renames(self) -> Iterator[tuple[str, Json]]:
        for it in self.random.sample(list(self.definitions()), self.options.count or 30):
            new = it.name + ("_ANEW" if it.name.isupper() else "Anew")
            place = {"name": it.name, "file_path": str(it.path), "line": it.line}
            yield "rename_symbol", {**place, "new_name": new}

    def moves(self) -> Iterator[tuple[str, Json]]:
        movable = [it for it in self.definitions() if it.is_top_level]
        for turn, it in enumerate(self.random.sample(movable, self.options.count or 10)):
            move = {"file_path": str(it.path), "span_id": it.name, "action": "move"}
            others = [path for path in self.sources if path != it.path]
            if turn % 3 == 0:
                yield "edit_symbol", {**move, "to_file": str(it.path.with_stem("split_off"))}
            elif turn % 3 == 1:
                yield "edit_symbol", {**move, "to_file": str(self.random.choice(others))}
            else:
                new = it.path.parent / "moved" / it.path.with_stem(f"{it.path.stem}_anew").name
                yield "move_file", {"file_path": str(it.path), "new_path": str(new)}

    def judge(self, edits: Iterator[tuple[str, Json]]) -> Json:
        known = self.findings()
        counts = Counter(dict.fromkeys(("done", "refused", "broken", "not_restored"), 0))
        for tool, arguments in list(edits):
            answer = self.server.call(tool, **arguments)
            if answer.startswith("Error:"):
                outcome, reason = "refused", answer.split("\n")[0]
            else:
                found = self.findings()
                is_sound = len(found) <= len(known) and self.tests_pass()
                outcome = "done" if is_sound else "broken"
                reason = next((it for it in found if it not in known), "a test fails")
                self.server.call("undo_edit")
            if outcome != "done":
                print(outcome, json.dumps(arguments), reason[:200], flush=True)
            counts[outcome] += 1
            counts["not_restored"] += bool(self.run("git status --porcelain").stdout)
        return dict(counts)

    def slips(self) -> Iterator[tuple[Path, int, str]]:
        """A path, a line's index and its faulty text, from each source file in turn."""
        by_file = []
        for path in self.sources:
            lines = enumerate((self.options.checkout / path).read_text().split("\n"))
            code = [it for it in lines if re.match(r"\s*(\} else )?(if|elif|while|return) ", it[1])]
            faulty = [
                (path, index, re.sub(old, new, line, count=1))
                for index, line in code
                for old, new in SLIPS
                if re.search(old, line)
            ]
            by_file.append(self.random.sample(faulty, len(faulty)))
        while by_file := [it for it in by_file if it]:
            yield from [it.pop() for it in by_file]

    def bugs(self) -> Json:
        total = tests_run(self.server.call("run_tests", test_path=self.options.suite))
        counts, shares = Counter(dict.fromkeys(("caught", "missed", "harmless"), 0)), []
        for path, index, faulty in list(self.slips())[: self.options.count or 20]:
            file = self.options.checkout / path
            original = file.read_text()
            lines = original.split("\n")
            file.write_text("\n".join([*lines[:index], faulty, *lines[index + 1 :]]))
            try:
                answer = self.server.call("run_tests", changed=True, timeout_seconds=60)
                if re.search(r"\d+ failed|tests were stopped", answer):
                    outcome = "caught"
                else:
                    outcome = "harmless" if self.tests_pass() else "missed"
            finally:
                file.write_text(original)
            if outcome == "missed":
                print(outcome, f"{path}:{index + 1}: {faulty.strip()}", flush=True)
            counts[outcome] += 1
            # A run that could not load its tests, or was stopped, did not count them.
            if not re.search(r"could not be (loaded|run)|tests were stopped", answer):
                shares.append(tests_run(answer) / total)
        return {**counts, "tests": total, "mean_share_run": round(sum(shares) / len(shares), 2)}


def tests_run(answer: str) -> int:
    summaries = (line for line in answer.split("\n") if "(exit " in line)
    return sum(int(number) for line in summaries for number in COUNT.findall(line))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=("renames", "moves", "bugs"))
    parser.add_argument("binary", type=Path)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--sources", required=True, help="a glob of the files to change")
    parser.add_argument("--check", default="true", help="the type checker's command")
    parser.add_argument("--test", required=True, help="the command for the whole suite")
    parser.add_argument("--suite", help="the test_path of the whole suite, if it needs one")
    parser.add_argument("--count", type=int, help="30 renames, 10 moves or 20 bugs by default")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    found = options.checkout.glob(options.sources)
    sources = sorted(path.relative_to(options.checkout) for path in found)
    server = Server([options.binary, "--workspace", options.checkout])
    try:
        server.wait_for_index()
        trial = Trial(server, options, sources, random.Random(options.seed))
        require(not trial.run("git status --porcelain").stdout, "the checkout is not clean")
        require(trial.tests_pass(), "the tests fail before any change")
        if options.part == "bugs":
            print(json.dumps(trial.bugs()))
        else:
            edits = trial.renames() if options.part == "renames" else trial.moves()
            print(json.dumps(trial.judge(edits)))
    finally:
        server.close()


if __name__ == "__main__":
    main()
