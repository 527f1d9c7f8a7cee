"""The reader for tables: reports, trackers, logs and lists."""

from collections.abc import Sequence

from kit.read.intake.arrival import Arrival, ExaminedFile, Finding, under_code
from kit.read.options import ReadOptions
from kit.read.tables.reader import Registers, read_registers


def identify(file: ExaminedFile) -> bool:
    return file.arrival.is_table


def read(files: Sequence[ExaminedFile], options: ReadOptions) -> list[Finding]:
    sheets = [sheet for file in files for sheet in file.arrival.opened.sheets]
    registers = read_registers(sheets, options) if sheets else None
    return [_finding(file.arrival, registers) for file in files]


def _finding(arrival: Arrival, registers: Registers | None) -> Finding:
    opened = arrival.opened
    if opened.sheets:
        return Finding(opened.problems, arrival.recognised, registers=registers)
    return Finding(
        under_code(opened.problems, "table_unread"), arrival.recognised, is_unread=not opened.format
    )
