import pytest

from kit.read.documents.values import party


@pytest.mark.parametrize("address", ["", ", 2280 Tanner Rd, Olathe, KS 66061", " - PO Box 12, Olathe"])
def test_a_name_ends_where_its_address_begins(address):
    assert party(f"Ash Glass, Inc.{address}").value == "Ash Glass, Inc."
