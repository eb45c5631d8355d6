"""Run the derivations, print each as mathematics, and exit with 1 if any fails."""

import argparse
import io
import os
import sys
from collections import Counter

from derivations import STEPS, claims
from derivations.algebra.claims import Claim

FAILED = "FAILED"
BROKEN_PIPE = 141  # the status that a shell gives a program ended by SIGPIPE


def report(claim: Claim) -> str:
    """Print a claim, and return its label if every line of it holds."""
    lines, label = [], claim.label
    try:
        for line in claim.lines():
            lines.append(line)
    except Exception as error:  # a proof that crashes has failed too, and the others should still run
        lines.append(f"✗ {type(error).__name__}: {error}")
        label = FAILED
    print(f"\n{claim.title}\n  [{', '.join(claim.tags)}] {claim.name}: {label}")
    print(*(f"    {line}" for line in lines), sep="\n")
    return label


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m derivations", description=__doc__)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"of {', '.join(STEPS)} (default: all)")
    steps = parser.parse_args(arguments).steps or STEPS
    if unknown := [step for step in steps if step not in STEPS]:
        parser.error(f"no step is called {unknown[0]!r}; choose from {', '.join(STEPS)}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")

    print("✓ marks what the machine has verified, ∴ what the reader concludes from it, and § what is cited.")
    labels: Counter[str] = Counter()
    for step in steps:
        print(f"\n══ derivations/{step}.py ══")
        labels.update(report(claim) for claim in claims(step))
    print("\n" + ", ".join(f"{count} {label}" for label, count in labels.most_common()))
    return 1 if labels[FAILED] else 0


if __name__ == "__main__":
    try:
        status = main()
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has gone, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        status = BROKEN_PIPE
    sys.exit(status)
