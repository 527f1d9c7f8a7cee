import pytest

from kit.read.letters.reader import LetterText
from kit.read.options import ReadOptions
from kit.reasons.reader import MemoReader
from tests.read.letters.cases import CASES, in_short

OPTIONS = ReadOptions()


@pytest.mark.parametrize("name", CASES)
def test_a_letter_gives_its_holds(name):
    document, expected = CASES[name]
    assert list(map(in_short, LetterText(document, OPTIONS).letter.reading.holds)) == expected


@pytest.mark.parametrize(
    "memo", ["payroll w/e 1/16 ok, w/e 1/23 missing", "payroll w/e 1/23 missing, 1/16 ok"]
)
def test_each_week_in_a_memo_stands_as_its_own_words_say(memo):
    reading = MemoReader(OPTIONS.requirements, lambda _: False).read(memo)
    assert reading.answer == ("certified_payroll 1/23",)
