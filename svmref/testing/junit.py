"""A run as JUnit XML, which fails exactly when the run does not pass."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from svmref.formats.text import printable
from svmref.testing.outcome import Outcome


def junit(outcomes: list[Outcome], stale: list[str], nothing_passed: bool) -> str:
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="svmref")
    for outcome in outcomes:
        group = f"svmref.{outcome.case.tier or 'problems'}"
        seconds = f"{outcome.seconds:.3f}"
        test = SubElement(suite, "testcase", name=outcome.case.id, classname=group, time=seconds)
        if outcome.failed and outcome.excuse is None:
            tag = "failure" if outcome.kind in ("wrong", "not_converged", "undecided") else "error"
            SubElement(test, tag, type=outcome.kind, message=printable(outcome.message)).text = str(outcome)
        elif not outcome.passed:
            reason = f"expected to fail: {outcome.excuse}" if outcome.failed else outcome.message
            SubElement(test, "skipped", message=printable(f"{outcome.kind}: {reason}"))
    if nothing_passed:
        test = SubElement(suite, "testcase", name="something-was-checked", classname="svmref")
        SubElement(test, "failure", type="undecided", message="no case passed")
    counted = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for name, tag in counted.items():
        suite.set(name, str(len(list(suite.iter(tag)))))
    SubElement(suite, "system-err").text = printable("\n".join(stale))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'
