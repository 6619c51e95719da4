"""Moodle XML."""

from __future__ import annotations

from base64 import b64decode
from binascii import Error
from urllib.parse import unquote

from teachers_aid.chat import Attachment
from teachers_aid.reading.elements import Element
from teachers_aid.reading.questions.banks import credit
from teachers_aid.reading.questions.banks.credit import Scored
from teachers_aid.reading.questions.banks.html_text import HtmlText
from teachers_aid.reading.questions.banks.xml import parse, text_of, word_of
from teachers_aid.reading.questions.collector import Collector, unsupported
from teachers_aid.reading.questions.entry import UnreadableRow
from teachers_aid.reading.questions.sheet import QuestionSheet
from teachers_aid.translation import gettext as _

# Two plugins' questions with several keys.
_SEVERAL = ("multichoiceset", "oumultiresponse")
_TYPED = ("shortanswer", "numerical")


def read_moodle(file: Attachment) -> QuestionSheet:
    collector = Collector(file.name)
    elements = parse(file.name, file.data).iter("question")
    for number, element in enumerate((e for e in elements if e.get("type") != "category"), 1):
        with collector.question(number):
            _Question(collector, element).read()
    return collector.finish()


class _Question:
    def __init__(self, collector: Collector, element: Element) -> None:
        self._collector, self._element = collector, element
        self._kind = element.get("type", "")
        prompt = element.find("questiontext")
        self._format = "" if prompt is None else prompt.get("format", "")

    def read(self) -> None:
        collector, element, kind = self._collector, self._element, self._kind
        collector.prompt = self._text(element.find("questiontext"))
        if kind not in ("multichoice", "truefalse", *_SEVERAL, *_TYPED):
            raise unsupported(kind)
        if data := word_of(element.find("image_base64")):  # As Moodle 1.9 held a picture.
            picture = HtmlText(collector).read(f'<img src="data:;base64,{data}">')
            collector.prompt += f"\n\n{picture}"
        if any(word_of(hint.find("text")) for hint in element.iterchildren("hint")):
            collector.lose(_("hints were left out"))
        scored = [self._answer(answer) for answer in element.iterchildren("answer")]
        names = ("generalfeedback", "correctfeedback", "incorrectfeedback")
        notes = [self._text(element.find(name)) for name in names]
        if kind in _TYPED:
            collector.add("short_answer", credit.accepted(collector, scored), *notes)
        elif kind == "truefalse":
            collector.add("true_false", credit.choices(collector, _pair(scored), False), *notes)
        else:
            is_single = word_of(element.find("single")).lower() not in ("false", "0")
            several = kind in _SEVERAL or not is_single or credit.shares_the_mark(scored)
            answers = credit.choices(collector, scored, several)
            collector.add("multiple_select" if several else "multiple_choice", answers, *notes)

    def _answer(self, answer: Element) -> Scored:
        percent = credit.number(answer.get("fraction") or word_of(answer.find("fraction")) or "0")
        if percent > 0 and credit.number(word_of(answer.find("tolerance")) or "0"):
            raise credit.out_of_range()
        text = word_of(answer.find("text")) if self._kind in _TYPED else self._text(answer)
        return Scored(text, percent, self._text(answer.find("feedback")))

    def _text(self, holder: Element | None) -> str:
        if holder is None or not (text := text_of(holder.find("text"))):
            return ""
        html = HtmlText(self._collector, lambda address: self._file(holder, address))
        return html.in_format(text, holder.get("format", self._format))

    def _file(self, holder: Element, address: str) -> bytes | None:
        path = unquote(address.partition("?")[0]).removeprefix("@@PLUGINFILE@@").lstrip("/")
        for file in (*holder.iterchildren("file"), *self._element.iter("file")):
            if (file.get("path", "") + file.get("name", "")).lstrip("/") == path:
                try:
                    return b64decode(word_of(file) + "==")
                except (Error, ValueError):
                    return None
        return None


def _pair(scored: list[Scored]) -> list[Scored]:
    if len(scored) == 1 and scored[0].text.lower() in ("true", "false"):
        other = "false" if scored[0].text.lower() == "true" else "true"
        scored = sorted([*scored, Scored(other, 100 - scored[0].percent)], key=_is_false)
    if len(scored) != 2:
        raise UnreadableRow(
            _("is true or false, but has %(count)s answers") % {"count": len(scored)}
        )
    words = {"true": "True", "false": "False"}
    return [each._replace(text=words.get(each.text, each.text)) for each in scored]


def _is_false(answer: Scored) -> bool:
    return answer.text.lower() == "false"
