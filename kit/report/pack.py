"""The review pack: one self-contained, printable HTML page with a timeline for each held payment."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from kit.decide.review import Review
from kit.domain import formatting
from kit.domain.formatting import printable
from kit.views import words
from kit.views.case import Case, cases
from kit.views.doubts import missing_dates
from kit.views.names import payment_name
from kit.views.releases import stopped_releases
from kit.views.worklist import in_order, summarise

MAX_IN_FULL = 1_000  # a browser can neither show nor print many more drawings


def to_pack(review: Review) -> bytes:
    order = in_order(review)
    page = templates().get_template("pack.html.jinja")
    return page.render(
        review=review,
        summary=summarise(review),
        stopped=stopped_releases(review),
        missing_dates=missing_dates(review),
        payment_name=payment_name,
        cases=cases(review.take(order[:MAX_IN_FULL])),
        left_out=max(len(order) - MAX_IN_FULL, 0),
    ).encode()


def item_cards(case: Case) -> str:
    """The cited items as HTML. The app shows the same cards as the pack."""
    return templates().get_template("items.html.jinja").render(case=case)


def checklist_table(case: Case) -> str:
    return templates().get_template("checklist.html.jinja").render(case=case)


def card_styles() -> str:
    return templates().get_template("items.css").render()


@cache
def templates() -> Environment:
    found = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    found.globals.update(words=words, formatting=formatting)
    found.filters["day"] = formatting.day
    return found
