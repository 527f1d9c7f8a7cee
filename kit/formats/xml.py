"""XML, from a file of its own or from a part of an Office archive."""

from collections.abc import Iterator
from typing import IO, Any
from zipfile import ZipFile

from lxml import etree

from kit.formats import limits

Element = Any  # lxml has no type annotations


def read_part(archive: ZipFile, part: str) -> Element:
    """A part that is small enough to hold whole. One that is missing reads as empty."""
    if part not in archive.namelist():
        return etree.Element("missing")
    limits.DOCUMENT_UNPACKED.check(archive.getinfo(part).file_size)
    return etree.fromstring(archive.read(part), etree.XMLParser(remove_comments=True, remove_pis=True))


def stream(file: IO[bytes], *names: str) -> Iterator[Element]:
    """The elements with these names, each emptied once the next is asked for."""
    tags = [f"{{*}}{name}" for name in names]
    for _, element in etree.iterparse(file, tag=tags, remove_comments=True, remove_pis=True):
        yield element
        element.clear()


def name_of(element: Element) -> str:
    """Without its namespace, which differs between versions of one format."""
    return str(element.tag.rpartition("}")[2])


def attributes(element: Element | None) -> dict[str, str]:
    """By their names without namespaces. A missing element has none."""
    return {} if element is None else {name.rpartition("}")[2]: value for name, value in element.items()}


def is_on(switch: Element | None) -> bool:
    """Office writes a setting as <strike/>, and turns it off with <strike val="0"/>."""
    return switch is not None and attributes(switch).get("val") not in ("0", "false", "off")
