"""Fits the weights by a listwise softmax. `src/search/rank/weights.rs` applies them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from samples import Floats, Names, Sample
from scipy.optimize import minimize  # type: ignore[import-untyped]

COLUMNS = ["name", "question", "plain", "report", "question+v", "plain+v"]
# Columns that are drawn towards each other, so that a small set borrows from the others.
KIN = [(0, 1), (1, 2), (1, 3), (1, 4), (2, 5)]
SHRINK, PULL = 0.01, 0.2
# A smaller set counts as if it had this many queries.
SMALLEST_SET = 150
# Above 0, a query that no weights could answer stops dragging them.
PATIENCE = 0.3
# Evidence can only count for a file, but these may count against it. No labelled query asks for a
# test or a manual, so those bounds are choices.
BOUNDS: dict[str, tuple[float | None, float | None]] = {
    **dict.fromkeys(["Size", "Chunks", "Depth", "Type", "Callable", "Bodies"], (None, None)),
    **dict.fromkeys(["Test", "Docs", "Example", "Other"], (-8, -2)),
    "Older": (-4, 0),
    "Asked": (2, 2),
}
# A query that is just a name or a path means that very thing, though few labelled ones show it.
FOR_NAMES = dict.fromkeys(
    ["DefinesType", "DefinesFunction", "DefinesOther", "DefinesMember", "PathNamed"], (3, None)
)
# The short queries whose definitions are labelled all avoid the code's names, so they cannot show
# what a name is worth to a question that uses it. The steps in `flows.jsonl` do.
FOR_QUESTIONS = {"Name": (4, None)}
# Questions are about small, plainly named files more often than faults lie in them.
# `Quoted` takes the place of `Phrase`.
NOT_FOR_REPORTS = ["Size", "Chunks", "Phrase"]
# A report shares many words with tests and manuals, and is all but never mended there.
FOR_REPORTS = dict.fromkeys(["Test", "Docs", "Example", "Other"], (-12, -8))


@dataclass
class Model:
    file: Floats
    chunk: Floats
    # Two rows: without vectors, and with.
    query: Floats

    def mix(self, samples: Sequence[Sample]) -> Floats:
        return Lists.blend(samples, self.query)[0]


class Lists:
    """Lists of candidates, each with its right answers marked, laid end to end."""

    def __init__(self, lists: Sequence[tuple[Sample, Floats, Floats, float]]) -> None:
        self.samples = [it[0] for it in lists]
        self.signals = np.concatenate([it[1] for it in lists]).astype(np.float32)
        self.is_right = np.concatenate([it[2] for it in lists])
        self.importance = np.array([it[3] for it in lists])
        sizes = np.array([len(it[1]) for it in lists])
        self.starts = np.cumsum(sizes) - sizes
        self.owner = np.repeat(np.arange(len(lists)), sizes)

    @staticmethod
    def blend(samples: Sequence[Sample], gate: Floats) -> tuple[Floats, Floats]:
        """Each sample's share of each column, and its slope by the gate's logit."""
        vectors = np.array([int(it.has_vectors) for it in samples])
        logits = (np.array([it.query_signals for it in samples]) * gate[vectors]).sum(1)
        plain = 1 / (1 + np.exp(-logits))
        is_name = np.array([float(it.is_name) for it in samples])
        report = np.array([it.report_share for it in samples]) * (1 - is_name)
        short, rows = 1 - is_name - report, np.arange(len(samples))
        mix, slope = np.zeros((2, len(samples), len(COLUMNS)))
        mix[:, 0], mix[:, 3] = is_name, report
        for offset, share, sign in ((1, 1 - plain, -1), (2, plain, 1)):
            mix[rows, offset + 3 * vectors] = short * share
            slope[rows, offset + 3 * vectors] = sign * short * plain * (1 - plain)
        return mix, slope

    def loss(self, weights: Floats, mix: Floats) -> tuple[float, Floats, Floats]:
        """The loss, and its gradients by the weights and by the mix."""
        by_column = self.signals @ weights.T.astype(np.float32)
        scores = (by_column * mix[self.owner]).sum(1)
        odds = np.exp(scores - np.maximum.reduceat(scores, self.starts)[self.owner]) + 1e-30
        total = np.add.reduceat(odds, self.starts)
        right = np.add.reduceat(odds * self.is_right, self.starts)
        softened = (right / total) ** PATIENCE
        slope = odds / total[self.owner] - odds * self.is_right / right[self.owner]
        slope *= (self.importance * softened)[self.owner]
        by_weights = (slope[:, None] * mix[self.owner]).T.astype(np.float32) @ self.signals
        by_mix = np.add.reduceat(slope[:, None] * by_column, self.starts)
        return float(self.importance @ (1 - softened) / PATIENCE), by_weights, by_mix


def fit(names: Names, samples: Sequence[Sample], without: frozenset[str] = frozenset()) -> Model:
    gate = np.zeros((2, len(names["query"])))
    # A start that tells the two columns apart: plain words match no file's name.
    gate[:, names["query"].index("Bias")], gate[:, names["query"].index("StemAll")] = 1, -5
    file, gate = solve(file_lists(samples), names["file"], without, gate, fits_gate=True)
    chunk, _ = solve(chunk_lists(samples), names["chunk"], without, gate, fits_gate=False)
    return Model(file, chunk, gate)


def file_lists(samples: Sequence[Sample]) -> Lists:
    lists = []
    sizes = Counter(it.set_name for it in samples if not it.has_vectors)
    for it in samples:
        is_relevant = np.array([path in it.label["relevant"] for path in it.paths], dtype=bool)
        importance = max(1, SMALLEST_SET / sizes[it.set_name])
        if it.report_share >= 0.5 and is_relevant.any():
            # A fix also touches files that the report says nothing about, so any one will do.
            lists.append((it, it.signals, is_relevant.astype(float), importance))
            continue
        for right in np.flatnonzero(is_relevant):
            rows = np.concatenate([[right], np.flatnonzero(~is_relevant)])
            share = importance / len(it.label["relevant"])
            lists.append((it, it.signals[rows], (rows == right).astype(float), share))
    return Lists(lists)


def chunk_lists(samples: Sequence[Sample]) -> Lists:
    lists = []
    for it in samples:
        symbols = {name.rsplit(".", 1)[-1] for name in it.label.get("symbols", [])}
        if it.is_name:
            symbols.add(it.label["query"].replace(":", ".").rsplit(".", 1)[-1])
        for own in it.chunks.values():
            is_right = np.array([title.rsplit(".", 1)[-1] in symbols for title in own.titles])
            if is_right.any():
                lists.append((it, own.signals, is_right.astype(float), 1.0))
    return Lists(lists)


def solve(
    lists: Lists, names: list[str], without: frozenset[str], gate: Floats, fits_gate: bool
) -> tuple[Floats, Floats]:
    shape = (len(COLUMNS), len(names))
    cues = np.array([it.query_signals for it in lists.samples])
    has_vectors = np.array([float(it.has_vectors) for it in lists.samples])

    is_used = np.ones(shape)
    if fits_gate:
        is_used[COLUMNS.index("report")] = [name not in NOT_FOR_REPORTS for name in names]
    is_used *= [name not in without for name in names]

    def split(flat: Floats) -> tuple[Floats, Floats]:
        return flat[gate.size :].reshape(shape), flat[: gate.size].reshape(gate.shape)

    def objective(flat: Floats) -> tuple[float, Floats]:
        weights, own_gate = split(flat)
        mix, slope = Lists.blend(lists.samples, own_gate)
        loss, by_weights, by_mix = lists.loss(weights, mix)
        by_logit = (by_mix * slope).sum(1)
        by_gate = np.array([by_logit * (1 - has_vectors), by_logit * has_vectors]) @ cues
        loss += SHRINK * float((flat**2).sum()) / 2
        pulls = np.zeros(shape)
        for one, other in KIN:
            apart = (weights[one] - weights[other]) * is_used[other]
            loss += PULL * float(apart @ apart) / 2
            pulls[one] += PULL * apart
            pulls[other] -= PULL * apart
        return loss, np.concatenate([by_gate.ravel(), (by_weights + pulls).ravel()]) + SHRINK * flat

    bounds: list[tuple[float | None, float | None]]
    bounds = [(None, None) if fits_gate else (value, value) for value in gate.ravel()]
    for column, uses in zip(COLUMNS, is_used):
        own = {**BOUNDS, **(FOR_NAMES if column == "name" else {})}
        own |= FOR_QUESTIONS if column.startswith("question") else {}
        own |= FOR_REPORTS if column == "report" and fits_gate else {}
        bounds += [own.get(it, (0, None)) if used else (0, 0) for it, used in zip(names, uses)]
    start = np.concatenate([gate.ravel(), np.full(shape, 0.3).ravel()])
    found = minimize(objective, start, jac=True, bounds=bounds, options={"maxiter": 200})
    return split(found.x)
