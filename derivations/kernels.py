"""The dual needs only inner products. Here x stands for a row after any feature map."""

from derivations.claims import Proof, claim, hence, show
from derivations.conditions import BALANCED
from derivations.notes import D, alpha, b, v, xi
from svmref.algebra import C, N, X, d, exp, named, prove, size, square, unknown, y
from svmref.equations import kernels, primal
from svmref.equations.geometry import decision, margins

M, beta, gamma, coef0 = size("M"), unknown("β", N), unknown("γ"), unknown("c")
Z, K = unknown("z", M, d), named("K", kernels.linear(X, X))


@claim("D16")
def kernel_dual() -> Proof:
    """Neither D nor f needs w. For any symmetric matrix, the gap has one term that needs it semidefinite."""
    yield show("D16", prove(D == kernels.dual_objective(K, y, alpha)))
    yield prove(decision(Z, v, b) == decision(kernels.linear(Z, X), alpha * y, b))
    yield prove(kernels.squared_norm(K, beta) >= 0, square(beta @ X))
    G = unknown("G", N, N)
    gap = kernels.squared_norm(G, beta) / 2 + C @ xi - kernels.dual_objective(G, y, alpha)
    slackness = alpha @ primal.surplus(margins(G, y, beta, b), xi) + (C - alpha) @ xi
    yield prove(gap == kernels.squared_norm(G, beta - alpha * y) / 2 + slackness, G == G.T, BALANCED)


@claim("H11", "D16")
def polynomial() -> Proof:
    """Polynomial kernels are positive semidefinite, and the quadratic one is a sum over monomials."""
    x, z = unknown("x₀", d), unknown("z₀", d)
    pairs = ((x[:, None] * x) * (z[:, None] * z)).sum()
    monomials = coef0**2 + 2 * gamma * coef0 * (x @ z) + gamma**2 * pairs
    yield show("D16", prove(kernels.polynomial(x @ z, 2, gamma, coef0) == monomials))
    F = unknown("φ", N, M)
    step = kernels.linear(F, F) * kernels.polynomial(K, 1, gamma, coef0)
    norms = [prove((part**2).sum() >= 0) for part in (F.T @ (beta[:, None] * X), beta @ F)]
    yield prove(kernels.squared_norm(step, beta) >= 0, gamma >= 0, coef0 >= 0, *norms)
    yield hence(
        "A semidefinite matrix is the Gram matrix of some φ, so each degree passes it on to the next."
    )


@claim("D16")
def rbf() -> Proof:
    """The RBF kernel is the exponential of the linear one, rescaled row by row."""
    x, z = unknown("x₀", d), unknown("z₀", d)
    split = exp(-gamma * (x @ x)) * exp(2 * gamma * (x @ z)) * exp(-gamma * (z @ z))
    yield show("D16", prove(kernels.rbf((x - z) @ (x - z), gamma) == split))
    yield hence(
        "For γ ≥ 0 the series of the middle factor is a sum of polynomial kernels, so it is semidefinite."
    )
