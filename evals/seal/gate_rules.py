"""gate.json: what a run must do to pass. It is sealed with the files, so it is fixed before any run."""

from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from evals.datasets.dataset import Dataset
from evals.errors import DatasetError
from evals.tasks import TASKS, board_of, tasks_in
from evals.tasks.task import P1Rule
from kit.formats.jsonfile import read_json_file

GATE_RULES = "gate.json"

FIGURES = {figure.path: figure for figure in board_of(TASKS.values()) if "." not in figure.path}


def _is_a_figure(name: str) -> str:
    if name not in FIGURES:
        raise ValueError(f"may name only: {', '.join(FIGURES)}")
    return name


FigureName = Annotated[str, AfterValidator(_is_a_figure)]
Share = Annotated[float, Field(ge=0, le=1)]


class GateRules(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1]
    p1: tuple[P1Rule, ...] = TASKS["hold_file"].gate.p1
    files_right_overall: Share | None = 0.95
    files_right_in_a_stratum: Share | None = 0.83  # null for a dataset with no strata
    files_not_wrong: Share | None = None  # right or declined
    # For each reader, the strata in which it may decline a file (or a planted copy of that file).
    may_decline: dict[str, tuple[str, ...]] = {"rules": ("prose",)}
    required_figures: tuple[FigureName, ...] = TASKS["hold_file"].gate.required_figures
    shares_right: dict[FigureName, Share] = Field({}, exclude_if=lambda shares: not shares)  # of its values
    max_questions: int | None = Field(None, ge=0, exclude_if=lambda most: most is None)  # in each office

    @classmethod
    def default_for(cls, dataset: Dataset) -> Self:
        gates = [task.gate for task in tasks_in(dataset.gold.values())]
        p1 = {rule for gate in gates for rule in gate.p1}
        p1 |= {"private_text_sent" for gold in dataset.gold.values() if gold.private}
        figures = dict.fromkeys(name for gate in gates for name in gate.required_figures)
        rules = {"p1": [rule for rule in get_args(P1Rule) if rule in p1], "required_figures": [*figures]}
        limits = {name: value for gate in gates for name, value in gate.limits.items()}
        return cls.model_validate({"format": 1, **rules, **limits})

    @classmethod
    def load(cls, folder: Path) -> Self:
        return read_json_file(folder / GATE_RULES, cls, DatasetError)
