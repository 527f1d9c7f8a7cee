"""A sealed set of forty files, and ways to plant a fault in a run on it."""

import json
import sys
from importlib import import_module

import pytest

from evals.command import run_command
from evals.datasets.dataset import Dataset
from evals.grade.regrading import save_grades
from evals.run.plan import RunPlan
from evals.run.recording import record_run
from evals.run.store import FILES, Run
from evals.seal.manifest import write_seal
from evals.sealed.generator import write_set
from evals.sealed.splits import SPLITS
from kit.policy import Policy

SMALL_SPLITS = (SPLITS[0], SPLITS[1]._replace(name="confirmation", prefix="mine", files_per_stratum=2))


def write_small_set(folder):
    write_set(folder, Policy.load(), seed=1, splits=SMALL_SPLITS)
    write_seal(folder)


def record(dataset, results, run_id, reader="rules", split="pilot", **more):
    return record_run(RunPlan(run_id, reader, Dataset.open(dataset), split, results=results, **more))


def altered(folder, changes):
    """The run, graded again, after `changes[id](record)` has edited the JSON of those files' records."""
    records = [json.loads(line) for line in (folder / FILES).read_text().splitlines()]
    for line in records:
        changes.get(line["id"], lambda _: None)(line)
    (folder / FILES).write_text("".join(f"{json.dumps(line)}\n" for line in records))
    save_grades(Run.open(folder))
    return Run.open(folder)


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


def command(name, *arguments):
    """The exit code of `python -m evals.NAME`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", [name, *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            run_command(import_module(f"evals.{name}.__main__").main)
    return ended.value.code
