"""How one policy differs from another, in words."""

from kit.policy import Policy


def describe_changes(before: Policy, after: Policy) -> list[str]:
    changes = []
    for kind, old, new in (
        ("class", before.classes, after.classes),
        ("regime", before.regimes, after.regimes),
    ):
        changes += [f"{kind} {key} added" for key in new if key not in old]
        changes += [f"{kind} {key} removed" for key in old if key not in new]
    for key in (key for key in after.classes if key in before.classes):
        for regime in (None, *(regime for regime in after.regimes if regime in before.regimes)):
            if regime and not any(key in policy.regimes[regime].overrides for policy in (before, after)):
                continue
            was, now = before.window(key, regime), after.window(key, regime)
            if was != now:
                where = f" ({after.regime_label(regime)})" if regime else ""
                changes.append(f"{after.class_label(key)}{where}: {was} → {now} days")
    return changes or (["names or labels changed"] if before != after else [])


def named_as_changed(saved: Policy, trial: Policy) -> Policy:
    """A trial policy that no export can pass off as the saved one."""
    changes = describe_changes(saved, trial)
    return (
        trial.model_copy(update={"name": f"{saved.name}, changed: {'; '.join(changes)}"})
        if changes
        else saved
    )
