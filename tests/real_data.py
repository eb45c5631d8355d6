"""Public data sets, which the project does not ship. Whatever needs one is skipped without it.

Set SVMREF_DATA to a folder that holds libsvm/, csv/ and models/; docs/performance.md lists the files.
"""

import os
from pathlib import Path

import numpy as np
import pytest

FOLDER = Path(os.environ.get("SVMREF_DATA", Path(__file__).parents[2] / "shared" / "data"))

# file: (delimiter, label column, columns to drop)
TABLES = {
    "wdbc.data": (",", 1, [0]),
    "banknote_authentication.csv": (",", 4, []),
    "spambase.data": (",", 57, []),
    "magic04.data": (",", 10, []),
    "Skin_NonSkin.txt": ("\t", 3, []),
}


def path(name):
    """The file of that name."""
    for found in FOLDER.glob(f"*/{name}"):
        return found
    pytest.skip(f"{name} is not in SVMREF_DATA")


def load(name):
    """X and the labels, read by other people's readers."""
    if name in TABLES:
        delimiter, label, dropped = TABLES[name]
        cells = np.loadtxt(path(name), dtype=str, delimiter=delimiter)
        return np.delete(cells, [label, *dropped], axis=1).astype(float), cells[:, label]
    from sklearn.datasets import load_svmlight_file

    X, labels = load_svmlight_file(str(path(name)))
    X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)  # as SVC requires
    return X, labels
