"""`python -m benchmarks [SECTION ...]` prints the tables of docs/performance.md. It needs Linux."""

import argparse

from threadpoolctl import threadpool_limits

import svmref
from benchmarks import auditing, interfaces, jobs, models, solving

SECTIONS = {
    "linear": solving.linear,
    "held-out": solving.held_out,
    "tiny": solving.tiny,
    "kernels": models.kernels,
    "losses": models.losses,
    "estimator": models.estimator,
    "audits": auditing.audits,
    "jobs": jobs.ordinary_jobs,
    "command-line": interfaces.command_line,
    "conformance": interfaces.conformance,
    "resources": interfaces.resources,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
chosen = parser.parse_args().sections or list(SECTIONS)
if unknown := set(chosen) - set(SECTIONS):
    parser.error(f"no such section: {', '.join(unknown)}")
for exact in True, False:  # so that imports are no part of any time
    svmref.solve(svmref.Problem([0, 1], [0, 1]), exact)
with threadpool_limits(1):
    for section in chosen:
        SECTIONS[section]()
