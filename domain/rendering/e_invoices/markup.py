"""Building XML in which users' text stays text and no element is empty."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from io import BytesIO
from typing import TypeVar

from lxml import etree
from lxml.etree import SubElement
from lxml.etree import _Element as Element

__all__ = ["Element", "Vocabulary", "money", "place_for_lines", "serialised"]

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LINES_AT_ONCE = 200
_PLACE = "lines"

Line = TypeVar("Line")


class Vocabulary:
    """Writes elements by paths such as "cac:Country/cbc:IdentificationCode"."""

    def __init__(self, **namespaces: str) -> None:
        self._namespaces = namespaces
        self._known: dict[str, list[bytes]] = {}

    def root(self, namespace: str, name: str, prefix: str | None = None) -> Element:
        prefixes = dict([(prefix, namespace), *self._namespaces.items()])
        return etree.Element(f"{{{namespace}}}{name}", nsmap=prefixes)  # type: ignore[arg-type]

    def group(self, parent: Element, path: str) -> Element:
        for tag in self._known.get(path) or self._learn(path):
            parent = SubElement(parent, tag)
        return parent

    def put(
        self, parent: Element, path: str, text: str | None, attributes: Mapping[str, str] | None = None
    ) -> None:
        """Writes nothing for a blank text."""
        if not text or text.isspace():
            return
        element = self.group(parent, path)
        element.text = text if text.isprintable() else _NOT_IN_XML.sub(_stand_in, text)
        if attributes:
            for name, value in attributes.items():
                element.set(name, value)

    def _learn(self, path: str) -> list[bytes]:
        steps = (step.split(":") for step in path.split("/"))
        self._known[path] = [f"{{{self._namespaces[prefix]}}}{name}".encode() for prefix, name in steps]
        return self._known[path]


def _stand_in(character: re.Match[str]) -> str:
    """Word processors write a line break as a control character, which XML cannot hold even escaped."""
    return "\n" if character[0].isspace() else "\ufffd"


def money(amount: Decimal) -> str:
    return f"{amount:z.2f}"


def place_for_lines(parent: Element) -> None:
    parent.append(etree.Comment(_PLACE))


def serialised(root: Element, lines: Sequence[Line], write: Callable[[Element, Line], None]) -> bytes:
    """A tree takes several times the memory of its text, so only a few lines are in one at a time."""
    frame = etree.tostring(root, encoding="UTF-8", xml_declaration=True)
    before, after = frame.split(f"<!--{_PLACE}-->".encode())
    output = BytesIO()
    output.write(before)
    for start in range(0, len(lines), _LINES_AT_ONCE):
        holder = root.makeelement(root.tag, nsmap=root.nsmap)  # type: ignore[arg-type]
        for line in lines[start : start + _LINES_AT_ONCE]:
            write(holder, line)
        text = etree.tostring(holder, encoding="UTF-8", xml_declaration=False)
        output.write(text[text.index(b">") + 1 : text.rindex(b"<")])  # without the holder's own tags
    output.write(after)
    return output.getvalue()
