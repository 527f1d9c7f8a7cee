"""An empty register to fill in, whose columns are read without a mapping."""

import io
from datetime import date

import xlsxwriter

from kit.domain.formatting import spelt_out
from kit.policy import Policy
from kit.read.tables.parse.values import FLAGS, STATES

_GUIDE = {
    "Pay App": "The payment's reference. Use one row for each payment and requirement.",
    "Vendor": "The payee. The payment's cells may be repeated on each of its rows, or given on the first.",
    "Project": "The project's name.",
    "Subcontract": "Optional.",
    "Regime": "The project type, which sets how often to re-check.",
    "Payment State": "Whether the payment is held now.",
    "Hold Date": "The day on which the hold was set.",
    "Released On": "Blank while the payment is held.",
    "Amount Held": "The amount held for the whole payment. It is counted once.",
    "Item Ref": "Optional. A requirement that covers several payments has the same reference under each.",
    "Requirement": "What the payee has to provide.",
    "Status": "The requirement's status now.",
    "Last Verified": "When somebody last looked and set the status. Blank means never.",
    "Evidence Received": "When the latest document for this requirement came in. Blank means none has.",
    "Holding Payment": "Yes if the hold cites this requirement.",
}
_DATES = ("Hold Date", "Released On", "Last Verified", "Evidence Received")
_LAST_ROW = 9_999


def register_template(policy: Policy) -> bytes:
    """An .xlsx workbook with pick lists from the policy, and a hint on each header."""
    choices = {
        "Regime": [policy.regime_label(key) for key in policy.regimes],
        "Payment State": [spelt_out(state) for state in STATES],
        "Requirement": [policy.class_label(key) for key in policy.classes],
        "Status": [spelt_out(flag) for flag in FLAGS],
        "Holding Payment": ["Yes", "No"],
    }
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Register")
        heading = book.add_format({"bold": True, "bg_color": "#DCE6F1", "bottom": 1})
        shapes = dict.fromkeys(_DATES, "yyyy-mm-dd") | {"Amount Held": "#,##0.00"}
        for at, (header, hint) in enumerate(_GUIDE.items()):
            width = 28 if header in ("Vendor", "Project", "Requirement") else 17
            sheet.set_column(at, at, width, book.add_format({"num_format": shapes.get(header, "@")}))
            sheet.write_string(0, at, header, heading)
            rule: dict[str, object] = {"validate": "any"}
            if header in _DATES:
                rule = {"validate": "date", "criteria": ">=", "value": date(1970, 1, 1)}
            elif header in choices and _fits_a_list(choices[header]):
                rule = {"validate": "list", "source": choices[header], "error_type": "warning"}
            sheet.data_validation(0, at, _LAST_ROW, at, rule | {"input_title": header, "input_message": hint})
        sheet.freeze_panes(1, 2)
    return file.getvalue()


def _fits_a_list(choices: list[str]) -> bool:
    """Excel stores a list as at most 255 comma-separated characters, and reads "=x" in one as a formula."""
    plain = all(choice[0].isalnum() and not {",", '"'} & set(choice) for choice in choices)
    return plain and len(",".join(choices)) <= 255
