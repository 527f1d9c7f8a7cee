"""The manual's reference tables, which come from the code and need no run."""

import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, get_args

import typer

from evals.gate import markdown
from kit.cli import app
from kit.domain.formatting import spelt_out
from kit.formats import limits
from kit.policy import Policy
from kit.read.tables.fields import Field
from kit.reasons.trade_words import part_labels
from kit.views.words import DUE

_READING = ("--policy", "--regime", "--date-order", "--timezone", "--mapping")


def commands() -> str:
    """Each command's usage. The flags that many share are written once."""
    found = typer.main.get_group(app).commands
    lines = []
    for name, command in found.items():
        own = sorted(command.params, key=lambda one: (one.opts[0].startswith("--"), not one.required))
        usage = {one.opts[0]: _usage(one) for one in own}
        if usage.keys() >= set(_READING):
            reading = [usage.pop(flag) for flag in _READING]
            usage["reading"] = "READING"
        usage.pop("--workspace", None)
        lines.append(_wrapped([name, *usage.values()]))
    without = _code(
        name for name in found if all("--workspace" not in one.opts for one in found[name].params)
    )
    block = "\n".join(["```", *lines, "", _wrapped(["READING:", *reading]), "```"])
    return f"{block}\n\nAll but {without} also take `--workspace FILE`."


def size_limits() -> str:
    """The limits that apply to the same thing share a line."""
    amounts: defaultdict[str, list[str]] = defaultdict(list)
    others: list[str] = []
    for limit in (one for one in vars(limits).values() if isinstance(one, limits.Limit)):
        amount, _, thing = limit.wording.partition(" for ")
        (amounts[thing] if thing else others).append(amount)
    lines = [f"For {thing}: {'; '.join(most)}" for thing, most in amounts.items()]
    return markdown.bullets([*lines, *others])


def mapping_fields() -> str:
    return f"{_code(get_args(Field))}."


def shipped_windows() -> str:
    policy = Policy.load()
    rows = []
    for key, item_class in policy.classes.items():
        others = [
            f"{policy.regime_label(name)}: {one.overrides[key]}"
            for name, one in policy.regimes.items()
            if key in one.overrides
        ]
        days = {"Days": str(item_class.window_days), "Except": "; ".join(others)}
        rows.append({"Requirement": policy.class_label(key), **days})
    return markdown.table(rows)


def due_rules() -> str:
    policy = Policy.load()
    usual: defaultdict[str, list[str]] = defaultdict(list)
    for name, rule in policy.due.items():
        usual[rule].append(part_labels().get(name) or spelt_out(policy.class_label(name)))
    rows = [
        {"Due": words, "Usual for": ", ".join(usual[rule]) or "The rest", "In a policy's file": rule}
        for rule, words in DUE.items()
    ]
    return markdown.table(rows)


def _usage(parameter: Any) -> str:
    flag: str = parameter.opts[0]
    if not flag.startswith("--"):
        return str(parameter.metavar)
    if not parameter.is_flag:
        flag += " " + (parameter.metavar or "|".join(_choices(parameter.type_descriptor.annotation)))
    return (flag if parameter.required else f"[{flag}]") + ("..." if parameter.multiple else "")


def _choices(annotation: Any) -> list[str]:
    return [str(one) for one in get_args(annotation) or [member.value for member in annotation]]


def _wrapped(parts: list[str]) -> str:
    """A flag stays on one line with its value."""
    line = " ".join(part.replace(" ", "\xa0") for part in parts)
    return textwrap.fill(line, 110, subsequent_indent="    ", break_on_hyphens=False).replace("\xa0", " ")


def _code(names: Iterable[str]) -> str:
    return textwrap.fill(", ".join(f"`{name}`" for name in names), 120)


TABLES: dict[str, Callable[[], str]] = {
    "commands": commands,
    "size-limits": size_limits,
    "mapping-fields": mapping_fields,
    "shipped-windows": shipped_windows,
    "due-rules": due_rules,
}
