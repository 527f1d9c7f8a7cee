"""Nothing is lost, and nothing is changed unasked."""

import pytest

import kit
from kit import resources
from kit.app.actions.letter_corrections import confirmed
from kit.app.actions.policy_editing import with_added, with_cells, with_renamed, without
from kit.app.session.launch import Launch
from kit.app.session.visit import Visit
from kit.errors import PolicyError
from kit.policy.changes import merged
from kit.workspace.workspace import Workspace
from tests.holds import hold, item
from tests.link.documents.files import certificate_pdf
from tests.pages.driving import WORKLIST, files, go, labelled, press, ran, recent_hold, said, tables, visit
from tests.read.letters.reviewing import LETTER
from tests.rows import ORRELL

OWN_POLICY = b'{"format": 1, "classes": {"coi": {"window_days": 2}}, "regimes": {"standard": {}}}'


@pytest.fixture
def workspace(command, home, once):
    once(lambda: command("import", *files(recent_hold())))
    return Workspace(home / "workspace.sqlite")


def save(app):
    labelled(app.text_input, "Your name").set_value("Site office")
    return press(app, "Save")


def test_a_new_visit_opens_the_workspace_whenever_there_is_one(workspace):
    assert tables(visit())[0]["Payment"].tolist() == ["PA-1"]


@pytest.mark.slow
def test_a_reload_keeps_the_data_the_window_and_the_filter(workspace):
    app = ran(visit().selectbox("data_picker").set_value("sample"))
    app.number_input("trial_days").set_value(8)
    ran(labelled(app.text_input, "Search").set_value("Northholme"))
    assert said(visit(query=dict(app.query_params))) == said(app)


def reloaded(app, page):
    return visit(page, dict(app.query_params))


@pytest.mark.slow
def test_your_data_says_before_and_after_a_reload_that_uploads_are_not_kept(home):
    app = visit("pages/your_data.py")
    app.session_state["visit"].add_uploads([("week1.txt", recent_hold().encode())])
    assert "not kept until you import them" in said(ran(app))
    for page in ("pages/your_data.py", WORKLIST):
        assert "Import them to keep them" in said(reloaded(app, page))
    assert list(home.iterdir()) == []


@pytest.mark.slow
def test_unsaved_edits_to_the_policy_survive_a_reload_and_reach_no_other_tab(workspace):
    app = visit("pages/policy.py")
    app.session_state["visit"].choices.edit(with_added(workspace.policy(), "classes", "Drug test"))
    again = reloaded(ran(app), "pages/policy.py")
    assert "Preview, not saved: requirement Drug test added" in said(again)
    assert "Preview" not in said(visit("pages/policy.py"))
    assert workspace.policy() == kit.Policy.load()
    assert "Preview" not in said(reloaded(press(again, "Reset"), "pages/policy.py"))


@pytest.mark.slow
def test_a_policy_that_was_saved_with_no_workspace_survives_a_reload():
    app = press(ran(visit("pages/policy.py").number_input("trial_days").set_value(8)), "Save")
    again = reloaded(app, "pages/policy.py")
    assert (again.number_input("trial_days").value, "Preview" in said(again)) == (8, False)


@pytest.mark.slow
def test_the_part_of_to_do_survives_a_reload_and_a_change_of_page(workspace):
    app = ran(visit("pages/to_do.py").segmented_control(key="to_do_part").set_value("Chase"))
    again = go(go(reloaded(app, "pages/to_do.py"), WORKLIST), "pages/to_do.py")
    assert again.segmented_control(key="to_do_part").value == "Chase"


def test_the_uploads_empty_after_an_import():
    own = Visit(Launch())
    own.add_uploads([("week1.txt", recent_hold().encode())])
    own.keep(own.preview(own.uploads().intake), "Site office")
    own.add_uploads([("week2.txt", recent_hold(ref="PA-2").encode())])
    assert list(own.draft.sources) == ["week2.txt"]


@pytest.mark.slow
def test_a_preview_is_marked_survives_a_page_switch_and_saves_nothing():
    saved = resources.POLICY.read_bytes()
    app = go(
        ran(visit(paths=files(recent_hold())).number_input("trial_days").set_value(8)), "pages/payment.py"
    )
    assert "Preview, not saved: Certified payroll: 14 → 8 days" in said(app)
    assert "held with no current reason" in said(app)
    assert "held for a current reason" in said(press(app, "Reset"))
    assert resources.POLICY.read_bytes() == saved


@pytest.mark.slow
def test_one_save_keeps_all_that_is_shown_and_first_says_what_will_change(workspace):
    app = visit("pages/policy.py")
    choices = app.session_state["visit"].choices
    choices.edit(with_cells(workspace.policy(), "classes", {1: {"window_days": 3}}))
    ran(ran(app).number_input("trial_days").set_value(8))
    assert "The verdict changes on 1 payment, " in said(app)
    assert workspace.policy() == kit.Policy.load()
    assert "Preview" not in said(save(app))
    policy = workspace.policy()
    assert (policy.window("CPR"), policy.window("COI"), policy.name) == (8, 3, "Illustrative policy")


@pytest.mark.parametrize("how", ["trial window", "dropped policy", "launch policy"])
def test_an_import_leaves_the_saved_policy(workspace, tmp_path, how):
    (tmp_path / "policy.json").write_bytes(OWN_POLICY)
    news = recent_hold(ref="PA-2")
    own = Visit(
        Launch(paths=files(news), policy=tmp_path / "policy.json") if how == "launch policy" else Launch()
    )
    if how != "launch policy":
        own.add_uploads(
            [("a.txt", news.encode()), *[("policy.json", OWN_POLICY)] * (how == "dropped policy")]
        )
        own.choices.windows["certified_payroll", None] = 1
        assert own.view(own.data()).is_preview
    own.keep(own.preview(own.data().intake), "Site office")
    assert (len(workspace.imports()), workspace.policy()) == (2, kit.Policy.load())


def editing(workspace, row, days):
    app = visit("pages/policy.py")
    app.session_state["visit"].choices.edit(
        with_cells(workspace.policy(), "classes", {row: {"window_days": days}})
    )
    return ran(app)


@pytest.mark.slow
@pytest.mark.parametrize("is_reloaded", [False, True])
def test_two_tabs_that_change_different_windows_keep_both(workspace, is_reloaded):
    first, second = editing(workspace, 0, 8), editing(workspace, 1, 3)
    save(second)
    save(reloaded(first, "pages/policy.py") if is_reloaded else first)
    assert (workspace.policy().window("CPR"), workspace.policy().window("COI")) == (8, 3)
    assert workspace.entries()[-1].note == "Certified payroll: 14 → 8 days"


@pytest.mark.slow
@pytest.mark.parametrize("where", ["editor", "sidebar"])
def test_a_tab_is_told_before_it_replaces_anothers_change_to_the_same_window(workspace, where):
    if where == "editor":
        first = editing(workspace, 0, 8)
    else:
        first = ran(visit("pages/policy.py").number_input("trial_days").set_value(8))
    save(editing(workspace, 0, 10))
    text = said(save(first))
    assert ("Not saved" in text, "10 → 8 days" in text, workspace.policy().window("CPR")) == (True, True, 10)
    save(first)
    assert workspace.policy().window("CPR") == 8


@pytest.mark.slow
def test_the_policys_fields_are_saved_together_and_a_blank_window_is_put_back(workspace):
    app = visit("pages/policy.py")
    assert "must be a whole number" in said(ran(labelled(app.number_input, "Any project").set_value(None)))
    assert labelled(app.number_input, "Any project").value == 14
    labelled(app.number_input, "Any project").set_value(9)
    ran(labelled(app.number_input, "Public works").set_value(None))
    ran(next(one for one in app.text_input if one.label.startswith("Other names")).set_value("CPR;Wages "))
    save(app)
    policy = workspace.policy()
    assert (policy.window("Wages"), policy.window("Wages", "public_works")) == (9, 9)


def test_changes_that_cannot_be_combined_are_a_clash():
    start = kit.Policy.load()
    own, other = start.with_window("w9_tax_form", 5, "standard"), without(start, "classes", "w9_tax_form")
    assert merged(start, own, other) == (own, True)
    both, clash = merged(start, with_added(start, "classes", "Drug test"), other)
    assert ("drug_test" in both.classes, "w9_tax_form" in both.classes, clash) == (True, False, False)


@pytest.mark.slow
def test_rename_add_and_remove_are_separate_and_logged(workspace):
    app = visit("pages/policy.py")

    def submit(action, **fields):
        for widget in (*app.text_input, *app.selectbox):
            if (widget.key or "").startswith("classes") and (name := widget.key.rpartition("_")[2]) in fields:
                widget.set_value(fields[name])
        press(app, action)

    submit("Rename", renamed="certified_payroll", name="Wage report")
    submit("Add", added="Drug test")
    submit("Remove", removed="bond_rider")
    save(app)
    assert workspace.entries()[-1].note.split("; ") == [
        "requirement Drug test added",
        "requirement Bond rider removed",
        "Certified payroll renamed to Wage report",
    ]
    assert workspace.policy().require_class("Certified payroll") == "certified_payroll"


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (
            lambda policy: with_cells(policy, "classes", {0: {"window_days": -1}}),
            "must be a whole number of days",
        ),
        (
            lambda policy: with_cells(policy, "classes", {0: {"window_days": None}}),
            "^The window for Certified payroll must be a whole number of days, from 0 to 36,500. It was left",
        ),
        (
            lambda policy: with_cells(policy, "classes", {0: {"aliases": "COI"}}),
            '^Certificate of insurance shares the name "COI" with Certified payroll',
        ),
        (lambda policy: with_added(policy, "classes", " "), "name is empty"),
        (lambda policy: with_added(policy, "classes", "Bond Rider"), "already has"),
        (lambda policy: with_renamed(policy, "classes", "bond_rider", "W-9"), "shares the name"),
        (lambda _: without(kit.Policy.from_bytes(OWN_POLICY), "regimes", "standard"), "at least one"),
    ],
)
def test_an_edit_is_validated_like_the_file(edit, words):
    with pytest.raises(PolicyError, match=words):
        edit(kit.Policy.load())


def test_a_small_mapping_adds_to_the_remembered_answers(workspace):
    workspace.change_mapping(lambda mapping: mapping.with_answer("statuses", "Chasing", "open"))
    own = Visit(Launch())
    assert own.add_uploads([("m.json", b'{"format": 1, "statuses": {"Binned": "waived"}}')]) == []
    assert own.draft.mapping.statuses == {"Chasing": "open", "Binned": "waived"}


@pytest.mark.slow
def test_the_lists_page_and_choices_are_kept_on_the_way_back_from_a_payment():
    app = visit(paths=files("".join(hold(item(), ref=f"PA-{n}", amount=f"${n}.00") for n in range(60))))
    ran(labelled(app.selectbox, "Order").set_value("amount"))
    assert len(tables(ran(app.pagination[0].set_value(2)))[0]) == 10
    assert tables(go(go(app, "pages/payment.py"), WORKLIST))[0]["Held"].tolist() == [*range(9, -1, -1)]


def test_a_second_file_of_one_name_is_kept_beside_the_first():
    app = visit("pages/your_data.py")
    own, drops = app.session_state["visit"], [certificate_pdf(name) for name in ("Tarn Glass", "Kell Paving")]
    for content in (*drops, *drops):
        own.add_uploads([("COI.pdf", content)])
    assert {one.source: one.party for one in own.uploads().facts.documents} == {
        "COI.pdf": "Tarn Glass",
        "COI (2).pdf": "Kell Paving",
    }
    assert "both are kept: COI (2).pdf" in said(ran(app))


def test_an_upload_takes_a_letters_reading_that_was_confirmed_in_another_tab(report, path):
    report(ORRELL)
    own = Visit()
    own.add_uploads([("letter.txt", LETTER.encode())])
    (letter,) = own.uploads().facts.letters
    readings = {letter.key: confirmed(letter.reading, letter.reading.holds, None)}
    Workspace(path).change_mapping(lambda mapping: mapping.with_letters(readings))
    assert [one.reading.read_by for one in own.uploads().facts.letters] == ["person"]
