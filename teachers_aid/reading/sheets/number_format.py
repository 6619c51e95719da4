"""A stored number as Excel shows it under a format code (ECMA-376 part 1, 18.8.31)."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from teachers_aid.reading.sheets.date_format import is_date, show_date

# The codes that a file gives by id only. Excel shows the dates among them in the reader's own
# locale, which the file does not record, so they get the one spelling that nobody can misread.
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    **dict.fromkeys((5, 6, 42), "$#,##0;($#,##0)"),
    **dict.fromkeys((7, 8, 44), "$#,##0.00;($#,##0.00)"),
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    **dict.fromkeys((20, 32, 34), "h:mm"),
    **dict.fromkeys((21, 33, 35), "h:mm:ss"),
    22: "yyyy-mm-dd h:mm",
    **dict.fromkeys((37, 38, 41), "#,##0;(#,##0)"),
    **dict.fromkeys((39, 40, 43), "#,##0.00;(#,##0.00)"),
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
}
_TOKEN = re.compile(
    r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.I | re.DOTALL
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d+\.?\d*)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_PADDING = {"0": "0", "#": "", "?": ""}
_MAX_CODE_LENGTH = 255
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)


def show_number(value: float, code: str, from_1904: bool = False) -> str:
    if not code or not math.isfinite(value):
        return _general(value)
    sections = _sections(code)
    section, signed = _choose(sections, value)
    if section.is_date:
        return show_date(value, section.tokens, section.literals, from_1904) or _general(value)
    text = " ".join(section.show(abs(value)).split())
    rounds_to_zero = not any(digit in text for digit in "123456789")
    return f"-{text}" if signed and value < 0 and not rounds_to_zero else text


def hides_text(code: str) -> bool:
    """As ";;;" does: its fourth section, which is for text, is empty."""
    tokens = _TOKEN.findall(code[:_MAX_CODE_LENGTH])
    return tokens.count(";") == 3 and "@" not in tokens and tokens[-1] in (";", '""', " ")


def sets_colour(code: str) -> bool:
    return bool(re.search(r"\[(?:[a-z]{3,}|color ?\d+)\]", code, re.IGNORECASE))


def _general(value: float) -> str:
    # Excel keeps 15 digits, which hides the noise of binary fractions.
    return f"{Decimal(f'{value + 0:.15g}'):f}" if 1e-9 <= abs(value) < 1e21 else f"{value + 0:G}"


@lru_cache(maxsize=512)
def _sections(code: str) -> list[_Section]:
    groups: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:_MAX_CODE_LENGTH]):
        if token == ";":
            groups.append([])
        else:
            groups[-1].append(token)
    return [_Section(tokens) for tokens in groups[:3] if "@" not in tokens] or [
        _Section(["General"])
    ]


def _choose(sections: list[_Section], value: float) -> tuple[_Section, bool]:
    """The section for this value, and whether it leaves the minus sign to us."""
    if sections[0].condition:
        section = next((s for s in sections if not s.condition or s.condition(value)), sections[-1])
        return section, "-" not in section.literals and "(" not in section.literals
    if value < 0 and len(sections) > 1:
        return sections[1], False
    return sections[2 if value == 0 and len(sections) > 2 else 0], True


def _literal(token: str) -> str:
    if token[0] == '"':
        return token.strip('"')
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    # "_x" leaves the width of x blank, and "*x" fills the cell with x.
    return {"\\": token[1:], "_": "", "*": ""}.get(token[0], token)


class _Section:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens = [token.lower() for token in tokens]
        self.literals = [_literal(token) for token in tokens]
        self.is_date = is_date(self.tokens)
        self.condition: Callable[[float], bool] | None = None
        if found := next(filter(None, map(_CONDITION.fullmatch, tokens)), None):
            self.condition = lambda value: _COMPARISONS[found[1]](value, float(found[2]))
        self._digits = [index for index, token in enumerate(self.tokens) if token in _PADDING]

    def show(self, value: float) -> str:
        parts = list(self.literals)
        if "general" in self.tokens:
            parts[self.tokens.index("general")] = _general(value)
        elif self._digits:
            number = Decimal(f"{value:.15g}").scaleb(2 * self.tokens.count("%"))
            if "/" in self.tokens[self._digits[0] :]:
                self._write_fraction(parts, number)
            elif "e+" in self.tokens or "e-" in self.tokens:
                self._write_scientific(parts, number)
            else:
                self._write_decimal(parts, number, len(parts))
        return "".join(parts)

    def _places(self, end: int) -> tuple[list[int], list[int]]:
        """Where the digits before and after the decimal point go."""
        point = self.tokens.index(".") if "." in self.tokens[:end] else end
        whole = [index for index in self._digits if index < point]
        return whole, [index for index in self._digits if point < index < end]

    def _write_decimal(self, parts: list[str], number: Decimal, end: int) -> None:
        whole, decimals = self._places(end)
        grouped = False
        for index, token in enumerate(self.tokens[:end]):
            if token == "," and index > self._digits[0]:
                parts[index] = ""
                if whole and index < whole[-1]:
                    grouped = True
                else:
                    number = number.scaleb(-3)
        before, _, after = f"{_rounded(number, len(decimals)):f}".partition(".")
        after = after.rstrip("0")
        for position, index in enumerate(decimals):
            parts[index] = after[position : position + 1] or _PADDING[self.tokens[index]]
        if whole:
            self._write_whole(parts, before, whole, grouped)
        elif decimals:
            parts[self.tokens.index(".")] = before.lstrip("0") + "."

    def _write_whole(
        self, parts: list[str], digits: str, places: list[int], grouped: bool = False
    ) -> None:
        digits = digits.lstrip("0")
        for index in reversed(places):
            taken = digits if index == places[0] else digits[-1:]
            parts[index], digits = taken or _PADDING[self.tokens[index]], digits[:-1]
        if grouped:
            joined = "".join(parts[index] for index in places)
            for index in places:
                parts[index] = ""
            parts[places[-1]] = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", joined)

    def _write_scientific(self, parts: list[str], number: Decimal) -> None:
        mark = self.tokens.index("e+" if "e+" in self.tokens else "e-")
        whole, decimals = self._places(mark)
        step = max(len(whole), 1)
        exponent = number.adjusted() // step * step if number else 0
        if _rounded(number.scaleb(-exponent), len(decimals)) >= 10**step:
            exponent += step
        self._write_decimal(parts, number.scaleb(-exponent), mark)
        parts[mark] = "E" + ("-" if exponent < 0 else self.tokens[mark][1:].strip("-"))
        self._write_whole(parts, str(abs(exponent)), [i for i in self._digits if i > mark])

    def _write_fraction(self, parts: list[str], number: Decimal) -> None:
        bar = end = self.tokens.index("/", self._digits[0])
        while end + 1 < len(parts) and self.tokens[end + 1] in "0123456789#?":
            end += 1
        below = "".join(self.tokens[bar + 1 : end + 1])
        mixed = any(token not in _PADDING for token in self.tokens[self._digits[0] : bar])
        if below.isdigit() and int(below):
            denominator = int(below)
        else:
            largest = max(10 ** len(below) - 1, 1)
            denominator = Fraction(number).limit_denominator(largest).denominator
        numerator = int(_rounded(number * denominator, 0))
        units, numerator = divmod(numerator, denominator) if mixed else (0, numerator)
        fraction = f"{numerator}/{denominator}" if numerator else ""
        parts[self._digits[0] : end + 1] = [f"{units or ''} {fraction}".strip() or "0"]


def _rounded(number: Decimal, places: int) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-places), context=_EXACT)
