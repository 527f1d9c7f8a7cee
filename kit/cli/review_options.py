"""The options of `hold-reason review`: trial windows, and filters by name."""

from collections.abc import Sequence

import numpy as np

from kit.decide.review import Review
from kit.domain.formatting import first_few
from kit.domain.grouping import per_combination
from kit.errors import OptionError
from kit.link.portfolio import is_called
from kit.policy import Policy
from kit.policy.changes import named_as_changed
from kit.text.firms import loose_key

_FILTERS = {
    "project": ["project", "project_number"],
    "manager": ["manager"],
    "payee": ["payee_name", "payee_number"],
}


def with_windows(saved: Policy, windows: Sequence[str]) -> Policy:
    """The policy with each window that is written like `certified_payroll=10`."""
    trial = saved
    for window in windows:
        name, _, days = window.rpartition("=")
        if not name or not days.strip().isdecimal() or len(days) > 9:
            raise OptionError(
                f'--window "{window}" cannot be read. Write it like certified_payroll=10 or '
                "public_works.certified_payroll=5, with whole days."
            )
        regime, _, item_class = ("", "", name) if name in saved.classes else name.rpartition(".")
        trial = trial.with_window(item_class, int(days), regime or None)
    return named_as_changed(saved, trial)


def only_for(review: Review, **wanted: Sequence[str] | None) -> Review:
    """The review of the payments with one of these projects, managers and payees, by name or by number."""
    payments = review.portfolio.payments
    keep = np.ones(len(payments), bool)
    for what, names in wanted.items():
        fitting = []
        for name in names or ():
            fits = per_combination(
                payments, _FILTERS[what], lambda *own, name=name: _is_meant(name, *own), "bool"
            )
            if not fits.any():
                known = payments[_FILTERS[what][0]].dropna().unique().tolist()
                remedy = f"Use one of: {first_few(known, 12)}." if known else f"The files name no {what}."
                raise OptionError(f'No payment has the {what} "{name}". {remedy}')
            fitting.append(fits.to_numpy())
        keep &= np.any(fitting, axis=0) if fitting else True
    selection = "; ".join(f"{what} {' or '.join(names)}" for what, names in wanted.items() if names)
    return review.narrowed(np.flatnonzero(keep), selection) if selection else review


def _is_meant(wanted: str, name: str | None, number: str | None = None) -> bool:
    spellings = (name, f"{number} {name}")
    return is_called(wanted, name, number) or any(
        loose_key(wanted) == loose_key(one) for one in spellings if one
    )
