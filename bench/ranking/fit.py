#!/usr/bin/env python3
"""Fits the ranker's weights to labelled queries, and cross-validates them by repository.

    pip install numpy scipy
    cargo build --release --bins --example ranking_signals
    bench/ranking/fit.py SET.jsonl... --repos DIR [--vectors] [--ablate] [--write]

A line of a set has `github`, `commit`, `root` (the folder searched), `query`, `relevant` (paths
under `root`) and optionally `symbols` or `spans`. DIR holds a clone of each, named `owner+name`.
"""

import argparse
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from model import COLUMNS, Model, fit
from samples import Names, Sample, load

PROJECT = Path(__file__).resolve().parents[2]
FOLDS = 6
# As in src/search/rank/mod.rs.
HITS, DISTINCT_HITS, REPEAT_COST = 10, 5, (5.0, 0.4)
# Signals that are left out together, by patterns of their names.
GROUPS = {
    "best chunks' text": "Chunk|Chunk[A-Z].*|NextChunks|TypeChunk|Joint|Local.*",
    "definitions' names": "Name|NameSpelled|NameLead|Spelled|Outline",
    "whole file's text": "Whole.*|Cover|Topic",
    "file's name and folder": "Stem.*|Folder",
    "exact definitions": "Defines.*|.*Mentioned.*",
    "title and first words": ".*Lead",
    "joined pairs": "Pair|CompoundLead",
    "paths and frames": "PathNamed|LastFrame|AtLine",
    "phrases": "Phrase|Quoted",
    "tests named for a file": "Tested",
    "size and place": "Size|Chunks|Depth|Older|Bodies",
    "roles": "Test|Docs|Example|Other",
}

Figures = dict[str, float]


def score(model: Model, sample: Sample) -> Figures:
    """What the query's ten hits would earn."""
    mix, label = model.mix([sample])[0], sample.label
    scores = sample.signals @ (mix @ model.file) if sample.paths else np.zeros(0)
    cost = REPEAT_COST[0] + (REPEAT_COST[1] - REPEAT_COST[0]) * sample.report_share
    offers = [
        (
            -math.inf if repeat == 0 and place < DISTINCT_HITS else repeat * cost - scores[at],
            place,
            repeat,
            at,
        )
        for place, at in enumerate(np.argsort(-scores, kind="stable")[:HITS])
        for repeat in range(min(HITS, sample.sizes[at]))
    ]
    hits = [(sample.paths[at], repeat) for _, _, repeat, at in sorted(offers)[:HITS]]
    symbols = {name.rsplit(".", 1)[-1] for name in label.get("symbols", [])}
    ranks: dict[str, int] = {}
    is_named = False
    for rank, (path, repeat) in enumerate(hits, 1):
        if own := sample.chunks.get(path):
            order = np.argsort(-(own.signals @ (mix @ model.chunk)), kind="stable")
            shown = list(dict.fromkeys((own.titles[at], own.spans[at]) for at in order))
            title, (start, end) = shown[min(repeat, len(shown) - 1)]
            low, high = label.get("spans", {}).get(path, (start, end))
            if start <= high and low <= end:
                ranks.setdefault(path, rank)
            is_named |= not symbols.isdisjoint(title.split("."))
    ideal = sum(1 / math.log2(rank + 2) for rank in range(len(label["relevant"])))
    files = [path in label["relevant"] for path in dict.fromkeys(path for path, _ in hits)]
    return {
        "ndcg10": sum(1 / math.log2(rank + 1) for rank in ranks.values()) / ideal,
        "file_at_1": any(files[:1]),
        "file_at_5": any(files[:5]),
        **({"symbol_at_10": is_named} if symbols else {}),
    }


def cross_validate(
    names: Names, samples: Sequence[Sample], without: frozenset[str] = frozenset()
) -> list[Figures]:
    """Scores each query with weights that were fitted without its repository."""
    repos = sorted({it.label["github"] for it in samples}, key=str.lower)
    folds = [repos.index(it.label["github"]) % FOLDS for it in samples]
    models = {
        fold: fit(names, [it for it, own in zip(samples, folds) if own != fold], without)
        for fold in set(folds)
    }
    return [score(models[fold], it) for it, fold in zip(samples, folds)]


def summarize(samples: Sequence[Sample], scores: Sequence[Figures]) -> dict[str, Figures]:
    """NDCG is averaged over repositories, and the rest over queries."""
    sets: dict[str, dict[tuple[str, str], Figures]] = defaultdict(dict)
    for it, figures in zip(samples, scores):
        key = (it.label["github"], it.label["query"])
        if it.has_vectors:
            # Queries that use no vectors count as they do without.
            sets[f"{it.set_name} with vectors"][key] = figures
        else:
            sets[it.set_name][key] = figures
    summary = {}
    for name, own in sets.items():
        own = sets[name.removesuffix(" with vectors")] | own
        by_repo = defaultdict(list)
        for (repo, _), figures in own.items():
            by_repo[repo].append(figures["ndcg10"])
        kinds = dict.fromkeys(kind for figures in own.values() for kind in figures)
        summary[name] = {
            kind: fmean(it[kind] for it in own.values() if kind in it) for kind in kinds
        }
        summary[name]["ndcg10"] = fmean(map(fmean, by_repo.values()))
    return summary


def show(title: str, summary: dict[str, Figures]) -> None:
    print(title)
    for name, figures in summary.items():
        print(
            f"  {name:36}", *(f"{kind} {value:.3f}" for kind, value in figures.items()), flush=True
        )


def table(names: Names, model: Model) -> str:
    gate = np.zeros((len(COLUMNS), len(names["query"])))
    gate[[COLUMNS.index("plain"), COLUMNS.index("plain+v")]] = model.query
    lines = [
        "# Written by bench/ranking/fit.py.",
        f"{'#':24}" + "".join(f"{it:>11}" for it in COLUMNS),
    ]
    for level, weights in (("file", model.file), ("chunk", model.chunk), ("query", gate)):
        for name, row in zip(names[level], weights.T):
            lines.append(f"{level + '.' + name:24}" + "".join(f"{it:11.2f}" for it in row))
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--repos", type=Path, required=True)
    parser.add_argument(
        "--work", type=Path, default=PROJECT / "target/ranking", help="for trees and indexes"
    )
    parser.add_argument("--build", type=Path, default=PROJECT / "target/release")
    parser.add_argument(
        "--vectors", action="store_true", help="build vectors, and fit their columns"
    )
    parser.add_argument("--ablate", action="store_true", help="leave out each group of signals")
    parser.add_argument("--write", action="store_true", help="replace the table of weights")
    options = parser.parse_args()
    if options.write and not options.vectors:
        parser.error("--write needs --vectors, or the columns for vectors would be lost")
    probe = options.build / "examples/ranking_signals"
    server = options.build / "moatless-mcp" if options.vectors else None
    loaded = [load(it, options.repos, options.work, probe, server) for it in options.sets]
    names, samples = loaded[0][0], [sample for _, own in loaded for sample in own]

    model = fit(names, samples)
    show("fitted to all", summarize(samples, [score(model, it) for it in samples]))
    if options.write:
        (PROJECT / "src/search/rank/weights.txt").write_text(table(names, model))
    show("cross-validated", summarize(samples, cross_validate(names, samples)))
    samples = [it for it in samples if not it.has_vectors]
    for group, pattern in GROUPS.items() if options.ablate else ():
        without = frozenset(
            it for it in names["file"] + names["chunk"] if re.fullmatch(pattern, it)
        )
        show(f"without {group}", summarize(samples, cross_validate(names, samples, without)))


if __name__ == "__main__":
    main()
