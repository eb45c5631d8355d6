"""Ordinary jobs under the defaults. It lists each that is refused, undecided, wide or slow."""

import math
import resource
import time
import warnings
from functools import partial
from itertools import product

from sklearn import datasets
from sklearn.svm import SVC

import svmref
from benchmarks import data
from benchmarks.timing import limited, table
from svmref.auditing.parameters import named_gamma

MEMORY = 4 * 10**9
SLOW, PATIENCE = 10, 30  # seconds
COSTS = (1e-3, 1, 1e3, 1e5)
LOSSES = ("hinge", "squared_hinge", "logistic", "exponential")

REAL = {"breast cancer": partial(data.bundled, datasets.load_breast_cancer)}
REAL |= data.those_present("german.numer", "svmguide1", "spambase.data")
WITH_KERNELS = data.both_ways(REAL) | data.those_present("a1a")
LINEAR_ONLY = {
    "gaussian, tall": partial(data.gaussian, 200_000, 20),
    "gaussian, wide": partial(data.gaussian, 200, 10_000),
    "words, sparse": partial(data.words, 2000, 50_000, 60),
}


def kernel_for(name, X):
    """With scikit-learn's defaults."""
    gamma = named_gamma("scale", X)
    return {"linear": None, "rbf": svmref.RBF(gamma), "poly": svmref.Polynomial(3, gamma, 0)}[name]


def solving(X, y, kernel, loss, penalty, C):
    problem = svmref.Problem(X, y, C, loss=loss, penalty=penalty, kernel=kernel_for(kernel, X))

    def job():
        try:
            solution = svmref.solve(problem)
        except svmref.NotSeparable:
            return ""
        is_wide = not solution.exact and solution.width > (1e-9 if C <= 1000 else 1e-8)
        return f"width {solution.width:.0e}" if is_wide else ""

    return job


def auditing(X, y, kernel, C):
    with warnings.catch_warnings(action="ignore"):
        fitted = SVC(kernel=kernel, C=C, max_iter=300_000).fit(X, y)
    return lambda: "undecided" if svmref.audit_estimator(fitted, X, y).verdict == "undecided" else ""


def jobs(kernels):
    """Pairs of a description, and a function from (X, y) to the job."""
    for kernel, loss, C in product(kernels, LOSSES, COSTS):
        yield f"{kernel}, {loss}, C = {C:g}", partial(solving, kernel=kernel, loss=loss, penalty="l2", C=C)
    for loss, C in product(LOSSES[:3], COSTS):
        yield f"L1, {loss}, C = {C:g}", partial(solving, kernel="linear", loss=loss, penalty="l1", C=C)
    for kernel in kernels:
        yield f"{kernel}, hard", partial(solving, kernel=kernel, loss="hinge", penalty="l2", C=math.inf)
    if len(kernels) > 1:
        for kernel, C in product(kernels, COSTS):
            yield f"audit of SVC, {kernel}, C = {C:g}", partial(auditing, kernel=kernel, C=C)


def trouble(job):
    """What is wrong with how the job went, or nothing. It runs in a process of its own."""
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    start = time.process_time()
    try:
        fault = job()
    except (svmref.TooLarge, MemoryError) as error:
        fault = f"{type(error).__name__}: {error}"
    seconds = time.process_time() - start
    return f"{seconds:.0f} s. {fault}" if fault or seconds > SLOW else ""


def ordinary_jobs():
    row, total, listed = table("data", "job", "trouble"), 0, 0
    for name, load in (WITH_KERNELS | LINEAR_ONLY).items():
        X, y = load()
        for description, prepare in jobs(("linear", "rbf", "poly") if name in WITH_KERNELS else ("linear",)):
            found = limited(partial(trouble, prepare(X, y)), PATIENCE)
            total += 1
            if found != "":
                listed += 1
                row(name, description, found or f"stopped after {PATIENCE} s")
    row("in all", f"{total} jobs", f"{listed} listed")
