"""The catalogue of problems: what each kind does to a payment, and its remedy for the command and the app.

A kind is a published code, such as "unknown_column". Where one code has several remedies, each is a case of
it, after a dot: "unknown_column.reasons". A case has its code's doubt.

A kind that is not listed puts no payment in doubt, unless it is an error. A remedy that is the same in the
command and the app, such as "Fill it in.", is simply part of what was found.
"""

from typing import Literal, NamedTuple

# What a problem does to the payments that it touches. "provisional" marks their verdicts for a person to
# confirm. "unsure" does that too, and stops them from being listed as having nothing open.
Doubt = Literal["none", "provisional", "unsure"]


class Remedy(NamedTuple):
    command: str = ""  # may name a flag, or a part of a mapping
    app: str = ""  # names a control


class ProblemKind(NamedTuple):
    doubt: Doubt = "none"
    remedy: Remedy = Remedy()


def _kind(command: str, app: str, doubt: Doubt = "none") -> ProblemKind:
    return ProblemKind(doubt, Remedy(command, app))


_COLUMNS = "under Columns on Your data"
_ANSWER = "Answer the question about it on Your data"
_CONFIRM_NAMES = "Confirm it, or part them, on Your data."

_ADD_COLUMN = Remedy("Add one, or name it in a mapping.", f"Add one, or choose one {_COLUMNS}.")
_ADD_HOLD_DATE = Remedy("Add the date, or give --as-of.", "Add the date to the file.")
_CHOOSE_REGIME = Remedy(
    'Give --regime, or list its project under "projects" in a mapping.',
    "Choose the project type on Your data.",
)
_CONFIRM_REASON = Remedy(
    'Confirm the reading under "reasons" in a mapping.', "Confirm the reading on Your data."
)
_EXPLAIN_STATUS = Remedy(
    'Retype it, or say what it means under "statuses" in a mapping.',
    "Retype it, or say what it means on Your data.",
)
_IGNORE_COLUMN = Remedy(
    "If the column does not matter, remove it or map it to null.",
    f"If the column does not matter, remove it or choose Not read {_COLUMNS}.",
)
_SAME_PAYEE = Remedy(
    'Say so under "payees" in a mapping, or spell it alike in both.', f"{_ANSWER}, or spell it alike in both."
)

CATALOGUE: dict[str, ProblemKind] = {
    # From reading any file.
    "date_order": _kind(
        "Say how dates are written, with --date-order mdy or --date-order dmy.",
        "Say how dates are written, on Your data.",
    ),
    "file_unread.no_payment": _kind(
        "For a letter or another layout, try --reader auto.",
        "A model may be able to read a letter or another layout.",
    ),
    "model_unsupported.second_payment": _kind(
        "Use --reader rules or auto.", "Save each payment in a file of its own."
    ),
    # From reading a table's headers.
    "assumed_held": _kind(
        'Add an "On Hold" column, or give "Listed with no reason" a state under "states" in a mapping.',
        f'{_ANSWER}, or add an "On Hold" column.',
        "provisional",
    ),
    "assumed_payee": ProblemKind("unsure"),
    "column_guessed": _kind("A mapping can change this.", f"If that is wrong, change it {_COLUMNS}."),
    "no_amount": _kind(
        "If it does, map it to amount_held.", f"If it does, choose Amount held for it {_COLUMNS}."
    ),
    "no_check_date": _kind(
        'Add a "Last Verified" column, name one in a mapping, or record checks in a workspace.',
        f"Choose one {_COLUMNS}, or take the hold date as the last check there.",
    ),
    "no_payee.no_column": ProblemKind(remedy=_ADD_COLUMN),
    "no_reasons.no_column": _kind(
        'Add a "Holding Payment" or "Reason for Hold" column, or name one in a mapping.',
        f'Add a "Reason for Hold" column, or choose one {_COLUMNS}.',
    ),
    "no_reference.no_column": ProblemKind(remedy=_ADD_COLUMN),
    "no_status.no_column": ProblemKind(remedy=_ADD_COLUMN),
    "release_date_unread": _kind(
        "If it is the day on which the hold was released, map it to released_on.",
        f"If it is the day of the release, choose Release date for it {_COLUMNS}.",
    ),
    **dict.fromkeys(
        ("sheet_unread", "sheet_unread.side_log"),
        _kind(
            "If it should be read, map its columns.",
            f"If it should be read, say what each column gives {_COLUMNS}.",
        ),
    ),
    "table_unread.headers": _kind(
        "Rename the columns, or name them with --mapping.",
        f"Rename the columns, or say what each gives {_COLUMNS}.",
    ),
    "two_columns": _kind(
        "Remove one, or choose in a mapping.", f"Remove one, or choose between them {_COLUMNS}."
    ),
    "unknown_column": ProblemKind("unsure", _IGNORE_COLUMN),
    "unknown_column.reasons": _kind(
        'If so, map it to "reasons" under "columns" in a mapping. If not, map it to null.',
        f"Choose Reasons for the hold, or Not read, for it {_COLUMNS}.",
    ),
    "unread_amount": _kind(
        "Map it to retainage, amount_paid or amount_due, or else to null.",
        f"Choose Retainage, Amount paid, Balance due or Not read for it {_COLUMNS}.",
        "provisional",
    ),
    # From reading its rows.
    "decimal_mark": ProblemKind("provisional"),
    "formula_error": ProblemKind("unsure"),
    "hidden_rows": ProblemKind("provisional"),
    "no_hold_date.row": ProblemKind(remedy=_ADD_HOLD_DATE),
    "repeated_amount": ProblemKind("provisional"),
    "short_row": ProblemKind("provisional"),
    "totals_differ": ProblemKind("provisional"),
    "unknown_cell": ProblemKind("unsure"),
    "unknown_cell.status": ProblemKind(remedy=_EXPLAIN_STATUS),
    "unknown_word.state": _kind(
        'Retype it, or say what it means under "states" in a mapping.', _EXPLAIN_STATUS.app
    ),
    "unknown_word.status": ProblemKind(remedy=_EXPLAIN_STATUS),
    "unread_remark": ProblemKind("unsure"),
    "unread_remark.column": ProblemKind(remedy=_IGNORE_COLUMN),
    "unread_remark.note": _kind(
        "Read it, and record that in a workspace with hold-reason record --read-notes.",
        "Read it on the payment's page, and press I have read this.",
    ),
    # From linking payees, jobs and requirements.
    "assumed_subcontract": ProblemKind("provisional"),
    "maybe_repeated": ProblemKind("provisional"),
    "names_joined": ProblemKind("provisional"),
    "names_joined.jobs": _kind('Confirm it, or part them, under "jobs" in a mapping.', _CONFIRM_NAMES),
    "names_joined.payees": _kind('Confirm it, or part them, under "payees" in a mapping.', _CONFIRM_NAMES),
    "near_job": _kind(
        'Say so under "jobs" in a mapping, or name the job alike in both tables.',
        f"{_ANSWER}, or name the job alike in both tables.",
        "unsure",
    ),
    "near_name": ProblemKind("unsure", _SAME_PAYEE),
    "payees_unmatched": _kind(
        "Name its payee column in a mapping, or leave the table out.",
        f"Choose its payee column {_COLUMNS}, or leave the table out.",
        "unsure",
    ),
    "no_holds": _kind(
        "If it does list payments, name their reference and hold date in a mapping.",
        f"If it does list payments, choose their reference and hold date {_COLUMNS}.",
    ),
    "no_regime": ProblemKind(remedy=_CHOOSE_REGIME),
    "number_with_other_name": ProblemKind("unsure", _SAME_PAYEE),
    "overall_status": ProblemKind("unsure"),
    "period_unread": _kind(
        'Retype it, or give its month under "periods" in a mapping.',
        "Say which month it is, on Your data.",
        "unsure",
    ),
    "unknown_requirement": ProblemKind("unsure"),
    # From a hold's reasons.
    "reason_by_model": ProblemKind("unsure", _CONFIRM_REASON),
    "reason_guessed": ProblemKind("unsure", _CONFIRM_REASON),
    "reason_partly_read": _kind(
        'Say what it cites under "reasons" in a mapping.', "Say what it asks for, on Your data.", "unsure"
    ),
    "reason_unconfirmed": ProblemKind("provisional", _CONFIRM_REASON),
    "reason_unplaced.no_requirement": _kind(
        'Say what it cites under "reasons" in a mapping, or add it to the policy.',
        "Say what it asks for on Your data, or add the requirement on Policy.",
    ),
    "reason_unplaced.other_name": _kind(
        "Add that requirement to the policy or to a mapping.",
        "Say which requirement that is on Your data, or add it on Policy.",
    ),
    # From letters and documents.
    "cancellation_unplaced": ProblemKind("unsure"),
    "document_unclear": ProblemKind("provisional"),
    "document_unclear.payee": _kind(
        'Say so under "payees" in a mapping, or correct the document.',
        f"{_ANSWER}, or correct the reading on Documents.",
    ),
    "letter_by_model": ProblemKind("unsure"),
    "letter_differs": ProblemKind("provisional"),
    "letter_partly_read": ProblemKind("unsure"),
    "letter_unplaced": ProblemKind("unsure"),
    "letter_unconfirmed": ProblemKind("provisional"),
    # From the rule.
    "undetermined.no_hold_date": ProblemKind(remedy=_ADD_HOLD_DATE),
    "undetermined.no_regime": ProblemKind(remedy=_CHOOSE_REGIME),
}


def code_of(kind: str) -> str:
    return kind.partition(".")[0]


def doubt_of(kind: str) -> Doubt:
    return CATALOGUE.get(code_of(kind), ProblemKind()).doubt


def remedy_of(kind: str) -> Remedy:
    return CATALOGUE.get(kind, ProblemKind()).remedy
