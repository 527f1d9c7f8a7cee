"""A payee's suppliers, and the waiver of each: from a row for each supplier, or a cell that lists them."""

import re
from typing import Any, NamedTuple

import pandas as pd

from kit.domain.records import CLEARED_FLAGS
from kit.read.tables.arrays import BLANK
from kit.read.tables.cells import Marks, read_cell
from kit.read.tables.column import Column
from kit.read.tables.names import LOWER_TIER, WAIVER, is_a
from kit.read.tables.parse import values
from kit.read.tables.parse.through import FINAL
from kit.read.tables.table import Table
from kit.read.vocabulary import status_key
from kit.text.firms import ENDING, loose_key
from kit.text.periods import PERIOD

_JOINT = re.compile(r"(?i)\b(?:jc|(?:joint|jt)[ -]?(?:check|ck|chk|pay)s?)\b")
_BETWEEN = re.compile(r"(?:;| / | \+ )(?![^()]*\))")
_COMMA = re.compile(rf"(?i), (?!{ENDING}|thru|through|no |none|need|r[ce]|ok\b|jc\b|joint)(?![^()]*\))")
_NAME_ENDS = re.compile(
    r"""\s[-–—]\s | \s?[(:=] | ,?\s(?= [✓✔✗] | \d\d?/\d | (?:thru | through | released | rcvd | rec'd
    | received | ok | missing | needs? | needed | none | no | owed | pending | final | paid
    | jc | joint | prelim)\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_NEEDED = re.compile(r"(?i)^(?:needs?|missing|no|waiting on)\b(?: (?:waivers?|releases?))?(?: from)?:? ")
_OWED = re.compile(r"(?i)\b(?:need\w*|missing|no|not|none|owe[sd]?|pending|requested|waiting|due)\b|\?")
_THROUGH = re.compile(rf"(?:(?P<lead>thru|through)\s)?(?P<period>{PERIOD.pattern})", PERIOD.flags)
_NOTICE = re.compile(r"(?i)\b(?:prelim\w*|nto|notice)\b[^,;)]*")
_NOBODY = re.compile(r"(?i)self|same|own|direct|labor only|no?|tbd|(?:none|no suppliers?)\b.*")


class ListedSupplier(NamedTuple):
    """One supplier in a cell, with what the cell says of its waiver."""

    supplier: str | None
    flag: str | None = None
    period: str | None = None
    is_through: bool = True
    joint_check: bool = False


def read_suppliers(table: Table) -> Column:
    """Each row's cell, blank where it says that there is none or names the payee itself."""
    column = values.read_names(table, "supplier")
    column = column.without([text for text in column.texts if _NOBODY.fullmatch(text)])
    payees = values.read_names(table, "payee_name").rewritten(loose_key).strings()
    return column.only((column.rewritten(loose_key).strings() != payees).to_numpy())


def with_suppliers(table: Table, items: pd.DataFrame, marks: Marks) -> pd.DataFrame:
    """A tracker's items, with the lower-tier waivers given to each row's suppliers."""
    options, known = table.options, table.options.requirements
    names, lower_tier = items["requirement"].unique(), known.find(LOWER_TIER)
    is_lower = items["requirement"].isin(
        [name for name in names if lower_tier and known.find(name) == lower_tier]
    )
    # With no supplier named, a blank cell for a supplier's waiver means that there is none.
    is_idle = items["blank"] & (is_lower | (table.layout.kind == "suppliers"))
    if "supplier" not in table:
        return items[~is_idle]
    named = _mentions(table, marks)
    if table.layout.row_is_suppliers:
        is_lower |= items["requirement"].isin([name for name in names if is_a(name, WAIVER, options)])
    is_theirs = is_lower & items["row"].isin(named["row"])
    waivers = _strictest(table, items[is_theirs]).drop(columns=["supplier", "joint_check"])
    # What the cell says of one supplier outranks a column that speaks for them all.
    is_told = named["flag"].notna() | ~named["row"].isin(waivers["row"])
    by_column = waivers.merge(named.loc[~is_told, ["row", "supplier", "joint_check"]], on="row")
    theirs = pd.concat([by_column, _as_items(named[is_told])]).assign(requirement=LOWER_TIER)
    return pd.concat([items[~is_theirs & ~is_idle], theirs], ignore_index=True).astype(items.dtypes.to_dict())


def _strictest(table: Table, waivers: pd.DataFrame) -> pd.DataFrame:
    """A supplier has one waiver for a period: the unconditional, if there are columns for both."""
    known = table.options.requirements
    parts = waivers["requirement"].map(lambda name: ((found := known.find(name)) and found.part) or "")
    is_final = parts.isin(("final", "conditional_final", "unconditional_final"))
    is_final_in = is_final & (waivers["flag"] == values.FLAGS.index("satisfied"))
    if is_final.all():
        is_final_in = is_final  # the list has no other column
    finals = waivers[is_final_in].drop_duplicates("row", keep="last").assign(period=None, is_through=True)
    is_lesser = (parts == "conditional") & ("unconditional" in set(parts))
    return pd.concat([waivers[~is_final & ~is_lesser & ~waivers["row"].isin(finals["row"])], finals])


def _mentions(table: Table, marks: Marks) -> pd.DataFrame:
    column, is_joint = read_suppliers(table), values.are_yes(table, "joint_check")
    is_a_list = not table.layout.row_is_suppliers or column.header.lower().endswith(("s", "(s)"))
    of_text = [mentions_in(text, marks, is_a_list=is_a_list) for text in column.texts]
    found = [
        {"row": row, **one._asdict(), "joint_check": one.joint_check or is_joint[row]}
        for row, code in enumerate(column.codes)
        for one in of_text[code]
    ]
    named = pd.DataFrame(found, columns=["row", *ListedSupplier._fields]).astype({"row": int})
    periods = values.periods_in(table, Column.of_texts(named["period"].fillna("").tolist(), column.header))
    return named.assign(period=periods.strings())


def mentions_in(cell: str, marks: Marks, *, is_a_list: bool) -> list[ListedSupplier]:
    """Reads "Keel Lumber (thru 10/31); Ames Supply - need Oct". In a list, commas part names too."""
    if flag := marks.get(status_key(cell)):
        return [ListedSupplier(None, flag, is_through=False)]
    pieces = _BETWEEN.split(cell)
    if is_a_list:
        pieces = [part for piece in pieces for part in _COMMA.split(piece)]
    return [_mention(piece.strip(), marks) for piece in pieces if piece.strip()]


def _mention(text: str, marks: Marks) -> ListedSupplier:
    bare = _NEEDED.sub("", text)
    name, *rest = _NAME_ENDS.split(bare, maxsplit=1)
    found = ListedSupplier(name.strip(" ,*") or None, joint_check=bool(_JOINT.search(text)))
    said = _NOTICE.sub("", _JOINT.sub("", "".join(rest))).strip(" ,;()-")
    dated = _THROUGH.search(said)
    if dated and dated["lead"] and not _OWED.search(said[: dated.start()]) and bare == text:
        return found._replace(flag="satisfied", period=dated["period"])
    month = dated["period"] if dated and (dated["lead"] or dated["period"][0].isalpha()) else None
    if bare != text or _OWED.search(said):
        return found._replace(flag="not_received", period=month, is_through=month is None)
    if FINAL.fullmatch(said):
        return found._replace(flag="satisfied")
    cell = read_cell(said.replace(month or "", "").strip(" ,") or "ok", marks) if said else None
    if cell and cell.flag:
        return found._replace(
            flag=cell.flag, period=month, is_through=bool(month) and cell.flag in CLEARED_FLAGS
        )
    return found


def _as_items(named: pd.DataFrame) -> pd.DataFrame:
    """A supplier with no word of a waiver is covered through no date."""
    flags: Any = named["flag"].fillna("not_received").map(values.FLAGS.index)
    dates = dict.fromkeys(("starts", "expires", "received", "last_verified"), BLANK)
    dates |= {"status_column": 0, "expiry_column": 0}
    return named.assign(
        flag=flags, blank=named["flag"].isna(), for_every_job=False, unpaid=False, policy_number=None, **dates
    )
