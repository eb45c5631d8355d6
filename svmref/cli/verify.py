"""`svmref verify CERTIFICATE [--data DATA]`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from svmref import checker
from svmref.checker import InvalidCertificate, MalformedCertificate
from svmref.cli import DONE, FAILED, options
from svmref.cli.output import computing, plain
from svmref.errors import BadInput
from svmref.exact.certificate import confirm_data
from svmref.form.kernels import Precomputed
from svmref.formats.dataset import Dataset
from svmref.formats.source import naming, read_bytes
from svmref.inputs import composed
from svmref.verification import verify


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("certificate", metavar="CERTIFICATE", help="a JSON file; - is standard input")
    parser.add_argument("--data", help="also confirm that it is about this file, read as it was for solve")
    options.add_data_options(parser)


def run(args: Namespace) -> int:
    if args.certificate == args.data == "-":
        raise BadInput("only one of the certificate and the data can come from standard input")
    try:
        with computing():
            data = options.load(args) if args.data is not None else None
            certificates, claims = _check(args.certificate)
            if data:
                _confirm(certificates, data)
    except InvalidCertificate as error:
        print(f"invalid: {plain(error)}")
        return FAILED
    for claim in claims:
        print(f"valid: {plain(claim)}")
    if data:
        print(f"about: the data in {plain(args.data)}, row for row")
    return DONE


def _check(path: str) -> tuple[list[Any], list[str]]:
    """The certificates in the file, and what each proves. A multiclass solve writes an array of them."""
    with naming(path):
        try:
            content = checker.loads(read_bytes(path))
            if not (isinstance(content, list) and content):
                return [content], [verify(content)]
            return content, [_verify_one(k, certificate) for k, certificate in enumerate(content, 1)]
        except MalformedCertificate as error:
            raise BadInput(str(error)) from None


def _verify_one(k: int, certificate: Any) -> str:
    try:
        return f"pair {k}: {verify(certificate)}"
    except InvalidCertificate as error:
        raise type(error)(f"pair {k}: {error}") from None


def _confirm(certificates: list[Any], data: Dataset) -> None:
    is_matrix = certificates[0]["problem"]["kernel"]["name"] == "precomputed"
    if is_matrix and options.kernel_matrix(data).shape[1] != len(data.labels):
        raise BadInput("the certificate holds the values of a kernel, so --data must be that square matrix")
    pairs = options.pairs(data, kernel=Precomputed() if is_matrix else None)
    if len(pairs) != len(certificates):
        counts = f"the data have {len(pairs)} pairs of classes, and the file covers {len(certificates)}"
        raise InvalidCertificate(f"the certificate is about other data: {counts}")
    # Text sorts by its normal form, so the pairs need not be in the order of the data's.
    by_classes = {_names(certificate["problem"]["labels"]): certificate for certificate in certificates}
    for in_order, (_, p) in zip(certificates, pairs, strict=True):
        certificate = by_classes.get(_names(p.classes), in_order)
        try:
            confirm_data(certificate, p.X, p.labels, p.weights)
        except InvalidCertificate as error:
            among = " of the classes {} and {}".format(*p.classes) if len(pairs) > 1 else ""
            hint = f"rows{among} count from 0 here; give the data options that solve had"
            raise InvalidCertificate(f"{error} ({hint})") from None


def _names(labels: Any) -> frozenset[str]:
    return frozenset(composed(str(label)) for label in labels)
