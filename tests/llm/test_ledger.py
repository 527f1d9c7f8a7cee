import subprocess
import sys

from kit import resources
from kit.llm.ledger import Ledger
from kit.read.model import read_with_model
from kit.read.options import ReadOptions
from tests.fake_provider import fails, says
from tests.llm.ledger import calls_counted, sql
from tests.read.model.samples import HOLD_FILE, HOLD_FILE_REPLY

GOOD = says(HOLD_FILE_REPLY)
RESERVE_ALL = """
from kit.llm.ledger import Ledger, LedgerError
try:
    while True:
        print(Ledger().reserve("provider", "model", cap=60))
except LedgerError as error:
    assert "cap of 60" in str(error), error
"""


def test_every_attempt_is_written_with_its_tokens(serve, read):
    usage = {"prompt_tokens": 700, "completion_tokens": 9}
    serve(fails(500), says("not JSON", usage=usage), GOOD)
    read()
    assert sql("SELECT status, input_tokens, output_tokens FROM calls") == [
        (500, None, None),
        (200, 700, 9),
        (200, None, None),
    ]


def test_the_cap_holds_across_threads_and_keeps_finished_work(serve):
    provider = serve(GOOD, MAX_CALLS_PER_DAY=5, EVAL_WORKERS=12)
    readings = read_with_model([HOLD_FILE] * 20, ReadOptions())
    assert len(provider.requests) == sum(len(reading.payments) for reading in readings) == 5
    assert sum("MAX_CALLS_PER_DAY" in str(reading.problems) for reading in readings) == 15


def test_the_cap_holds_across_processes():
    command = [sys.executable, "-c", RESERVE_ALL]
    runs = [subprocess.Popen(command, cwd=resources.ROOT, stdout=subprocess.PIPE) for _ in range(3)]
    entries = [int(entry) for run in runs for entry in run.communicate()[0].split()]
    assert [run.returncode for run in runs] == [0, 0, 0]
    assert sorted(entries) == list(range(1, 61))


def test_retries_count_and_earlier_days_do_not(serve, read):
    provider = serve(fails(500), fails(500), GOOD, MAX_CALLS_PER_DAY=2)
    assert "cap of 2" in read().failure
    assert len(provider.requests) == calls_counted() == 2
    sql("UPDATE calls SET day = '2020-01-01'")
    assert read().payment


def test_no_call_is_made_that_cannot_be_counted(serve, read):
    provider = serve(GOOD)
    sql("PRAGMA user_version = 2")
    assert "newer version" in read().failure
    Ledger().path.write_text("damaged " * 100)
    assert "Move that file aside" in read().failure
    assert provider.requests == []
