"""The text of a Word document as it reads on the page, with tracked changes accepted."""

import io
import posixpath
from collections.abc import Callable, Iterator
from zipfile import ZipFile

from kit.formats import limits
from kit.formats.looks import symbol
from kit.formats.markup import STRUCK_OUT, row_as_line
from kit.formats.xml import Element, attributes, is_on, name_of, read_part

Switches = dict[str, bool]

_MARKS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_SHOWN = {"del", "moveFrom", "pPr", "Fallback"}
_STRUCK_OR_HIDDEN = ("strike", "dstrike", "vanish")


def word_text(data: bytes, warn: Callable[[str], None]) -> str:
    """The text of a .docx or .docm file. Macros are never opened."""
    with ZipFile(io.BytesIO(data)) as archive:
        limits.DOCUMENT_UNPACKED.check(sum(member.file_size for member in archive.infolist()))
        main = _linked(archive, "", "officeDocument")
        body = read_part(archive, main).find("{*}body")
        styles = _WordStyles(read_part(archive, _linked(archive, main, "styles")))
    left_out = [
        run for run in body.iter("{*}r") if run.find("{*}t") is not None and styles.strikes_or_hides(run)
    ]
    if left_out:
        warn(STRUCK_OUT)
    for run in left_out:
        run.getparent().remove(run)
    return "\n".join(_lines(body))


def _linked(archive: ZipFile, part: str, kind: str) -> str:
    """The name of the part of this kind that another links to."""
    folder, name = posixpath.split(part)
    for link in read_part(archive, posixpath.join(folder, "_rels", f"{name}.rels")):
        if link.get("Type", "").endswith(f"/{kind}"):
            return posixpath.join(folder, link.get("Target", "")).lstrip("/")
    return ""


class _WordStyles:
    """Whether each style strikes text out or hides it."""

    def __init__(self, styles: Element) -> None:
        self._switches: dict[str, Switches] = {}
        parents = {}
        for style in styles.iterfind("{*}style"):
            name = attributes(style).get("styleId", "")
            self._switches[name], parents[name] = _switches(style), _value(style, "{*}basedOn")
        for name in self._switches:
            ancestor, seen = parents[name], {name}
            while ancestor in parents and ancestor not in seen:
                self._switches[name] = self._switches[ancestor] | self._switches[name]
                seen.add(ancestor)
                ancestor = parents[ancestor]

    def strikes_or_hides(self, run: Element) -> bool:
        """The run's own setting wins. Otherwise its style and its paragraph's style each toggle it."""
        paragraph = next(run.iterancestors("{*}p"), run)
        outer = self._switches.get(_value(paragraph, "{*}pPr/{*}pStyle") or "Normal", {})
        inner = self._switches.get(_value(run, "{*}rPr/{*}rStyle"), {})
        own = _switches(run)
        return any(
            own.get(name, outer.get(name, False) != inner.get(name, False)) for name in _STRUCK_OR_HIDDEN
        )


def _switches(owner: Element) -> Switches:
    return {
        name: is_on(item)
        for item in owner.iterfind("{*}rPr/*")
        if (name := name_of(item)) in _STRUCK_OR_HIDDEN
    }


def _value(owner: Element, path: str) -> str:
    return attributes(owner.find(path)).get("val", "")


def _shown(parent: Element) -> Iterator[tuple[str, Element]]:
    return ((name, child) for child in parent if (name := name_of(child)) not in _NOT_SHOWN)


def _lines(parent: Element) -> Iterator[str]:
    for name, element in _shown(parent):
        if name == "p":
            yield "".join(_text(element))
        elif name == "tr":
            yield row_as_line(["\n".join(_lines(cell)) for cell in _cells(element)])
        else:
            yield from _lines(element)


def _cells(parent: Element) -> Iterator[Element]:
    for name, element in _shown(parent):
        yield from [element] if name == "tc" else _cells(element)


def _text(parent: Element) -> Iterator[str]:
    for name, element in _shown(parent):
        if name == "t":
            yield element.text or ""
        elif name == "sym":
            given = attributes(element)
            letter = chr(int(given.get("char", "20"), 16))
            yield symbol(letter, given.get("font", "")).replace(letter, "")
        elif name in _MARKS:
            yield _MARKS[name]
        elif name == "p":  # in a text box
            yield from ("\n", *_text(element), "\n")
        else:
            yield from _text(element)
