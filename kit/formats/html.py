"""HTML as the lines that a browser shows."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache

from lxml import etree

from kit.errors import UnreadableError
from kit.formats.markup import STRUCK_OUT, row_as_line
from kit.formats.text import split_lines, storable
from kit.formats.xml import Element

_BLOCKS = {
    *("address", "article", "blockquote", "caption", "center", "dd", "div", "dl", "dt", "fieldset", "footer"),
    *("form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main", "nav", "ol", "p", "pre"),
    *("section", "table", "td", "th", "tr", "ul"),
}
_NEVER_SHOWN = ("head", "script", "style", "template", "title", "xml")
_BLOCK_EDGE = "\0"  # safe as a marker: parsed HTML never contains a NUL
_BLOCK_EDGES = re.compile(r"\n? *\0[\0 ]*")
_SPACES = re.compile(r"[ \t\r\n\f]+")
_CSS_IGNORED = re.compile(r"/\*.*?(?:\*/|$)|<!--|-->|@media[^{}]*+\{(?:[^{}]*+\{[^{}]*+\})*+\s*\}", re.DOTALL)
_CSS_CLASS = re.compile(r"\w*\.([\w-]+)")


class WebPage:
    """A parsed page, and the style of each element: its own, and that of its classes."""

    def __init__(self, html: str) -> None:
        parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
        root = etree.fromstring(storable(html).encode(), parser)
        if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
            raise UnreadableError("This page is nested too deeply to be read. Save it as text or as .xlsx.")
        self.root: Element = etree.Element("html") if root is None else root
        self.left_out = 0  # how many texts so far were struck out or hidden
        self._classes: dict[str, dict[str, str]] = defaultdict(dict)
        for sheet in self.root.iter("style"):
            for rule in _CSS_IGNORED.sub("", sheet.text or "").split("}"):
                selectors, _, declarations = rule.partition("{")
                for selector in selectors.split(","):
                    if named := _CSS_CLASS.fullmatch(selector.strip()):
                        self._classes[named[1]] |= _properties(declarations)
        self._style = cache(self._style_of)
        etree.strip_elements(self.root, *_NEVER_SHOWN, with_tail=False)

    def style(self, element: Element) -> dict[str, str]:
        return self._style(element.get("class", ""), element.get("style", ""))

    def _style_of(self, classes: str, own: str) -> dict[str, str]:
        style: dict[str, str] = {}
        for name in classes.split():
            style |= self._classes.get(name, {})
        return style | _properties(own)

    def is_hidden(self, element: Element) -> bool:
        style = self.style(element)
        return (
            "hidden" in element.attrib
            or style.get("display") == "none"
            or style.get("visibility") in ("hidden", "collapse")
            or style.get("mso-hide") == "all"
        )

    def is_struck(self, element: Element) -> bool:
        style = self.style(element)
        return (
            element.tag in ("s", "strike", "del")
            or "line-through" in style.get("text-decoration", "") + style.get("text-decoration-line", "")
            or style.get("text-line-through", "none") != "none"
        )

    def text(self, element: Element) -> str:
        return as_lines("".join(self.pieces(element)))

    def pieces(self, element: Element, preformatted: bool = False) -> Iterator[str]:
        """The element's text with the edges of its blocks marked, for `as_lines`."""
        if self.is_struck(element) or self.is_hidden(element):
            self.left_out += any(text.strip() for text in element.itertext())
            return
        edge = _BLOCK_EDGE if element.tag in _BLOCKS else ""
        preformatted = preformatted or element.tag == "pre"
        yield edge
        if element.tag == "br":
            yield "\n"
        elif element.tag == "tr":
            yield row_as_line(map(self.text, element))
        else:
            yield spaced(element.text, preformatted)
            for child in element:
                yield from self.pieces(child, preformatted)
                yield spaced(child.tail, preformatted)
        yield edge


def html_text(html: str, warn: Callable[[str], None]) -> str:
    """Text that is struck out or hidden is left out, with a warning."""
    page = WebPage(html)
    text = page.text(page.root)
    if page.left_out:
        warn(STRUCK_OUT)
    return text


def spaced(text: str | None, preformatted: bool = False) -> str:
    """Collapse white space. Preformatted spaces become non-breaking instead, until `as_lines`."""
    return (text or "").replace(" ", "\xa0") if preformatted else _SPACES.sub(" ", text or "")


def as_lines(pieces: str) -> str:
    """Joined `pieces` as plain lines, with a line break at each edge of a block."""
    lines = split_lines(_BLOCK_EDGES.sub("\n", re.sub("  +", " ", pieces)))
    return "\n".join(line.strip(" ").replace("\xa0", " ").rstrip() for line in lines).strip("\n")


def _properties(declarations: str) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in declarations.lower().split(";"))
    return {name.strip(): value.removesuffix("!important").strip() for name, _, value in pairs if value}
