"""Reads captions with no label, such as a name alone on a row, and captions above the header."""

import re

from kit.read.tables.detect import content
from kit.read.tables.fields import JOB, PAYEE, Field
from kit.read.tables.reshape.body import Body, RowValues
from kit.read.tables.reshape.captions import SURELY_A_JOB, read_caption, values_of
from kit.read.tables.reshape.lines import SheetLine
from kit.text.firms import has_ending
from kit.text.periods import PERIOD

_BY_MANAGER = re.compile(r"(?i)\bby (?:pm|project manager|manager)\b")
_AN_AGE = re.compile(
    r"(?i)current|not (?:yet )?due|(?:over|past) ?due|(?:>|over) ?\d+"
    r"|(?:1|31|61|91) ?- ?(?:30|60|90|120)|.*\d.* days\b.*"
)
_BY_PAYEE = re.compile(r"(?i)\bby (?:vendor|subcontractor|sub|supplier|payee)\b")


def read_bare_captions(body: Body) -> None:
    """Takes each for the field that the records under it lack: a payee, job, manager or hold code."""
    found, positions = body.found, {line.at for line in body.bare_captions}
    outer = {at for at in positions if at + 1 in positions}
    title = " ".join([found.sheet.title, *(cell for row in found.header.titles for cell in row)])
    job_votes = sum((1 if line.at in outer else -1) * _job_or_firm(line) for line in body.bare_captions)
    jobs_are_outer = job_votes > 0 or (job_votes == 0 and not _BY_PAYEE.search(title))
    for line in body.bare_captions:
        text = line.caption.bare
        lacks_payee, lacks_job = (_lacks(body, line, names) for names in (PAYEE, JOB))
        is_outermost = line.at in outer or not outer
        name: Field
        if _AN_AGE.fullmatch(text):
            continue
        if (
            is_outermost
            and _BY_MANAGER.search(title)
            and not _job_or_firm(line)
            and (outer or not lacks_payee)
        ):
            name = "manager"
        elif lacks_payee and lacks_job and outer:
            name = "project" if is_outermost == jobs_are_outer else "payee_name"
        elif lacks_payee:
            name = "project" if lacks_job and SURELY_A_JOB.match(text) else "payee_name"
        elif found.layout.has_payments and content.is_category(
            re.split(r" [-–—] |  ", text)[0], body.options
        ):
            name = "hold_code"
        elif lacks_job and not _names_the_payee(body, line):
            name = "project"
        else:
            if line.values.keys() == {"application_ref"} and " " not in text:
                body.stray.append(line)
            continue
        body.captions.append(RowValues(line.at, values_of(name, text)))


def read_titles(body: Body) -> None:
    """The first caption may stand above the header, and a tab may be named for its job."""
    header, words, tab = body.found.header, body.options.words, body.found.sheet.title
    top = header.start - header.body.start
    of_tab = read_caption([tab], words).values
    if not of_tab and SURELY_A_JOB.match(tab) and not PERIOD.match(tab):
        of_tab = values_of("project", tab)
    if not any(name in JOB for name in of_tab):
        of_tab |= body.found.layout.given
    titles = {at: [cell for cell in row if cell] for at, row in enumerate(header.titles, top) if any(row)}
    above = [
        RowValues(top - 1, of_tab),
        *(RowValues(at, read_caption(cells, words).values) for at, cells in titles.items()),
    ]
    if titles and not above[-1].values and (name := _first_bare_caption_is_missing(body)):
        above.append(RowValues(max(titles), values_of(name, "  ".join(titles[max(titles)]))))
    if any(name in JOB for _, values in above[1:] for name in values) and body.found.layout.given:
        above[0] = RowValues(top - 1, {name: text for name, text in of_tab.items() if name not in JOB})
    # Anything else up there is one of the report's settings.
    wanted = {name for caption in body.captions for name in caption.values}
    for names in (PAYEE, JOB, ("manager",), ("subcontract",)):
        wanted.update(names if body.columns.keys().isdisjoint(names) else ())
    for at, values in above:
        if kept := {name: text for name, text in values.items() if name in wanted}:
            body.captions.append(RowValues(at, kept))


def _job_or_firm(line: SheetLine) -> int:
    """1 for what looks like a job, -1 for a firm, and 0 for neither."""
    return bool(SURELY_A_JOB.match(line.caption.bare)) - has_ending(line.caption.bare)


def _lacks(body: Body, line: SheetLine, names: tuple[Field, ...]) -> bool:
    beside = (body.texts[at].caption.values for at in range(line.at - 1, line.at + 2) if at in body.texts)
    return not body.has(body.below(line), names) and body.first_caption_fields.union(*beside).isdisjoint(
        names
    )


def _names_the_payee(body: Body, line: SheetLine) -> bool:
    below = body.below(line)
    payees = (body.columns[name].text(below) for name in body.columns.keys() & PAYEE if below is not None)
    return any(payee and payee.casefold() in line.caption.bare.casefold() for payee in payees)


def _first_bare_caption_is_missing(body: Body) -> Field | None:
    """What the bare captions name, where records stand above the first of them."""
    if not body.bare_captions or body.above(first := body.bare_captions[0]) is None:
        return None
    given = {name for at, values in body.captions if at == first.at for name in values}
    return next((names[0] for names in (PAYEE, JOB) if names[0] in given), None)
