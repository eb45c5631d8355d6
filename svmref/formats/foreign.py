"""Formats that users have and that we do not read: how each starts, and what to do with it."""

import codecs
import re

from svmref.errors import Unsupported

HEAD = 2**16  # bytes searched; an ARFF file may open with pages of comments
AS_CSV = "save the data as CSV"
AS_NPZ = "save the data with np.savez(file, X=X, y=y)"
AS_JSON = 'to audit it, write {"w": [...], "b": ...} for f(x) = w·x + b, or "alpha" for each training row'
AS_FITTED = "load it in Python, and give an estimator to svmref.audit_estimator"

FOREIGN = [
    (rb"(?:\s*+%.*+)*+\s*+(?i:@relation)\s", "a Weka ARFF file", f"{AS_CSV} or as LIBSVM text"),
    (rb"\x80[\x02-\x05]|ccopy_reg\n", "a Python pickle, which can run code", f"{AS_FITTED}, or {AS_NPZ}"),
    (rb"SVM-(?:light|multiclass) Version", "an SVM-light model", f"{AS_JSON}; b is minus its threshold"),
    (rb'%YAML:1\.0|(?:<\?xml.*?>\s*)?<opencv_storage>|\{\s*"opencv_', "an OpenCV model or matrix", AS_JSON),
    (rb"\x93NUMPY", "a single numpy array (.npy)", AS_NPZ),
    (rb"MATLAB \d\.\d MAT-file", "a MATLAB file", AS_CSV),
    (rb"\x89HDF\r\n", "an HDF5 file", AS_NPZ),
    (rb"PAR1\x15", "a Parquet file", AS_CSV),
    (rb"\xd0\xcf\x11\xe0", "an Excel workbook or another Office file", AS_CSV),
    (rb"RDX[23]\n|X\n\0\0\0", "an R object", f"{AS_CSV}, or a model with e1071's write.svm"),
    (rb"\xfd7zXZ\0|\x28\xb5\x2f\xfd", "compressed with xz or zstd", "decompress it first"),
]
MODEL_FILE = (
    rb"(?:svm|solver)_type \w+\s+(?:kernel_type|nr_class) ",
    "a LIBSVM or LIBLINEAR model, and not data",
    "it goes second in svmref audit DATA MODEL",
)
FOREIGN_TO_DATA = [*FOREIGN, MODEL_FILE]


def refuse_foreign(raw: bytes, formats: list[tuple[bytes, str, str]]) -> None:
    head = raw[:HEAD].removeprefix(codecs.BOM_UTF8)
    for signature, name, remedy in formats:
        if re.match(signature, head):
            raise Unsupported(f"this is {name}: {remedy}")
