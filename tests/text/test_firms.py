import pytest

from kit.text.firms import has_ending, is_short_for, loose_key, trading_names


@pytest.mark.parametrize("ending", [", Inc.", " LLC", " L.L.C.", " Co., Ltd.", " and Company", " PLLC"])
def test_an_ending_is_no_part_of_the_key(ending):
    assert has_ending(f"Ace Tile{ending}")
    assert loose_key(f"Ace Tile{ending}") == loose_key("ACE TILE")


@pytest.mark.parametrize("name", ["Ace Stucco", "Ace Zinc", "Ace Concrete"])
def test_an_ending_is_a_whole_word(name):
    assert not has_ending(name)


def test_both_sides_of_a_dba_are_names():
    assert trading_names("Ruiz LLC d/b/a Ace Tile") == ["Ruiz LLC", "Ace Tile"]


@pytest.mark.parametrize(
    ("short", "full", "is_short"),
    [
        ("Quintero Mech.", "J. Quintero Mechanical Services, Inc.", True),
        ("Quintero Ptg", "Quintero Painting", True),
        ("Quintero P&H", "Quintero Plumbing & Heating", True),
        ("Quintero HVAC", "Quintero Heating & Air", True),
        ("Quintero Piping", "Quintero Process Piping", True),
        ("Quintero Landscape", "Quintero Landscapes", True),
        ("Quintero Roofing", "Quintero Roofing Supply", False),
        ("Quintero Rfg", "Quintero Painting", False),
    ],
)
def test_a_shortened_name(short, full, is_short):
    assert is_short_for(short, full) == is_short
