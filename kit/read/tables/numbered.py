"""Sets a payee's or a job's number apart from its name, where one column has both."""

import pyarrow as pa
import pyarrow.compute as pc

from kit.read.tables.column import Column
from kit.text.addresses import STREET

_LETTER = r"[A-Za-z\x{c0}-\x{1fff}\x{3040}-\x{10ffff}]"  # Unicode's own class takes milliseconds to compile
# As in "10010 - Alder Creek" and "Alder Creek (10010)".
_NUMBER = r"(?P<number>[A-Z]{0,8}-?\d[\dA-Z]*(?:[-.]\d+)*)"
_NUMBERED = (
    rf"^#?{_NUMBER}(?: [-–—|] |: |--)(?P<name>.*{_LETTER}.*)$",
    rf"^(?P<name>.*{_LETTER}.*) [(\[]#?{_NUMBER}[)\]]$",
)
_NUMBERED_JOB = rf"^(?P<number>\d{{2,4}}-\d{{2,5}}) (?P<name>{_LETTER}.*)$"
# A space is enough only if the whole column is so: "84 Lumber" is a name, and "412 Elm St" a job.
_SPACED = rf"^(?P<number>[A-Z]{{0,8}}-?\d{{3,}}) (?P<name>{_LETTER}.*)$"
_A_STREET = rf"\b{STREET}\.?$"
_UNDER_A_CUSTOMER = rf"^[^:]*{_LETTER}[^:]*(?: : |:)([^\s:][^:]*)$"  # as in "Ames Holdings:Ames Plaza"


def jobs_alone(jobs: Column) -> Column:
    """Without the customer before a job, or the part of the work after it."""
    if "wbs" in jobs.header.lower():
        return jobs.reworded(pc.replace_substring_regex(jobs.words, r"^([^.]*\d{3}[^.]*)\..*", r"\1"))
    is_numbered = pc.match_substring_regex(jobs.words, rf"^{_NUMBER} ?:")
    bare = pc.replace_substring_regex(jobs.words, _UNDER_A_CUSTOMER, r"\1")
    return jobs.reworded(pc.if_else(is_numbered, jobs.words, bare))


def numbers_and_names(column: Column, *, of_jobs: bool) -> tuple[Column, Column]:
    if not column.matching(r"\d"):
        return Column.blanks(len(column.codes), column.header), column
    patterns = [*_NUMBERED, *[_NUMBERED_JOB] * of_jobs]
    named = len(column.words) - column.blank.any()
    if pc.match_substring_regex(column.words, _SPACED).true_count == named > 1:
        patterns += [] if of_jobs and column.matching(_A_STREET) else [_SPACED]
    numbers, names = pa.repeat("", len(column.words)), column.words
    for pattern in patterns:
        parts = pc.extract_regex(names, pattern)
        numbers = pc.coalesce(pc.struct_field(parts, "number"), numbers)
        names = pc.coalesce(pc.struct_field(parts, "name"), names)
    return column.reworded(numbers), column.reworded(names)
