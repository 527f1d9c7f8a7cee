"""A few words for each payment's row in a list: why it is held, what it lacks, and what to do."""

from collections import defaultdict
from textwrap import shorten

from kit.decide.review import Review
from kit.decide.terms import LineState
from kit.domain.formatting import money
from kit.domain.plain_values import cents_to_decimal, python_rows, python_tuples, python_values
from kit.views import words
from kit.views.holds import part_releases, release_recorded
from kit.views.names import item_name
from kit.views.releases import reopened
from kit.views.worklist import next_actions

_MOST_NAMED = 2
_LONGEST_REASON = 80
_OPEN: dict[LineState, str] = {"owed": "Owed", "document_waiting": "To review", "unknown": "Not known"}


def held_for(review: Review) -> list[str]:
    """The reason as it was typed, or else the requirements that the hold cites."""
    cited = defaultdict(list)
    for line in python_rows(review.checklist[review.checklist["cited"]]):
        cited[line["payment"]].append(_name(review, line))
    said = []
    for at, row in enumerate(python_rows(review.payments[["reason_text", "other_reasons"]])):
        typed = row["reason_text"] or ""
        names = _few([*cited[at], *row["other_reasons"]])
        nothing = "No reason given" if review.verdicts["held_without_reason"].array[at] else ""
        said.append(shorten(typed, _LONGEST_REASON, placeholder=" …") or names or nothing)
    return said


def still_open(review: Review) -> list[str]:
    """As in "Owed: General liability. To review: W-9." Empty for a payment that is not held."""
    lines = review.checklist
    names = defaultdict(list)
    for line in python_rows(lines[lines["state"].isin(list(_OPEN))]):
        names[line["payment"], line["state"]].append(_name(review, line))
    return [
        " ".join(
            f"{label}: {_few(names[at, state])}."
            for state, label in _OPEN.items()
            if is_listed and names[at, state]
        )
        for at, is_listed in enumerate(review.verdicts["group"].notna())
    ]


def next_steps(review: Review) -> list[str]:
    actions, nothing_open = (
        python_values(next_actions(review)),
        python_values(review.verdicts["nothing_open"]),
    )
    steps = map(words.next_action, actions, nothing_open)
    in_part = _part_release_words(review)
    return [
        f"{step} ({release})" if step and release == in_part.get(at) else release or step
        for at, (release, step) in enumerate(zip(release_words(review), steps, strict=True))
    ]


def release_words(review: Review) -> list[str]:
    """Empty for a payment with no release."""
    states = zip(release_recorded(review.portfolio).tolist(), reopened(review).tolist(), strict=True)
    in_part = _part_release_words(review)
    return [words.next_action(None, None, *state) or in_part.get(at, "") for at, state in enumerate(states)]


def _part_release_words(review: Review) -> dict[int, str]:
    """By position, for the payments that are released in part."""
    parts = part_releases(review.portfolio)
    rows = python_tuples(review.portfolio.payments[["amount_cents", "amount_currency"]].take(list(parts)))
    return {
        at: f"{money(cents_to_decimal(part), currency)} released, "
        f"{money(cents_to_decimal(listed - part), currency)} stays held"
        for (at, part), (listed, currency) in zip(parts.items(), rows, strict=True)
    }


def _few(names: list[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = len(distinct) - _MOST_NAMED
    return ", ".join(distinct[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def _name(review: Review, line: dict[str, object]) -> str:
    """Without the item's own reference, unless that is all that is known of it."""
    return item_name(review.policy, line | {"item_ref": line["item_class"] or line["item_ref"]})
