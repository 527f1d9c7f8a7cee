"""The rule again in DuckDB's SQL: a baseline for speed, and a second opinion.

It leaves out expiry dates and documents that were read, so it is given portfolios that have neither. The
product never uses it.
"""

import duckdb
import pandas as pd

from kit.decide.review import Review
from kit.decide.terms import ACTIONS, FRESHNESS, GROUPS
from kit.link.portfolio import Portfolio
from kit.policy import Policy

# As in the product, what no window changes is joined once, outside the timing.
_PREPARE = f"""
CREATE TYPE freshness AS ENUM {FRESHNESS};
CREATE TYPE action AS ENUM {ACTIONS};
CREATE TYPE grp AS ENUM {GROUPS};
CREATE TABLE covering AS SELECT payment, item, no_evidence_log,
    CASE WHEN flag_status NOT IN ('satisfied', 'waived') THEN true
      WHEN flag_status IS NOT NULL AND item_class::TEXT IN {{classes}} THEN false END AS is_open
  FROM needed JOIN items ON items.id = item;
CREATE TABLE pay AS SELECT p.id, payment_state AS state, hold_set_on::DATE AS judged_on, p.provisional,
    hold_cited_refs_unknown AS notice_unknown,
    other_reasons IS NOT NULL AS other_reason,
    doubt <> 'none' AS in_doubt, doubt = 'unsure' AS unsure,
    p.id IN (SELECT payment FROM covering WHERE is_open) AS any_open,
    p.id IN (SELECT payment FROM covering WHERE no_evidence_log) AS any_unlogged,
    p.id IN (SELECT payment FROM covering WHERE is_open IS NULL) AS any_unread,
    p.id IN (SELECT payment FROM covering ANTI JOIN citations USING (payment, item) WHERE is_open)
      AS uncited_open
  FROM payments p ORDER BY p.id;
CREATE TABLE cited AS SELECT c.id, c.payment, c.item IS NOT NULL AS on_file, record_unknown,
    flag_status AS flag, last_verified::DATE AS checked, last_verified_unknown AS checked_unknown,
    evidence_received::DATE AS received,
    evidence_received_unknown AND NOT no_evidence_log AS received_unknown,
    item_class, verification_regime AS regime, hold_set_on::DATE AS judged_on,
    coalesce(payment_state = 'held', true) AS actionable
  FROM citations c JOIN payments p ON p.id = c.payment LEFT JOIN items i ON i.id = c.item ORDER BY c.id;
"""
_DECIDE = """
CREATE OR REPLACE TEMP TABLE checks AS
WITH windowed AS (SELECT *, {window} AS days FROM cited),
judged AS (SELECT *, checked + days AS due, CASE
    WHEN flag IN ('satisfied', 'waived') THEN 'not_a_hold_reason'::freshness
    WHEN record_unknown THEN NULL
    WHEN NOT on_file THEN 'no_record_on_file'::freshness
    WHEN flag IS NULL THEN NULL
    WHEN checked IS NULL AND NOT checked_unknown THEN 'never_verified'::freshness
    WHEN received > checked OR flag = 'awaiting_review' THEN 'superseded_by_evidence'::freshness
    WHEN checked_unknown OR received_unknown OR days IS NULL OR judged_on IS NULL THEN NULL
    WHEN judged_on > checked + days THEN 'stale_elapsed'::freshness
    ELSE 'current'::freshness END AS freshness FROM windowed),
coded AS (SELECT *, enum_code(freshness) AS code FROM judged),
stopped AS (SELECT *, CASE WHEN code = 4 THEN due
    WHEN code = 3 AND received IS NOT NULL AND coalesce(received > checked, true) THEN least(due, received)
    END AS stopped_on FROM coded)
SELECT id, payment, freshness, judged_on > checked AS held_after_check,
  CASE WHEN code >= 3 THEN days END AS window_days, CASE WHEN code >= 3 THEN due END AS refresh_due,
  stopped_on, judged_on - stopped_on AS days_ago,
  CASE WHEN NOT actionable THEN NULL
    WHEN code = 0 THEN 'revisit_hold'::action
    WHEN code = 3 OR (code = 2 AND (received IS NOT NULL OR flag = 'awaiting_review'))
      OR (code IS NULL AND checked_unknown AND flag = 'not_received' AND received IS NOT NULL)
      THEN 'review_document'::action
    WHEN code IN (2, 4) THEN 'verify_flag'::action
    WHEN code = 5 THEN 'chase_payee'::action ELSE 'fix_record'::action END AS action
FROM stopped;

CREATE OR REPLACE TEMP TABLE verdicts AS
WITH summed AS (SELECT payment, bool_or(enum_code(freshness) = 5) AS any_current,
    bool_or(freshness IS NULL) AS any_unknown, bool_or(enum_code(freshness) BETWEEN 2 AND 4) AS any_stale,
    bool_or(enum_code(action) = 0) AS any_document,
    bool_and(coalesce(enum_code(freshness) = 0, false)) AS all_cleared,
    bool_or(held_after_check) AS held_after_check
  FROM checks GROUP BY payment),
founded AS (SELECT *, coalesce(state = 'held', false) AS held,
    payment IS NULL AND NOT notice_unknown AND NOT other_reason AS bare,
    CASE WHEN state <> 'held' OR state IS NULL THEN NULL WHEN any_open OR other_reason THEN false
      WHEN all_cleared AND NOT (any_unread OR notice_unknown OR unsure) THEN true END AS nothing_open,
    CASE WHEN state = 'not_held' THEN NULL WHEN any_current THEN true
      WHEN any_unknown OR notice_unknown OR other_reason THEN NULL ELSE false END AS well_founded
  FROM pay LEFT JOIN summed ON payment = id)
SELECT id, judged_on, well_founded, nothing_open,
  CASE WHEN state <> 'held' OR well_founded OR bare OR other_reason THEN false
    WHEN held AND NOT well_founded THEN true
    END AS escalate,
  held AND bare AS held_without_reason,
  held AND uncited_open AND NOT notice_unknown AS uncited_open_item,
  held AND well_founded IS false AS no_current_reason,
  CASE WHEN state IS NULL THEN 'undetermined'::grp WHEN NOT held THEN NULL
    WHEN any_document THEN 'document_awaits_review'::grp
    WHEN other_reason THEN 'held_for_another_reason'::grp
    WHEN NOT well_founded AND any_stale THEN 'needs_rechecking'::grp
    WHEN NOT well_founded THEN 'held_for_no_reason'::grp
    WHEN well_founded THEN 'well_founded'::grp ELSE 'undetermined'::grp END AS "group",
  provisional OR coalesce(any_unlogged OR (nothing_open AND held_after_check), false)
    OR (in_doubt AND "group" IS DISTINCT FROM 'undetermined') AS provisional
FROM founded;
"""
_CHECKS = ["payment", "freshness", "window_days", "refresh_due", "stopped_on", "days_ago", "action"]


class SqlRule:
    def __init__(self, portfolio: Portfolio) -> None:
        self._portfolio, self._sql = portfolio, duckdb.connect()
        for name in ("payments", "items", "needed", "citations"):
            frame: pd.DataFrame = getattr(portfolio, name)
            empty = [column for column in frame.select_dtypes("category") if frame[column].isna().all()]
            self._sql.register(name, frame.drop(columns=empty).assign(id=frame.index))
        self._sql.execute(_PREPARE.format(classes=list(portfolio.policy.classes)))

    def decide(self, policy: Policy) -> None:
        """At each hold's date. The answers stay inside DuckDB, which spares it the cost of a copy."""
        self._sql.execute(_DECIDE.format(window=self._window(policy)))

    def differences(self, review: Review) -> list[str]:
        """The output columns in which the last `decide` and the review disagree."""
        found = []
        for name, ours in (("checks", review.checks[_CHECKS]), ("verdicts", review.verdicts)):
            self._sql.register("ours", ours.reset_index(names="id"))
            for column in ours.columns:
                theirs, own = f'{name}."{column}"', f'ours."{column}"'
                if isinstance(ours[column].dtype, pd.CategoricalDtype):
                    theirs, own = f"{theirs}::TEXT", f"{own}::TEXT"
                query = (
                    f"SELECT 1 FROM {name} FULL JOIN ours USING (id) WHERE {theirs} IS DISTINCT FROM {own}"
                )
                found += [column] if self._sql.execute(query).fetchall() else []
        return found

    def _window(self, policy: Policy) -> str:
        """A list looked up by category code, which is quicker here than a join."""
        classes = self._portfolio.items["item_class"].cat.categories
        regimes = self._portfolio.payments["verification_regime"].cat.categories
        days = ", ".join(
            str(policy.window(c, r)) if c in policy.classes and r in policy.regimes else "NULL"
            for c in classes
            for r in regimes
        )
        return f"[{days}][enum_code(item_class)::INT * {len(regimes)} + enum_code(regime) + 1]"
