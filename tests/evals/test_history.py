import pytest

from evals.compare import ripple, trials
from evals.compare.breaches import breaches
from evals.compare.history import INPUT_TOKENS, LATENCY, METRICS, RATES, Band, history
from evals.grade.stability import stability
from evals.tasks import TASKS
from evals.tasks.hold_file import marks
from evals.views.history import series_by_name
from tests.evals.made_up_runs import (
    SIX,
    half_counted,
    one_call,
    right_answers,
    with_states_misread,
    write_run,
)

VERDICTS = RATES[marks.VERDICTS]


@pytest.fixture
def series(tmp_path):
    """Like runs, a day apart, each from its own records."""

    def write(*readings):
        (only,) = history(
            write_run(tmp_path, f"run-{n}", records, day=n) for n, records in enumerate(readings, 1)
        )
        return only

    return write


def bands(series, metric):
    return [point.band for point in series.of(metric)]


def losing_rows(count):
    """The six files, with this many of their verdicts undetermined."""
    records, left = [], count
    for record in right_answers(SIX):
        rows = [
            row.model_copy(update={"currency": None}) if at < left else row
            for at, row in enumerate(record.rows)
        ]
        left -= len(rows)
        records.append(record.model_copy(update={"rows": rows}))
    return records


ROWS = sum(len(record.rows) for record in right_answers(SIX))


def test_runs_with_other_guards_are_never_one_series(tmp_path):
    runs = [
        write_run(tmp_path, "a", right_answers(SIX), "model", model="one"),
        write_run(tmp_path, "b", right_answers(SIX), "model", day=1, model="another"),
        write_run(tmp_path, "c", right_answers(SIX[:5]), "model", day=2, model="one"),
        write_run(tmp_path, "d", right_answers(SIX), "model", day=3, model="one"),
        write_run(tmp_path, "unfinished", right_answers(SIX[:2]), "model", day=4, ids=SIX, model="one"),
    ]
    assert [[run.id for run in series.runs] for series in history(runs)] == [["a", "d"], ["b"], ["c"]]


def test_a_band_needs_two_earlier_readings_and_is_exact_where_they_agreed(series):
    assert bands(series(*[right_answers(SIX)] * 3), VERDICTS) == [None, None, Band(1, 1)]


def test_an_alert_names_the_metric_both_runs_and_the_band(series):
    found = series(*(right_answers(SIX, **one_call(tokens)) for tokens in (100, 100, 101, 101)))
    assert found.alerts == [
        "Input tokens: run-3 has 606, against 600 in run-2. Expected: exactly 600.",
        "Input tokens: run-4 has 606, against 600 in run-2. Expected: exactly 600.",
    ]


@pytest.mark.parametrize(("lost", "outside"), [(3, False), (4, True)])
def test_a_rate_that_varied_is_allowed_one_more_row(series, lost, outside):
    point = [
        p for p in series(losing_rows(1), losing_rows(2), losing_rows(lost)).points if p.metric == VERDICTS
    ][-1]
    assert point.band == pytest.approx((1 - 3 / ROWS, 1))
    assert bool(point.alert) == outside


@pytest.mark.parametrize(("timings", "band"), [((10, 14), (6, 18)), ((10, 10), (7.5, 12.5))])
def test_the_latency_band_is_wider_than_the_spread(series, timings, band):
    found = series(*(right_answers(SIX, seconds=seconds) for seconds in (*timings, 11)))
    assert bands(found, LATENCY)[-1] == band


def test_tokens_that_were_not_measured_are_not_charted(series):
    assert bands(series(right_answers(SIX)), INPUT_TOKENS) == []


def test_the_repeats_of_one_run_give_a_band_too(series):
    found = series([record for repeat in (1, 2, 3) for record in right_answers(SIX, repeat=repeat)])
    assert bands(found, VERDICTS) == [None, None, Band(1, 1)]


def test_stability_has_its_own_denominator(series):
    again = [*right_answers(SIX[:4], repeat=2), *right_answers(SIX[4:], repeat=2, provisional=True)]
    assert str(stability(series([*right_answers(SIX), *again]).runs)) == "4 of 6"


def test_one_reading_has_no_stability(series):
    assert stability(series(right_answers(SIX)).runs).rate is None


def test_failing_twice_is_not_stable(series):
    assert str(stability(series(*[right_answers(SIX, error="Cut off.")] * 2).runs)) == "0 of 6"


def test_a_pass_with_missing_token_counts_raises_no_alert(series):
    found = series(right_answers(**one_call()), right_answers(**one_call()), half_counted())
    assert (found.alerts, len(found.of(INPUT_TOKENS))) == ([], 2)


def test_series_of_one_model_are_named_by_what_differs(tmp_path):
    runs = [
        write_run(
            tmp_path, f"run-{n}", right_answers(SIX), "model", n, model="m", prompt=prompt, settings=given
        )
        for n, (prompt, given) in enumerate(
            [("aa", {"host": "h"}), ("aa", {"host": "h", "temperature": 1}), ("bb", {"host": "h"})]
        )
    ]
    assert list(series_by_name(runs)) == [
        "m, sample (6), prompt aa, temperature not set",
        "m, sample (6), prompt aa, temperature 1",
        "m, sample (6), prompt bb, temperature not set",
    ]
    assert list(series_by_name(runs[:1])) == ["m, sample (6)"]


def test_lost_escalations_are_a_breach_with_its_neighbours_files_and_cause(tmp_path):
    records, misread = with_states_misread()
    runs = [write_run(tmp_path, f"run-{n}", right_answers(), day=n, code="old") for n in (1, 2)]
    (found,) = history([*runs, write_run(tmp_path, "run-3", records, day=3, code="new")])
    (breach,) = breaches(found)
    rows = {row["Figure"]: (row["Before"], row["Now"], row["Range"]) for row in breach.figures}
    assert rows["Escalations found"] == ("100.0%", "71.4%", "▲ Outside")
    assert rows["Verdicts"] == ("100.0%", "100.0%", "Within")
    assert rows["Output tokens"] == ("–", "–", "Not measured")
    assert breach.what_differed == "What differed between run-2 and run-3: the readers' code (old, then new)."
    assert breach.changed_files == f"The answer changed on 12 files: {', '.join(misread)}."


@pytest.mark.slow
def test_the_map_has_every_metric_and_each_trial_shows_its_edge():
    assert all(ripple.neighbours(metric, [*TASKS.values()]) for metric in METRICS)
    assert trials.trial_scores(trials.CLEAN).files.rate == 1
    for edge in ripple.edges_of([*TASKS.values()]):
        if edge.trial:
            assert edge.evidence.startswith(f"trial-clean against {edge.trial.id}."), edge
        else:
            assert edge.evidence is None


def test_an_edge_that_its_trial_does_not_show_is_only_reasoned():
    assert ripple.Edge(RATES[marks.CELLS], VERDICTS, "", trials.STATE_MISREAD).evidence is None
