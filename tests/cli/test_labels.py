"""Which labels are one class, and which are no classes at all."""

import json

import numpy as np
import pytest

import svmref as library
from tests.cli.command import refusal, saved, svmref

COMPOSED, DECOMPOSED = "\xe9t\xe9", "e\u0301te\u0301"  # which sort on either side of "hiver"


@pytest.mark.parametrize("spellings", [(COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED), (DECOMPOSED,) * 2])
@pytest.mark.parametrize("typed", [COMPOSED, DECOMPOSED])
def test_normal_forms_are_one_class(tmp_path, spellings, typed):
    table = saved(tmp_path, "x,{0}?\n-1,hiver\n1,{0}\n2,{1}\n".format(*spellings))
    np.savez(archive := tmp_path / "data.npz", X=[[-1], [1], [2]], y=["hiver", *spellings])
    for data in [table], [table, "--label", f"{typed}?"], [archive]:
        result = svmref("solve", *data, "--json").json
        assert (result["classes"], result["w"], result["b"]) == (["hiver", COMPOSED], [1], 0)
        assert svmref("solve", *data, "--json", "--positive", typed).json["w"] == [1]
        # Both of its rows are at their caps of 1/10, which the other class balances: w = (2 + 3)/10.
        assert svmref("solve", *data, "--json", "--class-weight", typed, "1/10").json["w"] == [0.5]


def test_results_and_certificates_may_use_another_normal_form(tmp_path):
    data = saved(tmp_path, f"x,label\n0,{COMPOSED}\n2,hiver\n6,mai\n")
    pairs = library.one_vs_one([0, 2, 6], [DECOMPOSED, "hiver", "mai"])
    solutions = [library.solve(pair.problem) for pair in pairs]
    proof = saved(tmp_path, json.dumps([solution.certificate() for solution in solutions]), "proof")
    assert svmref("verify", proof, "--data", data).status == 0
    results = [{"classes": s.problem.classes.tolist(), "w": [str(s.w[0])], "b": str(s.b)} for s in solutions]
    assert svmref("audit", data, saved(tmp_path, json.dumps({"pairs": results}), "m"), "-C", 1).status == 0
    other = saved(tmp_path, "x,label\n0,ete\n2,hiver\n6,mai\n")
    assert svmref("verify", proof, "--data", other).status == 1


def labelled(folder, labels):
    return saved(folder, "".join(f"{label} 1:{i}\n" for i, label in enumerate(labels)))


@pytest.mark.parametrize(
    "targets",
    [
        [0.5, 1.25, 2.75, 3.5],
        [1, 1, 2.5, 4],
        [k / 10 for k in range(40)] * 3,
        [1000 * k * k for k in range(40)],
    ],
)
def test_regression_targets_are_refused(tmp_path, targets):
    data = labelled(tmp_path, targets)
    table = saved(tmp_path, "x,target\n" + "".join(f"{i},{t}\n" for i, t in enumerate(targets)), "table")
    np.savez(archive := tmp_path / "data.npz", X=np.arange(len(targets))[:, None], y=targets)
    result, proof = saved(tmp_path, '{"w": [1]}', "result"), tmp_path / "proof"
    for arguments in (
        ("solve", data),
        ("solve", table),
        ("solve", archive),
        ("explain", data),
        ("audit", data, result, "-C", 1),
        ("verify", proof, "--data", data),
    ):
        assert "regression" in refusal(*arguments)
    assert svmref("solve", data, "--positive", targets[0]).status == 0


@pytest.mark.parametrize(
    "labels", [[0.5, 1.5], [0.5, 1, 1.5] * 2, [0.5, 0.5, 1, 1, 1.5], [10, 20, 70], ["1.0", "2.0", "3.0"]]
)
def test_classes_may_have_any_numbers(tmp_path, labels):
    result, k = svmref("solve", labelled(tmp_path, labels), "--json").json, len(set(labels))
    assert len(result.get("pairs", [result])) == k * (k - 1) // 2


@pytest.mark.parametrize("labels", [range(40), [100 * k for k in range(40)] * 2])
def test_classes_may_be_many(tmp_path, labels):
    assert "this needs two classes, but there are 40" in refusal("explain", labelled(tmp_path, labels))
