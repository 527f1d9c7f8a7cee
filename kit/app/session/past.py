"""A workspace as it is, or as it was known on an earlier day."""

from datetime import date

from kit.decide.review import AsOf
from kit.domain.formatting import day
from kit.domain.moments import PRESENT, Moment
from kit.link.portfolio import Portfolio
from kit.policy import Policy
from kit.workspace.database import WorkspaceError
from kit.workspace.workspace import State, Workspace


def state_known_on(workspace: Workspace, known_on: date | None) -> State:
    state = workspace.state(Moment(known_on) if known_on else PRESENT)
    if known_on and not state.imported:
        first = min((one.dated for one in workspace.imports() if not one.undone_on), default=None)
        remedy = f"The first is dated {day(first)}." if first else "Import a hold report first."
        raise WorkspaceError(f"No import is dated {day(known_on)} or earlier. {remedy}")
    return state


def stored_portfolio(
    workspace: Workspace, as_of: AsOf, known_on: date | None, policy: Policy | None, regime: str | None
) -> Portfolio:
    """With a trial `policy`, the sources are linked again. `regime` applies to those that name none."""
    state = state_known_on(workspace, known_on)
    if policy:
        mapping = (
            state.mapping.with_settings(regime=policy.require_regime(regime)) if regime else state.mapping
        )
        state = state._replace(policy=policy, mapping=mapping)
    today = known_on or date.today()
    return state.portfolio(today if as_of == today else None)
