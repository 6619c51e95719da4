"""An exam in Word: each version's paper, then their keys, then the sources."""

from __future__ import annotations

from dataclasses import dataclass
from string import ascii_uppercase

from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _

from teachers_aid.course import Question, Test
from teachers_aid.course.pictures import texts_of
from teachers_aid.course.question import SELECT_ALL
from teachers_aid.exchange.bundle import Bundle
from teachers_aid.exchange.versions import shuffled
from teachers_aid.exchange.word import WordFile
from teachers_aid.pictures.links import shown_in
from teachers_aid.storable import storable
from teachers_aid.text.markdown import plain
from teachers_aid.text.maths import formulas_in

_LATEX = gettext_lazy("Formulas are printed as they were typed, in LaTeX: %(names)s.")


@dataclass(frozen=True)
class _Version:
    # Empty where there is only one.
    name: str
    tests: list[tuple[Test, list[Question]]]

    @property
    def questions(self) -> list[Question]:
        return [question for _test, questions in self.tests for question in questions]

    def titled(self, title: str) -> str:
        return f"{title} ({self.name})" if self.name else title


def write(bundle: Bundle) -> bytes:
    tests = list(bundle.banks())
    versions = [
        _Version(
            _("Version %s") % ascii_uppercase[number] if bundle.versions > 1 else "",
            [(test, shuffled(questions, number)) for test, questions in tests],
        )
        for number in range(bundle.versions)
    ]
    paper = _Paper(bundle, tests[0][0].title if len(tests) == 1 else bundle.course.title)
    for version in versions:
        paper.add_exam(version)
    for version in versions:
        paper.add_key(version)
    paper.add_sources(versions[0])
    return paper.file.finish()


class _Paper:
    def __init__(self, bundle: Bundle, title: str) -> None:
        self._bundle, self._title = bundle, title
        self.file = WordFile(title, get_language() or "")

    def add_exam(self, version: _Version) -> None:
        file, number = self.file, 0
        file.start_sheet(version.titled(self._title))
        file.paragraph("Title", version.titled(self._title))
        file.paragraph("Normal", f"{_('Name:')} {'_' * 40}    {_('Date:')} {'_' * 16}")
        for test, questions in version.tests:
            if len(version.tests) > 1:
                file.paragraph("Heading1", test.title)
            if test.summary:
                file.paragraph("Normal", test.summary, keep=True)
            if test.pass_mark is not None:
                file.paragraph("Normal", _("Pass mark: %g%%") % test.pass_mark, keep=True)
            for question in questions:
                self._add_question(number := number + 1, question)

    def add_key(self, version: _Version) -> None:
        self._start(version.titled(_("Answer key")))
        for number, question in enumerate(version.questions, 1):
            is_typed = question.type == "short_answer"
            keys = (_letter(n) for n, (_text, is_key) in enumerate(question.options) if is_key)
            answer = " | ".join(question.correct) if is_typed else ", ".join(keys)
            self._write("Key", f"{number}.\t", answer, question)
            if question.explanation:
                self._write("Remark", f"{_('Explanation:')} ", question.explanation, question)
            for place, (text, _is_key) in enumerate(question.options):
                if told := question.feedback.get(text):
                    label = _("Feedback %s:") % (f"“{text}”" if is_typed else _letter(place))
                    self._write("Remark", f"{label} ", told, question)

    def add_sources(self, version: _Version) -> None:
        cited = [
            (number, citation)
            for number, question in enumerate(version.questions, 1)
            for citation in self._bundle.citations.get(str(question.id), ())
        ]
        if cited:
            self._start(version.titled(_("Sources")))
        for number, citation in cited:
            place = ", ".join(filter(None, [citation.source, citation.location]))
            quote = f": “{plain(citation.quote)}”" if citation.quote else ""
            # A line that starts "Question 1" would be read back as one more key.
            label = _("For question %s:") % number
            self.file.paragraph("Source", storable(f"{label} {place}{quote}"))

    def _start(self, heading: str) -> None:
        self.file.start_sheet(f"{self._title} · {heading}")
        self.file.paragraph("Heading1", heading)

    def _add_question(self, number: int, question: Question) -> None:
        if any(any(formulas_in(text)) for text in texts_of(question)):
            self._bundle.omitted.add(_LATEX, question)
        like, several = question.prompt, _(SELECT_ALL)
        is_unsaid = question.type == "multiple_select" and several[:-1].lower() not in like.lower()
        hint = f" ({several})" if is_unsaid else ""
        self._write("Question", f"{number}.\t", like + hint, question, like=like, keep=True)
        if question.type == "short_answer":
            self.file.paragraph("Blank")
            return
        for place, (text, _is_key) in enumerate(question.options):
            is_last = place == len(question.options) - 1
            self._write("Option", f"{_letter(place)}.\t", text, question, like, keep=not is_last)

    def _write(
        self, style: str, label: str, text: str, about: Question, like: str = "", keep: bool = False
    ) -> None:
        file, at = self.file, 0
        paragraph = file.paragraph(style, label, like=like, keep=keep)
        for picture in (each for each in shown_in(text) if each.key):
            file.add_text(paragraph, text[at : picture.start])
            if image := self._bundle.image(picture, about):
                file.add_image(paragraph, image, picture.description)
            else:
                file.add_text(paragraph, picture.placeholder)
            at = picture.end
        file.add_text(paragraph, text[at:])


def _letter(place: int) -> str:
    rounds, letter = divmod(place, len(ascii_uppercase))
    return ascii_uppercase[letter] * (rounds + 1)
