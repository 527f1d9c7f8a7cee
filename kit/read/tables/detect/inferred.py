"""Tells the columns whose headers no list has: by single words, by their cells, and by the other tables."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from kit.domain.names import name_key, number_key, ref_key
from kit.read.options import ReadOptions
from kit.read.tables.detect import content
from kit.read.tables.detect.columns import Candidate, settle_description, tell_numbers_from_names
from kit.read.tables.detect.headings import read_heading, requirement_in
from kit.read.tables.fields import AMOUNTS, HOLD_SIGNS, JOB, PAYEE, Field
from kit.read.vocabulary import vocabulary_key, words_of
from kit.text.firms import has_ending, loose_key
from kit.text.periods import PERIOD

_KEYS: dict[Field, Callable[[str], str]] = {
    "payee_name": loose_key,
    "payee_number": number_key,
    "project": name_key,
    "project_number": number_key,
    "subcontract": number_key,
    "application_ref": ref_key,
}
# These are inferred only beside another field. In a tracker, "DIR Exp" is a requirement of its own.
_BESIDE: dict[Field, Field] = {
    "payment_state": "application_ref",
    "draw_number": "period",
    **dict.fromkeys(("expires_on", "evidence_received", "complied", "flag_status"), "item_class"),
}
_MOST_COMPARED = 40  # of a column's distinct values
_CHECK_DATE = ("checkdate", "dateofcheck")
_NUMBER = ("number", "id", "code")
_PUT_ON_HOLD = {"since", "pulled", "flagged", "stopped", "frozen", "parked"}
_PUT_ON_A_LIST = {"added", "listed", "logged", "noted", "placed"}
_OF_JOBS = re.compile(r"(?i)(?:(?:active|open|current|our|list of) )?(?:job|project)s?[ _-]?(?:list|master)?")
_PAY_TYPE = re.compile(r"(?i)partial|progress|prog|interim|final|retainage|retention|ret")


class Known:
    """The payees, jobs, subcontracts and invoices that the tables of one import name."""

    def __init__(self, values: Iterable[tuple[str, Field, str]]) -> None:
        """Each value is a source, a field and a text."""
        self._texts: defaultdict[Field, dict[str, str]] = defaultdict(dict)  # by key
        self._sources: defaultdict[tuple[Field, str], set[str]] = defaultdict(set)
        for source, given, text in dict.fromkeys(values):
            field: Field = "project_number" if given == "project" and content.is_reference(text) else given
            if field in _KEYS and len(text) > 2:  # any column may count 1, 2, 3
                key = _KEYS[field](text)
                self._texts[field][key] = text
                self._sources[field, key].add(source)

    def has(self, field: Field, cells: content.Cells, source: str) -> bool:
        """Whether other tables have half of these values, or half of all their values are among them."""
        if not self._texts[field]:
            return False
        own = set(map(_KEYS[field], [*dict.fromkeys(cells)][:_MOST_COMPARED]))
        shared = sum(any(other != source for other in self._sources.get((field, key), ())) for key in own)
        return 2 * shared >= min(len(own), len(self._texts[field])) > 0

    def job_in(self, title: str, source: str) -> tuple[Field, str] | None:
        """The one job of another table that a title or a tab names, by its number or its name."""
        numbers, names = (
            {key: text for key, text in self._texts[field].items() if self._sources[field, key] != {source}}
            for field in ("project_number", "project")
        )
        words = (number_key(word) for word in title.split() if not PERIOD.fullmatch(word))
        numbered = {numbers[word] for word in words if word in numbers}
        named = {name for job, name in names.items() if _names_job(job, title)}
        if len(numbered) == 1:
            return "project_number", numbered.pop()
        return ("project", named.pop()) if len(named) == 1 else None


def _names_job(job: str, title: str) -> bool:
    """Whether the title has the job's name in it, or starts that name, or has two words of it."""
    key, pieces = name_key(title), re.split(" [-–—] ", title)
    if any(" " in piece and len(piece) > 8 and name_key(piece) in job for piece in pieces):
        return True
    return min(len(job), len(key)) > 4 and (job in key or job.startswith(key))


def infer_from_words(columns: Sequence[Candidate], options: ReadOptions) -> None:
    """Takes a column for a field that the table lacks, if a word of its header and its cells agree."""
    hinted = {column: options.words.fields_hinted(column.name) for column in _unknown(columns, options)}
    for field, _ in options.words.column_words:
        is_alone = field in _BESIDE and not _gives(columns, _BESIDE[field])
        if field == "supplier" or is_alone or _gives(columns, field):
            continue
        free = (column for column, fields in hinted.items() if field in fields and column.is_spare)
        fitting = (column for column in free if content.looks_like(field, column.cells, options))
        is_the_rows = _BESIDE.get(field) == "item_class" and _has_a_row_for_each_paper(columns, options)
        _take_first([c for c in fitting if is_the_rows or not _is_a_papers(c, field, options)], field)
    for column in (c for c in columns if c.is_spare and vocabulary_key(c.label.parts[-1]) in _CHECK_DATE):
        if _gives(columns, "paid_on", *AMOUNTS) or _is_only_beside_invoices(column, columns):
            column.take_for("paid_on")  # elsewhere it is the day of a compliance check
    if not _gives(columns, "paid_on"):
        _take_first(_between_the_waivers(columns, options), "paid_on")
    if _has_a_row_for_each_job(columns) and not _gives(
        columns, "project_number", *PAYEE, *AMOUNTS, *HOLD_SIGNS
    ):
        numbers = [c for c in columns if not c.is_mapped and vocabulary_key(c.name) in _NUMBER]
        _take_first(numbers, "project_number")
    tell_numbers_from_names(columns, options)
    settle_description(columns, options)


def infer_from_cells(columns: Sequence[Candidate], known: Known, source: str, options: ReadOptions) -> None:
    """Takes a column for what its cells are: another table's payees, jobs or invoices, or plainly firms."""
    undated = [column for column in columns if not content.mostly(column.cells[:9], content.is_date)]
    for field in _KEYS:
        if not _gives(columns, field):
            free = [c for c in undated if c.is_spare or _is_loosely_named(c)]
            _take_first([column for column in free if known.has(field, column.cells, source)], field)
    has_jobs = _gives(columns, *JOB) and not (_has_a_row_for_each_job(columns) and _gives(columns, "manager"))
    if not _gives(columns, *PAYEE, "item_class") and (
        has_jobs or _gives(columns, "application_ref", *HOLD_SIGNS)
    ):
        free = _unknown(columns, options) + [
            c for c in columns if c.is_spare and c.name.lower() in ("contact", "name")
        ]
        firms = [column for column in free if content.mostly(column.cells, content.is_a_firm)]
        _take_first(firms, "payee_name")
    if not _gives(columns, "item_class", "item_ref", "application_ref", *HOLD_SIGNS):
        unknown = (c for c in _unknown(columns, options) if not _names_paperwork(c, options))
        # A column of carriers may name a state's fund.
        unknown = (c for c in unknown if read_heading(c.name, options).role != "ignored")
        _take_first([c for c in unknown if content.fits("item_class", c.cells, options)], "item_class")
    if not _gives(columns, "item_class", *HOLD_SIGNS):
        items = (c for c in columns if c.field == "item_ref" and not c.is_mapped)
        _take_first([c for c in items if content.fits("item_class", c.cells, options)], "item_class")
    if not _gives(columns, "pay_type"):
        types = [c for c in columns if c.is_spare and content.mostly(c.cells, _PAY_TYPE.fullmatch)]
        _take_first([c for c in types if not {*c.cells} <= {"final", "Final"}], "pay_type")
    if _gives(columns, "application_ref") and not _gives(columns, "payment_state", "on_hold", "item_class"):
        states = (
            c for c in _unknown(columns, options) if not options.words.rules_out("payment_state", c.name)
        )
        _take_first([c for c in states if content.are_states(c.cells, options)], "payment_state")
    if not _gives(columns, "contact"):
        theirs = (c for c in columns if c.is_spare and not options.words.rules_out("contact", c.name))
        _take_first([c for c in theirs if content.looks_like("contact", c.cells[:20], options)], "contact")
    infer_from_words(columns, options)


def infer_list_of_jobs(
    columns: Sequence[Candidate], known: Known, source: str, context: Sequence[str]
) -> None:
    """A bare "Name" is a job's, in a table that has a row for each job or calls itself a list of them."""
    each = [c for c in columns if len(set(c.cells)) == len(c.by_row) and not c.is_mapped]
    names = next((column for column in each if vocabulary_key(column.name) == "name"), None)
    if not names or _gives(columns, "project", "item_class", *AMOUNTS, *HOLD_SIGNS):
        return
    has_jobs = any(known.has(field, column.cells, source) for column in each for field in JOB)
    has_payees = known.has("payee_name", names.cells, source) or content.mostly(names.cells, has_ending)
    if (has_jobs or any(map(_OF_JOBS.fullmatch, context))) and not has_payees:
        names.take_for("project", obvious=False)
        _take_first([column for column in each if vocabulary_key(column.name) in _NUMBER], "project_number")


def _between_the_waivers(columns: Sequence[Candidate], options: ReadOptions) -> list[Candidate]:
    """The dates between a draw's conditional waiver and its unconditional, which never comes without one."""

    def part(column: Candidate) -> str | None:
        found = options.requirements.find(requirement_in([column.name], options) or "")
        return found.part if found else None

    return [
        column
        for left, column, right in zip(columns, columns[1:], columns[2:], strict=False)
        if column.is_spare
        and content.mostly(column.cells[:9], content.is_date)
        and (part(left), part(right)) == ("conditional", "unconditional")
        and column in _unknown(columns, options)
        and read_heading(column.name, options).role not in ("ignored", "due", "check")
        and not (_names_paperwork(column, options) or options.words.rules_out("paid_on", column.name))
        and all(
            day or not content.is_date(came) for day, came in zip(column.by_row, right.by_row, strict=True)
        )
    ]


def _has_a_row_for_each_job(columns: Sequence[Candidate]) -> bool:
    return any(c.field == "project" and len(set(c.cells)) == len(c.by_row) for c in columns)


def _has_a_row_for_each_paper(columns: Sequence[Candidate], options: ReadOptions) -> bool:
    """There, a "Waiver Status" is about the row's own paper."""
    return any(c.field == "item_class" and content.fits("item_class", c.cells, options) for c in columns)


def _is_only_beside_invoices(column: Candidate, columns: Sequence[Candidate]) -> bool:
    """In a list of which only some rows are for an invoice."""
    invoices = next((c.by_row for c in columns if c.field == "application_ref"), None)
    if not invoices or all(invoices):
        return False
    return all(invoice for invoice, cell in zip(invoices, column.by_row, strict=True) if cell)


def _is_loosely_named(column: Candidate) -> bool:
    """Offices keep their jobs under "Description" and "Class" too, and a "Name" by a job may be a payee's."""
    key = vocabulary_key(column.name)
    is_loose = column.field == "description" or key == "class" or (column.field, key) == ("project", "name")
    return is_loose and not column.is_mapped


def infer_in_a_report(columns: Sequence[Candidate], options: ReadOptions, *, is_all_held: bool) -> None:
    """A table about holds has an amount and an invoice number, so a lone column that looks like one is."""
    wanted: dict[Field, Sequence[Field]] = {"amount_due": AMOUNTS, "application_ref": ["application_ref"]}
    for field, alike in wanted.items():
        found = [c for c in _unknown(columns, options) if content.looks_like(field, c.cells, options)]
        found = [c for c in found if field == "amount_due" or 3 * len(set(c.cells)) > 2 * len(c.cells) > 2]
        if len(found) == 1 and not _gives(columns, *alike):
            found[0].take_for(field, obvious=False)
    if not _gives(columns, "hold_set_on"):
        words = _PUT_ON_HOLD | _PUT_ON_A_LIST if is_all_held else _PUT_ON_HOLD
        since = (c for c in columns if c.is_spare and words & {*words_of(c.name)})
        _take_first(
            [column for column in since if content.mostly(column.cells, content.is_date)], "hold_set_on"
        )


def _unknown(columns: Sequence[Candidate], options: ReadOptions) -> list[Candidate]:
    words = options.words
    return [
        column
        for column in columns
        if column.is_spare
        and not (words.is_ignored(column.name) or words.fields_named(column.name))
        and name_key(column.name) not in words.misleading_columns
    ]


def _is_a_papers(column: Candidate, field: Field, options: ReadOptions) -> bool:
    """Whether it is about a paper, and so cannot give this field: "Contractor Lic #" is no payee's number."""
    if field in (*PAYEE, *JOB):
        return bool(requirement_in([column.name], options))
    return field != "item_class" and _names_paperwork(column, options)


def _names_paperwork(column: Candidate, options: ReadOptions) -> bool:
    """Whether its marks are about a paper, as under "CPR Thru" and "Safety Plan Due"."""
    heading = read_heading(column.name, options)
    is_paper = (
        heading.requirements
        or heading.period
        or options.words.paperwork_words & {*words_of(column.name)} - {"bill"}
    )
    return bool(is_paper) and (content.are_marks(column.cells, options) or content.are_periods(column.cells))


def _gives(columns: Iterable[Candidate], *fields: Field) -> bool:
    return any(column.field in fields for column in columns)


def _take_first(columns: Sequence[Candidate], field: Field) -> None:
    if columns:
        columns[0].take_for(field, obvious=False)
