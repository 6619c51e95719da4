"""Moodle's GIFT: questions between blank lines, each with its answers in braces."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from teachers_aid.chat import Attachment
from teachers_aid.reading.characters import decode
from teachers_aid.reading.questions.banks import credit
from teachers_aid.reading.questions.banks.credit import Scored
from teachers_aid.reading.questions.banks.html_text import HtmlText
from teachers_aid.reading.questions.collector import Answer, Collector, unsupported
from teachers_aid.reading.questions.entry import UnreadableRow
from teachers_aid.reading.questions.sheet import QuestionSheet
from teachers_aid.storable import storable
from teachers_aid.translation import gettext

# Noncharacters stand in for what is escaped, until the question has been taken apart.
_ESCAPED = {sign: chr(0xFDD0 + index) for index, sign in enumerate("\\~=#{}:n")}
_ESCAPE = re.compile(r"\\([\\~=#{}:n])")
_RESTORED = str.maketrans({held: sign.replace("n", "\n") for sign, held in _ESCAPED.items()})
_TITLE = re.compile(r"::(.*?)::", re.DOTALL)
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
_WEIGHT = re.compile(r"\s*%(-?[\d.,]+)%")
_TRUTHS = {"T": True, "TRUE": True, "F": False, "FALSE": False}


def read_gift(file: Attachment) -> QuestionSheet:
    collector = Collector(file.name)
    for number, (line, text) in enumerate(_blocks(storable(decode(file.data))), 1):
        with collector.question(number, line=line):
            _Question(collector).read(text)
    return collector.finish()


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Each question with its first line. Blank lines inside closed braces are forgiven."""
    text = _ESCAPE.sub(lambda escape: _ESCAPED[escape[1]], text)
    lines = enumerate(re.split(r"\r*\n|\r", text), 1)
    start, held = 0, list[str]()
    for is_filled, group in groupby(lines, lambda line: bool(line[1].strip())):
        kept = [(n, s.strip()) for n, s in group if not s.lstrip().startswith(("//", "$CATEGORY:"))]
        if not (is_filled and kept):
            continue
        if held and not kept[0][1].startswith(("=", "~", "#", "}")):
            yield start, "\n".join(held)
            held = []
        start = start if held else kept[0][0]
        for number, line in kept:
            # A title after closed braces starts a question, though no blank line parts the two.
            if held and line.startswith("::") and held[-1].endswith("}"):
                yield start, "\n".join(held)
                start, held = number, []
            held.append(line)
        if any("}" in line for line in held):
            yield start, "\n".join(held)
            held = []
    if held:
        yield start, "\n".join(held)


class _Question:
    def __init__(self, collector: Collector) -> None:
        self._collector = collector
        self._format = ""

    def read(self, text: str) -> None:
        collector = self._collector
        if title := _TITLE.match(text):
            text = text[title.end() :]
        if stated := _FORMAT.match(text):
            self._format = stated[1]
        before, opened, rest = text.partition("{")
        body, closed, after = rest.partition("}")
        collector.prompt = self._text(f"{before}_____{after}" if after.strip() else before)
        if not opened:
            raise unsupported(gettext("description"))
        if not closed or "{" in rest or "}" in after:
            raise UnreadableRow(
                gettext("has braces that do not pair; write \\{ for one in the text")
            )
        collector.prompt = collector.prompt or self._text(title[1] if title else "")
        body, _, general = body.partition("####")
        self._answers(body.strip(), self._text(general))

    def _answers(self, body: str, explanation: str) -> None:
        collector = self._collector
        word, *notes = (part.strip() for part in body.split("#", 2))
        if not body:
            raise unsupported(gettext("essay"))
        if body.startswith("#"):
            collector.add("short_answer", self._numbers(body[1:].strip()), explanation)
        elif (truth := _TRUTHS.get(word.upper())) is not None:
            if_wrong, if_right = map(self._text, [*notes, "", ""][:2])
            answers = [Answer("True", truth), Answer("False", not truth)]
            collector.add("true_false", answers, explanation, if_right, if_wrong)
        elif "~" in body:
            scored = self._scored(body, typed=False)
            several = not any(part[0] == "=" for part in _parts(body))
            answers = credit.choices(collector, scored, several)
            collector.add("multiple_select" if several else "multiple_choice", answers, explanation)
        elif "->" in body and body.count("=") > 1:
            raise unsupported(gettext("matching"))
        else:
            scored = self._scored(body, typed=True)
            collector.add("short_answer", credit.accepted(collector, scored), explanation)

    def _scored(self, body: str, typed: bool) -> list[Scored]:
        scored = []
        for part in _parts(body):
            text, _, feedback = part[1:].partition("#")
            percent = 100.0 if part[0] == "=" else 0.0
            if weight := _WEIGHT.match(text):
                percent, text = credit.number(weight[1]), text[weight.end() :]
            text = text.strip().translate(_RESTORED) if typed else self._text(text)
            scored.append(Scored(text, percent, self._text(feedback)))
        return scored

    def _numbers(self, body: str) -> list[Answer]:
        scored = []
        for each in self._scored(body, typed=True):
            value, _, tolerance = each.text.partition(":")
            if each.percent > 0 and (".." in value or credit.number(tolerance or "0")):
                raise credit.out_of_range()
            scored.append(each._replace(text=value.strip()))
        return credit.accepted(self._collector, scored)

    def _text(self, text: str) -> str:
        format = self._format
        if stated := _FORMAT.match(text):
            format, text = stated[1], text[stated.end() :]
        return HtmlText(self._collector).in_format(text.translate(_RESTORED), format)


def _parts(body: str) -> list[str]:
    """The answers, each after its sign. A lone answer needs none."""
    if not body.startswith(("=", "~")):
        if re.search("[=~]", body):
            raise UnreadableRow(gettext("has text before its first answer, with neither = nor ~"))
        return [f"={body}"]
    lines = body.split("\n")
    # Where each has its line, a sign inside one is text that its author did not escape.
    if len(lines) > 2 and all(re.fullmatch("[=~][^~]*", line) for line in lines):
        return lines
    return re.findall(r"[=~][^=~]*", body)
