"""The plane w·x + b = 0, and how far the rows lie from it. Lengths are squared, to stay rational."""

from svmref.equations.notation import Matrix, Scalar, Vector, equation


@equation("H2")
def decision(X: Matrix, w: Vector, b: Scalar) -> Vector:
    """f(xᵢ) = w·xᵢ + b, whose sign is the prediction."""
    return X @ w + b


@equation("H3")
def margins(X: Matrix, y: Vector, w: Vector, b: Scalar) -> Vector:
    """mᵢ = yᵢf(xᵢ), positive where row i is on its own side of the plane."""
    return y * decision(X, w, b)


@equation("H3")
def squared_distances(X: Matrix, w: Vector, b: Scalar) -> Vector:
    """dist(xᵢ)² = f(xᵢ)² / ‖w‖², unless w is 0."""
    f = decision(X, w, b)
    return f * f / (w @ w)


@equation("H5")
def squared_margin(w: Vector) -> Scalar:
    """1/‖w‖²: the squared distance from the plane to either boundary."""
    return 1 / (w @ w)


@equation("H7")
def squared_width(w: Vector) -> Scalar:
    """4/‖w‖²: that from one boundary to the other."""
    return 4 * squared_margin(w)
