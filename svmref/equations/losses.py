"""The price of a margin z = yf(x): the 0/1 loss and its convex surrogates."""

from svmref.equations.notation import Vector, equation, exp, is_negative, positive_part, softplus


@equation("2")
def zero_one(z: Vector) -> Vector:
    """[z < 0], which is 1 if that is true, and 0 if not."""
    return is_negative(z)


@equation("S2", "S3")
def hinge(z: Vector) -> Vector:
    """max(0, 1 − z), which is also the least slack that (4) allows."""
    return positive_part(1 - z)


@equation("G1")
def squared_hinge(z: Vector) -> Vector:
    """max(0, 1 − z)²."""
    return hinge(z) * hinge(z)


@equation("S2")
def exponential(z: Vector) -> Vector:
    """exp(−z)."""
    return exp(-z)


@equation("S2")
def logistic(z: Vector) -> Vector:
    """ln(1 + exp(−z))."""
    return softplus(-z)
