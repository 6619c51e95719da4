"""The numbers that OpenDocument text shows before headings in a list, which anydoc leaves out."""

from __future__ import annotations

from collections import defaultdict

from teachers_aid.reading.elements import Element, all_text
from teachers_aid.reading.numerals import BY_SAMPLE, numeral
from teachers_aid.reading.opendocument import attributes

Level = dict[str, str]


def number_headings(content: Element, shared: Element) -> None:
    styles = {
        attributes(style).get("name", ""): [attributes(level) for level in style]
        for root in (shared, content)
        for style in root.iter("{*}list-style")
    }
    counts: dict[str, list[int]] = defaultdict(list)
    for heading in content.iter("{*}h"):
        lists = list(heading.iterancestors("{*}list"))
        name = attributes(lists[-1]).get("style-name", "") if lists else ""
        levels = styles.get(name, [])[: len(lists)]
        if not levels or attributes(heading).get("is-list-header") == "true":
            continue
        label = _next_label(levels, counts[name])
        if label and all_text(heading).strip() and heading.find("{*}number") is None:
            heading.text = f"{label} {heading.text or ''}"


def _next_label(levels: list[Level], counts: list[int]) -> str:
    own = levels[-1]
    del counts[len(levels) :]
    if len(counts) == len(levels):
        counts[-1] += 1
    counts += [_integer(level.get("start-value")) for level in levels[len(counts) :]]
    if not own.get("num-format"):
        return ""
    numbers = [
        numeral(count, BY_SAMPLE.get(level["num-format"], "decimal"))
        for count, level in zip(counts, levels, strict=True)
        if level.get("num-format")
    ]
    shown = ".".join(numbers[-_integer(own.get("display-levels")) :])
    return f"{own.get('num-prefix', '')[:50]}{shown}{own.get('num-suffix', '')[:50]}".strip()


def _integer(text: str | None) -> int:
    return max(int(text[:6]), 1) if text and text.isdecimal() else 1
