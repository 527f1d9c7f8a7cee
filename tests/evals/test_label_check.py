import pytest

from evals.check_labels.checks import check_labels, unlabelled_files
from evals.datasets.dataset import Dataset
from evals.datasets.documents import text_to_show
from evals.errors import DatasetError
from tests.evals.made_up_runs import SAMPLE

GOLD, FILE = "gold.jsonl", "corpus/HOLD-0002.txt"


def edited(folder, name, old, new):
    text = (folder / name).read_text()
    assert old in text
    (folder / name).write_text(text.replace(old, new, 1))
    return Dataset.open(folder)


@pytest.mark.slow
def test_the_sample_agrees_with_its_files_the_rule_and_the_privacy_filter():
    assert [*check_labels(SAMPLE, SAMPLE.choose()), *unlabelled_files(SAMPLE)] == []


@pytest.mark.parametrize(
    ("name", "old", "new", "severity", "message"),
    [
        (
            GOLD,
            '"currency":"stale_elapsed"',
            '"currency":"current"',
            "error",
            "its own values give stale_elapsed",
        ),
        (GOLD, '"escalate":false', '"escalate":true', "error", "escalate True, but by the rule"),
        (GOLD, '"refresh_due":"2027', '"refresh_due":"2028', "error", "refresh_due 2028"),
        (GOLD, '"rows":[{"item_ref":"CI', '"rows":[{"item_ref":"XX', "error", "not its cited references"),
        (GOLD, '"PA-2027-1002"', '"PA-2027-9999"', "error", "nowhere in the file"),
        (GOLD, '"private"', '"twin":"nobody","private"', "error", "Its twin nobody"),
        (GOLD, '"private":[', '"private":["PA-2027-1001",', "error", "1 of its private values would be sent"),
        (FILE, "Last verified: 2027", "Last verified: 2025", "warning", "but the file reads as 2025"),
        (FILE, "Item CI-20021", "Item CI-200211", "warning", "a block for CI-200211, and gold has none"),
    ],
)
def test_each_kind_of_disagreement_is_found(own_dataset, name, old, new, severity, message):
    dataset = edited(own_dataset, name, old, new)
    problems = check_labels(dataset, dataset.choose(ids=["HOLD-0001", "HOLD-0002"]))
    assert [problem.severity for problem in problems if message in problem.message] == [severity]


def test_a_file_with_no_label_is_named(own_dataset):
    (own_dataset / "corpus" / "extra.txt").write_text("More.")
    assert [problem.source for problem in unlabelled_files(Dataset.open(own_dataset))] == ["extra.txt"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('{"id":"HOLD-0002"', '{id:"HOLD-0002"', r"gold.jsonl:2: is not valid JSON"),
        ('"id":"HOLD-0002"', '"id":"HOLD-0001"', r'gold.jsonl:2: the id "HOLD-0001" is used twice'),
        ('"escalate"', '"escalates"', r"gold.jsonl:1: payment.escalate is missing"),
        ('"items":[{', '"unknown":["hold_date"],"items":[{', r"gold.jsonl:1: payment.unknown may name only"),
        ('"HOLD-0002.txt"', '"../gold.jsonl"', r"HOLD-0002 names .* not in corpus/"),
    ],
)
def test_a_fault_in_gold_gives_its_place(own_dataset, old, new, message):
    with pytest.raises(DatasetError, match=message):
        assert edited(own_dataset, GOLD, old, new).documents_digest


def test_a_file_is_shown_without_its_contact_section():
    gold = SAMPLE.gold["HOLD-0002"]
    shown, _ = text_to_show(SAMPLE, gold)
    assert "PA-2027-1002" in shown
    assert not any(secret in shown for secret in gold.private)


def test_a_sealed_confirmation_file_is_not_shown(own_dataset):
    (own_dataset / "seal.json").write_text("{}")
    dataset = edited(own_dataset, GOLD, '"private"', '"split":"confirmation","private"')
    with pytest.raises(DatasetError, match="sealed"):
        text_to_show(dataset, dataset.gold["HOLD-0001"])
