"""`verify`: hand a certificate to the independent checker for its kind."""

from typing import Any

from svmref import bounds_checker, checker


def verify(certificate: dict[str, Any]) -> str:
    """What the certificate proves, in words. Raises InvalidCertificate, naming the condition that fails."""
    if _needs_bounds_checker(certificate):
        return bounds_checker.verify(certificate)
    return checker.verify(certificate)


def _needs_bounds_checker(certificate: Any) -> bool:
    try:
        if certificate["claim"]["kind"] == "bounds":
            return True
        if certificate["problem"]["loss"] not in checker.LOSSES:
            return True
        kernel = certificate["problem"]["kernel"]
        return kernel["name"] in bounds_checker.KERNELS or "repair" in kernel
    except (KeyError, TypeError):  # either checker can say what is malformed
        return False
