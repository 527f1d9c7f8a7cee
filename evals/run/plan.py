"""What a run will do, decided before any file is read or any call is made."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from evals.datasets.dataset import SAMPLE, Dataset, published_path
from evals.datasets.gold import Gold
from evals.errors import RunError
from evals.run.guards import current_guards, environment, list_guards, reader_code_digest
from evals.run.record import Guards, Header, ReaderName
from evals.run.store import HEADER, Run, check_id, run_folders, user_results
from evals.tasks import tasks_in
from kit.llm.settings import NO_MODEL, ModelSettings
from kit.read.options import ReadOptions


@dataclass(frozen=True, eq=False)
class RunPlan:
    run_id: str
    reader: ReaderName
    dataset: Dataset
    split: str | None = None
    file_ids: Sequence[str] | None = None
    repeat: int = 1
    results: Path | None = None
    note: str | None = None
    count_prefix: bool = False

    def __post_init__(self) -> None:
        has_one_prompt = all(task.is_sent_whole for task in tasks_in(self.files))
        if self.reader == "stub" and not has_one_prompt:
            raise RunError("The stub answers only for hold files. Use --floor or --reader on this dataset.")
        if self.count_prefix and not has_one_prompt:
            raise RunError(
                "Each task has its own instructions, so there is no one prefix. Omit --count-prefix."
            )

    @cached_property
    def files(self) -> list[Gold]:
        return self.dataset.choose(self.split, self.file_ids)

    @cached_property
    def options(self) -> ReadOptions:
        return ReadOptions(self.dataset.policy)

    @cached_property
    def settings(self) -> ModelSettings | None:
        """None for a reader that calls no model, even if one is set up."""
        if self.reader not in ("model", "auto"):
            return None
        settings = ModelSettings.load()
        if not settings.is_set_up:
            raise RunError(NO_MODEL)
        return settings

    @cached_property
    def folder(self) -> Path:
        return (self.results or user_results()) / check_id(self.run_id)

    @cached_property
    def guards(self) -> Guards:
        guards = current_guards(self.dataset, [gold.id for gold in self.files], self.reader)
        if (model := self.settings) is None:
            return guards
        settings = {"host": model.host, "local": model.is_local, "workers": model.eval_workers}
        settings |= model.model_dump(include={"max_output_tokens", "reasoning_effort"}, exclude_none=True)
        return guards.model_copy(
            update={"provider": model.provider, "model": model.model, "settings": settings}
        )

    @cached_property
    def remaining(self) -> list[tuple[Gold, int]]:
        """The readings still to be made, each as a file and its repeat number."""
        done = {(record.id, record.repeat) for record in self._earlier.records} if self._earlier else set()
        readings = [(gold, repeat) for repeat in range(1, self.repeat + 1) for gold in self.files]
        return [(gold, repeat) for gold, repeat in readings if (gold.id, repeat) not in done]

    @property
    def resumes(self) -> bool:
        return self._earlier is not None

    def header(self) -> Header:
        return Header(
            run_id=self.run_id,
            started=datetime.now(UTC),
            command=self._command(),
            note=self.note,
            dataset=self.dataset.location,
            split=self.split,
            file_ids=tuple(gold.id for gold in self.files),
            repeat=self.repeat,
            guards=self.guards,
            code=reader_code_digest(),
            environment=environment(),
        )

    @cached_property
    def _earlier(self) -> Run | None:
        taken = f'The id "{self.run_id}" is taken, and a run is never overwritten. Choose another id.'
        if not (self.folder / HEADER).exists():
            if self.folder.exists() or any(other.name == self.run_id for other in run_folders(self.results)):
                raise RunError(taken)
            return None
        run = Run.open(self.folder)
        if run.finished:
            raise RunError(taken)
        cannot = f"{self.run_id} was interrupted, and cannot be resumed"
        if changed := run.header.guards.differences(self.guards):
            raise RunError(
                f"{cannot}: {list_guards(changed)} changed (guards: {', '.join(changed)}). "
                "Undo that change, or choose another id."
            )
        if self.dataset.is_sealed and run.header.code != reader_code_digest():
            raise RunError(
                f"{cannot}: the readers changed, and its receipt would name the old ones. Choose another id."
            )
        if run.header.repeat != self.repeat:
            raise RunError(f"{cannot} with another --repeat. Give --repeat {run.header.repeat}.")
        return run

    def _command(self) -> str:
        """The command that repeats this run. It names no path on this machine."""
        words = ["python", "-m", "evals.run", "--run-id", self.run_id]
        words += [f"--{self.reader}"] if self.reader in ("floor", "stub") else ["--reader", self.reader]
        if (location := self.dataset.location) != SAMPLE:
            words += ["--dataset", published_path(location)]
        words += ["--split", self.split] if self.split else []
        words += ["--files", ",".join(self.file_ids)] if self.file_ids else []
        words += ["--repeat", str(self.repeat)] if self.repeat > 1 else []
        words += ["--count-prefix"] if self.count_prefix else []
        return shlex.join(words)
