"""The number that a heading starts with."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from teachers_aid.reading.numerals import numeral

# The words for a numbered part of a text.
DIVISION = (
    r"(?i:appendix|annex|attachment|article|chapter|lecture|lesson|module|part|section|session"
    r"|step|topic|unit|week|annexe|chapitre|leçon|partie|séance|étape|unité|abschnitt|anhang"
    r"|anlage|kapitel|lektion|modul|teil|schritt|anexo|apéndice|apêndice|art[ií]culo|artigo|aula"
    r"|cap[ií]tulo|lección|m[oó]dulo|parte|secci[oó]n|seção|tema|unidade?|allegato|appendice"
    r"|capitolo|lezione|sezione|unità|bijlage|deel|hoofdstuk|les|rozdział|załącznik|kapitola|bab"
    r"|bölüm|глава|раздел|часть|тема|урок|лекция|приложение|розділ|частина|лекція|додаток)"
)
_SPELLED = [numeral(number, "cardinalText").lower() for number in range(1, 21)]
_ROMAN = [numeral(number, "upperRoman") for number in range(1, 40)]
_CHINESE = [numeral(number, "chineseCounting") for number in range(1, 100)]
_FIGURE = r"(?:\d{1,3}|[IVX]{1,6}|[A-Za-z])(?:\.\d{1,3})*"
_ENDING = (
    r"(?:(?P<mark>\s?[.):]-?|\s?[-–—](?!\w*\d))(?:\s+|$|(?<=[–—.)])(?=[^\W\d]{3}))|\s+|$)"
    r"(?:[-–—:]\s+)?"
)
_BARE = re.compile(rf"\(?(?P<number>{_FIGURE}){_ENDING}")
_WORDED = re.compile(
    rf"(?P<word>[^\W\d]{{3,11}}+(?=\s)|§)\s*(?P<number>{_FIGURE}|(?i:{'|'.join(_SPELLED)})){_ENDING}"
)
_DIVISION = re.compile(f"{DIVISION}|§")
_UNSPACED = re.compile(
    r"第\s*(?P<number>\d{1,3}|[一二三四五六七八九十]{1,3})\s*(?P<word>[章課课节節部])[\s:：]*"
    r"|(?P<bare>\d{1,2}|[一二三四五六七八九十]{1,3})[、．]\s*"
)


class Number(NamedTuple):
    # "1", "I", "A" or "a", or the word before the number.
    family: str
    path: tuple[int, ...]
    # Where the heading's words begin.
    end: int
    # "30 Days to Appeal" and "A Fair Hearing" only start like numbered headings.
    is_sure: bool

    @property
    def is_division(self) -> bool:
        return self.family not in ("1", "I", "A", "a", "一")

    def extends(self, other: Number) -> bool:
        """As 2.1 does 2."""
        is_kin = self.family == other.family or other.is_division or other.family == "I"
        depth = len(other.path)
        return is_kin and len(self.path) > depth and self.path[:depth] == other.path


def number_of(text: str) -> Number | None:
    if not text.isascii() and (match := _UNSPACED.match(text)):
        figure = match["number"] or match["bare"]
        family = match["word"] or ("1" if figure.isdigit() else "一")
        return Number(family, (_value(figure)[1],), match.end(), True)
    match = _BARE.match(text)
    if not match and _opens_with_division(text[:12].partition(" ")[0]):
        match = _WORDED.match(text)
    if not match:
        return None
    word = match["word"] if match.re is _WORDED else ""
    if word and not _DIVISION.fullmatch(word):
        return None
    first, *rest = match["number"].split(".")
    family, value = _value(first)
    if family == "a" and not (match["mark"] or rest):
        return None
    # Procedures number their sections 1.0 and 2.0.
    path = (value, *map(int, rest[:-1] if rest[-1:] == ["0"] else rest))
    is_sure = bool(word or match["mark"])
    return Number(word.casefold() or family, path, match.end(), is_sure)


def without_number(text: str) -> str:
    number = number_of(text)
    is_word = number and not number.is_sure and len(number.path) == 1 and number.family != "1"
    return text[number.end :] or text if number and not is_word else text


@lru_cache(1024)
def _opens_with_division(word: str) -> bool:
    return bool(_DIVISION.match(word))


@lru_cache(1024)
def _value(figure: str) -> tuple[str, int]:
    if figure.isdigit():
        return "1", int(figure)
    for family, figures in (("I", _ROMAN), ("一", _CHINESE)):
        if figure in figures:
            return family, figures.index(figure) + 1
    if figure.lower() in _SPELLED:
        return "1", _SPELLED.index(figure.lower()) + 1
    return "A" if figure.isupper() else "a", ord(figure[0].lower()) - ord("a") + 1
