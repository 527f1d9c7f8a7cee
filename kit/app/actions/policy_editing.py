"""Edits to a policy. An invalid edit raises `PolicyError`, as it would in a policy file."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, get_args

import pandas as pd

from kit.domain.formatting import spelt_out
from kit.domain.names import name_key
from kit.domain.requirement import Requirement
from kit.errors import PolicyError
from kit.policy import Policy
from kit.policy.model import USUALLY_DUE, DueRule
from kit.reasons.requirements import Requirements
from kit.text.money import parse_money
from kit.views.names import requirement_label

PolicyTable = Literal["classes", "regimes"]

NEW_WINDOW_DAYS = 30
LIMITS_EXAMPLE = "GL = 1,000,000; auto = 500,000"
_OVERRIDE = "days under "
# The requirements that are usually due for only some invoices. Those under one label share a rule.
_BY_INVOICE = {
    "Conditional or plain progress waiver": ("conditional", "lien_waiver_prior_cycle"),
    "Unconditional progress waiver": ("unconditional",),
    "Final waiver and closeout documents": ("final", "conditional_final", "closeout"),
    "Unconditional final waiver": ("unconditional_final",),
    "Certified payroll": ("certified_payroll",),
    "A supplier's waiver": ("lower_tier",),
}


class DueChoice(NamedTuple):
    label: str
    names: Sequence[str]  # in the policy's `due`
    rule: DueRule


def due_choices(policy: Policy, paperwork: Sequence[str]) -> tuple[list[DueChoice], list[DueChoice]]:
    """Those for waivers, payroll and closeout; and one for each other requirement and kind of paperwork."""
    known = Requirements.of(policy)

    def meant(name: str) -> Requirement:
        return known.exactly(name) or Requirement(name)

    by_invoice = [
        DueChoice(label, names, known.due(meant(names[0])))
        for label, names in _BY_INVOICE.items()
        if known.exactly(names[0])
    ]
    listed, others = set(map(meant, USUALLY_DUE)), []
    for name in (*policy.classes, *paperwork, *policy.due):
        if (one := meant(name)) not in listed:
            listed.add(one)
            # A policy's file may have a rule for it under another spelling.
            names = [own for own in policy.due if meant(own) == one] or [name]
            label = requirement_label(policy, one.item_class, one.part, None)
            others.append(DueChoice(label, names, known.due(one)))
    return by_invoice, others


def with_due(policy: Policy, choice: DueChoice, rule: DueRule) -> Policy:
    """Going back to "always" leaves no trace, since that is the rule for whatever has none."""
    due = policy.due | dict.fromkeys(choice.names, rule)
    kept = {
        name: own
        for name, own in due.items()
        if own != "always" or name in USUALLY_DUE or name not in choice.names
    }
    return Policy.from_dict(policy.model_dump() | {"due": kept})


def with_paperwork_window(policy: Policy, days: int) -> Policy:
    return Policy.from_dict(policy.model_dump() | {"paperwork_window_days": days})


def override_column(regime: str) -> str:
    return _OVERRIDE + regime


def labels(policy: Policy, table: PolicyTable) -> dict[str, str]:
    label = policy.class_label if table == "classes" else policy.regime_label
    return {key: label(key) for key in getattr(policy, table)}


def as_table(policy: Policy, table: PolicyTable) -> pd.DataFrame:
    """A row for each class, with a column for each regime's own window; or a row for each regime."""
    columns: dict[str, Any] = {"label": list(labels(policy, table).values())}
    if table == "classes":
        columns["window_days"] = pd.array([entry.window_days for entry in policy.classes.values()], "Int64")
        for key, regime in policy.regimes.items():
            columns[override_column(key)] = pd.array(list(map(regime.overrides.get, policy.classes)), "Int64")
        columns["hold_critical"] = [entry.hold_critical for entry in policy.classes.values()]
    columns["aliases"] = ["; ".join(entry.aliases) for entry in getattr(policy, table).values()]
    if table == "classes":
        columns["minimum_limits"] = [
            "; ".join(f"{part} = {least:,}" for part, least in (entry.minimum_limits or {}).items())
            for entry in policy.classes.values()
        ]
    return pd.DataFrame(columns)


def with_cells(policy: Policy, table: PolicyTable, edited: Mapping[int, Mapping[str, Any]]) -> Policy:
    """`edited` has the new values by row and column of `as_table`."""
    content = policy.model_dump()
    for row, cells in edited.items():
        key = list(content[table])[int(row)]
        for column, value in cells.items():
            if column == "window_days" or (column.startswith(_OVERRIDE) and value is not None):
                _check_days(policy.class_label(key), value)
            if column.startswith(_OVERRIDE):
                overrides = content["regimes"][column.removeprefix(_OVERRIDE)]["overrides"]
                overrides.pop(key, None)
                overrides |= {} if value is None else {key: value}
            elif column == "minimum_limits":
                content[table][key][column] = _minimum_limits(value or "")
            elif column == "aliases":
                content[table][key][column] = list(filter(None, map(str.strip, (value or "").split(";"))))
            else:
                content[table][key][column] = value
    return _checked(content)


def with_wording(policy: Policy, name: str, notice: str) -> Policy:
    return policy.model_copy(update={"name": name.strip() or policy.name, "notice": notice.strip() or None})


def with_added(policy: Policy, table: PolicyTable, name: str) -> Policy:
    content, key = policy.model_dump(), "_".join(_given(name).lower().split())
    if key in content[table]:
        raise PolicyError(f'The policy already has "{name}". Choose another name.')
    window = {"window_days": NEW_WINDOW_DAYS} if table == "classes" else {}
    content[table][key] = {"label": _given(name), **window}
    return _checked(content)


def with_renamed(policy: Policy, table: PolicyTable, key: str, name: str) -> Policy:
    """It stays the same class or regime, and files that use its old name still find it."""
    content = policy.model_dump()
    entry = content[table][key]
    aliases = dict.fromkeys([*entry["aliases"], labels(policy, table)[key]])
    entry |= {"label": _given(name), "aliases": [alias for alias in aliases if alias != _given(name)]}
    return _checked(content)


def without(policy: Policy, table: PolicyTable, key: str) -> Policy:
    content = policy.model_dump()
    if len(content[table]) == 1:
        raise PolicyError("A policy needs at least one of these. Add another before you remove this one.")
    del content[table][key]
    if table == "classes":
        for regime in content["regimes"].values():
            regime["overrides"].pop(key, None)
    return _checked(content)


def _check_days(requirement: str, days: object) -> None:
    if not isinstance(days, int | float) or days % 1 or not 0 <= days <= Policy.LONGEST_WINDOW:
        raise PolicyError(
            f"The window for {requirement} must be a whole number of days, from 0 to "
            f"{Policy.LONGEST_WINDOW:,}. It was left as it was."
        )


def _checked(content: dict[str, Any]) -> Policy:
    """A fault in a name is said by its label. The policy itself would give a path of keys, as in its file."""
    for table in get_args(PolicyTable):
        owners: dict[str, tuple[str, str]] = {}
        for key, entry in content[table].items():
            label = entry["label"] or spelt_out(key)
            for name in (label, key, *entry.get("aliases", ())):
                if not name_key(name):
                    raise PolicyError(f'The name "{name}" has no letter or digit. Spell it out.')
                owners_key, owner = owners.setdefault(name_key(name), (key, label))
                if owners_key != key:
                    raise PolicyError(f'{label} shares the name "{name}" with {owner}. Keep it on one.')
    return Policy.from_dict(content)


def _minimum_limits(text: str) -> dict[str, int] | None:
    limits = {}
    for piece in filter(str.strip, text.split(";")):
        part, _, amount = (side.strip() for side in piece.partition("="))
        dollars = parse_money(amount)
        if not part or dollars is None or dollars.amount % 1:
            raise PolicyError(
                f'The minimum limit "{piece.strip()}" cannot be read. Write it like: {LIMITS_EXAMPLE}'
            )
        limits[part] = int(dollars.amount)
    return limits or None


def _given(name: str) -> str:
    if not name.strip():
        raise PolicyError("The name is empty. Type one.")
    return name.strip()
