"""A normal form for polynomials in nested sums. A formula whose form is empty is 0 for all sizes.

Products are multiplied out, sums move to the front, Kronecker deltas are summed away, a label's square is 1,
and bound indices get canonical names. A function is an opaque factor, known by the form of its argument.
The form can miss an identity, but it keeps the value wherever the formula has one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import chain, groupby, islice, permutations, product
from typing import NamedTuple, TypeAlias

from svmref.algebra.nodes import Index, Node, Variable
from svmref.errors import TooLarge

MAX_TERMS = 5000  # of one product
MAX_NAMINGS = 720  # tried for the bound indices of one term; beyond it, equal terms may stay apart
BOUND, SLOT = "#", "@"  # the names of canonical indices
DELTA, BRACKET = "delta", "bracket"  # a bracket is a denominator that is no single product


class Factor(NamedTuple):
    """An entry of a variable, or a function. In the function's argument, slot k stands for indices[k]."""

    function: str
    variable: Variable = Variable("")
    argument: tuple[tuple["Monomial", Fraction], ...] = ()
    indices: tuple[Index, ...] = ()
    power: int = 1


class Monomial(NamedTuple):
    """The sum over `bound` of the product of `factors`."""

    bound: tuple[Index, ...] = ()
    factors: tuple[Factor, ...] = ()


Form: TypeAlias = dict[Monomial, Fraction]
ONE: Form = {Monomial(): Fraction(1)}


def normal_form(node: Node) -> Form:
    parts = [normal_form(part) for part in node.parts]
    match node.kind:
        case "number":
            return combination([(node.head, ONE)])
        case "entry":
            return _of_factors([Factor("", node.head, indices=node.indices)])
        case "delta":
            return _of_factors([Factor(DELTA, indices=node.indices)])
        case "add" | "named":
            return combination((Fraction(1), part) for part in parts)
        case "mul":
            return reduce(times, parts, ONE)
        case "power":
            base = _reciprocal(parts[0]) if node.head < 0 else parts[0]
            return reduce(times, [base] * abs(node.head), ONE)
        case "sum":
            return summed(parts[0], node.indices)
        case "function" if node.head == "abs" and parts[0]:  # |cz| = |c||z|
            scale = parts[0][min(parts[0])]
            magnitude = _opaque("abs", combination([(1 / scale, parts[0])]))
            return combination([(abs(scale), _of_factors([magnitude]))])
        case "function" if node.head == "exp":
            return _of_factors(_exponential(*term) for term in parts[0].items())
    return _of_factors([_opaque(node.head, parts[0])])


def _of_factors(factors: Iterable[Factor]) -> Form:
    return {_canonical((), tuple(factors)): Fraction(1)}


def combination(forms: Iterable[tuple[Fraction, Form]]) -> Form:
    return _collect((monomial, scale * c) for scale, form in forms for monomial, c in form.items())


def times(left: Form, right: Form) -> Form:
    if len(left) * len(right) > MAX_TERMS:
        raise TooLarge(f"a product has more than {MAX_TERMS:,} terms when it is multiplied out")
    return _collect((_product(m, n), a * b) for m, a in left.items() for n, b in right.items())


def summed(form: Form, indices: Iterable[Index]) -> Form:
    bound = tuple(indices)
    return _collect((_canonical(m.bound + bound, m.factors), c) for m, c in form.items())


def renamed(form: Form, names: Mapping[Index, Index]) -> Form:
    return _collect((_canonical(m.bound, reindexed(m.factors, names)), c) for m, c in form.items())


def reindexed(factors: Iterable[Factor], names: Mapping[Index, Index]) -> tuple[Factor, ...]:
    result = []
    for function, variable, argument, old, power in factors:
        indices = [names.get(i, i) for i in old]
        if function == DELTA:  # it is symmetric
            indices.sort()
        result.append(Factor(function, variable, argument, tuple(indices), power))
    return tuple(result)


def slots(indices: Iterable[Index]) -> list[Index]:
    return [Index(i.size, k, SLOT) for k, i in enumerate(indices)]


def _collect(terms: Iterable[tuple[Monomial, Fraction]]) -> Form:
    form: Form = {}
    for monomial, coefficient in terms:
        form[monomial] = form[monomial] + coefficient if monomial in form else coefficient
    return {monomial: coefficient for monomial, coefficient in form.items() if coefficient}


def _product(m: Monomial, n: Monomial) -> Monomial:
    """The bound indices are kept apart, so that (Σᵢ aᵢ)² is Σᵢ Σⱼ aᵢaⱼ."""
    apart = {i: Index(i.size, i.serial + len(m.bound), BOUND) for i in n.bound}
    return _canonical((*m.bound, *apart.values()), m.factors + reindexed(n.factors, apart))


def _opaque(function: str, argument: Form, power: int = 1) -> Factor:
    free = sorted({i for m in argument for f in m.factors for i in f.indices if i not in m.bound})

    def with_order(order: tuple[Index, ...]) -> Factor:
        closed = renamed(argument, dict(zip(order, slots(order), strict=True)))
        return Factor(function, argument=tuple(sorted(closed.items())), indices=order, power=power)

    return min(map(with_order, permutations(free)))


def _exponential(monomial: Monomial, coefficient: Fraction) -> Factor:
    """exp(nz/k) is the n-th power of exp(z/k)."""
    return _opaque("exp", {monomial: Fraction(1, coefficient.denominator)}, coefficient.numerator)


def _reciprocal(form: Form) -> Form:
    if not form:
        return _of_factors([Factor(BRACKET, power=-1)])
    leading = min(form)
    scale = 1 / form[leading]
    is_product = len(form) == 1 and not leading.bound
    if is_product and not any(f.function in (BRACKET, DELTA) for f in leading.factors):
        factors = [f._replace(power=-f.power) for f in leading.factors]
    else:
        factors = [_opaque(BRACKET, combination([(scale, form)]), power=-1)]
    return combination([(scale, _of_factors(factors))])


@lru_cache(maxsize=1 << 16)
def _canonical(bound: tuple[Index, ...], factors: tuple[Factor, ...]) -> Monomial:
    bound, factors = _without_deltas(bound, factors)
    factors = _merged(factors)
    used = {i for f in factors for i in f.indices}
    counts = [Factor("", Variable(i.size, kind="size")) for i in bound if i not in used]  # Σᵢ 1 = N
    return _least_naming([i for i in bound if i in used], _merged([*factors, *counts]))


def _without_deltas(bound: tuple[Index, ...], factors: tuple[Factor, ...]) -> Monomial:
    """δᵢᵢ = 1, and Σⱼ δᵢⱼaⱼ = aᵢ where i and j have the same range."""
    for k, factor in enumerate(factors):
        if factor.function == DELTA:
            others = factors[:k] + factors[k + 1 :]
            for i, j in permutations(factor.indices):
                if i == j:
                    return _without_deltas(bound, others)
                if j in bound and i.size == j.size:
                    return _without_deltas(tuple(n for n in bound if n != j), reindexed(others, {j: i}))
    return Monomial(bound, factors)


def _merged(factors: Iterable[Factor]) -> tuple[Factor, ...]:
    powers: Counter[Factor] = Counter()
    for factor in factors:
        powers[factor._replace(power=1)] += factor.power
    for factor in powers:
        if factor.variable.kind == "label":
            powers[factor] %= 2
    return tuple(factor._replace(power=n) for factor, n in powers.items() if n)


def _least_naming(bound: list[Index], factors: tuple[Factor, ...]) -> Monomial:
    """Order the bound indices by where they occur, and try every order of those that tie."""
    places = defaultdict(list)
    for factor in factors:
        for position, i in enumerate(factor.indices):
            places[i].append((factor._replace(indices=()), position))

    def role(i: Index) -> tuple[str, list[tuple[Factor, int]]]:
        return i.size, sorted(places[i])

    bound = sorted(bound, key=role)
    names = tuple(Index(i.size, k, BOUND) for k, i in enumerate(bound))
    ties = [islice(permutations(tied), MAX_NAMINGS) for _, tied in groupby(bound, key=role)]
    namings = (dict(zip(chain(*orders), names, strict=True)) for orders in product(*ties))
    least = min(sorted(reindexed(factors, naming)) for naming in islice(namings, MAX_NAMINGS))
    return Monomial(names, tuple(least))
