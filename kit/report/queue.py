"""The queue of documents, as JSON."""

from collections.abc import Sequence

from kit.link.portfolio import Portfolio
from kit.report.published import money_list, published
from kit.views.documents import Queued
from kit.views.tally import references


def queue_json(listed: Sequence[Queued], portfolio: Portfolio) -> bytes:
    ours = portfolio.company
    return published(
        company=ours and {"name": ours.name, "is_confirmed": ours.is_confirmed},
        documents=[_document(one, portfolio) for one in listed],
    )


def _document(one: Queued, portfolio: Portfolio) -> dict[str, object]:
    mentions = one.received.mentions
    return {
        "key": one.document.key,
        "status": one.received.status,
        "payee_name": one.received.payee_name,
        "payee_is_certain": one.received.payee_is_certain,
        "mentions": mentions and mentions.key,
        "held": money_list(one.held),
        "items": [
            {
                "item": on_item.item,
                "effect": on_item.effect,
                "sentence": on_item.sentence,
                "clears": on_item.clears,
                "payments": references(portfolio, on_item.payments),
            }
            for on_item in one.effects
        ],
        "checks": [
            {
                "name": check.name,
                "state": check.state,
                "sentence": check.sentence,
                "box": check.place if check.place in one.document.boxes else None,
                "overruled": check.overruled,
            }
            for check in one.checks
        ],
        **one.document.model_dump(mode="json"),
    }
