"""A cancellation, non-renewal or suspension ends cover from its date. Nobody needs to accept it."""

from collections.abc import Iterable
from datetime import date, timedelta

import pandas as pd

from kit.domain.documents import Coverage, Document
from kit.domain.formatting import day
from kit.domain.problems import Problem
from kit.domain.requirement import Requirement
from kit.link.context import Context
from kit.link.documents.clues import PayeeClues, text_of
from kit.link.documents.senders import DocumentSender


def with_cancellations(
    items: pd.DataFrame,
    notices: Iterable[Document],
    payments: pd.DataFrame,
    clues: PayeeClues,
    context: Context,
) -> pd.DataFrame:
    """`cancelled_on` is the notice's date. Only a check or a document from then on restores the cover.

    A reinstatement shows that there was a cancellation, even if that notice never came in.
    """
    items = items.assign(cancelled_by=pd.Series(dtype="str"), expiry_on_file=items["expires_on"])
    for notice in sorted(notices, key=lambda one: one.kind == "reinstatement"):
        sender = _sender(notice, clues)
        touched = tuple(
            payments["id"][payments["payee"].isin(sender.payees) | (not notice.party and not sender.payees)]
        )
        own = items["payee"].isin(sender.payees if sender.is_certain else [])
        if is_reinstatement := notice.kind == "reinstatement":
            own &= items["cancelled_on"].isna()
        ended = [_end_cover(items, own, notice, cover, context) for cover in notice.covers]
        if touched and not (is_reinstatement or (ended and all(ended))):
            said = "What this notice cancels was not found on file. Read it, then correct or reject it."
            context.problems.append(
                Problem(notice.source, None, "warning", said, "cancellation_unplaced", payments=touched)
            )
    return items


def _sender(notice: Document, clues: PayeeClues) -> DocumentSender:
    """A party that is no payee may have been misread, so the notice may be about any that its page names."""
    if not notice.party:
        return DocumentSender(clues.payees(text_of(notice), notice.party))
    if (sender := clues.senders.named(notice.party)).is_certain:
        return sender
    rest = " ".join(notice.lines).replace(notice.party, "")
    others = *clues.senders.named_in(rest), *clues.identified_in(rest), *clues.related_to(notice.party)
    return DocumentSender([*sender.payees, *others])


def _end_cover(
    items: pd.DataFrame, own: "pd.Series[bool]", notice: Document, cover: Coverage, context: Context
) -> bool:
    """Changes the items that the notice is about, and says whether there are any."""
    requirements = context.requirements
    ended = requirements.exactly(cover.part or cover.item_class) or Requirement(cover.item_class)
    given_on = notice.dated or notice.received_on or cover.effective_on or date.today()
    starts = pd.Timestamp(cover.effective_on or given_on)
    rows = items[own & (items["item_class"] == ended.item_class)]
    is_cover = [not requirements.is_endorsement(Requirement(ended.item_class, part)) for part in rows["part"]]
    rows = rows[is_cover] if len(rows) else rows
    rows = rows[rows["part"].isna() | (rows["part"] == ended.part) | (ended.part is None)]
    # A later policy, or a check made after the cover ended, is the newer word.
    at = rows.index[
        ~((rows["covered_from"] >= starts) | (rows["last_verified"] > max(starts, pd.Timestamp(given_on))))
    ]
    last_day = starts - timedelta(1)
    items.loc[at, "expires_on"] = items.loc[at, "expires_on"].fillna(last_day).clip(upper=last_day)
    items.loc[at, "cancelled_on"] = (
        items.loc[at, "cancelled_on"].fillna(pd.Timestamp(given_on)).clip(lower=pd.Timestamp(given_on))
    )
    items.loc[at, "cancelled_by"] = f"{notice.source}: cancelled from {day(starts.date())}"
    return len(rows) > 0
