"""A payment's URL parameters: its reference, payee and project, so that a link never opens another."""

from collections.abc import Mapping

from kit.domain.plain_values import python_rows
from kit.link.portfolio import Portfolio


def payment_address(portfolio: Portfolio, position: int) -> dict[str, str]:
    names = ["application_ref", "payee_name", "project", "subcontract", "source", "line", "is_retainage"]
    (payment,) = python_rows(portfolio.payments[names].take([position]))
    if payment["application_ref"] is None:
        return {"source": payment["source"], "line": str(payment["line"] or 0)}
    address = {
        "payment": payment["application_ref"],
        "payee": payment["payee_name"] or "",
        "project": payment["project"] or "",
    } | ({"retainage": "yes"} if payment["is_retainage"] else {})
    is_shared = len(at_address(portfolio, address)) > 1
    return address | ({"subcontract": payment["subcontract"] or ""} if is_shared else {})


def at_address(portfolio: Portfolio, wanted: Mapping[str, str]) -> list[int]:
    payments = portfolio.payments
    if "payment" in wanted:
        found = portfolio.find(
            wanted["payment"], wanted.get("payee"), wanted.get("project"), retainage="retainage" in wanted
        )
        own = payments["subcontract"].take(found).astype("str").fillna("")
        return [at for at, name in zip(found, own, strict=True) if wanted.get("subcontract", name) == name]
    same_line = payments["line"].fillna(0).astype("str") == wanted.get("line")
    return payments.index[(payments["source"] == wanted.get("source")) & same_line].tolist()
