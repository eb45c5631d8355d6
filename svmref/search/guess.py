"""Guess the optimal face of the exact dual, so that the exact method has little or nothing left to do.

The first guess comes from a solve in doubles. While the exact face of a guess breaks the KKT conditions,
`refinement.py` solves for a correction.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.exact.active_set import movable
from svmref.exact.dual import Candidate, Dual
from svmref.exact.start import groups
from svmref.form import Form
from svmref.search.basis import Guess, choose_basis
from svmref.search.estimate import estimate
from svmref.search.refinement import Refiner
from svmref.search.scaling import scale

MAX_REFINEMENTS = 12
MAX_SETBACKS = 2  # refinements in a row that do not beat the best guess


class Search:
    """Makes candidates for the optimum of a dual, by solving a similar form in doubles.

    The FloatForm's row i stands for the dual's variable `variables[i]`, whose value is αᵢ·units[i]·C. Only L1
    needs that. With L2, row i is simply term i, every unit is 1, and nothing is `idle`.
    """

    def __init__(self, dual: Dual, similar_form: Form) -> None:
        self.dual, self.form = dual, dual.form
        self.scaled = scaled = scale(similar_form, basis_only=True)
        n_terms = len(self.form)
        self.variables, self.units = np.arange(n_terms), np.ones(n_terms)
        self.idle = np.arange(n_terms, len(dual.caps))  # variables that have no row, and stay in the basis
        if len(self.idle):  # the L1 dual has a variable for each weight, and columns of zeros have no row
            d = self.form.features.X.shape[1]
            weights = np.r_[scaled.columns, d : len(self.idle)]
            self.variables = np.r_[self.variables, self.idle[weights]]
            self.units = np.r_[self.units, scaled.units]
            self.idle = np.delete(self.idle, weights)

        self.looks_unbounded = False  # whether the first guess seems to lie far out on a ray
        self.best: Candidate | None = None  # of the guesses that the caller has turned down
        self.faults = np.inf  # how many KKT conditions it breaks

    def candidates(self) -> Iterator[Candidate]:
        """A first guess, and then corrections for as long as they seem to help."""
        refiner, setbacks = Refiner(self.scaled), 0
        try:
            self.best = candidate = self._first_guess()
            yield candidate
            for _ in range(MAX_REFINEMENTS):
                room, wrong = self._room(candidate), movable(self.dual, candidate)
                faults = len(wrong) + int((room < 0).sum())
                if faults < self.faults:
                    self.best, self.faults, setbacks = candidate, faults, 0
                else:
                    setbacks += 1
                if self.looks_unbounded or faults == 0 or setbacks > MAX_SETBACKS:
                    return
                candidate = self._corrected(refiner, candidate, room, wrong)
                yield candidate
        except (ArithmeticError, np.linalg.LinAlgError):  # a singular basis, or numbers beyond doubles
            return

    @np.errstate(all="ignore")
    def _first_guess(self) -> Candidate:
        floats, n_terms = self.scaled.floats, len(self.form)
        if n_terms > len(floats.ridge):  # residuals lie about 1/n apart, so a looser solve can sort them
            floats = replace(floats, tolerance=min(max(1e-3 / n_terms**2, floats.tolerance), 1e-10))
        theta, alpha, _ = estimate(floats)
        some_capped = bool((alpha == floats.caps)[:n_terms].any())
        room = np.array([alpha, floats.caps - alpha])  # above 0, and below the cap

        log_C = self.scaled.log_C
        if self.form.loss.hard:
            # The search gave it a large C. If some α meets that, α is C times a ray, plus a little.
            self.looks_unbounded = some_capped
            if some_capped:
                room[0, :n_terms] *= alpha[:n_terms] > 1e-4  # drop the little
            room[1, :n_terms] = np.inf
        elif some_capped or self.scaled.log_true_C < log_C:  # then α grows in step with C
            log_C = self.scaled.log_true_C
        return self._exact_face(Guess(floats, theta, depth=room.min(0), room=room * np.exp2(log_C)))

    @np.errstate(all="ignore")
    def _corrected(self, refiner: Refiner, candidate: Candidate, room: Array, wrong: Array) -> Candidate:
        slopes = candidate.slopes().copy()
        slopes[candidate.basis] = 0
        slopes = slopes[self.variables] * self.units
        is_wrong = np.isin(self.variables, wrong)
        return self._exact_face(
            refiner.correct(room / self.units, slopes, is_wrong, candidate is not self.best)
        )

    def _room(self, candidate: Candidate) -> Array:
        """Two rows: how far each variable is above 0, and below its cap."""
        values = candidate.point()[self.variables]
        below_cap = (self.dual.caps[self.variables] - values).floats()
        return np.array([values.floats(), np.where(self.dual.uncapped[self.variables], np.inf, below_cap)])

    def _exact_face(self, guess: Guess) -> Candidate:
        """Solve exactly for a basis, with the other variables held where the guess has them."""
        above_0, below_cap = guess.room * self.units
        near_cap = (below_cap < above_0) & ~self.dual.uncapped[self.variables]
        basis = self._completed(choose_basis(guess), guess, near_cap)

        # A held variable is its nearer bound plus an offset, which doubles know better than the sum.
        offsets = np.where(near_cap, -below_cap, above_0)
        near_cap[basis], offsets[basis] = False, 0
        at_cap = np.zeros(len(self.dual.caps), dtype=bool)
        at_cap[self.variables] = near_cap
        rest = self.dual.caps * at_cap
        inside = np.flatnonzero(np.isfinite(offsets) & (offsets != 0))
        if len(inside):
            rest = rest.put(self.variables[inside], rest[self.variables[inside]] + offsets[inside])
        return self.dual.face(rest, np.concatenate([self.variables[basis], self.idle]))

    def _completed(self, basis: Array, guess: Guess, near_cap: Array) -> Array:
        """Each free u needs a term in the basis to fix it. If need be, take the nearest to its boundary."""
        n_terms, n_free = len(self.form), np.count_nonzero(~self.form.penalised)
        group = groups(self.form)
        while len(present := set(group[basis[basis < n_terms]])) < n_free:
            floats = guess.floats
            z = floats.M @ guess.theta - floats.target
            if floats.Q is not None:
                z += floats.Q.times(near_cap * floats.caps)
            distance = np.where(np.isin(group, list(present)), np.inf, abs(z[:n_terms]))
            if (nearest := distance.argmin()) in basis:
                break
            basis = np.append(basis, nearest)
        return basis
