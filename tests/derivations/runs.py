"""Each claim is proved once for all the tests that only read its lines."""

from functools import cache

from derivations import STEPS, claims_of

CLAIMS = {claim.name: claim for step in STEPS for claim in claims_of(step)}


@cache
def lines_of(claim):
    return list(claim.lines())
