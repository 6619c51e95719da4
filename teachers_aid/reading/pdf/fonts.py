"""How a font looks, by its name or else by what its own file says."""

from __future__ import annotations

import ctypes
import re
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from teachers_aid.reading.pdf import calls

_BOLD_NAME = re.compile(rb"bold|black|heavy|demi|-medi$|cmbx|sfbx", re.IGNORECASE)
_FIXED_NAME = re.compile(
    rb"courier|mono(?!type)|consol|menlo|monaco|cmtt|sftt|code(?<!unicode)|typewr", re.I
)
# Printer drivers number their fonts: "CIDFont+F2", "TT1A4t00".
_NUMBERED = re.compile(rb"(?:\w+\+)?(?:F\d+|Font\d+|TT\w+)")
_LARGEST_FILE = 4 * 2**20
# In a TrueType file's table "head", the byte whose lowest bit says bold.
_STYLE_BYTE = 45


class Look(NamedTuple):
    is_bold: bool
    is_fixed_width: bool


class Fonts:
    """Those of one page's characters."""

    def __init__(self, text: Any) -> None:
        self._text = text
        self._name = ctypes.create_string_buffer(128)
        self._room = ctypes.c_ulong(len(self._name))
        self._looks: dict[bytes, Look] = {}

    def name_at(self, index: int) -> bytes:
        self._name.value = b""
        calls.char_font(self._text, index, self._name, self._room, None)
        return self._name.value

    def look_at(self, index: int) -> Look:
        name = self.name_at(index)
        if name not in self._looks:
            self._looks[name] = self._look(name, index)
        return self._looks[name]

    def _look(self, name: bytes, index: int) -> Look:
        if not _NUMBERED.fullmatch(name):
            return Look(bool(_BOLD_NAME.search(name)), bool(_FIXED_NAME.search(name)))
        font = pdfium.FPDFTextObj_GetFont(pdfium.FPDFText_GetTextObject(self._text, index))
        return Look(_says_bold(_file_of(font)), False)


def _file_of(font: Any) -> bytes:
    size = ctypes.c_size_t()
    if not pdfium.FPDFFont_GetFontData(font, None, 0, size) or size.value > _LARGEST_FILE:
        return b""
    data = (ctypes.c_ubyte * size.value)()
    pdfium.FPDFFont_GetFontData(font, data, size.value, size)
    return bytes(data)


def _says_bold(data: bytes) -> bool:
    entry = data.find(b"head", 12, 12 + 16 * int.from_bytes(data[4:6]))
    start = int.from_bytes(data[entry + 8 : entry + 12]) + _STYLE_BYTE
    return entry > 0 and bool(int.from_bytes(data[start : start + 1]) & 1)
