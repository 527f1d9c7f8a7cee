"""One judging date and one filter drive every figure, list, download and link."""

import io
import re
from datetime import date
from urllib.parse import parse_qs

import openpyxl
import pytest

import kit
from kit.app.actions.exporting import review_downloads
from kit.app.session.launch import Launch
from kit.app.session.visit import Visit
from kit.views.what_if import window_curve
from kit.views.worklist import Filters, select, summarise
from tests.holds import hold, item, load
from tests.pages.driving import (
    WEEK_1,
    WORKLIST,
    files,
    go,
    labelled,
    press,
    ran,
    recent_hold,
    said,
    table_with,
    tables,
    visit,
)


def with_changes_listed(app):
    app.session_state["flips"] = True
    return ran(app)


def test_a_sample_is_judged_on_its_export_date_and_own_data_today():
    assert labelled(visit().selectbox, "Judge on").options == ["Export date, 22 Mar 2027", "Another date…"]
    own = Visit(Launch(paths=files(recent_hold())))
    assert own.view(own.data()).as_of == date.today()


def test_to_do_and_look_ahead_agree_on_the_holds_whose_last_reason_has_lapsed():
    sample = kit.load()
    then, now = (kit.review(sample, as_of=when).payments for when in ("hold", "drawn"))
    lapsed = now[then["well_founded"].fillna(False) & now["escalate"].fillna(False)]
    assert (len(lapsed), str(lapsed["amount_held"].sum())) == (5, "490941.75")
    app = visit("pages/to_do.py")
    tasks = {
        title.value: set(table["Payments"]) for title, table in zip(app.subheader, tables(app), strict=True)
    }
    references = set(lapsed["application_ref"])
    assert references <= tasks["Re-check"]
    assert references.isdisjoint(tasks["Chase the payee"])
    assert references.isdisjoint(table_with(go(app, "pages/look_ahead.py"), "Out of date on")["Payment"])


@pytest.mark.slow
def test_each_figure_lists_exactly_its_payments():
    app = visit()
    figures = [
        element.proto.body
        for element in app.get("html")
        if re.match('<div class="(tile|bar)', element.proto.body)
    ]
    keys = [button.key for button in app.button if button.label.startswith("List: ")]
    assert len(keys) == 11
    for figure, key in zip(figures, keys, strict=True):
        table = tables(ran(app.button(key).click()))[0]
        assert re.search(r"(\d+) payment", figure)[1] == str(len(table))
        assert re.search(r"\$[\d,.]+\d", figure)[0] == f"${table['Held'].sum():,.2f}"


def test_each_tile_of_look_ahead_lists_exactly_its_payments():
    app = visit("pages/look_ahead.py", {"on": "2026-12-01"}, paths=WEEK_1, regime="standard")
    tiles = [one.proto.body for one in app.get("html") if one.proto.body.startswith('<div class="tile')]
    assert len(tiles) == 3
    for number, tile in enumerate(tiles):
        (table,) = tables(ran(app.button(f"tile_{number}").click()))
        assert re.search(r"(\d+) pay(?:ment|ee)", tile)[1] == str(len(table))
        assert f"{table['Held'].sum():,.2f}" in tile
    assert len(tables(press(app, "Show everything"))) == 2


@pytest.mark.slow
def test_the_table_and_the_list_of_changes_follow_the_date_and_so_does_the_next_page():
    app = visit(query={"on": "2027-03-22"}, paths=files(hold(item(), drawn=None)))
    assert table_with(app, "Verdict")["Verdict"].tolist() == ["● Still waiting on the payee"]
    app = visit(paths=files(recent_hold()))
    ran(labelled(app.selectbox, "Judge on").set_value("Another date…"))
    labelled(app.date_input, "Judging date").set_value(date(2098, 1, 1))
    assert tables(with_changes_listed(app))[0].loc[0, ["Was", "Verdict", "What changes"]].tolist() == [
        "Was: still waiting on the payee",
        "▲ Needs a new check",
        "CI-1 · Certified payroll: still open → check is out of date",
    ]
    assert table_with(app, "Verdict")["Verdict"].tolist() == ["▲ Needs a new check"]
    assert "no current reason on 1 Jan 2098" in said(go(app, "pages/payment.py"))


def test_the_count_of_changed_payments_is_the_lists():
    app = visit()
    app.number_input("trial_days").set_value(60)
    listed = tables(with_changes_listed(app))[0]
    assert listed["Payment"].is_unique
    assert listed["What changes"].str.endswith("Certified payroll: check is out of date → still open").all()
    assert f"changes on {len(listed)} payments, ${listed['Held'].sum():,.2f}." in said(app)
    assert "Held with no current reason: $1,476,116.25 → $1,286,157.75." in said(app)
    assert "Now has a current reason" in listed["Was"].tolist()


@pytest.mark.slow
def test_a_link_carries_the_data_the_date_and_trial_windows():
    app = visit("pages/payment.py", {"payment": "PA-2027-1050", "on": "2027-03-11"})
    ran(app.number_input("trial_days").set_value(3))
    query = parse_qs(app.code[0].value.partition("?")[2])
    assert [query[name] for name in ("data", "on", "window")] == [
        ["sample"],
        ["2027-03-11"],
        ["certified_payroll=3"],
    ]
    assert said(visit("pages/payment.py", query)) == said(app)


def test_a_link_with_parts_that_make_no_sense_still_opens():
    query = {
        "on": "soon",
        "edit": ["../policy", "0" * 16],
        "list": "?",
        "window": ["=", "x=5", "certified_payroll=-1"],
        "only_action": "?",
        "only_requirement": "?",
    }
    app = visit(query=query)
    assert "No payment fits" in said(app)
    for page in ("pages/to_do.py", "pages/look_ahead.py", "pages/policy.py", WORKLIST):
        go(app, page)
    assert len(tables(press(app, "Clear the filter"))[0]) == 31


def test_figures_and_other_pages_follow_the_filter_and_say_so():
    app = visit(query={"on": "2026-12-01"}, paths=WEEK_1, regime="standard")
    text = said(ran(labelled(app.multiselect, "Manager").set_value(["Priya Nand"])))
    assert "Only manager Priya Nand." in text
    assert "Held in all</b><span>4 payments, 114,187.50" in text
    assert "60,570.00" not in text
    payees = {name for table in tables(go(app, "pages/to_do.py")) for name in table["Payee"]}
    assert {name.split()[0] for name in payees} == {"CASTELLAN", "DUNMORE", "FENNICK", "JUNIPER"}


def test_downloads_follow_the_filter_and_name_it_and_the_day():
    own = Visit(Launch(paths=WEEK_1, regime="standard"))
    own.restore_from_address({"on": ["2026-12-01"], "only_project": ["Orchard Elementary"]})
    downloads = {
        one.file_name.rpartition(".")[2]: one for one in review_downloads(own.view(own.data()), "held")
    }
    assert downloads["csv"].file_name == "held-payments-2026-12-01-project-orchard-elementary.csv"
    pack = downloads["html"].content().decode()
    assert "Judged on 1 Dec 2026. Only project Orchard Elementary." in pack
    assert "HALVERN" not in pack
    totals = {
        row[0]: row[1:3]
        for row in openpyxl.load_workbook(io.BytesIO(downloads["xlsx"].content()))["Totals"].values
    }
    assert (totals["In all"], totals["Filter"][0]) == ((4, 114187.5), "project Orchard Elementary")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cited", "then"),
    [
        (item(), "Still waiting on the payee"),
        (item(evidence="2027-03-15"), "A document awaits review"),
        (item(evidence="2027-03-05"), "A document awaits review"),
        (item(verified="2027-03-20"), "Still waiting on the payee"),
        (item(flag="awaiting_review", evidence="2027-03-15"), "A document awaits review"),
        (item(verified="2027-01-01"), "Needs a new check"),
    ],
    ids=["as it was", "later document", "earlier document", "later check", "status set later", "old check"],
)
def test_the_page_and_the_terminal_give_one_verdict_at_the_hold_date(cited, then, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    paths = files(hold(cited))
    text = said(visit("pages/payment.py", {"on": "2027-06-01"}, paths=paths))
    # The page gives the earlier verdict only if it differs from the present one.
    shown = re.search(r"Verdict then.*?<dd>(.*?)</dd>", text) or re.search(r">[◆▲●] (.*)\n", text)
    assert shown[1] == then
    assert re.search(rf"\$[\d,.]+ +{then} ", command("review", *paths, "--as-of", "2027-06-01").out)


def test_the_window_curve_passes_through_the_worklists_headline():
    result = kit.review(kit.load(), as_of=date(2027, 3, 22))
    (now,) = (point for point in window_curve(result, "certified_payroll") if point.window_days == 14)
    assert (now.no_current_reason, now.no_current_reason.payments) == (
        summarise(result).no_current_reason,
        20,
    )


def test_the_released_list_is_downloaded_with_its_own_totals():
    own = Visit(
        Launch(paths=files(hold(item()), hold(item(), ref="PA-2", amount="$75.00", state="released")))
    )
    found = {one.label: one for one in review_downloads(own.view(own.data()), "released")}
    rows = list(openpyxl.load_workbook(io.BytesIO(found["Workbook"].content()))["Totals"].values)
    assert rows[1:3] == [("Released", 1, 75, "USD"), ("In all", 1, 75, "USD")]
    assert re.search(r"Released</td>.*>1</td>.*>\$75.00", found["Review pack (HTML)"].content().decode())


@pytest.mark.parametrize(
    ("search", "found"), [("insurance", "PA-1"), ("COI", "PA-1"), ("W-9", "PA-2"), ("w9", "PA-2")]
)
def test_search_finds_a_requirement_by_any_of_its_names(search, found):
    result = kit.review(load(hold(item()), hold(item(kind="w9_tax_form"), ref="PA-2")))
    assert result.payments["application_ref"].take(select(result, Filters(search=search))).tolist() == [found]


def test_money_and_dates_reach_the_table_as_values_and_can_order_the_whole_list():
    app = visit()
    table = tables(ran(labelled(app.selectbox, "Order").set_value("amount")))[0]
    assert (table["Held"][0], table["Held"].is_monotonic_decreasing) == (226270.5, True)
    assert tables(ran(labelled(app.selectbox, "Order").set_value("age")))[0][
        "Hold set"
    ].is_monotonic_increasing


@pytest.mark.slow
def test_no_screen_or_export_uses_the_codes_words(command):
    old = re.compile(
        r"cannot be told|well-founded|held for no reason|\bflags?\b|regime|escalat|drawn date|days ago", re.I
    )
    app = visit()
    texts = [command("review").out, command("review", "--format", "html").out]
    for page in (WORKLIST, "pages/payment.py", "pages/to_do.py", "pages/look_ahead.py", "pages/policy.py"):
        go(app, page)
        texts += [said(app).split('class="source"')[0], *(table.to_csv() for table in tables(app))]
        texts += [widget.label for widget in (*app.selectbox, *app.multiselect, *app.button)]
    assert [found for text in texts for found in old.findall(text)] == []
