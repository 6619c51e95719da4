"""The addresses and figures of a rewritten lesson that its source has nowhere."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from teachers_aid.quality.finding import Finding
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
_CLOCK = re.compile(r"\b([012]?\d)(?:(?:[:.]([0-5]\d))? ?([ap])\.?m\b|[:h]([0-5]\d)\b)")
_NUMBER = re.compile(rf"{OUTLINE}|(?P<value>{NUMBER})")
_COUNTS = re.compile(r"[2-9] (?:\w+ )?(?:steps|things|points|ways|rules|parts)\b")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_OTHER_MARKS = str.maketrans(",.", ".,")
_MAX_LISTED = 5


def check_rewrite(source: str, rewritten: str) -> list[Finding]:
    """Words cannot tell whether a rule was kept. That is for the second reading."""
    old, new = fold(plain(_BLOCK_TAG.sub(" | ", source))), fold(" | ".join(_blocks(rewritten)))
    known = dict(_addresses(source, old))
    added = {
        "number": list(dict.fromkeys(_new_figures(_without_addresses(new), in_digits(old)))),
        "address": [
            shown for key, shown in dict(_addresses(rewritten, new)).items() if key not in known
        ],
    }
    return [
        Finding(
            f"added_{kind}",
            f"The lesson has the {_listed(kind, facts)}, which the source has nowhere.",
        )
        for kind, facts in added.items()
        if facts
    ]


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


def _without_addresses(text: str) -> str:
    for address in (_URL, _EMAIL, _PHONE):
        text = address.sub(" ", text)
    return text


def _addresses(markdown: str, text: str) -> Iterator[tuple[str, str]]:
    markdown = re.sub(r"\\(?=\W|_)", "", markdown).replace("&amp;", "&")
    for match in _URL.finditer(markdown):
        url = match[0].rstrip(".,;:!?*_)")
        host, _, path = re.sub(r"(?i)^(?:https?://)?(?:www\.)?", "", url).partition("/")
        yield f"{host.lower()}/{path.rstrip('/')}", url
    for email in _EMAIL.findall(markdown):
        yield email.strip("_").lower(), email.strip("_")
    for phone in _PHONE.findall(_URL.sub(" ", text)):
        # The last digits, as a country or trunk code may come and go.
        yield re.sub(r"\D", "", phone)[-9:], phone


def _new_figures(text: str, source: str) -> Iterator[str]:
    """Those in digits. The same time of day, or length of time, in other units is not new."""
    lengths = set(map(length_of, DURATION.finditer(source)))
    times = set(map(_time_of, _CLOCK.finditer(source)))
    text = DURATION.sub(lambda found: " " if length_of(found) in lengths else found[0], text)
    text = _CLOCK.sub(lambda found: " " if _time_of(found) in times else found[0], text)
    known = {value for found in _NUMBER.finditer(source) for value in _values(found)}
    known |= {str(int(digits)) for digits in re.findall(r"\d{1,30}", source)}
    known |= {str(n) for n, word in enumerate(_ORDINALS.split(), 1) if word in source}
    for found in _NUMBER.finditer(text):
        counts = _COUNTS.match(text, found.start())
        scaled = _NUMBER.match(in_digits(text[found.start() : found.end() + 9])) or found
        if not counts and known.isdisjoint((*_values(found), *_values(scaled))):
            yield found[0]


def _time_of(clock: re.Match[str]) -> tuple[int, int]:
    hour = int(clock[1]) % 12 + 12 * (clock[3] == "p") if clock[3] else int(clock[1])
    return hour, int(clock[2] or clock[4] or 0)


def _values(number: re.Match[str]) -> set[str]:
    """A translation writes 1,500 as 1.500."""
    if not number["value"]:
        return {number[0]}
    return {str(value_of(text)) for text in (number[0], number[0].translate(_OTHER_MARKS))}
