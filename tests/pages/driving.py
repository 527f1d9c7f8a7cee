"""Opens the app's pages without a browser, and reads what they show."""

import html
import json
import os
from datetime import date, timedelta
from pathlib import Path
from unittest.mock import patch

import pandas as pd
from streamlit.testing.v1 import AppTest

from kit import resources
from kit.app.session.launch import Launch
from tests.holds import FIXTURES, hold, item

WORKLIST = "streamlit_app.py"
WEEK_1 = sorted((FIXTURES / "contractor" / "week1").glob("*.xlsx"))


def visit(page=WORKLIST, query=None, **launch):
    app = AppTest.from_file(str(resources.APP), default_timeout=120).switch_page(page)
    app.query_params.update(query or {})
    with patch.dict(os.environ, Launch(**launch).environment()):
        return ran(app)


def ran(app):
    app = app.run()
    assert not app.exception
    return app


def go(app, page):
    return ran(app.switch_page(page))


def said(app):
    blocks = [html.unescape(element.proto.body) for element in app.get("html")]
    kinds = (app.text, app.info, app.warning, app.caption, app.subheader, app.markdown)
    return "\n".join([*blocks, *(element.value for kind in kinds for element in kind)])


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def press(app, label):
    return ran(labelled(app.button, label).click())


def tables(app):
    """The page's grids and tables of rows, in order, with money, numbers and dates as values."""
    shown = (one for one in app.main if one.type in ("dataframe", "bidi_component"))
    return [one.value if one.type == "dataframe" else _rows(json.loads(one.proto.json)) for one in shown]


def _rows(data):
    read = {
        "money": lambda cells: pd.to_numeric(cells.str.replace(r"[^\d.-]", "", regex=True), errors="coerce"),
        "number": lambda cells: pd.to_numeric(cells, errors="coerce"),
        "date": lambda cells: pd.to_datetime(cells, format="%d %b %Y").dt.date,
    }
    columns = ((one["name"], one["kind"], pd.Series(one["cells"], dtype="str")) for one in data["columns"])
    return pd.DataFrame({name: read[kind](cells) if kind in read else cells for name, kind, cells in columns})


def table_with(app, column):
    return next(table for table in tables(app) if column in table)


def files(*texts):
    paths = [Path(f"{number}.txt").resolve() for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, encoding="utf-8")
    return paths


def days_ago(days):
    return date.today() - timedelta(days)


def recent_hold(verified=10, kind="CPR", **values):
    """Held five days ago, so that it is judged today whatever day that is."""
    return hold(
        item(kind=kind, verified=verified and days_ago(verified)), held=days_ago(5), drawn=None, **values
    )
