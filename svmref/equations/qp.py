"""The generic quadratic programme, and the SVM's problems written as its data (Q, p, A, c)."""

from typing import TypeAlias

from svmref.equations.notation import Matrix, Scalar, Vector, block, equation, identity, ones, zeros

Data: TypeAlias = tuple[Matrix, Vector, Matrix, Vector]


@equation("H8")
def objective(Q: Matrix, p: Vector, u: Vector) -> Scalar:
    """½uᵀQu + pᵀu, to be minimised with no negative surplus."""
    return u @ (Q @ u) / 2 + p @ u


@equation("H8")
def surplus(A: Matrix, c: Vector, u: Vector) -> Vector:
    """aₖᵀu − cₖ, for each row aₖ of A, which must be ≥ 0."""
    return A @ u - c


@equation("H9")
def hard_margin_primal(X: Matrix, y: Vector) -> Data:
    """In u = (b, w), the objective ½‖w‖² and the surpluses mᵢ − 1."""
    N, d = X.shape
    Q = block(y, [[zeros(y, 1, 1), zeros(y, 1, d)], [zeros(y, d, 1), identity(y, d)]])
    p = block(y, [zeros(y, 1), zeros(y, d)])
    A = block(y, [[y[:, None], y[:, None] * X]])
    return Q, p, A, block(y, [ones(y, N)])


@equation("D11", "D12")
def signed_gram(X: Matrix, y: Vector) -> Matrix:
    """Qᵢⱼ = yᵢyⱼ xᵢ·xⱼ."""
    signed = y[:, None] * X
    return signed @ signed.T


@equation("D10", "D11")
def hard_margin_dual(X: Matrix, y: Vector) -> Data:
    """In u = (α), the objective ½‖v(α)‖² − Σ αᵢ and the surpluses Σ αᵢyᵢ, −Σ αᵢyᵢ, αᵢ."""
    (N,) = y.shape
    A = block(y, [[y[None, :]], [-y[None, :]], [identity(y, N)]])
    c = block(y, [zeros(y, 1), zeros(y, 1), zeros(y, N)])
    return block(y, [[signed_gram(X, y)]]), block(y, [-ones(y, N)]), A, c


@equation("4")
def soft_margin_primal(X: Matrix, y: Vector, C: Vector) -> Data:
    """In u = (b, w, ξ), the objective ½‖w‖² + Σ Cᵢξᵢ and the surpluses mᵢ − 1 + ξᵢ, ξᵢ."""
    N, d = X.shape
    Q = block(
        y,
        [
            [zeros(y, 1, 1), zeros(y, 1, d), zeros(y, 1, N)],
            [zeros(y, d, 1), identity(y, d), zeros(y, d, N)],
            [zeros(y, N, 1), zeros(y, N, d), zeros(y, N, N)],
        ],
    )
    p = block(y, [zeros(y, 1), zeros(y, d), C])
    A = block(
        y,
        [
            [y[:, None], y[:, None] * X, identity(y, N)],
            [zeros(y, N, 1), zeros(y, N, d), identity(y, N)],
        ],
    )
    return Q, p, A, block(y, [ones(y, N), zeros(y, N)])
