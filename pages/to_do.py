"""The worklist by next action."""

from collections.abc import Sequence

import streamlit as st

from kit.domain.formatting import count
from kit.views import words
from kit.views.doubts import missing_dates
from kit.views.tasks import TaskOrder, ToDo
from pages.parts.shell import safe
from pages.parts.shell.forms import stop
from pages.parts.shell.remembered import from_address, remember, remembered
from pages.parts.shell.rows import Amount
from pages.parts.shell.sidebar import no_payments, review_frame
from pages.parts.shell.tables import page_of, payment_columns, payment_table
from pages.parts.week.tabs import TASKS, show_tab, tab_bar

WHY = {
    "revisit_hold": "The hold cites nothing that is open, and nothing else is known to be.",
    "review_document": "The paperwork is already here. Read it, then record what you found.",
    "verify_flag": "Nobody has looked lately, or ever. Check whether it is still open.",
    "fix_record": "Something is missing or unreadable in the file, so it cannot be judged.",
    "chase_payee": "It is still owed: the next move is the payee's.",
}
ORDERS: dict[TaskOrder, str] = {
    "money": "Money held",
    "age": "Days held",
    "due": "Due date",
    "project": "Project",
    "manager": "Manager",
}
HEADERS: dict[str, TaskOrder] = {
    "Held": "money",
    "Days held": "age",
    "Due": "due",
    "Project": "project",
    "Manager": "manager",
}
PAGE_TASKS = 30

view = review_frame("To do", needs_payments=False)
if not len(view.portfolio) and view.data.facts.items.empty:
    no_payments()
    st.stop()
from_address("order", "task_order", ORDERS)
if (tab := tab_bar(view)) != TASKS:
    show_tab(view, tab)
    stop(view.data.log)
portfolio, to_do = view.shown.portfolio, ToDo(view.shown)
with st.container(horizontal=True, vertical_alignment="bottom"):
    widget_args = remembered("task_order", "money", ORDERS)
    order = st.selectbox("Sort by", list(ORDERS), format_func=ORDERS.__getitem__, width=170, **widget_args)
    safe.caption(
        "A requirement that holds several payments is one task. A payment may wait on several tasks, so "
        "these sums do not add up to the money held. Click a task to open its payments or its document."
    )

if said := missing_dates(view.shown):
    safe.caption(said)

pending = [action for action in words.ACTION if action and to_do.count(action)]
if not pending:
    st.success("There is nothing to do on these payments.")
for action in pending:
    st.subheader(words.ACTION[action], anchor=False)
    safe.caption(f"{count(to_do.count(action), 'task')} on {to_do.held(action)}. {WHY[action]}")
    above_pager = st.container()
    page = page_of(to_do.count(action), action, PAGE_TASKS)
    tasks = to_do.tasks(action, page.start, page.stop, order)
    uncited = "One that the hold does not cite" if action == "chase_payee" else "The hold itself"
    firsts = [task.payments[0] for task in tasks]
    columns: dict[str, Sequence[object]] = {
        "Payee": payment_columns(portfolio.payments.take(firsts))["Payee"],
        "Requirement": [task.item or uncited for task in tasks],
        "Held": [Amount.of(task.held) for task in tasks],
        "Payments": [
            ", ".join(task.references) + ", …" * (len(task.payments) > len(task.references)) for task in tasks
        ],
    }
    further: dict[str, Sequence[object]] = {
        "Project": [", ".join(task.projects) for task in tasks],
        "Manager": [", ".join(task.managers) for task in tasks],
        "Days held": [task.held_since and (view.as_of - task.held_since).days for task in tasks],
        "Due": [task.due_on for task in tasks],
    }
    columns |= {
        name: cells for name, cells in further.items() if any(cell not in (None, "") for cell in cells)
    }
    documents = {name: [task.document for task in tasks] for name in columns if name != "Payments"}
    with above_pager:
        header = payment_table(
            columns,
            portfolio,
            firsts,
            words.ACTION[action],
            all_of=[task.payments for task in tasks],
            documents=documents,
            sorts={
                name: ("↓" if own in ("money", "age") else "↑") * (own == order)
                for name, own in HEADERS.items()
            },
        )
    if header:
        remember("task_order", HEADERS[header])
        st.rerun()
