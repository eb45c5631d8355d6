"""The notes' unknowns and names, each made by the function of `svmref.equations` that runs."""

from svmref.algebra import C, N, X, d, named, unknown, y
from svmref.equations import dual, geometry, kkt, lagrangian, primal

w, b, xi, alpha, mu = unknown("w", d), unknown("b"), unknown("ξ", N), unknown("α", N), unknown("μ", N)
h, t = unknown("h", d), unknown("t")  # a step away from w, and any number

m = named("m", geometry.margins(X, y, w, b))
v = named("v", lagrangian.expansion(X, y, alpha))
g = named("g", kkt.boundary_intercepts(X, y, w))
P = named("P", primal.objective(w, xi, C))
D = named("D", dual.objective(X, y, alpha))
