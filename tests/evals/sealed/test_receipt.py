from evals.gate import markdown, measures
from evals.gate.judgement import judge
from evals.gate.receipt import Receipt
from evals.grade.marks import marks_of
from evals.grade.tally import Tally
from evals.run.store import FILES, find_run
from evals.seal.manifest import Seal, sha256
from evals.tasks.hold_file.marks import CELLS
from tests.evals.sealed.small_set import altered, record


def receipt_of(run, dataset):
    return Receipt.of(judge(run, dataset)).to_markdown()


def test_it_names_failing_files_and_hashes_and_no_path(results, dataset, tmp_path):
    text = receipt_of(find_run("floor", results), dataset)
    assert "| pilot-superseded-01 | No confident wrong verdict | CI-" in text
    assert (
        "| Hold files: a document came after the check | Document arrived after the last check | 0 |" in text
    )
    assert Seal.read(dataset).sha256 in text
    assert sha256((results / "floor" / FILES).read_bytes()) in text
    assert text.count("| Pending: ") == 2
    assert str(tmp_path.parent) not in text
    assert text == receipt_of(find_run("floor", results), dataset)


def test_it_counts_the_evaluations(results, dataset):
    first, second = (record(dataset, results, name, split="confirmation") for name in ("first", "second"))
    assert "evaluated 2 times. This run was evaluation 1." in receipt_of(first, dataset)
    assert "This run was evaluation 2." in receipt_of(second, dataset)
    assert "This run used another split" in receipt_of(find_run("rules", results), dataset)


def test_auto_would_send_prose_and_keep_hold_files(results, dataset):
    calls = measures.routing(judge(find_run("rules", results), dataset).scored)
    assert calls["Holds in prose: it should call"].rate == 1
    assert calls["Hold files: it should not call"].rate == 0
    assert measures.routing(judge(find_run("stub", results), dataset).scored) is None


def test_grounding_is_scored_at_finding_wrong_cells(results, dataset):
    def three_wrong_and_one_doubted(line):
        line["returned"].update(application_ref="X", payee_name="Y", hold_set_on="2020-01-01")
        given = {
            "application_ref": "contradicted",
            "payee_name": "needs_review",
            "payment_state": "unmatched",
        }
        for check in line["statuses"]:
            check["status"] = given.get(check["field"], "supported")

    run = altered(results / "stub", {"pilot-clean-01": three_wrong_and_one_doubted})
    file = judge(run, dataset).scored.readings[0]["pilot-clean-01"]
    found = measures.grounding([file])
    assert (str(found.precision), str(found.recall)) == ("1 of 2", "1 of 3")
    cells = len(marks_of([file], CELLS))
    assert found.coverage == Tally(correct=cells - 1, total=cells)
    declined = judge(run, dataset).scored.readings[0]["pilot-other-01"]
    assert measures.grounding([declined]) is None  # "unknown" is no claim
    assert measures.grounding(judge(find_run("rules", results), dataset).scored.files) is None


def test_rows_that_fail_together_widen_the_interval():
    together = measures.estimate("", [Tally(correct=5 * (n < 16), total=5) for n in range(20)])
    apart = measures.estimate("", [Tally(correct=int(n < 80), total=1) for n in range(100)])
    assert together.tally == apart.tally
    assert together.interval[0] < apart.interval[0] < 0.8 < apart.interval[1] < together.interval[1]


def test_there_is_no_interval_where_no_resample_differs():
    assert measures.estimate("", [Tally(correct=2, total=2)] * 9).interval is None
    assert measures.estimate("", []).interval is None


def test_a_users_text_stays_text():
    hostile = "![x](http://example.com) <b>|\x1b\n# $a$ _b_ w9_tax_form"
    assert markdown.text(hostile) == r"!\[x\](http\://example.com) \<b\>\|  # \$a\$ \_b\_ w9_tax_form"
