"""Small data sets, and ways to vary them. Every number is a short binary fraction."""

import random
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.models.classification import Problem

Data: TypeAlias = tuple[Array, Array]


class Recipe(NamedTuple):
    id: str
    catches: str
    problem: Problem


def case(name: str, catches: str, data: Data, C: float = 1, weights: Any = None, **model: Any) -> Recipe:
    return Recipe(name, catches, Problem(*data, C, weights, **model))


def rows(labels: str, *points: Any) -> Data:
    return np.array(points, dtype=float).reshape(len(labels), -1), np.array([int(f"{s}1") for s in labels])


def blobs(n: int, d: int, seed: int, apart: float = 1, share: float = 1 / 2) -> Data:
    """Two clouds on a grid of quarters, `apart` in each feature. `share` of the rows are positive."""
    uniform = random.Random(seed).random  # the one method whose stream Python promises to keep
    y = np.array([1, -1, *(1 if uniform() < share else -1 for _ in range(n - 2))])
    noise = np.array([[int(9 * uniform()) + int(9 * uniform()) - 8 for _ in range(d)] for _ in range(n)])
    return noise / 4 + np.outer(y > 0, apart * (-1) ** np.arange(d)), y


def moved(data: Data, by: Any = 0, times: Any = 1) -> Data:
    return data[0] * times + by + 0.0, data[1]


def flipped(data: Data) -> Data:
    return data[0], -data[1]


def by_label(data: Data, first: int) -> Data:
    order = np.argsort(-first * data[1], kind="stable")
    return data[0][order], data[1][order]


def repeated(data: Data, *counts: int) -> Data:
    times = np.resize(counts, len(data[1]))
    return data[0].repeat(times, axis=0), data[1].repeat(times)


def columns(data: Data, mixture: Any) -> Data:
    return data[0] @ np.array(mixture) + 0.0, data[1]


def gram(data: Data, ridge: float = 0) -> Data:
    return data[0] @ data[0].T + ridge * np.eye(len(data[1])), data[1]


def lattice(side: int, d: int) -> Array:
    return np.indices([side] * d).reshape(d, -1).T.astype(float)


def late(n: int) -> Data:
    """The last row alone decides where the boundary lies."""
    X, y = blobs(n - 1, 2, n, apart=6)
    return np.vstack([X, [3, -3]]), np.append(y, 1)


def last_column(d: int) -> Data:
    """The last feature alone tells the classes apart."""
    X, y = blobs(6, d - 1, d, apart=0)
    return np.column_stack([X / 2, y + 1]), y


PAIR = rows("-+", 0, 1)
LINE = rows("--++", 0, 1, 3, 4)
ALTERNATING = rows("-+-+", 0, 1, 2, 3)
LOPSIDED = rows("--++", -3, -1, 1, 2)
OUTLIER = rows("---++++", 0, 1, 2, 4, 5, 6, -3)
CORNER = rows("--++", (0, 0), (2, 2), (2, 0), (3, 0))
XOR = rows("++--", (1, 1), (-1, -1), (1, -1), (-1, 1))
RING = rows("--+++++", (0, 0), (0.5, 0), (2, 0), (0, 2), (-2, 0), (0, -1.5), (1, 1))
WALLS = rows("---++++", (0, 0), (0, 1), (0, 2), (2, 0), (2, 1), (2, 2), (2, 1))
SWAMPED = rows("-+-", -2, 1, 3)
CLASH = rows("--+++", 0, 2, 2, 2, 5)
MIXED, APART, WIDE = blobs(12, 2, 1), blobs(10, 2, 2, apart=4), blobs(5, 8, 3)
UNEVEN = blobs(16, 3, 4, share=1 / 4)
ASIDE = moved(MIXED, by=[2, -1])
WEIGHTS = [1, 2, 0.5, 3, 1, 0.25, 2, 1, 4, 0.5, 1, 2]
