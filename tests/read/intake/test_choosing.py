"""Which reader takes each file."""

import pytest

from kit.read.holdfile import HoldFileReader
from kit.read.intake import documents, exports, hold_files, letters, open_sources, tables
from kit.read.intake.arrival import ExaminedFile
from kit.read.intake.choosing import choose
from kit.read.options import ReadOptions
from kit.read.sources import find_sources
from tests.holds import FIXTURES

CHOSEN = {
    "register.csv": tables,
    "contractor/week1/Sub Compliance Tracker.xlsx": tables,
    "hold-file.txt": hold_files,
    "contractor/notices/Brightwater hold.eml": letters,
    "contractor/week1/received/Dunmore waiver Orchard.pdf": documents,
    "released/reviews/register.csv": exports,
    "released/workspace.sqlite": exports,
}


@pytest.mark.parametrize(("name", "reader"), CHOSEN.items())
def test_each_file_goes_to_its_reader(name, reader):
    options = ReadOptions()
    (arrivals,) = open_sources(find_sources([FIXTURES / name]), options)
    assert [choose(ExaminedFile(one, options, lambda: HoldFileReader(options))) for one in arrivals] == [
        reader
    ]
