"""The reader for this program's own exports and workspaces, which are left out."""

from collections.abc import Sequence

from kit.domain.problems import Problem
from kit.read.intake.arrival import ExaminedFile, Finding
from kit.read.options import ReadOptions

OWN_OUTPUT = "export"  # the format of such a file


def identify(file: ExaminedFile) -> bool:
    return file.arrival.opened.format == OWN_OUTPUT


def read(files: Sequence[ExaminedFile], options: ReadOptions) -> list[Finding]:
    said = "This is an export or a workspace of hold-reason's own, so it was left out."
    return [Finding([Problem(file.name, None, "warning", said, "own_output")]) for file in files]
