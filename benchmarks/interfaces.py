"""The same work through the other interfaces: whole processes, the checker, conformance, threads, memory."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from sklearn.datasets import dump_svmlight_file
from sklearn.svm import LinearSVC

import svmref
from benchmarks import data
from benchmarks.timing import PATIENCE, best_of, process, shown, table

ROOT = Path(__file__).parents[1]
SVMREF = sys.executable, "-m", "svmref"
WITH_PIQP = """
import sys, numpy as np, piqp
from scipy import sparse
from sklearn.datasets import load_svmlight_file
X, y = load_svmlight_file(sys.argv[1])
(N, d), y = X.shape, np.where(y == y.max(), 1.0, -1.0)
G = -sparse.hstack([sparse.diags(y) @ X, y[:, None], sparse.eye(N)], format="csc")
P, c = sparse.diags(np.r_[np.ones(d), np.zeros(N + 1)], format="csc"), np.r_[np.zeros(d + 1), np.ones(N)]
solver = piqp.SparseSolver()
solver.setup(P, c, None, None, G, None, -np.ones(N), np.r_[np.full(d + 1, -np.inf), np.zeros(N)], None)
solver.solve()
"""
IN_A_PROCESS = """
import re, sys, svmref
from benchmarks import data, timing
X, y = data.public(sys.argv[1])
seconds = timing.best_of(lambda: svmref.solve(svmref.Problem(X, y, kernel=eval(sys.argv[2]))))[0]
print(seconds, int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1e3)
"""


def command_line():
    row = table(
        "data",
        "`svmref solve`",
        "against scikit-learn's reader and PIQP",
        "`verify`",
        "`checker.py`",
        "`audit`",
    )
    sets = {name: data.PUBLIC[name] for name in ("heart_scale", "a9a") if name in data.PUBLIC}
    for name, load in {**sets, **{n: data.OTHERS[n] for n in ("gaussian", "one-hot, ten times")}}.items():
        with tempfile.TemporaryDirectory() as folder:
            (X, y), (file, proof, result) = (
                load(),
                (Path(folder, n) for n in ("data", "proof.json", "result.json")),
            )
            dump_svmlight_file(X, y, str(file), zero_based=False)
            ours = process(*SVMREF, "solve", file)
            try:
                theirs = process(sys.executable, "-c", WITH_PIQP, file, timeout=PATIENCE)
                share = f"{ours / theirs:.2g} of the time"
            except subprocess.TimeoutExpired:
                share = f"PIQP takes over {PATIENCE} s"
            subprocess.run([*SVMREF, "solve", file, "--certificate", proof], check=True, capture_output=True)
            optimum = svmref.solve(svmref.Problem(X, y)).floats()
            result.write_text(f'{{"w": {optimum.w.round(6).tolist()}, "b": {optimum.b:.6f}}}')
            checks = (
                process(*SVMREF, "verify", proof),
                process(sys.executable, "-I", ROOT / "svmref" / "checker.py", proof),
                process(*SVMREF, "audit", file, result, "-C", 1),
            )
            row(name, shown(ours), share, *map(shown, checks))


def conformance():
    def instant(X, y, C):  # wrong on purpose: failures cost the most, since their causes are looked for
        return np.zeros(X.shape[1]), 0.0

    row, smo = table("the core tier", "time"), (sys.executable, ROOT / "examples" / "smo.py")
    row(
        "`check_solver`, a solver that is instant and wrong",
        shown(best_of(lambda: svmref.testing.check_solver(instant))[0]),
    )
    row("`check_solver(LinearSVC())`", shown(best_of(lambda: svmref.testing.check_solver(LinearSVC()))[0]))
    row(
        "`svmref conform` on `examples/smo.py`, its processes included",
        shown(process(*SVMREF, "conform", "--", *smo)),
    )
    row("`svmref --help`, for scale", shown(process(*SVMREF, "--help")))


def resources():
    row = table("solve, C = 1", "peak memory of the process", "time with default threads / with one")
    default = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    runs = [(name, "None") for name in ("heart_scale", "phishing", "a9a", "Skin_NonSkin.txt")]
    for name, kernel in [*runs, ("a9a", "svmref.RBF(1 / 123)")]:
        if data.have(name):
            (many, peak), (one, _) = (
                map(
                    float,
                    subprocess.check_output(
                        [sys.executable, "-c", IN_A_PROCESS, name, kernel], env=env
                    ).split(),
                )
                for env in (default, {**default, "OPENBLAS_NUM_THREADS": "1"})
            )
            row(name + ", RBF" * (kernel != "None"), f"{peak:.0f} MB", f"{many / one:.2f}")
