"""A day number as Excel shows it under a date or time format."""

from __future__ import annotations

import re
from datetime import datetime, timedelta

# Not the calendar module's names, which follow the server's locale.
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_FIELD = re.compile(r"y+|m+|d+|h+|s+|\[(?:h+|m+|s+)\]")
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_LAST_DAY = 2_957_000
_EPOCH = datetime(1899, 12, 30)


def is_date(tokens: list[str]) -> bool:
    if "general" in tokens or "#" in tokens:
        return False
    return any(_FIELD.fullmatch(token) for token in tokens)


def day_number(moment: datetime) -> float:
    return (moment.replace(tzinfo=None) - _EPOCH) / timedelta(days=1)


def show_date(value: float, tokens: list[str], literals: list[str], from_1904: bool) -> str:
    """Empty for a number that is no date."""
    if not 0 <= value < _LAST_DAY:
        return ""
    decimals = min(tokens.count("0"), 3)
    elapsed = timedelta(seconds=round(value * 86400, decimals))
    # Excel counts a 29 February 1900 that never was.
    moment = _EPOCH + elapsed + timedelta(days=1462 if from_1904 else value < 60)
    fields = [index for index, token in enumerate(tokens) if _FIELD.fullmatch(token)]
    units = ["", *(tokens[index].lstrip("[")[0] for index in fields), ""]
    twelve_hours = "am/pm" in tokens or "a/p" in tokens
    parts = list(literals)
    for position, index in enumerate(fields, 1):
        token = tokens[index]
        if token[0] == "[":
            total = int(elapsed.total_seconds()) // _SECONDS[token[1]]
            parts[index] = str(total).zfill(len(token) - 2)
        elif token in ("m", "mm") and (units[position - 1] == "h" or units[position + 1] == "s"):
            parts[index] = str(moment.minute).zfill(len(token))
        else:
            parts[index] = _field(token, moment, twelve_hours)
    fraction = iter(f"{moment.microsecond:06}")
    for index, token in enumerate(tokens):
        if token in ("am/pm", "a/p"):
            parts[index] = literals[index].split("/")[moment.hour >= 12]
        elif token == "0":
            parts[index] = next(fraction, "0")
    return "".join(parts).strip()


def _field(token: str, moment: datetime, twelve_hours: bool) -> str:
    unit, width = token[0], len(token)
    if unit == "y":
        return str(moment.year)[-2 if width <= 2 else 0 :]
    if width > 2 and unit in "md":
        name = _MONTHS[moment.month - 1] if unit == "m" else _DAYS[moment.weekday()]
        return name[:3] if width == 3 else name[0] if token == "mmmmm" else name
    hour = (moment.hour % 12 or 12) if twelve_hours else moment.hour
    number = {"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}[unit]
    return str(number).zfill(min(width, 2))
