"""Carries out a plan. Each file is saved as soon as it is read, so that none is paid for twice."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from datetime import date

from evals.cost.prompt_parts import count_prompt_parts
from evals.datasets.gold import Gold
from evals.errors import RunError
from evals.grade.regrading import regraded, save_grades
from evals.run.plan import RunPlan
from evals.run.readers import read_file
from evals.run.record import FileRecord
from evals.run.store import PROMPT_PARTS, Run
from evals.run.writing import RecordWriter, create, exclusive_lock, write_json
from evals.tasks.hold_file.baselines import stub
from kit.llm.calls import Call
from kit.llm.client import ModelClient

OnRecord = Callable[[FileRecord], None]


def record_run(plan: RunPlan, on_record: OnRecord = lambda _: None) -> Run:
    """Record a new run, or the rest of one that was cut short, and grade it."""
    header = plan.header()
    if plan.dataset.is_sealed:
        from evals.seal.evaluation_log import log_evaluation

        unread = list(dict.fromkeys(gold.id for gold, _ in plan.remaining))
        log_evaluation(plan.dataset.folder, plan.split, plan.run_id, unread)
    if not plan.resumes:
        create(plan.folder, header, plan.files)
    with exclusive_lock(plan.folder):
        plan = replace(plan)  # recompute what remains, now that no other process can add to it
        writer = RecordWriter(plan.folder)
        if plan.settings is None:
            for gold, repeat in plan.remaining:
                record = _read(plan, gold, repeat, stub(plan.options))
                writer.append(record)
                on_record(record)
        else:
            with ModelClient(plan.settings) as client:
                _record_with_a_model(plan, client, writer, on_record)
                if plan.count_prefix and (parts := count_prompt_parts(plan.options, client)):
                    write_json(plan.folder / PROMPT_PARTS, parts)
        run = regraded(Run.open(plan.folder), plan.dataset)
        save_grades(run)
    return run


def _read(plan: RunPlan, gold: Gold, repeat: int, call: Call) -> FileRecord:
    return read_file(plan.dataset, gold, plan.reader, plan.options, call).model_copy(
        update={"repeat": repeat}
    )


def _record_with_a_model(
    plan: RunPlan, client: ModelClient, writer: RecordWriter, on_record: OnRecord
) -> None:
    def read_and_keep(gold: Gold, repeat: int) -> FileRecord | None:
        if client.stop_reason:
            return None
        cap = {"called_on": date.today(), "daily_cap": client.settings.max_calls_per_day}
        record = _read(plan, gold, repeat, client).model_copy(update=cap)
        if record.error and _lost_the_server(record, client):
            client.stop(record.error)
        if record.error and client.stop_reason:
            return None  # the model is not at fault, so leave the file for a resumed run
        writer.append(record)
        return record

    with ThreadPoolExecutor(client.settings.eval_workers) as workers:
        try:
            pending = [workers.submit(read_and_keep, gold, repeat) for gold, repeat in plan.remaining]
            for future in as_completed(pending):
                if record := future.result():
                    on_record(record)
        except BaseException:
            client.stop("The run was interrupted.")  # calls in progress are paid for, and are still saved
            raise
    if not (run := Run.open(plan.folder)).finished:
        reason = (client.stop_reason or "").removeprefix("This file was not sent. ")
        raise RunError(
            f"{run.id} stopped after {len(run.records)} of {run.planned} files. {reason} "
            "The same command then resumes it."
        )


def _lost_the_server(record: FileRecord, client: ModelClient) -> bool:
    """A time-out counts as the model's failure. A lost connection does not: the model never saw the file."""
    last = record.attempts[-1] if record.attempts else None
    return last is not None and last.status is None and last.seconds < client.settings.model_timeout
