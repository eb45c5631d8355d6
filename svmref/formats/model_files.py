"""Reading a solver's result: a LIBSVM or LIBLINEAR model file, or plain JSON."""

import json
import math
import os
import re
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.numbers import to_fraction
from svmref.arithmetic.rationals import Array
from svmref.errors import BadInput, TooLarge, Unsupported
from svmref.form.kernels import KERNELS, Kernel, Precomputed, named_kernel, parameters_of
from svmref.formats.dataset import DECIMAL, MAX_CLASSES
from svmref.formats.foreign import FOREIGN, refuse_foreign
from svmref.formats.libsvm import COMMENT, read_libsvm
from svmref.formats.model import Classifier, Machine, libsvm_machines
from svmref.formats.source import decode, naming, read_bytes
from svmref.inputs import composed

# As C and Java print them. Windows writes -nan(ind), and its older libraries 1.#INF00 and -1.#IND00e+000.
INFINITY = re.compile(r"[+-]?(?:inf(?:inity)?|1\.#INF0*(?:e\+0+)?)", re.IGNORECASE | re.ASCII)
NAN = re.compile(r"[+-]?(?:nan(?:\(\w*\))?|1\.#(?:IND|[QS]NAN)0*(?:e\+0+)?)", re.IGNORECASE | re.ASCII)
COEF_BLOCK = re.compile(r"^coef[ \t]*\n(?!SV)", re.MULTILINE)  # ThunderSVM's w, on the line after its key
LIBSVM_KEYS = (
    "svm_type kernel_type degree gamma coef0 nr_class total_sv rho label nr_sv "
    "probA probB prob_density_marks coef"
)
LIBLINEAR_KEYS = "solver_type nr_class label nr_feature bias rho"
SOLVERS = {  # LIBLINEAR's -s 0, 1, 2, 3, 5, 6 and 7
    "L2R_LR": ("l2", "logistic"),
    "L2R_L2LOSS_SVC_DUAL": ("l2", "squared_hinge"),
    "L2R_L2LOSS_SVC": ("l2", "squared_hinge"),
    "L2R_L1LOSS_SVC_DUAL": ("l2", "hinge"),
    "L1R_L2LOSS_SVC": ("l1", "squared_hinge"),
    "L1R_LR": ("l1", "logistic"),
    "L2R_LR_DUAL": ("l2", "logistic"),
}
REFUSED = {"MCSVM_CS": "Crammer-Singer", "nu_svc": "ν-SVC", "one": "one-class", "svr": "regression"}


def read_model(path: str | os.PathLike[str]) -> Classifier:
    with naming(path):
        raw = read_bytes(path)
        refuse_foreign(raw, FOREIGN)
        return parse_model(decode(raw))


def parse_model(text: str) -> Classifier:
    if text.lstrip().startswith("{"):
        return _from_json(text)
    text = COEF_BLOCK.sub("\ncoef ", text)
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    kind = lines[0][1].split()[0] if lines else ""
    if kind not in ("svm_type", "solver_type"):
        raise BadInput("this is no model: it must start with svm_type (LIBSVM), solver_type (LIBLINEAR) or {")
    header = Header(lines, LIBSVM_KEYS, "SV") if kind == "svm_type" else Header(lines, LIBLINEAR_KEYS, "w")
    name = header.words(kind, 1)[0]
    if name not in (["c_svc"] if kind == "svm_type" else SOLVERS):
        meaning = next((f" ({words})" for part, words in REFUSED.items() if part.lower() in name.lower()), "")
        raise Unsupported(f"{kind} {name[:40]!r}{meaning} cannot be audited")
    k = header.counts("nr_class", 1)[0]
    if not 2 <= k <= MAX_CLASSES:
        raise (BadInput if k < 2 else TooLarge)(f"nr_class is {k}; it must be from 2 to {MAX_CLASSES}")
    labels = [float(to_fraction(word, header.place("label"))) for word in header.words("label", k)]
    if len(set(labels)) < k:
        raise BadInput(f"{header.place('label')} names a class twice")
    classes = [int(label) if label.is_integer() else label for label in labels]
    return _libsvm(header, classes) if kind == "svm_type" else _liblinear(header, classes, *SOLVERS[name])


class Header:
    """The lines "key value ..." up to the line `end`. `body` has the numbered lines after it."""

    def __init__(self, lines: list[tuple[int, str]], keys: str, end: str) -> None:
        self.entries: dict[str, tuple[int, list[str]]] = {}
        for k, (n, line) in enumerate(lines):
            key, *words = line.split()
            if key == end and not words:
                self.body = lines[k + 1 :]
                return
            if key not in keys.split() or key in self.entries:
                raise BadInput(f"line {n}: {key[:40]!r} is repeated, or is no part of a model's header")
            self.entries[key] = n, words
        raise BadInput(f"the file is cut short: the line {end!r} is missing")

    def place(self, key: str) -> str:
        return f"line {self.entries[key][0]}: {key}"

    def words(self, key: str, count: int) -> list[str]:
        if key not in self.entries:
            raise BadInput(f"the header has no line {key!r}")
        if len(words := self.entries[key][1]) != count:
            raise BadInput(f"{self.place(key)} has {len(words)} values, and needs {count}")
        return words

    def counts(self, key: str, count: int) -> list[int]:
        if not all(re.fullmatch("[0-9]{1,12}", word) for word in self.words(key, count)):
            raise BadInput(f"{self.place(key)} must hold whole numbers that are not negative")
        return [int(word) for word in self.words(key, count)]

    def number(self, key: str) -> float:
        return float(to_fraction(self.words(key, 1)[0], self.place(key)))

    def rows(self, count: int, what: str) -> list[tuple[int, str]]:
        if len(self.body) != count:
            cut = ": is the file cut short?" if len(self.body) < count else ""
            raise BadInput(f"the header promises {count:,} {what}, and {len(self.body):,} follow{cut}")
        return self.body


def _outputs(words: list[str], count: int, line: int) -> list[float]:
    """Numbers that the solver computed. NaN among them is its failure, and not the file's."""
    if len(words) != count:
        raise BadInput(f"line {line}: there are {len(words)} coefficients, and there must be {count}")
    return [_output(word, line) for word in words]


def _output(word: str, line: int) -> float:
    if re.fullmatch(DECIMAL, word):
        return float(word)
    if INFINITY.fullmatch(word):
        return -math.inf if word.startswith("-") else math.inf
    if NAN.fullmatch(word):
        return math.nan
    raise BadInput(f"line {line}: {word[:40]!r} is not a number")


def _libsvm(header: Header, classes: list[Any]) -> Classifier:
    kernel = _kernel(header)
    k = len(classes)
    counts = np.array(header.counts("nr_sv", k))
    pairs = math.comb(k, 2)
    rho = _outputs(header.words("rho", pairs), pairs, header.entries["rho"][0])
    if counts.sum() != (total := header.counts("total_sv", 1)[0]):
        raise BadInput(f"{header.place('nr_sv')} adds up to {counts.sum():,}, and total_sv is {total:,}")
    coefficients, rows = [], []
    last = 0  # the line of the previous support vector
    for n, line in header.rows(total, "support vectors"):
        words = COMMENT.sub("", line).split(maxsplit=k - 1)
        coefficients.append(_outputs(words[: k - 1], k - 1, n))
        rows.append("\n" * (n - last - 1) + f"0 {''.join(words[k - 1 :])}\n")  # as data, on the same line
        last = n
    data = read_libsvm("".join(rows) or "0")
    vectors, support = data.X[:total], None
    if isinstance(kernel, Precomputed):
        support = _serial_numbers(vectors, data.first_index)
        vectors = None
    machines = libsvm_machines(counts, np.reshape(coefficients, (total, k - 1)).T, -np.array(rho))
    keywords = {"loss": "hinge", "penalty": "l2", "intercept": "free", "kernel": kernel}
    owners = np.repeat(np.arange(k), counts)
    return Classifier(
        "LIBSVM model", classes, machines, keywords, "float64", support, vectors, owners, data.first_index
    )


def _kernel(header: Header) -> Kernel | None:
    name = header.words("kernel_type", 1)[0]
    if name not in KERNELS:
        raise Unsupported(f"kernel_type {name[:40]!r} cannot be audited")
    parameters = {
        key: header.counts(key, 1)[0] if key == "degree" else header.number(key)
        for key in parameters_of(name)
    }
    return named_kernel(name, parameters)


def _serial_numbers(vectors: Any, first_index: int) -> Array:
    numbers = vectors[:, [0]].toarray().ravel()
    whole = (numbers == numbers.clip(1, 2**40).round()).all()
    if len(numbers) and (first_index or vectors.shape[1] > 1 or not whole):
        raise BadInput("with a precomputed kernel, each support vector must be 0:n, where n numbers its row")
    return numbers.astype(np.int64) - 1


def _liblinear(header: Header, classes: list[Any], penalty: str, loss: str) -> Classifier:
    d = header.counts("nr_feature", 1)[0]
    bias = header.number("bias")
    k = len(classes)
    sides: list[tuple[int, int | None]] = [(0, 1)] if k == 2 else [(c, None) for c in range(k)]
    lines = header.rows(d + 1 if bias >= 0 else d, "rows of w")
    rows = [_outputs(line.split(), len(sides), n) for n, line in lines]
    machines = []
    for side, w in zip(sides, np.reshape(rows, (-1, len(sides))).T, strict=True):
        last = w[d] if bias > 0 else 0.0  # the weight of a feature that is `bias` in every row
        machines.append(Machine(*side, w[:d], Fraction(last) * Fraction(bias) if np.isfinite(last) else last))
    intercept = {"intercept": "penalized", "intercept_scaling": bias} if bias > 0 else {"intercept": "none"}
    keywords = {"loss": loss, "penalty": penalty, "kernel": None, **intercept}
    return Classifier("LIBLINEAR model", classes, machines, keywords, first_index=1)


def _from_json(text: str) -> Classifier:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"this is not well-formed JSON ({error})") from None
    precision = content.get("precision", "float64")
    if precision not in ("float64", "float32"):
        raise BadInput('"precision" must be "float64" or "float32"')
    if (pairs := content.get("pairs")) is None:
        return Classifier("JSON result", None, [Machine(1, 0, *_parts(content))], precision=precision)
    try:
        sides = [_sides(pair) for pair in pairs]
        classes = dict.fromkeys(label for side in sides for label in side)
    except (TypeError, KeyError, ValueError):
        raise BadInput('each of "pairs" must have "classes": its negative label, then its positive') from None
    different = {frozenset(side) for side in sides if side[0] != side[1]}
    if not 0 < len(sides) == len(different) == math.comb(len(classes), 2):
        raise BadInput('"pairs" must hold each pair of classes once')
    index = {label: k for k, label in enumerate(classes)}
    machines = [Machine(index[p], index[n], *_parts(pair)) for (n, p), pair in zip(sides, pairs, strict=True)]
    return Classifier("JSON result", list(classes), machines, precision=precision)


def _sides(pair: dict[str, Any]) -> tuple[Any, Any]:
    negative, positive = (composed(label) if isinstance(label, str) else label for label in pair["classes"])
    return negative, positive


def _parts(result: dict[str, Any]) -> tuple[Any, Any, Any]:
    """w, b and alpha. Other keys are ignored, unless they look like a b that would then go unjudged."""
    if result.get("w") is None and result.get("alpha") is None:
        raise BadInput('a result needs "w", or "alpha", or both')
    for key in result:
        if result.get("b") is None and key.lower().rstrip("_") in ("rho", "bias", "intercept"):
            raise BadInput(f'the result has "{key}" but no "b"; give the b of f(x) = w·x + b')
    return result.get("w"), result.get("b"), result.get("alpha")
