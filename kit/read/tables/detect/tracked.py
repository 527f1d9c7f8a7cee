"""A tracker's requirements, each with the columns that describe it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from kit.domain.names import name_key
from kit.domain.requirement import Requirement
from kit.read.options import ReadOptions
from kit.read.tables.detect import content
from kit.read.tables.detect.columns import Candidate
from kit.read.tables.detect.headings import Heading, read_label, requirement_in
from kit.read.tables.detect.roles import role_of
from kit.read.tables.fields import (
    BILLING,
    HOLD,
    HOLD_SIGNS,
    JOB,
    MONEY,
    OWNER,
    VALUE_ROLES,
    Field,
    HeaderWord,
    Role,
)
from kit.read.tables.layout import Tracked
from kit.read.tables.names import CLOSEOUT, LOWER_TIER, PAYROLL, WAIVER, is_a

# If a tracker has just one column for one of these, it is about the payee and not about one requirement.
_WHOLE_ROW_FIELDS: set[Field | None] = {"flag_status", "complied", "overall_status", "last_verified"}
_NO_PAPERWORK: set[Field] = {
    *BILLING,
    *MONEY,
    "joint_check",
    "draw_number",
    "paid_on",
    "public_works",
    "contact",
    "manager",
    "invoice_date",
}
_OF_THE_PAPER: set[HeaderWord | None] = {"policy_number", "ignored", "aside"}
NO_WORK = re.compile(r"(?i)(?:no.?work(?: week| performed)?|np|non.?perf\w*)\W*(?:\(?y/n\)?)?")
# Words that name a requirement only over a tracker's marks.
_BARE = (
    (re.compile(r"(?i)(?:suppliers?|(?:2nd|second|lower|sub).?tiers?)\W*"), LOWER_TIER),
    (re.compile(r"(?i)comp(?: (?:good|ins|cert|on file))?\W*"), "Workers comp"),
    (
        re.compile(r"(?i)(?:signed )?(?:(?:sub)?contract|agreement|subk|sub agm?t)(?: on file)?\W*"),
        "Signed subcontract",
    ),
    (re.compile(r"(?i)(?:vehicles?|trucks?)(?: ins\w*)?(?: good)?\W*"), "Auto"),
    (re.compile(r"(?i)(?:w/|with) ?(?:bill|inv\w*|pay ?app|draw|req)"), "Conditional"),
    (re.compile(r"(?i)after (?:pd|paid|pay\w*|pmt|ck|check)"), "Unconditional"),
    (re.compile(r"(?i)rel(?:ease)?\.?"), WAIVER),
)
_PAID = re.compile(r"(?i)(?:date )?(?:pd|paid|ck|chk|check)\.?(?: ?(?:#|no\.?|date|on))?\??")
_OF_ANY_WAIVER = re.compile(r"(?i)(?:lien )?(?:waiver|release) (?:signed|notarized)\W*")
_OF_A_POLICY = re.compile(r"(?i)cert|policy")


@dataclass(eq=False)
class _Group:
    name: str
    requirement: Requirement | None  # None where it fits no class
    period: str | None
    columns: dict[Role, Candidate] = field(default_factory=dict)

    def add(self, role: Role | None, column: Candidate) -> None:
        if role:
            self.columns.setdefault("status" if role == "value" and role in self.columns else role, column)


def find_tracked(columns: Sequence[Candidate], context: Sequence[str], options: ReadOptions) -> list[Tracked]:
    """`context` is the tab's name, the titles and the file's name, which may say what the columns are for."""
    fields = {column.field for column in columns}
    naming = [column for column in columns if column.field in ("item_class", "item_ref")]
    if naming and not any(column.is_mapped for column in naming) and _has_a_column_for_each(columns, options):
        naming = []  # such as "AI Forms"
    if any(column.is_mapped or content.fits("item_class", column.cells, options) for column in naming):
        return []  # it has a row for each item
    of_a_draw = {"payment_state"} if "period" in fields else set()  # a waiver log has a status too
    groups = _Grouper(
        [column for column in columns if column.name], [] if naming else context, options
    ).groups
    if naming or ("application_ref" in fields and fields & HOLD_SIGNS - of_a_draw):
        # Among the columns of another kind of table, only those count that are plainly a tracker's.
        groups = [group for group in groups if group.requirement and _has_own_marks(group, options)]
    if naming and len(groups) < 2:
        return []
    return [
        Tracked(g.name, g.period, {role: column.name for role, column in g.columns.items()}) for g in groups
    ]


def _has_a_column_for_each(columns: Sequence[Candidate], options: ReadOptions) -> bool:
    """Each payee has one row, and several requirements have their dates in it."""
    payees = next((column.cells for column in columns if column.field == "payee_name"), ())
    dated = (column.name for column in columns if content.mostly(column.cells, content.is_date))
    named = {requirement_in([name], options) for name in dated} - {None}
    return len(named) > 1 and len(set(payees)) == len(payees)


def _has_own_marks(group: _Group, options: ReadOptions) -> bool:
    return any(
        not column.field and content.are_marks(column.cells, options) for column in group.columns.values()
    )


class _Grouper:
    """Groups a tracker's columns by requirement and period, working from left to right."""

    def __init__(self, columns: Sequence[Candidate], context: Sequence[str], options: ReadOptions) -> None:
        self._options, self._known = options, options.requirements
        self._subject = requirement_in(context, options)
        self._name_of_sheet = next(iter(context), "")
        self._uses = Counter(name_key(column.label.parts[-1]) for column in columns)
        self._all: list[_Group] = []
        self._latest: dict[tuple[Requirement | str, str | None], _Group] = {}
        self._to_the_left: list[_Group] = []
        self._no_work: Candidate | None = None
        self._paid: dict[str | None, Candidate] = {}  # by period
        labels = [column.label for column in columns]
        if "up" in self._uses:  # beside "UP", a "CP" is a conditional progress waiver, and no payroll
            labels = [label.renamed({"CP": "Conditional", "UP": "Unconditional"}) for label in labels]
        headings = [read_label(label, self._subject, options) for label in labels]
        # A log's "Payroll #" only counts its rows.
        self._is_a_log = any(column.field == "period" for column in columns)
        self._has_draws = self._is_a_log or any(column.field == "application_ref" for column in columns)
        counters = [h for h in headings if self._is_a_log and h.role in ("policy_number", "ignored")]
        self._subject = self._subject or next((h.requirements[0] for h in counters if h.requirements), None)
        self._has_receipts = any(h.role in ("received", "value") and not h.unknown for h in headings)
        self._names_any = any(
            (heading.requirements or heading.period) and heading not in counters and not column.field
            for column, heading in zip(columns, headings, strict=True)
        )
        for column, heading in zip(columns, headings, strict=True):
            if not (column.is_mapped and column.field in (None, *OWNER, *HOLD)):
                self._add(column, heading)
        self.groups: list[_Group] = self._usable_groups()
        monthly = {group.name for group in self.groups if group.period}
        for group in self.groups:
            is_last = group.name in monthly and not group.period and not is_a(group.name, WAIVER, options)
            if is_last and any("final" in column.name.lower() for column in group.columns.values()):
                group.name = CLOSEOUT  # a monthly paper's "Final" column, which only a final invoice needs
            if self._no_work and is_a(group.name, PAYROLL, options):
                group.add("no_work", self._no_work)
            if group.period in self._paid and is_a(group.name, WAIVER, options):
                group.add("paid", self._paid[group.period])
        self._share_checks()
        has_own_rows = self._has_draws or any(column.field in ("supplier", *JOB) for column in columns)
        if len(self.groups) == 1 and not self.groups[0].period:
            self._describe_lone_paper(self.groups[0], () if has_own_rows else columns, context)

    def _describe_lone_paper(
        self, group: _Group, columns: Sequence[Candidate], context: Sequence[str]
    ) -> None:
        """On a sheet of "Union Letters", a "Letter" is one, and a payee may owe one for each local."""
        if group.requirement is None and group.name.lower() in self._options.words.paperwork_words:
            titles = [title for title in context if group.name.lower() in title.lower() and len(title) < 60]
            group.name = min(titles, key=len, default=group.name).rstrip("sS")
        payees = next((column.by_row for column in columns if column.field == "payee_name"), ())
        for column in columns if len(set(payees)) < len(payees) else ():
            is_free = column.is_spare and column not in group.columns.values()
            is_named = is_free and not self._options.words.is_ignored(column.name)
            if is_named and len(set(zip(payees, column.by_row, strict=True))) == len(payees):
                group.add("policy_number", column)

    def _add(self, column: Candidate, heading: Heading) -> None:
        words = self._options.words
        # As in "GL Code" and "Subcontract Date". But a "License #" belongs to the licence.
        is_aside = heading.requirements and words.is_ignored(column.name)
        if heading.period and _PAID.fullmatch(column.name.replace(heading.period, "").strip()):
            self._paid[heading.period] = column
        elif column.field in (*OWNER, "period", "supplier", "paid_on") or (
            is_aside and heading.role not in _OF_THE_PAPER
        ):
            self._to_the_left = []
        elif column.field in _NO_PAPERWORK and column.name.lower() not in ("date", "type"):
            return
        elif self._is_a_log and _OF_ANY_WAIVER.fullmatch(column.name) and self._has_a_waivers_dates():
            return  # it becomes a note where it says no
        elif NO_WORK.fullmatch(column.name):
            self._no_work = column
        elif heading.requirements or (heading.period and not heading.unknown):
            names = heading.requirements or (self._subject or self._name_of_sheet,)
            self._to_the_left = [self._place(column, name, heading.period, heading.role) for name in names]
        elif heading.role == "adverse" and not column.field:
            self._place(
                column, column.name.strip("? "), heading.period, heading.role
            )  # it is about the payee
        elif heading.unknown and not column.field:
            is_of_the_draw = self._has_draws and heading.unknown.lower().endswith("status")
            if (
                heading.role != "ignored"
                and not is_of_the_draw
                and not words.is_ignored(column.label.parts[-1])
            ):
                name = self._subject if self._is_subjects_date(column, heading) else None
                name = next((meant for said, meant in _BARE if said.fullmatch(heading.unknown)), name)
                self._to_the_left = [
                    self._place(column, name or heading.unknown, heading.period, heading.role)
                ]
        elif column.field not in HOLD or (heading.role == "date" and not heading.unknown):
            self._add_unnamed(column, heading.role)

    def _has_a_waivers_dates(self) -> bool:
        return any(
            "received" in group.columns and is_a(group.name, WAIVER, self._options) for group in self._all
        )

    def _is_subjects_date(self, column: Candidate, heading: Heading) -> bool:
        """On a sheet about one policy, or a log of one paper, its only dates are that one's."""
        subject = self._known.find(self._subject or "")
        if not subject or self._names_any or any(group.columns for group in self._all):
            return False
        if self._known.expires(subject):
            return not self._is_paper(heading.unknown) and content.mostly(column.cells, content.is_date)
        return self._is_a_log and not self._has_receipts and content.are_marks(column.cells, self._options)

    def _is_paper(self, name: str) -> bool:
        return not self._options.words.paperwork_words.isdisjoint(name.lower().split())

    def _place(self, column: Candidate, name: str, period: str | None, word: HeaderWord | None) -> _Group:
        """Adds the column to its requirement's group. A second column in the same role starts a new group."""
        requirement = self._known.find(name)
        key, role = (requirement or name_key(name), period), role_of(column, requirement, word, self._options)
        group = self._latest.get(key)
        # A log may have the days on which one paper was signed, received and approved.
        is_more = word == "value" or (self._is_a_log and name == self._subject)
        if group is None or (role in group.columns and not is_more):
            group = self._latest[key] = _Group(name, requirement, period)
            self._all.append(group)
        group.add(role, column)
        return group

    def _add_unnamed(self, column: Candidate, word: HeaderWord | None) -> None:
        """A column such as "Expires" belongs to the requirement on its left, or else to the sheet's."""
        is_of_the_log = self._is_a_log and word == "received" and not self._all
        if self._subject and (is_of_the_log or not self._names_any):
            if column.field != "last_verified" and (word or column.field in _WHOLE_ROW_FIELDS):
                self._place(column, self._subject, None, word or "value")
            return
        groups, is_alone = self._to_the_left, self._uses[name_key(column.label.parts[-1])] == 1
        if column.field in _WHOLE_ROW_FIELDS and is_alone:
            if not (self._is_a_log and len(self._all) == 1 and column.field != "last_verified"):
                return
            groups, word = self._all, "value"  # the status of the log's one requirement
        is_for_all = is_alone and self._is_a_log and len(self._all) > 1
        if word == "value" and is_for_all and all("received" in group.columns for group in groups):
            return  # one "Signed" beside two waivers' dates is no receipt of either
        if word == "expiry" and _OF_A_POLICY.match(column.name) and not any(map(self._expires, self._all)):
            self._to_the_left = [self._place(column, "Insurance", None, word)]
            return
        if word == "expiry" and not any(map(self._lacks_expiry, groups)):
            groups = [group for group in self._all if self._lacks_expiry(group)][-1:] or groups
        for group in groups if word else ():
            group.add(role_of(column, group.requirement, word, self._options), column)

    def _expires(self, group: _Group) -> bool:
        return group.requirement is None or self._known.expires(group.requirement)

    def _lacks_expiry(self, group: _Group) -> bool:
        return self._expires(group) and "expiry" not in group.columns

    def _usable_groups(self) -> list[_Group]:
        """The groups that give a status. One for an unknown requirement must also have marks or dates."""
        marked = set()
        for group in self._all:
            valued = {role: group.columns[role] for role in VALUE_ROLES if role in group.columns}
            readable = [
                role for role, column in valued.items() if content.are_marks(column.cells, self._options)
            ]
            is_empty = not any(column.cells for column in valued.values())
            if readable or (is_empty and self._is_paper(group.name)):
                marked.add(group.name)
                if "value" in valued and "value" not in readable and valued["value"].cells:
                    del group.columns["value"]  # a carrier or a licence number, beside the dates
        usable = [group for group in self._all if group.columns.keys() & VALUE_ROLES]
        # Beside ticks under "Additional Insured", "AI Forms" only describes what came.
        with_marks = {(group.requirement, group.period) for group in usable if group.name in marked}
        return [
            group
            for group in usable
            if group.name in marked
            or (group.requirement and (group.requirement, group.period) not in with_marks)
        ]

    def _share_checks(self) -> None:
        """A column such as "Insurance verified" gives the check date of every kind of insurance."""
        checks = {
            group.requirement: group.columns["check"] for group in self._all if "check" in group.columns
        }
        for group in self.groups:
            if group.requirement and (column := checks.get(Requirement(group.requirement.item_class))):
                group.add("check", column)
