#!/usr/bin/env python3
"""Scores `explore` on questions about how something works.

    bench/ranking/flows.py BINARY --repos DIR

A line of the set has `github`, `commit`, `root`, `query` and the `steps` of its true answer, each
`path Qualified.name`. A step counts if one line of the answer has both its location and its name.
DIR holds a clone of each repository, named `owner+name`.
"""

import argparse
import json
import re
import subprocess
from pathlib import Path
from statistics import fmean

from samples import check_out

HERE = Path(__file__).resolve().parent


def is_shown(step: str, answer: str) -> bool:
    path, name = map(re.escape, step.split())
    return bool(re.search(rf"{path}:\d.*(?<!\w){name}(?!\w)", answer))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("binary")
    parser.add_argument("--repos", type=Path, required=True)
    parser.add_argument("--set", type=Path, default=HERE / "flows.jsonl")
    parser.add_argument(
        "--work",
        type=Path,
        default=HERE.parents[1] / "target/ranking",
        help="for trees and indexes",
    )
    options = parser.parse_args()
    shares = []
    for line in options.set.read_text("utf-8").splitlines():
        label = json.loads(line)
        tree = check_out(
            options.repos, options.work, label["github"], label["commit"], label["root"]
        )
        flags = ["--workspace", str(tree), "--cache-dir", str(options.work / "cache")]
        arguments = json.dumps({"query": label["query"]})
        answer = subprocess.check_output(
            [options.binary, *flags, "call", "explore", arguments], text=True
        )
        missed = [step for step in label["steps"] if not is_shown(step, answer)]
        shares.append(1 - len(missed) / len(label["steps"]))
        print(f"{shares[-1]:.2f} {label['query']}", *missed, sep="\n  missed ")
    print(f"steps {fmean(shares):.3f}")


if __name__ == "__main__":
    main()
