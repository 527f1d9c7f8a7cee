import pytest

from kit.read.letters.reader import LetterText
from kit.read.options import ReadOptions
from tests.letters.cases import CASES, in_short

OPTIONS = ReadOptions()


@pytest.mark.parametrize("name", CASES)
def test_a_letter_gives_its_holds(name):
    document, expected = CASES[name]
    assert list(map(in_short, LetterText(document, OPTIONS).letter.reading.holds)) == expected
