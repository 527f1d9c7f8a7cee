"""What the pages show and offer of a check run."""

from collections.abc import Sequence
from functools import partial

from kit.app.actions.exporting import Download
from kit.app.files.asked import ShownQuestion
from kit.app.session.cache import cached_for
from kit.app.session.data import Data
from kit.app.session.payees import office_of
from kit.app.session.view import View
from kit.domain.names import word_key
from kit.domain.problems import Topic
from kit.read.sources import uploaded_sources
from kit.report.check_run import check_run_workbook
from kit.report.exports import EXPORTS
from kit.views.check_run import CheckRun

_XLSX = EXPORTS["xlsx"].media_type


def screened(view: View, uploads: Sequence[tuple[str, bytes]]) -> CheckRun:
    return cached_for(
        view.data, tuple(uploads), lambda: office_of(view.as_saved()).screen(uploaded_sources(uploads))
    )


def check_run_questions(data: Data, run: CheckRun) -> list[ShownQuestion]:
    """Those that only the list raises, and that have no answer yet. A project's type changes no screening."""
    elsewhere = {(one.topic, word_key(one.word)) for one in data.portfolio.questions}
    asked: dict[tuple[Topic, str], ShownQuestion] = {}
    for one in run.questions:
        key = one.topic, word_key(one.word)
        if key not in elsewhere and one.topic != "projects":
            asked.setdefault(key, ShownQuestion(one, None, (), data, is_reread=True))
    answers = {topic: data.options.mapping.meanings(topic) for topic in {topic for topic, _ in asked}}
    return [one for (topic, word), one in asked.items() if word not in answers[topic]]


def check_run_download(run: CheckRun) -> Download:
    content = partial(check_run_workbook, run)
    return Download("Workbook for accounting", content, f"check-run-{run.judged_on}.xlsx", _XLSX)
