"""What is printed survives the stream that it is printed to."""

import io
import json
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pytest

import svmref
from svmref.auditing.report import Report, Row, for_stdout
from svmref.testing import check_solver, vectors
from tests.cli.command import svmref as command


def printed(encoding, action):
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), encoding)) as stream:
        action()
        stream.flush()
        return stream.buffer.getvalue().decode(encoding)


def print_assertion(judged):
    with pytest.raises(AssertionError) as caught:
        judged.assert_passed()
    print(caught.value)


@pytest.mark.parametrize(("encoding", "alpha"), [("utf-8", "α"), ("cp1252", "alpha"), ("ascii", "alpha")])
def test_reports_results_and_outcomes_print_in_any_encoding(encoding, alpha):
    answer = {"alpha": [2, 2], "b": 0}
    report = svmref.audit(svmref.Problem([[0], [1]], [-1, 1]), **answer)
    result = check_solver(lambda X, y, C: answer, only="cap-both", in_process=True)
    for action in (
        lambda: print(report),
        lambda: print(result),
        lambda: print(result.outcomes[0]),
        lambda: print_assertion(report),
        lambda: print_assertion(result),
    ):
        text = printed(encoding, action)
        assert f"{alpha} of row 0 is 2" in text and "\\u" not in text


def test_every_symbol_in_the_vectors_has_a_spelling():
    catches = " ".join(case.catches for case in vectors())
    assert "\\" not in printed("ascii", lambda: print(for_stdout(catches)))


@pytest.mark.parametrize(("encoding", "shown"), [("utf-8", "é 猫"), ("cp1252", r"é \u732b")])
def test_a_users_own_text_is_escaped_only_where_it_must_be(encoding, shown):
    assert shown in printed(encoding, lambda: print(Report("fail", ["é 猫"], [], 0.01, "float64")))


def test_a_row_without_alpha_is_not_said_to_break_kkt():
    report = Report("fail", [], [], 0.01, "float64", worst_rows=(Row(0, None, 0.5, 1),))
    assert report.lines()[1:] == ["  row 0 adds most to the duality gap: margin = 0.5"]
    assert report.to_json()["worst_rows"][0]["alpha"] is None


def test_a_lone_surrogate_leaves_the_json_well_formed():
    reply = json.dumps({"status": "error", "message": "é \ud800"})
    solver = [sys.executable, "-c", f"import sys; open(sys.argv[2], 'w').write({reply!r})"]
    done = command("conform", "--json", "--only", "basic-line", "--", *solver)
    assert done.status == 1 and done.json["cases"][0]["message"] == r"é \ud800"
    json.dumps(done.json, ensure_ascii=False).encode("utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="a closed pipe is another error there")
def test_the_derivations_end_quietly_when_their_reader_has_gone():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": Path(__file__).parents[2]}
    with subprocess.Popen([sys.executable, "-m", "derivations", "geometry"], **pipes) as child:
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 141)
