"""What the app offers to download. Each file is made only when it is asked for."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from kit.app.session.view import View
from kit.policy import Policy
from kit.read.tables.template import register_template
from kit.report.exports import EXPORTS, ExportFormat
from kit.report.pack import card_styles, checklist_table, item_cards
from kit.views import words
from kit.views.case import Case
from kit.views.worklist import Listing, listed

_LONGEST_NAME = 90


class Download(NamedTuple):
    label: str
    content: Callable[[], bytes]
    file_name: str
    media_type: str


def review_downloads(view: View, listing: Listing) -> list[Download]:
    """Each contains only the listed payments, and nothing about the others."""
    in_list = "" if listing in ("held", "all") else words.LISTING[listing].lower()
    selection = "; ".join(filter(None, [view.filtered_by, in_list]))
    name = "-".join(["held-payments", view.as_of.isoformat(), *re.findall(r"\w+", selection.lower())])

    def content(export: ExportFormat) -> bytes:
        ids = view.shown.portfolio.payments["id"].to_numpy()[listed(view.shown, listing)]
        chosen = view.review.narrowed(ids, selection) if selection else view.review.take(ids)
        return export.write(chosen)

    return [
        Download(
            export.label, partial(content, export), f"{name[:_LONGEST_NAME]}.{ending}", export.media_type
        )
        for ending, export in EXPORTS.items()
    ]


def template_download(policy: Policy) -> Download:
    content = partial(register_template, policy)
    return Download(
        "Download a register template", content, "register-template.xlsx", EXPORTS["xlsx"].media_type
    )


def cards_html(case: Case) -> str:
    """The review pack's cards of the cited items, styled for the Payment page. Cleared go last."""
    case = replace(case, rows=sorted(case.rows, key=lambda row: row["currency"] == "not_a_hold_reason"))
    return f"<style>{card_styles()}</style>{item_cards(case)}"


def checklist_html(case: Case) -> str:
    return f"<style>{card_styles()}</style>{checklist_table(case)}"
