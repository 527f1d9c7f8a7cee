"""The review in a terminal: the answer, the worklist then and now, and each row's reason."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from kit.decide.review import AsOf, Review
from kit.domain.columns import Bools, Ints
from kit.domain.formatting import count, day, first_few
from kit.domain.masks import is_true, marked
from kit.domain.plain_values import python_rows
from kit.report.plain import plain
from kit.views import words
from kit.views.case import Case, cases
from kit.views.doubts import missing_dates, unconfirmed
from kit.views.held_for import release_words
from kit.views.names import payment_name
from kit.views.releases import stopped_releases
from kit.views.sections import sections
from kit.views.worklist import Summary, in_order, summarise

# A screenful.
PAYMENTS_LISTED, REASONS_GIVEN = 20, 6

_PAYMENTS_IN_A_TABLE = 500  # a table is laid out whole, in memory
_HOW_TO_SEE_MORE = "Add --all for every payment and reason, --limit N for the first N, or --output FILE.xlsx."
_FEW = 10  # up to this many payments, reasons are also shown for those that are not held


def print_review(result: Review, now: AsOf, console: Console, limit: int | None = None) -> None:
    """The totals, and the first `limit` payments with all their reasons. With no limit, a screenful."""
    console.print(
        plain(f"{result.policy.name}, judged on {words.judged(result.as_of)}.{words.only(result)}", "dim")
    )
    if not len(result.portfolio):
        console.print("No payment was read.")
        return
    summary, order = summarise(result), in_order(result)
    listed, unlisted = order[: limit or PAYMENTS_LISTED], order[limit or PAYMENTS_LISTED :]
    for stopped in stopped_releases(result):
        console.print(plain(f"\n{stopped}", "bold red"))
    _print_headline(summary, console)
    if said := missing_dates(result):
        console.print(plain(said, "dim"))
    for part in _parts(result, listed):
        console.print(_worklist(part, now, summary))
    legend = f"Now is {words.judged(now)}."
    if result.verdicts["uncited_open_item"].take(listed).any():
        legend += f"  ⚠ {words.OPEN_ITEM}"
    console.print(plain(legend, "dim"))

    has_reasons = _have_reasons(result)[listed]
    if limit:
        for explained in _parts(result, listed[has_reasons]):
            for case in cases(explained):
                _print_reasons(case, console)
                _print_checklist(case, console)
    # With no limit there is one part.
    all_given = bool(limit) or _print_first_reasons(list(compress(cases(part), has_reasons)), console)
    if len(unlisted) or not all_given:
        console.print(plain(f"\n{_how_to_get_the_rest(result, unlisted)}"))


def _parts(result: Review, positions: Ints) -> Iterator[Review]:
    for start in range(0, len(positions), _PAYMENTS_IN_A_TABLE):
        yield result.take(positions[start : start + _PAYMENTS_IN_A_TABLE])


def _have_reasons(result: Review) -> Bools:
    verdicts, payments = result.verdicts, result.portfolio.payments
    has_any = marked(result.checks["payment"], len(verdicts)) | (payments["other_reasons"].str.len() > 0)
    has_any |= verdicts["uncited_open_item"]
    matters = verdicts["group"].notna() | (len(verdicts) <= _FEW)
    return is_true(matters & has_any)


def _print_first_reasons(explained: Sequence[Case], console: Console) -> bool:
    """As many as fit a screen. Says whether that was all of them."""
    room = REASONS_GIVEN
    for number, case in enumerate(explained[:REASONS_GIVEN]):
        needed = len(case.rows) + len(case.payment["other_reasons"])
        if number and needed > room:
            return False
        _print_reasons(case, console, REASONS_GIVEN)
        room -= needed
    return room >= 0 and len(explained) <= REASONS_GIVEN


def _how_to_get_the_rest(result: Review, unlisted: Ints) -> str:
    left_out = "Only the first reasons are shown."
    if len(unlisted):
        nothing_open = (sections(result)[unlisted] == "nothing_open").sum()
        among_them = f" ({nothing_open:,} with nothing open)" if nothing_open else ""
        left_out = f"In the totals, but not listed: {count(len(unlisted), 'more payment')}{among_them}."
    return f"{left_out}\n{_HOW_TO_SEE_MORE}"


def _marked(look: words.Badge) -> Text:
    return Text.assemble((look.mark, look.colour), " ", look.words)


def _print_headline(summary: Summary, console: Console) -> None:
    console.print(plain(f"\n{words.NOTHING_OPEN.words}: {summary.sections['nothing_open']}", "bold"))
    if summary.release_recorded.payments:
        console.print(plain(f"Release recorded, but still on the hold report: {summary.release_recorded}"))
    console.print(plain(f"{words.NO_CURRENT_REASON.words}: {summary.no_current_reason}", "bold"))
    if summary.with_open_item.payments:
        console.print(plain(f"  of which with something else open (⚠): {summary.with_open_item}"))
    console.print(f"Documents waiting unread: {summary.documents_waiting:,}", highlight=False)
    if summary.undetermined.payments:
        console.print(plain(f"{words.FRESHNESS[None].words}: {summary.undetermined}"))
    console.print(plain(f"Held in all: {summary.held}"))


def _worklist(listed: Review, now: AsOf, summary: Summary) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    stored = listed.portfolio.payments
    start = "When first listed" if stored["no_hold_date"].all() else "At the hold date"
    for header in ("Payment", "Payee", "Held", start, "Now"):
        table.add_column(header, justify="right" if header == "Held" else "left", overflow="fold")
    then, today = words.verdicts(listed, "hold"), words.verdicts(listed, now)
    section: Any = ""
    payments = listed.payments.assign(
        is_retainage=stored["is_retainage"],
        to_confirm=unconfirmed(listed),
        section=sections(listed),
        release=release_words(listed),
    )
    for payment, *dated in zip(python_rows(payments), then, today, strict=True):
        if payment["section"] != section:
            table.add_section()
            if section := payment["section"]:
                look, held = words.SECTION[section], summary.sections[section]
                table.add_row("", Text(look.words, f"bold {look.colour}"), plain(held.money, "bold"))
            else:
                table.add_row("", Text("Not held now", "bold"))
        marks = " ⚠" if "uncited_open_item" in payment["findings"] else ""
        marks += " (provisional)" if payment["to_confirm"] else ""
        if payment["release"] and section != "release_recorded":
            marks += f" ({payment['release'].lower()})"
        table.add_row(
            plain((payment_name(payment) or payment["source"]) + marks),
            plain(payment["payee_name"] or "Unknown payee"),
            plain(words.amount(payment)),
            *(Text(look.words, look.colour) for look in dated),
        )
    return table


def _print_reasons(case: Case, console: Console, most: int | None = None) -> None:
    console.print(plain(f"\n{words.title(case.payment)}", "bold"))
    table = Table(box=None, show_header=False)
    table.add_column(overflow="fold")
    table.add_column(overflow="fold")
    for row in case.rows[:most]:
        said = _marked(words.FRESHNESS[row["currency"]])
        if row["stopped_on"]:
            said.append(f" (since {day(row['stopped_on'])})")
        if row["action"]:
            said.append(f" → {words.ACTION[row['action']]}", "bold")
        notes = words.row_notes(row)
        notes += [
            f"The {what} is from review log entry {row[column]}."
            for what, column in (("check", "last_verified_entry"), ("document", "evidence_received_entry"))
            if row[column]
        ]
        table.add_row(plain(row["name"]), said + "\n" + plain(" ".join([row["reason"], *notes]), "dim"))
    if most and len(case.rows) > most:
        table.add_row("…", f"and {count(len(case.rows) - most, 'more cited item')}")
    for reason in case.payment["other_reasons"]:
        table.add_row("Another reason", plain(reason))
    if most and case.open_item_warning:  # with no limit, the whole checklist follows
        table.add_row(
            "⚠ Not cited", plain(first_few([line.name for line in case.checklist.uncited_open], most))
        )
    console.print(table)


def _print_checklist(case: Case, console: Console) -> None:
    table = Table(box=None, show_header=False)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    table.add_row("Checklist", plain(case.billing))
    for line in case.checklist.open:
        name = plain(f"{line.name}, {'cited' if line.cited else 'not cited'}")
        table.add_row(_marked(line.look), name + "\n" + plain(line.evidence, "dim"))
    for heading, lines in case.checklist.settled.items():
        table.add_row(Text(heading, "dim"), plain("; ".join(line.name for line in lines), "dim"))
    console.print(table)
