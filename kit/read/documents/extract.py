"""One document's values, read from its pages."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from kit.domain.document_kinds import KINDS
from kit.domain.documents import Document
from kit.formats.pages import joined
from kit.read.documents import cancellations
from kit.read.documents.certificate import agent, certificate_date, holder, insured
from kit.read.documents.coverages import CoverageRow, CoverageTable
from kit.read.documents.endorsement import amended_policy, parts_given, scheduled_party
from kit.read.documents.exceptions import exceptions, exclusion
from kit.read.documents.fields import find_values
from kit.read.documents.form import Form, search_key
from kit.read.documents.kinds import Part, is_remarks_page, split
from kit.read.documents.own_form import own_coverages
from kit.read.documents.policies import form_numbers
from kit.read.documents.signature import Signing, signing
from kit.read.documents.values import FormValue
from kit.read.documents.waiver import waiver_part
from kit.read.documents.wording import ValueName, wording

Values = dict[
    str, FormValue | Signing | str | tuple[str, ...] | None
]  # a cover's part is a plain name, with no place

_SHORTEST_POLICY_NUMBER = 6
_STATUS = re.compile(r"(?i)\bstatus: ?([^.:]{3,80})")
_IN_FORCE = re.compile(
    r"(?i)(?:(?:this|the) licen[sc]e is )?(?:active|current|valid|clear|issued|(?:in )?good standing)"
)
_A_TAX_NUMBER = re.compile(r"(?:[\d•*Xx][\s–-]*){9}")
_DOCUMENT_VALUES: tuple[ValueName, ...] = ("party", "customer", "dated", "project", "amount")
_COVER_VALUES: tuple[ValueName, ...] = ("effective_on", "expires_on", "through")


def extract(forms: Sequence[Form], blank: Document, data: bytes | None = None) -> Iterator[Document]:
    """The documents on these pages. `blank` has the fields that they share, such as the source and hash.

    `data` is the file, if its pages can be drawn to look for a signature.
    """
    parts = _with_payrolls_joined(split(forms))
    certificates = [part.forms[0] for part in parts if part.kind == "certificate_of_insurance"]
    for part in parts:
        own, covers = _read(part, certificates, data)
        places = own | {
            f"covers.{at}.{name}": v for at, cover in enumerate(covers) for name, v in cover.items()
        }
        if part.kind in ("certificate_of_insurance", "endorsement"):
            numbers = form_numbers(part.forms)
            own["forms"] = tuple(str(number.value) for number in numbers)
            places |= {f"forms.{at}": number for at, number in enumerate(numbers)}
        item_class = {"item_class": KINDS[part.kind].item_class}
        yield Document.model_validate(
            {
                **dict(blank),
                **_plain(own),
                "kind": part.kind,
                "read_by": "ocr" if any(form.page.read_by == "ocr" for form in part.forms) else "text",
                "covers": [item_class | _plain(cover) for cover in covers],
                "pages": [form.page.number for form in part.forms],
                "boxes": {
                    name: value.form.box(value.place)
                    for name, value in places.items()
                    if isinstance(value, FormValue | Signing)
                },
            }
        )


def _plain(values: Values) -> dict[str, Any]:
    return {name: one.value if isinstance(one, FormValue | Signing) else one for name, one in values.items()}


def _read(part: Part, certificates: list[Form], data: bytes | None) -> tuple[Values, list[Values]]:
    """The document's own values, and those of each cover."""
    first = part.forms[0]
    if part.kind == "other":
        return {}, []
    if part.kind == "certificate_of_insurance":
        return _certificate(part.forms)
    forms = [first] if part.kind == "w9" else part.forms  # a W-9's other pages are instructions
    found = find_values(forms, wording().kinds[part.kind].values)
    own: Values = {name: found.get(name) for name in _DOCUMENT_VALUES}
    cover: Values = {name: found.get(name) for name in _COVER_VALUES}
    if KINDS[part.kind].is_signed:
        own["signed"] = signing(forms, data, found.get("dated"))
    match part.kind:
        case "cancellation" | "reinstatement":
            own["party"] = own["party"] or cancellations.whose(first)
            changes = cancellations.changes(first, part.kind, found.get("effective_on"))
            return own, [{**thing._asdict(), "effective_on": day} for thing, day in changes.items()]
        case "endorsement":
            own["party"] = own["party"] or _insured_under(found.get("policy_number"), certificates)
            own["amends"] = policy = amended_policy(first)
            own["holder"] = scheduled_party(forms)
            return own, [cover | {"part": name} for name in parts_given(first, policy)]
        case "lien_waiver":
            own["exceptions"], cover["part"] = exceptions(forms), waiver_part(first)
            if not cover["through"] and first.says(wording().waiver.to_date):
                cover["through"] = own["dated"]
        case "w9":
            own["party"] = _with_trade_name(found.get("party"), found.get("trade_name"))
            if first.page.read_by == "text" and not _A_TAX_NUMBER.search(first.prose):
                own["exceptions"] = "No taxpayer number was found"
        case "licence":
            own["exceptions"] = next(
                (one[0] for one in _STATUS.finditer(first.prose) if not _IN_FORCE.match(one[1])), None
            )
        case "pay_application":
            return own, []
    return own, [cover]


def _certificate(forms: Sequence[Form]) -> tuple[Values, list[Values]]:
    first, table = forms[0], CoverageTable(forms[0])
    rows = table.coverages(" ".join(form.prose for form in forms[1:] if is_remarks_page(form)))
    own: Values = {
        "party": insured(first),
        "holder": holder(forms),
        "agent": agent(first),
        "exceptions": exclusion(forms),
        "dated": certificate_date(first, table.top or first.page.height),
        "other_rows": tuple(table.other_rows),
    }
    if not table.is_standard and _with_expiry(others := own_coverages(first)) > _with_expiry(rows):
        rows, own["other_rows"] = others, ()
    return own, [row._asdict() for row in rows]


def _with_expiry(rows: Sequence[CoverageRow]) -> int:
    return sum(row.expires_on is not None for row in rows)


def _with_trade_name(name: FormValue | None, trade_name: FormValue | None) -> FormValue | None:
    if not name or not trade_name or search_key(str(trade_name.value)) in search_key(str(name.value)):
        return name or trade_name
    link = "" if search_key(str(trade_name.value)).startswith("dba") else "dba "
    return FormValue(
        f"{name.value} {link}{trade_name.value}", joined([name.place, trade_name.place]), name.form
    )


def _insured_under(policy_number: FormValue | None, certificates: list[Form]) -> FormValue | None:
    """The insured on the certificate that lists this policy. An endorsement often names only the policy."""
    if policy_number is None or len(number := str(policy_number.value)) < _SHORTEST_POLICY_NUMBER:
        return None
    return next((insured(form) for form in certificates if form.count([number])), None)


def _with_payrolls_joined(parts: list[Part]) -> list[Part]:
    """Each page of a payroll repeats its heading, so only another week, job or firm starts a new one."""
    kept = parts[:1]
    for part in parts[1:]:
        if part.kind == kept[-1].kind == "certified_payroll" and _agree(kept[-1], part):
            kept[-1].forms.extend(part.forms)
        else:
            kept.append(part)
    return kept


def _agree(*payrolls: Part) -> bool:
    one, other = (find_values(part.forms[:1], wording().kinds[part.kind].values) for part in payrolls)
    for name in one.keys() & other.keys() & {"through", "party", "project"}:
        shorter, longer = sorted((search_key(str(found[name].value)) for found in (one, other)), key=len)
        if shorter not in longer:
            return False
    return True
