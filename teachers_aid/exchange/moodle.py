"""Moodle XML: a category of questions for each test."""

from __future__ import annotations

from base64 import b64encode
from typing import Any

from django.utils.translation import gettext_lazy as _
from lxml.builder import E

from teachers_aid import markup
from teachers_aid.course import Question, Test
from teachers_aid.course.pictures import texts_of
from teachers_aid.exchange.bundle import (
    Bundle,
    is_true_or_false,
    label_of,
    unlike,
    without_pictures,
)
from teachers_aid.exchange.hypertext import Hypertext, note_formulas
from teachers_aid.exchange.package import xml
from teachers_aid.pictures.image import Image

# Moodle refuses the whole file for a share that is not on its list, where 5% is the least.
_MOST_KEYS = 20
_MOST_EQUAL_KEYS = 10


def write(bundle: Bundle) -> bytes:
    quiz = E.quiz()
    taken: set[str] = set()
    for test, questions in bundle.banks():
        quiz.append(_category(bundle, test, taken))
        for number, question in enumerate(questions, 1):
            if question.type == "multiple_select" and len(question.correct) > _MOST_KEYS:
                bundle.omitted.add(
                    _("Questions with over 20 keys are left out: %(names)s."), question
                )
                continue
            # A bank is listed by name.
            name = f"{number:0{len(str(len(questions)))}} {label_of(question)}"
            quiz.append(_question(bundle, question, name))
    return xml(quiz)


def _category(bundle: Bundle, test: Test, taken: set[str]) -> Any:
    """Moodle finds it by its name, so two tests of one title would become one."""
    levels = dict.fromkeys([label_of(bundle.course), unlike(taken, label_of(test))])
    # One slash parts two levels, and two stand for a slash.
    names = (name.replace("/", "//") for name in levels)
    padded = (f" {name} " if name.strip("/") != name else name for name in names)
    path = "/".join(["$course$", "top", *padded])
    about = E.info(E.text(markup.plain_to_html(test.summary)), format="html")
    return E.question(E.category(E.text(path)), about, type="category")


def _question(bundle: Bundle, question: Question, name: str) -> Any:
    def field(tag: str, text: str, **attributes: str) -> Any:
        hypertext = Hypertext(bundle, lambda image: f"@@PLUGINFILE@@/{_file_name(image)}")
        element = E(tag, E.text(hypertext.text(text, question)), format="html", **attributes)
        for image in hypertext.images.values():
            data = b64encode(image.data).decode()
            element.append(E.file(data, name=_file_name(image), path="/", encoding="base64"))
        return element

    def plain(text: str, fraction: str) -> Any:
        return E.answer(E.text(text), fraction=fraction, format="moodle_auto_format")

    note_formulas(bundle, question, texts_of(question))
    options = list(zip(question.options, _fractions(bundle, question), strict=True))
    if question.type == "short_answer":
        kind, settings = "shortanswer", [E.usecase("0")]
        # A bare star matches anything.
        typed = (without_pictures(text).replace("*", r"\*") for text in question.correct)
        answers = [plain(text, "100") for text in typed]
    elif is_true_or_false(question):
        kind, settings = "truefalse", []
        answers = [plain(text.lower(), fraction) for (text, _is_key), fraction in options]
    else:
        single = "false" if question.type == "multiple_select" else "true"
        kind = "multichoice"
        settings = [E.single(single), E.shuffleanswers("false"), E.answernumbering("abc")]
        answers = [field("answer", text, fraction=share) for (text, _is_key), share in options]
    for answer, (text, _is_key) in zip(answers, question.options, strict=True):
        answer.append(field("feedback", question.feedback.get(text, "")))
    return E.question(
        E.name(E.text(name)),
        field("questiontext", question.prompt),
        field("generalfeedback", question.explanation),
        E.defaultgrade("1"),
        E.idnumber(bundle.ident(question)),
        *settings,
        *answers,
        type=kind,
    )


def _fractions(bundle: Bundle, question: Question) -> list[str]:
    if question.type != "multiple_select":
        return ["100" if is_key else "0" for _text, is_key in question.options]
    keys = len(question.correct)
    shares = [f"{100 / keys:.5f}".rstrip("0").rstrip(".")] * keys
    if keys > 1:
        bundle.omitted.add(_("Moodle gives part of the mark for some of several keys."))
    if _MOST_EQUAL_KEYS < keys < _MOST_KEYS:
        bundle.omitted.add(_("Over ten keys cannot count equally in Moodle: %(names)s."), question)
        shares = ["5"] * (2 * keys - _MOST_KEYS) + ["10"] * (_MOST_KEYS - keys)
    # Unless a wrong option costs, ticking every box earns full marks.
    return [shares.pop() if is_key else "-100" for _text, is_key in question.options]


def _file_name(image: Image) -> str:
    return f"{image.key}.{image.extension}"
