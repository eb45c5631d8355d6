"""The problems behind the golden vectors, each with the mistake that it is there to catch.

A released id never changes its problem. `python -m vectors` solves them into vectors.json.
"""

from vectors.declared import formulations, hard, kernels, weighted, widespread
from vectors.plain import plain
from vectors.stress import stress

TIERS = {"core": (plain, weighted, hard, formulations, widespread, kernels), "stress": (stress,)}
