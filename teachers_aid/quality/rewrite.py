"""Whether a rewritten lesson kept the facts of its source, and added none."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from teachers_aid.quality.finding import Finding
from teachers_aid.quality.rules import statements, unmatched_rules
from teachers_aid.text.markdown import plain
from teachers_aid.text.numbers import DURATION, NUMBER, OUTLINE, in_digits, length_of, value_of
from teachers_aid.text.sentences import LIST_LABEL
from teachers_aid.text.words import excerpt, fold

_URL = re.compile(r"(?:https?://|\bwww\.)[^\s<>\"'`\[\]|]+", re.IGNORECASE)
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[^\W_][\w-]{0,62}){1,8}")
_PHONE = re.compile(
    r"(?<![\w.,-])(?:\+\d(?:[ .()-]{0,2}\d){6,14}|\(?0\d(?:[ ()-]{0,2}\d){7,11}"
    r"|(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}|555-\d{4})(?!\d)"
)
_BLOCK_TAG = re.compile(r"</?(?:p|li|h[1-6]|tr|div|br)\b[^<>]{0,500}>", re.IGNORECASE)
_HEADING_OR_STEP = re.compile(
    r"#{1,6} +(?:\d{1,3}(?:\.\d{1,3})*[.)]? +)?(?:step \w{1,5}\b)?|step \w{1,5} ?[:.)-]"
    r"|\d{1,2}(?:\.\d{1,2})+ (?=(?-i:[A-Z]))",
    re.IGNORECASE,
)
_MONTHS = "january february march april may june july august september october november december"
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS.split())
_DAY = r"([0-3]?\d)(?:st|nd|rd|th)?"
_DATE = re.compile(rf"\b(?:{_DAY} (?:of )?({_MONTH})|({_MONTH})\.? {_DAY})\b")
_CLOCK = re.compile(r"\b([012]?\d)(?:(?:[:.]([0-5]\d))? ?([ap])\.?m\b|:([0-5]\d)\b)")
_WEEKDAY = re.compile(r"\b((?:mon|tues|wednes|thurs|fri|satur|sun)day)s?\b")
_NUMBER = re.compile(rf"{OUTLINE}|(?P<sign>(?<![^ (])-)?(?P<value>{NUMBER})(?P<percent> ?%)?")
# Words that count nothing ("no one"), or only count the items of a list ("three steps").
_INCIDENTAL = re.compile(
    r"\bone\b(?![ -](?:hundred|thousand|million|billion|per ?cent))"
    r"|\b(?:two|three|four|five|six|seven) (?:\w+ )?(?:steps|things|points|ways|rules|parts)\b"
)
_MAX_LISTED = 5


@dataclass(frozen=True)
class _Facts:
    """Each kind maps a fact, in one spelling, to the way the text has it."""

    address: dict[str, str]
    deadline: dict[str, str]
    number: dict[str, str]
    incidental: set[str]


def check_rewrite(source: str, rewritten: str) -> list[Finding]:
    """The numbers, deadlines, addresses and rules that only one of the two texts has."""
    old_blocks, new_blocks = _blocks(source), _blocks(rewritten)
    old, new = _facts(source, old_blocks), _facts(rewritten, new_blocks)
    old_statements, new_statements = statements(old_blocks), statements(new_blocks)
    lost = _only_in(old, new) | {"rule": list(unmatched_rules(old_statements, new_statements))}
    added = _only_in(new, old) | {"rule": list(unmatched_rules(new_statements, old_statements))}
    return list(_findings(lost, added))


def _only_in(these: _Facts, those: _Facts) -> dict[str, list[str]]:
    def missing(mine: dict[str, str], theirs: dict[str, str]) -> list[str]:
        return [shown for fact, shown in mine.items() if fact not in theirs]

    return {
        "number": missing(these.number, those.number | dict.fromkeys(those.incidental, "")),
        "deadline": missing(these.deadline, those.deadline),
        "address": missing(these.address, those.address),
    }


def _findings(lost: dict[str, list[str]], added: dict[str, list[str]]) -> Iterator[Finding]:
    for kind in lost:
        if lost[kind]:
            weakens = " or weakens" if kind == "rule" else ""
            message = f"The lesson leaves out{weakens} the source's {_listed(kind, lost[kind])}."
            yield Finding(f"lost_{kind}", f"{message} Keep what the source says.")
        if added[kind]:
            message = f"The lesson adds the {_listed(kind, added[kind])}, which the source lacks."
            yield Finding(f"added_{kind}", f"{message} Say only what the source says.")


def _listed(kind: str, facts: Sequence[str]) -> str:
    plural = "" if len(facts) == 1 else "es" if kind == "address" else "s"
    more = f" and {len(facts) - _MAX_LISTED} more" if len(facts) > _MAX_LISTED else ""
    shown = ", ".join(excerpt(fact.rstrip("."), 160) for fact in facts[:_MAX_LISTED])
    return f"{kind}{plural} {shown}{more}"


def _blocks(markdown: str) -> list[str]:
    """The paragraphs, items, headings and rows as plain text, without their numbering."""
    blocks: list[list[str]] = [[]]
    for raw in _BLOCK_TAG.sub("\n\n", markdown).splitlines():
        line = plain(re.sub(r"\[\^\w{1,20}\]:?", "", re.sub(r"^\s*\* ", "- ", raw))).strip()
        start = 0
        for numbering in (LIST_LABEL, _HEADING_OR_STEP):
            start = label.end() if (label := numbering.match(line, start)) else start
        if not line or line[:start].strip("> ") or line.startswith("|"):
            blocks.append([])
        blocks[-1].append(line[start:])
        if line.startswith("#"):
            blocks.append([])
    return [text for block in blocks if (text := " ".join(block).strip())]


def _facts(markdown: str, blocks: list[str]) -> _Facts:
    text = fold(" | ".join(blocks))
    addresses = dict(_addresses(re.sub(r"\\(?=\W|_)", "", markdown).replace("&amp;", "&"), text))
    for address in (_URL, _EMAIL, _PHONE):
        text = address.sub(" ", text)
    deadlines = dict(_deadlines(in_digits(text)))
    every_number = _numbers(text)
    stated = _numbers(_INCIDENTAL.sub(" ", text))
    numbers = {fact: shown for fact, shown in stated.items() if fact in every_number}
    return _Facts(addresses, deadlines, numbers, set(every_number))


def _addresses(markdown: str, text: str) -> Iterator[tuple[str, str]]:
    for match in _URL.finditer(markdown):
        url = match[0].rstrip(".,;:!?*_)")
        host, _, path = re.sub(r"(?i)^(?:https?://)?(?:www\.)?", "", url).partition("/")
        yield f"{host.lower()}/{path.rstrip('/')}", url
    for email in _EMAIL.findall(markdown):
        yield email.strip("_").lower(), email.strip("_")
    for phone in _PHONE.findall(_URL.sub(" ", text)):
        # The last digits, as a country or trunk code may come and go.
        yield re.sub(r"\D", "", phone)[-9:], phone


def _deadlines(text: str) -> Iterator[tuple[str, str]]:
    for match in DURATION.finditer(text):
        yield length_of(match), match[0].replace(")", "")
    for match in _DATE.finditer(text):
        yield f"{int(match[1] or match[4])} {(match[2] or match[3])[:3]}", match[0]
    for match in _CLOCK.finditer(text):
        hour = int(match[1]) % 12 + 12 * (match[3] == "p") if match[3] else int(match[1])
        yield f"{hour}:{match[2] or match[4] or '00'}", match[0]
    for weekday in _WEEKDAY.findall(text):
        yield weekday, weekday.title()


def _numbers(text: str) -> dict[str, str]:
    text = in_digits(text)
    for deadline in (DURATION, _DATE, _CLOCK):
        text = deadline.sub(" ", text)
    return {_spelling(match): match[0] for match in _NUMBER.finditer(text)}


def _spelling(number: re.Match[str]) -> str:
    if not number["value"]:
        return number[0]
    return f"{number['sign'] or ''}{value_of(number['value'])}{'%' if number['percent'] else ''}"
