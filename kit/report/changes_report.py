"""What changed: as JSON, as a workbook, as one printable page, and in a terminal."""

import io
import json
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from rich.console import Console
from rich.table import Table

from kit.domain.formatting import money
from kit.report.lists import sheet_to_print
from kit.report.pack import templates
from kit.report.plain import plain
from kit.report.workbook import new_workbook
from kit.views import week_words
from kit.views.change_lines import ChangeLine
from kit.views.changes import FIGURES, MOVES, Bridge, Changes, Figure
from kit.views.events import EVENTS
from kit.views.week_words import HEADING, signed
from kit.views.worklist import summarise

_LISTED = 20
_ON_THE_PAGE = 12  # payments, so that it stays one page
_LINE = {"What": 24, "Payment": 14, "Payee": 30, "Project": 26, "Amount": 14, "Currency": 8, "Detail": 60}


class Bar(NamedTuple):
    figure: Figure
    label: str
    top: float  # shares of the drawing's height, from its top
    height: float
    level: float  # where the next bar starts


def changes_json(changes: Changes) -> bytes:
    def line(one: ChangeLine) -> dict[str, object]:
        amount = None if one.amount is None else f"{one.amount:.2f}"
        values: dict[str, object] = one._asdict() | {"amount": amount}
        del values["position"]
        return values

    report: dict[str, object] = {
        "format": 1,
        "since": changes.since and changes.since.isoformat(),
        "until": changes.until.isoformat(),
        "bridge": [
            {"amount_currency": currency} | {name: f"{amount:.2f}" for name, amount in figures.items()}
            for currency, figures in changes.bridge
        ],
        "payments": {figure: list(map(line, changes.lines[figure])) for figure in FIGURES},
        **{event: list(map(line, changes.lines[event])) for event in EVENTS},
    }
    return json.dumps(report, indent=2, ensure_ascii=False).encode() + b"\n"


def changes_workbook(changes: Changes) -> bytes:
    content = io.BytesIO()
    with new_workbook(content) as book:
        columns = {"Currency": 10} | {HEADING[figure]: 15 for figure in FIGURES}
        summary = sheet_to_print(book, "Summary", columns)
        summary.add([one.amount_currency or "As given", *one.figures.values()] for one in changes.bridge)
        rule = "Closing = opening + new holds + amounts changed − holds released − no longer listed."
        summary.add([[], [f"{week_words.period(changes)}."], [rule]])
        sheets = {
            "What moved": MOVES,
            "What happened": EVENTS,
            "Opening": FIGURES[:1],
            "Closing": FIGURES[-1:],
        }
        for name, kinds in sheets.items():
            rows = ([HEADING[kind], *line[:-1]] for kind in kinds for line in changes.lines[kind])
            sheet_to_print(book, name, _LINE).add(rows)
    return content.getvalue()


def changes_page(changes: Changes) -> bytes:
    moves = [(figure, line) for figure in MOVES for line in changes.lines[figure]]
    largest = sorted(moves, key=lambda one: -one[1].size)[:_ON_THE_PAGE]
    page = templates().get_template("changes.html.jinja")
    return page.render(
        changes=changes,
        week_words=week_words,
        waterfalls=[waterfall(bridge) for bridge in changes.bridge],
        largest=[
            (figure, line, signed(figure, line.amount, line.amount_currency)) for figure, line in largest
        ],
        left_out=len(moves) - len(largest),
        events=EVENTS,
        summary=summarise(changes.shown),
    ).encode()


def waterfall(bridge: Bridge) -> list[Bar]:
    bars = list(bridge.bars())
    levels = [Decimal(0), *(end for _, _, end in bars)]
    highest, span = max(levels), (max(levels) - min(levels)) or 1
    return [
        Bar(
            figure,
            signed(figure, bridge.figures[figure], bridge.amount_currency),
            float((highest - max(start, end)) / span),
            float(abs(end - start) / span),
            float((highest - end) / span),
        )
        for figure, start, end in bars
    ]


def print_changes(changes: Changes, console: Console) -> None:
    console.print(week_words.period(changes), style="bold")
    table = Table(box=None, pad_edge=False, show_header=False)
    table.add_column()
    for _ in changes.bridge:
        table.add_column(justify="right", no_wrap=True)
    for figure in FIGURES:
        amounts = (plain(signed(figure, own[figure], currency)) for currency, own in changes.bridge)
        table.add_row(HEADING[figure], *amounts, style=None if figure in MOVES else "bold")
    console.print(table)
    if unstated := changes.held("closing").without_amount:
        console.print(f"No total has the {unstated:,} held with no stated amount.")
    for kind in (*MOVES, *EVENTS):
        if lines := changes.lines[kind]:
            held = changes.held(kind)
            console.print(plain(f"\n{HEADING[kind]}" + (f": {held}" if held.payments else ""), "bold"))
            _print_lines(lines, console)


def _print_lines(lines: Sequence[ChangeLine], console: Console) -> None:
    for line in lines[:_LISTED]:
        amount = None if line.amount is None else money(line.amount, line.amount_currency)
        parts = filter(None, [line.application_ref, line.payee_name, line.project, amount, line.detail])
        console.print(plain("  " + " · ".join(parts)), soft_wrap=True)
    if len(lines) > _LISTED:
        console.print(f"  and {len(lines) - _LISTED:,} more, which the workbook and the app list")


FORMATS = {"json": changes_json, "xlsx": changes_workbook, "html": changes_page}
