"""A known format that is not read is named."""

import gzip
import io
import lzma
import pickle

import numpy as np
import pytest
from scipy.io import savemat

from svmref.errors import Unsupported
from svmref.formats.data import read_data
from svmref.formats.model_files import read_model


def written(save, content):
    save(file := io.BytesIO(), content)
    return file.getvalue()


@pytest.mark.parametrize("read", [read_data, read_model])
@pytest.mark.parametrize(
    "content, words",
    [
        (b"% A title\r\n%\r\n\r\n@RELATION a\r\n@ATTRIBUTE x REAL\r\n@DATA\r\n1\r\n", "ARFF.*CSV"),
        ("@relation a\n@attribute x real\n@data\n1\n".encode("utf-8-sig"), "ARFF"),
        *((pickle.dumps([1], protocol), "pickle.*audit_estimator") for protocol in range(2, 6)),
        (gzip.compress(pickle.dumps([1])), "pickle"),
        (b"SVM-light Version V6.02\n0 # kernel type\n0.5 1:1 #\n", "SVM-light model.*threshold"),
        (b"%YAML:1.0\n---\nopencv_ml_svm:\n   format: 3\n", 'OpenCV.*"w"'),
        (b'<?xml version="1.0"?>\n<opencv_storage>\n<opencv_ml_svm>\n', "OpenCV"),
        (b'{\n    "opencv_ml_svm": {"format": 3}}', "OpenCV"),
        (written(np.save, np.eye(2)), "npy.*savez"),
        (written(savemat, {"X": np.eye(2)}), "MATLAB"),
        (lzma.compress(b"1 1:1\n"), "xz.*decompress"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_as_data_or_as_a_model(read, content, words, tmp_path):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(Unsupported, match=words):
        read(tmp_path / "file")


@pytest.mark.parametrize(
    "text, words",
    [
        ("3 qid:1 1:1\n2 qid:1 1:0\n", "ranking.*delete the qid"),
        ("1,2 1:1\n2 1:0\n", "multi-label"),
        ("svm_type c_svc\nkernel_type linear\nSV\n1 1:1\n", "model, and not data"),
    ],
)
def test_as_data(text, words, tmp_path):
    (tmp_path / "file").write_text(text)
    with pytest.raises(Unsupported, match=words):
        read_data(tmp_path / "file")


@pytest.mark.parametrize("name", ["PAR1", "% fat", "svm_type", "MATLAB"])
def test_a_table_may_start_like_one(name, tmp_path):
    (tmp_path / "file").write_text(f"{name},label\n1,a\n2,b\n")
    assert read_data(tmp_path / "file").names == [name]
