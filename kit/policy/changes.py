"""Describes how two policies differ, and applies trial windows to a policy."""

from collections.abc import Mapping
from typing import Any

from kit.domain.formatting import spelt_out
from kit.errors import PolicyError
from kit.policy import Policy


def describe_changes(before: Policy, after: Policy) -> list[str]:
    changes = []
    for kind, old, new, was, now in (
        ("requirement", before.classes, after.classes, before.class_label, after.class_label),
        ("project type", before.regimes, after.regimes, before.regime_label, after.regime_label),
    ):
        changes += [f"{kind} {now(key)} added" for key in new if key not in old]
        changes += [f"{kind} {was(key)} removed" for key in old if key not in new]
        changes += [f"{was(key)} renamed to {now(key)}" for key in old if key in new and was(key) != now(key)]
    for key in (key for key in after.classes if key in before.classes):
        if before.classes[key].hold_critical != (critical := after.classes[key].hold_critical):
            changes.append(f"{after.class_label(key)}: {'now' if critical else 'no longer'} hold-critical")
        old_limits, new_limits = (policy.classes[key].minimum_limits or {} for policy in (before, after))
        for part in (
            part for part in old_limits | new_limits if old_limits.get(part) != new_limits.get(part)
        ):
            said = (f"${limits[part]:,}" if part in limits else "none" for limits in (old_limits, new_limits))
            changes.append(f"{after.class_label(key)}, minimum limit for {part}: {' → '.join(said)}")
        for regime in (None, *(regime for regime in after.regimes if regime in before.regimes)):
            if regime and not any(key in policy.regimes[regime].overrides for policy in (before, after)):
                continue
            days = before.window(key, regime), after.window(key, regime)
            if days[0] != days[1]:
                where = f" ({after.regime_label(regime)})" if regime else ""
                changes.append(f"{after.class_label(key)}{where}: {days[0]} → {days[1]} days")
    for name in before.due | after.due:
        rules = [policy.due.get(name, "always").replace("_", " ") for policy in (before, after)]
        if rules[0] != rules[1]:
            changes.append(f"when {spelt_out(name).lower()} is due: {' → '.join(rules)}")
    if before.paperwork_window_days != after.paperwork_window_days:
        changes.append(
            f"other paperwork: {before.paperwork_window_days} → {after.paperwork_window_days} days"
        )
    return changes or (["only names, aliases or wording changed"] if before != after else [])


def named_as_changed(saved: Policy, trial: Policy) -> Policy:
    """The trial policy with its changes in its name, so that no export is mistaken for the saved policy's."""
    changes = describe_changes(saved, trial)
    return (
        trial.model_copy(update={"name": f"{saved.name}, changed: {'; '.join(changes)}"})
        if changes
        else saved
    )


def merged(start: Policy, own: Policy, other: Policy) -> tuple[Policy, bool]:
    """Two people's changes to one policy, and whether they clash. Where they do, `own` wins."""
    clashes = []

    def merge(was: Any, mine: Any, theirs: Any) -> Any:
        if mine in (was, theirs):
            return theirs
        if theirs == was:
            return mine
        if all(isinstance(one, dict) for one in (was, mine, theirs)):
            pairs = ((key, merge(was.get(key), mine.get(key), theirs.get(key))) for key in theirs | mine)
            return {key: value for key, value in pairs if value is not None}
        clashes.append(mine)
        return mine

    try:
        return Policy.from_dict(merge(*(one.model_dump() for one in (start, own, other)))), bool(clashes)
    except PolicyError:  # as when one has removed a requirement that the other gave a window
        return own, True


def with_trials(saved: Policy, trials: Mapping[tuple[str, str | None], int]) -> Policy:
    """The policy with these windows, by class and regime. Unknown classes and regimes are ignored."""
    trial = saved
    # Base windows first, since a regime with no override inherits them.
    for (item_class, regime), days in sorted(trials.items(), key=lambda pair: pair[0][1] is not None):
        if (
            item_class in saved.classes
            and regime in (None, *saved.regimes)
            and trial.window(item_class, regime) != days
        ):
            trial = trial.with_window(item_class, days, regime)
    return trial
