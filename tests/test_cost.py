"""The default is exact where that is cheap, and bounds elsewhere. What is too dear is never begun."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

import svmref
from svmref.arithmetic import matrix
from svmref.exact import l2_dual
from svmref.form.features import Implicit
from svmref.sklearn import ReferenceSVC
from tests.cli.command import saved
from tests.cli.command import svmref as command


def gaussian(N, d):
    return np.random.default_rng(0).normal(size=(N, d)), np.arange(N) % 2


@pytest.fixture
def no_exact_work(monkeypatch):
    monkeypatch.setattr(l2_dual.L2Dual, "solve_face", lambda *_: pytest.fail("a face was solved"))
    monkeypatch.setattr(Implicit, "design", property(lambda _: pytest.fail("the kernel matrix was built")))


@pytest.mark.parametrize(
    ("N", "d", "model"),
    [
        (400, 3000, {}),
        (400, 3000, {"loss": "squared_hinge"}),
        (400, 3000, {"C": math.inf}),
        (500, 80, {"kernel": svmref.Polynomial(3, 0.03)}),  # whose matrix is cheap, and whose face is not
        (2500, 10, {"kernel": svmref.Polynomial(3, 0.1), "C": 0.01}),
    ],
)
def test_long_fractions_give_way_to_tight_bounds(no_exact_work, N, d, model):
    solution = svmref.solve(svmref.Problem(*gaussian(N, d), **model))
    assert not solution.exact and solution.width <= 1e-9


def test_a_long_C_counts_with_the_squared_hinge(no_exact_work):
    X, y = gaussian(900, 1000)
    assert svmref.solve(svmref.Problem(X > 2, y, C=0.001, loss="squared_hinge")).width <= 1e-9


def test_past_the_limit_on_rank_the_default_is_bounds():
    N = 3300
    problem = svmref.Problem(sparse.eye_array(N), np.arange(N) % 2, C=1 / 2, loss="squared_hinge")
    lower, upper = svmref.solve(problem).bounds
    assert lower <= N / 4 <= upper <= lower * (1 + 1e-9)  # each row pays ½w² + ½(1 − w)² at w = ½


def test_an_exact_solve_is_refused_before_it_takes_the_memory(no_exact_work):
    problem = svmref.Problem(*gaussian(3000, 5), kernel=svmref.Polynomial(9, 0.1))
    with pytest.raises(svmref.TooLarge, match="GB of memory"):
        svmref.solve(problem, exact=True)


def test_what_is_quick_stays_exact():
    X, y = gaussian(300, 400)
    assert svmref.solve(svmref.Problem(X > 1, y)).exact  # as many unknowns, but short entries
    assert svmref.solve(svmref.Problem(X[:40], y[:40])).exact
    assert svmref.solve(svmref.Problem(X[:150, :3], y[:150], kernel=svmref.Polynomial(3, 0.1, 1))).exact


def test_classes_that_overlap_are_refuted_however_little_is_cheap(monkeypatch):
    monkeypatch.setattr("svmref.solver.CHEAP", svmref.solver.Cost(0, 0))
    with pytest.raises(svmref.NotSeparable):
        svmref.solve(svmref.Problem(*gaussian(3000, 20), C=math.inf))


def test_the_estimator_takes_the_quicker_proof():
    X, y = gaussian(250, 3)
    quick, exact = (ReferenceSVC(kernel="poly", exact=exact).fit(X, y) for exact in (None, True))
    assert not quick.solutions_[0, 1].exact and exact.solutions_[0, 1].exact
    np.testing.assert_allclose(quick.decision_function(X), exact.decision_function(X), atol=1e-6)


def test_the_command_says_how_to_get_the_fractions(tmp_path, monkeypatch):
    monkeypatch.setattr("svmref.solver.CHEAP", svmref.solver.Cost(0, 0))
    data = saved(tmp_path, "".join(f"{i % 2} 1:{i % 7}\n" for i in range(50)))
    arguments = "solve", data, "--kernel", "polynomial"
    assert "not exact" in (out := command(*arguments).out) and "--exact" in out
    assert "the exact optimum" in command(*arguments, "--exact").out
    assert "--exact" not in command(*arguments, "--bounds").out


def test_a_product_with_long_numbers_is_the_same_in_pieces(monkeypatch):
    monkeypatch.setattr(matrix, "MAX_WORDS", 100)
    X = np.random.default_rng(0).normal(size=(90, 110))
    v = np.array([Fraction(5**k, 3**900) for k in range(110)])
    expected = [sum(Fraction(x) * entry for x, entry in zip(row, v, strict=True)) for row in X]
    assert (matrix.Matrix.of_doubles(X) @ v).fractions().tolist() == expected
