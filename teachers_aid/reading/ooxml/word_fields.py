"""Word's fields: an instruction that is never shown, and then the result that is."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from teachers_aid.reading.elements import Element
from teachers_aid.reading.ooxml.fonts import symbol
from teachers_aid.reading.ooxml.names import VAL, W, attribute, integer, is_on

_ARGUMENT = re.compile(r'(?:\\([lotf])\s*)?(?:"([^"]*)"|([^\s"\\]\S*))|\\\S')
_MAX_DEPTH = 256
# Bookmarks that Word makes for itself.
_WORDS_OWN = ("_Toc", "_Ref", "_top", "_ftn", "_edn", "_ENREF")


def link_address(target: str, anchor: str | None) -> str:
    if not anchor or (not target and anchor.startswith(_WORDS_OWN)):
        return target
    return f"{target.partition('#')[0]}#{anchor}"


@dataclass(slots=True)
class _Field:
    # What held outside this field, and holds again after it.
    outer: tuple[bool, str, bool]
    form: Element | None
    instruction: list[str] = field(default_factory=list)
    has_result: bool = False


class Fields:
    """Follows the open fields of one flow of text. A field can run over many paragraphs."""

    def __init__(self) -> None:
        self._open: list[_Field] = []
        self.in_instruction = False
        self.link = ""
        self.in_contents = False

    def begin(self, form: Element | None = None) -> None:
        if len(self._open) >= _MAX_DEPTH:
            raise RecursionError("Fields are nested too deeply.")
        self._open.append(_Field((self.in_instruction, self.link, self.in_contents), form))
        self.in_instruction = True

    def instruct(self, text: str) -> None:
        if self._open:
            self._open[-1].instruction.append(text)

    def separate(self) -> None:
        if not self._open or self._open[-1].has_result:
            return
        current = self._open[-1]
        current.has_result = True
        self.in_instruction = current.outer[0]
        name, arguments = _parse(current)
        if name == "HYPERLINK":
            target = arguments.get("", "").replace("\\\\", "\\")
            self.link = link_address(target, arguments.get("l"))
        self.in_contents |= name == "TOC"

    def end(self) -> str:
        """Close a field, and give what it shows where Word stores no result for it."""
        if not self._open:
            return ""
        current = self._open.pop()
        self.in_instruction, self.link, self.in_contents = current.outer
        if current.form is not None:
            return _form_value(current.form)
        if current.has_result:
            return ""
        name, arguments = _parse(current)
        if name == "SYMBOL":
            return symbol(integer(arguments.get("")), arguments.get("f", ""))
        if name == "MACROBUTTON":
            return " ".join("".join(current.instruction).split()[2:])
        return ""


def _parse(current: _Field) -> tuple[str, dict[str, str]]:
    """A field's name and its arguments by switch. The first without a switch is under ""."""
    name, _, rest = "".join(current.instruction).strip().partition(" ")
    arguments: dict[str, str] = {}
    for switch, quoted, bare in _ARGUMENT.findall(rest):
        if quoted or bare:
            arguments.setdefault(switch, quoted or bare)
    return name.upper(), arguments


def _form_value(form: Element) -> str:
    if (box := form.find(W + "checkBox")) is not None:
        state = box.find(W + "checked")
        return "☒" if is_on(box.find(W + "default") if state is None else state) else "☐"
    if (menu := form.find(W + "ddList")) is not None:
        chosen = integer(attribute(menu, W + "result") or attribute(menu, W + "default"))
        entries = dict(enumerate(entry.get(VAL, "") for entry in menu.findall(W + "listEntry")))
        return entries.get(chosen, "")
    return ""
