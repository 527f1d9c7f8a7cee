import json
import shutil

import pytest

from evals.datasets.dataset import read_gold
from evals.errors import DatasetError
from evals.run.guards import reader_code_digest
from evals.seal.evaluation_log import LOG_FILE, log_evaluation, read_log
from evals.seal.manifest import SEAL, Seal, sha256, write_seal
from kit import resources
from tests.evals.sealed.small_set import command, flip_a_byte, record

DOCUMENT = "corpus/pilot/pilot-clean-01.txt"


def test_the_seal_has_each_sha256(dataset):
    sealed = Seal.read(dataset).files
    assert len(sealed) == 43
    for name in (DOCUMENT, "gold.jsonl", "gate.json", "policy.json"):
        assert sealed[name] == sha256((dataset / name).read_bytes())


@pytest.mark.parametrize(
    ("tamper", "said"),
    [
        (flip_a_byte, f"{DOCUMENT} was changed"),
        (lambda path: path.unlink(), f"{DOCUMENT} was removed"),
        (lambda path: path.with_name("new.txt").write_text("new"), "new.txt was added"),
    ],
)
def test_verify_names_what_differs(dataset, capsys, tamper, said):
    assert command("seal", dataset, "--verify") == 0
    tamper(dataset / DOCUMENT)
    assert command("seal", dataset, "--verify") == 1
    assert said in capsys.readouterr().err


@pytest.mark.parametrize(("old", "new"), [('"version": 1', '"version": 2'), ("{\n", "{ \n"), ("{", "[")])
def test_the_seal_cannot_itself_be_edited(dataset, old, new):
    (dataset / SEAL).write_text((dataset / SEAL).read_text().replace(old, new, 1))
    with pytest.raises(DatasetError, match="was changed"):
        Seal.read(dataset)


def test_a_correction_is_a_new_version(dataset, capsys):
    first = Seal.read(dataset)
    assert write_seal(dataset) == first
    flip_a_byte(dataset / DOCUMENT)
    assert command("seal", dataset) == 2
    assert "--new-version" in capsys.readouterr().err
    assert Seal.read(dataset) == first
    assert command("seal", dataset, "--new-version") == 0
    assert (Seal.read(dataset).version, Seal.read(dataset).replaces) == (2, first.sha256)


def _with_a_copy_in_confirmation(dataset, original, **names):
    (dataset / SEAL).unlink()
    payment = original.payment.model_copy(update=names)
    copy = original.model_copy(
        update={"id": "copy", "split": "confirmation", "file": "copy.txt", "payment": payment}
    )
    shutil.copy(dataset / DOCUMENT, dataset / "corpus" / "copy.txt")
    with (dataset / "gold.jsonl").open("a") as gold:
        gold.write(copy.to_line())


@pytest.mark.parametrize("shared", ["content", "payee", "project"])
def test_splits_that_overlap_are_not_sealed(dataset, shared):
    changes = {"content": {"items": ()}, "payee": {"payee_name": "Other"}, "project": {"project": "Other"}}
    others = {name: value for kind in changes.keys() - {shared} for name, value in changes[kind].items()}
    _with_a_copy_in_confirmation(dataset, read_gold(dataset / "gold.jsonl")["pilot-clean-01"], **others)
    with pytest.raises(
        DatasetError, match=f"^copy in the confirmation split has the same {shared} .*\nNothing"
    ):
        write_seal(dataset)
    assert not (dataset / SEAL).exists()


def test_a_renamed_sample_file_is_an_overlap(dataset):
    sample = read_gold(resources.DATA / "gold.jsonl")["HOLD-0001"]
    _with_a_copy_in_confirmation(dataset, sample, payee_name="Other", project="Other")
    with pytest.raises(DatasetError, match="same content as HOLD-0001 in the sample corpus"):
        write_seal(dataset)


def test_faulty_rules_are_not_sealed(dataset):
    (dataset / SEAL).unlink()
    (dataset / "gate.json").write_text(json.dumps({"format": 1, "files_right_overall": 95}))
    with pytest.raises(DatasetError, match="files_right_overall"):
        write_seal(dataset)
    assert not (dataset / SEAL).exists()


def test_every_run_that_touches_confirmation_files_is_logged(dataset, results):
    record(dataset, results, "tuning", file_ids=["pilot-clean-01"])
    record(dataset, results, "first", split="confirmation", file_ids=["mine-clean-01", "mine-dates-01"])
    record(dataset, results, "a-peek", split=None, file_ids=["pilot-clean-01", "mine-clean-01"])
    seal = Seal.read(dataset)
    log = read_log(dataset, seal)
    assert [(look.run_id, look.files) for look in log] == [("first", 2), ("a-peek", 1)]
    assert (log[0].seal, log[0].code["readers"]) == (seal.sha256, reader_code_digest())
    assert seal.changes(dataset) == []


def test_an_evaluation_of_an_installed_set_is_logged_in_the_users_folder(dataset, home, monkeypatch):
    monkeypatch.setattr("kit.resources.is_installed", lambda _: True)
    log_evaluation(dataset, "confirmation", "mine", ["mine-clean-01"])
    assert not (dataset / LOG_FILE).exists()
    assert len(list((home / "looks").iterdir())) == 1
    assert [look.run_id for look in read_log(dataset, Seal.read(dataset))] == ["mine"]
