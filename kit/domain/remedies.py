"""Remedies that mention a command-line flag or a mapping, by the code of their problem.

They are kept in one table so that the app can find them in a message and substitute its own wording.
"""

REMEDY = {
    "column_guessed": "A mapping can change this.",
    "date_order": "Say how dates are written, with --date-order mdy or --date-order dmy.",
    "document_unclear": 'Say so under "payees" in a mapping, or correct the document.',
    "file_unread": "For a letter or another layout, try --reader auto.",
    "model_unsupported": "Use --reader rules or auto.",
    "near_job": 'Say so under "jobs" in a mapping, or name the job alike in both tables.',
    "near_name": 'Say so under "payees" in a mapping, or spell it alike in both.',
    "no_amount": "If it does, map it to amount_held.",
    "no_check_date": 'Add a "Last Verified" column, name one in a mapping, or record checks in a workspace.',
    "no_column": "Add one, or name it in a mapping.",
    "no_hold_date": "Add the date, or give --as-of.",
    "no_holds": "If it does list payments, name their reference and hold date in a mapping.",
    "no_reasons": 'Add a "Holding Payment" or "Reason for Hold" column, or name one in a mapping.',
    "no_regime": 'Give --regime, or list its project under "projects" in a mapping.',
    "reason_partly_read": 'Say what it cites under "reasons" in a mapping.',
    "reason_unconfirmed": 'Confirm the reading under "reasons" in a mapping.',
    "reason_unplaced": 'Say what it cites under "reasons" in a mapping, or add it to the policy.',
    "release_date_unread": "If it is the day on which the hold was released, map it to released_on.",
    "sheet_unread": "If it should be read, map its columns.",
    "table_unread": "Rename the columns, or name them with --mapping.",
    "two_columns": "Remove one, or choose in a mapping.",
    "unknown_column": "If the column does not matter, remove it or map it to null.",
    "unknown_reasons": 'If so, map it to "reasons" under "columns" in a mapping. If not, map it to null.',
    "unknown_requirement": "Add that requirement to the policy or to a mapping.",
    "unknown_state": 'Retype it, or say what it means under "states" in a mapping.',
    "unknown_status": 'Retype it, or say what it means under "statuses" in a mapping.',
    "unread_amount": "Map it to retainage, amount_paid or amount_due, or else to null.",
}
