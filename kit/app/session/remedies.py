"""Problems as the app words them: a remedy names a control, not a flag or a mapping's key."""

from kit.domain.problems import Problem
from kit.domain.remedies import REMEDY
from kit.policy import Policy
from kit.views.case import item_name

_COLUMNS = "under Columns on Your data"
_ANSWER = "Answer the question about it on Your data"

IN_THE_APP = {
    "column_guessed": f"If that is wrong, change it {_COLUMNS}.",
    "date_order": "Say how dates are written, on Your data.",
    "document_unclear": f"{_ANSWER}, or correct the reading on Documents.",
    "file_unread": "A model may be able to read a letter or another layout.",
    "model_unsupported": "Save each payment in a file of its own.",
    "near_job": f"{_ANSWER}, or name the job alike in both tables.",
    "near_name": f"{_ANSWER}, or spell it alike in both.",
    "no_amount": f"If it does, choose Amount held for it {_COLUMNS}.",
    "no_check_date": f"Choose one {_COLUMNS}, or take the hold date as the last check there.",
    "no_column": f"Add one, or choose one {_COLUMNS}.",
    "no_hold_date": "Add the date to the file.",
    "no_holds": f"If it does list payments, choose their reference and hold date {_COLUMNS}.",
    "no_reasons": f'Add a "Reason for Hold" column, or choose one {_COLUMNS}.',
    "no_regime": "Choose the project type on Your data.",
    "reason_partly_read": "Say what it asks for, on Your data.",
    "reason_unconfirmed": "Confirm the reading on Your data.",
    "reason_unplaced": "Say what it asks for on Your data, or add the requirement on Policy.",
    "release_date_unread": f"If it is the day of the release, choose Release date for it {_COLUMNS}.",
    "sheet_unread": f"If it should be read, say what each column gives {_COLUMNS}.",
    "table_unread": f"Rename the columns, or say what each gives {_COLUMNS}.",
    "two_columns": f"Remove one, or choose between them {_COLUMNS}.",
    "unknown_column": f"If the column does not matter, remove it or choose Not read {_COLUMNS}.",
    "unknown_reasons": f"Choose Reasons for the hold, or Not read, for it {_COLUMNS}.",
    "unknown_requirement": "Say which requirement that is on Your data, or add it on Policy.",
    "unknown_state": "Retype it, or say what it means on Your data.",
    "unknown_status": "Retype it, or say what it means on Your data.",
    "unread_amount": f"Choose Retainage, Amount paid, Balance due or Not read for it {_COLUMNS}.",
}


def on_screen(problem: Problem, policy: Policy) -> str:
    message = in_the_app(problem.message)
    if problem.code != "undetermined":
        return message
    reference, on, rest = message.partition(" on ")
    return item_name(policy, reference) + on + rest


def in_the_app(message: str) -> str:
    for name, remedy in REMEDY.items():
        message = message.replace(remedy, IN_THE_APP[name])
    return message
