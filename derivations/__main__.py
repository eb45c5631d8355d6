"""Run the derivations, print each as mathematics, and exit with 1 if any fails."""

import argparse
import io
import os
import sys
from collections import Counter
from typing import Any

from derivations import STEPS, claims_of
from derivations.claims import Claim, Line, label
from svmref.algebra import definitions

FAILED = "FAILED"
BROKEN_PIPE = 141  # the status that a shell gives a program ended by SIGPIPE
KEY = "✓ proved by the machine   • stated   ∴ left to the reader   § cited, or proved from what is cited"


def report(claim: Claim, latex: bool) -> str:
    """Print a claim with the names that it uses, and return its label."""
    lines: list[Line] = []
    try:
        for line in claim.lines():
            lines.append(line)
        verdict = label(lines)
    except Exception as error:  # a proof that crashes has failed too, and the others should still run
        lines.append(Line("✗", f"{type(error).__name__}: {error}"))
        verdict = FAILED

    def written(content: Any) -> str:
        return str(content.latex() if latex and not isinstance(content, str) else content).strip()

    print(f"\n{claim.proof.__doc__}\n  [{', '.join(claim.tags)}] {claim.name}: {verdict}")
    for mark, content, _ in lines:
        print(f"    {mark} {written(content)}")
    for definition in definitions(*(line.content for line in lines if not isinstance(line.content, str))):
        print(f"    where {written(definition)}")
    return verdict


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    parser = argparse.ArgumentParser("python -m derivations", description=__doc__)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"of {', '.join(STEPS)} (default: all)")
    parser.add_argument("--latex", action="store_true", help="print the formulas as LaTeX")
    options = parser.parse_args(arguments)
    if unknown := [step for step in options.steps if step not in STEPS]:
        parser.error(f"no step is called {unknown[0]!r}; choose from {', '.join(STEPS)}")

    print(KEY)
    labels: Counter[str] = Counter()
    for step in options.steps or STEPS:
        print(f"\n══ derivations/{step}.py ══")
        labels.update(report(claim, options.latex) for claim in claims_of(step))
    print("\n" + ", ".join(f"{count} {verdict}" for verdict, count in labels.most_common()))
    return 1 if labels[FAILED] else 0


if __name__ == "__main__":
    try:
        status = main()
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has gone, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        status = BROKEN_PIPE
    sys.exit(status)
