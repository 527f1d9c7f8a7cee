"""The command's remedies, for the readers that still write one into what they found.

To convert one, leave the remedy out and report the kind that is named here. `Problem` then adds the remedy.
"""

from kit.domain.catalogue import CATALOGUE, code_of

_KINDS = {
    "document_unclear": "document_unclear.payee",
    "file_unread": "file_unread.no_payment",
    "model_unsupported": "model_unsupported.second_payment",
    "no_column": "no_payee.no_column",  # also no_reference.no_column and no_status.no_column
    "no_hold_date": "no_hold_date.row",  # also undetermined.no_hold_date
    "no_reasons": "no_reasons.no_column",
    "reason_unplaced": "reason_unplaced.no_requirement",
    "table_unread": "table_unread.headers",
    "unknown_reasons": "unknown_column.reasons",
    "unknown_requirement": "reason_unplaced.other_name",
    "unknown_state": "unknown_word.state",
    "unknown_status": "unknown_word.status",  # also unknown_cell.status
}
REMEDY = {kind: one.remedy.command for kind, one in CATALOGUE.items() if one.remedy.command}
_OF_CODE = {code: [kind for kind in REMEDY if code_of(kind) == code] for code in map(code_of, REMEDY)}
REMEDY |= {name: REMEDY[kind] for name, kind in _KINDS.items()}


def taken_apart(found: str, code: str) -> tuple[str, str, str] | None:
    """What was found, the kind and the postscript of a text that has a remedy in it."""
    for kind in _OF_CODE.get(code, ()):
        before, remedy, after = found.partition(REMEDY[kind])
        if remedy:
            return before.strip(), kind, after.strip()
    return None
