"""The data sets, each as a function that gives X and y = ±1. Public ones that are absent are left out."""

from functools import partial

import numpy as np
from scipy import sparse
from sklearn import datasets

from tests import real_data
from tests.test_real_data import OPTIMA


def public(name, positive=None):
    X, labels = real_data.load(name)
    return X, np.where(labels == np.unique(labels)[1] if positive is None else positive(labels), 1, -1)


def have(name):
    return any(real_data.FOLDER.glob(f"*/{name}"))


def bundled(load):
    X, target = load(return_X_y=True)
    return X, np.where(target > np.median(np.unique(target)), 1, -1)


def planted(X, noise, rng):
    score = X @ rng.normal(size=X.shape[1])
    return X, np.where(
        (score - score.mean()) / score.std() + noise * rng.normal(size=len(score)) > 0.2, 1, -1
    )


def gaussian(N, d, noise=0.5):
    rng = np.random.default_rng([N, d])
    return planted(rng.normal(size=(N, d)), noise, rng)


def one_hot(N, columns, levels):
    """Categories of very unequal frequency, which put many rows on the boundary."""
    rng = np.random.default_rng([N, columns])
    codes = np.minimum(rng.geometric(0.3, (N, columns)), levels) - 1 + levels * np.arange(columns)
    starts = np.arange(0, N * columns + 1, columns, dtype=np.int32)
    return planted(sparse.csr_matrix((np.ones(codes.size), codes.ravel().astype(np.int32), starts)), 0.7, rng)


def words(N, d, length):
    rng = np.random.default_rng([N, d])
    places = (
        np.repeat(np.arange(N, dtype=np.int32), length),
        (d ** rng.random(N * length) - 1).astype(np.int32),
    )
    return planted(sparse.csr_matrix((np.ones(N * length), places), shape=(N, d)), 0.3, rng)


def skewed(N, d):
    """Columns of unequal scale and long tails, to two decimals, as in a ledger."""
    rng = np.random.default_rng([N, d, 1])
    logs, y = planted(rng.normal(size=(N, d)), 0.5, rng)
    return (np.exp(logs) * 10 ** rng.uniform(0, 3, d)).round(2), y


def counts(N, d):
    rng = np.random.default_rng([N, d, 2])
    return planted(sparse.csr_matrix(rng.poisson(rng.uniform(0, 0.3, d), (N, d)) * 1.0), 0.5, rng)


def clusters(N, d):
    """scikit-learn's generator, whose redundant columns are dependent up to rounding."""
    X, target = datasets.make_classification(N, d, n_informative=d // 2, weights=[0.8], random_state=N)
    return X, 2 * target - 1


PUBLIC = {name: partial(public, name) for name in OPTIMA if have(name)}
OTHERS = {
    "digits (scikit-learn)": partial(bundled, datasets.load_digits),
    "wine (scikit-learn)": partial(bundled, datasets.load_wine),
    "diabetes (scikit-learn)": partial(bundled, datasets.load_diabetes),
    "gaussian": partial(gaussian, 30_000, 30),
    "gaussian, ten times": partial(gaussian, 300_000, 30),
    "gaussian, square": partial(gaussian, 2000, 150),
    "gaussian, wide": partial(gaussian, 80, 2000),
    "one-hot": partial(one_hot, 30_000, 12, 10),
    "one-hot, ten times": partial(one_hot, 300_000, 12, 10),
    "words, wide": partial(words, 600, 20_000, 60),
}
HELD_OUT = {
    "iris (scikit-learn)": partial(bundled, datasets.load_iris),
    **{
        f"{make.__name__}{size}": partial(make, N, d)
        for make, d in ((skewed, 12), (counts, 60), (clusters, 20))
        for size, N in (("", 2500), (", ten times", 25_000))
    },
}


def standardised(X, y):
    X = X.toarray() if sparse.issparse(X) else X
    return (X - X.mean(0)) / np.where(X.std(0), X.std(0), 1), y


def both_ways(sets):
    """Each set raw, and standardised."""
    scaled = {f"{name}, standardised": lambda load=load: standardised(*load()) for name, load in sets.items()}
    return dict(sorted((sets | scaled).items()))


def those_present(*names):
    return {name: partial(public, name) for name in names if have(name)}
