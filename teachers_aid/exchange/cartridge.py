"""Common Cartridge 1.1, the newest that Moodle restores: a page or a quiz for each part."""

from __future__ import annotations

import html
import re
from typing import Any

from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from lxml.builder import ElementMaker

from teachers_aid import markup
from teachers_aid.course import Lesson, Question, Test
from teachers_aid.course.pictures import texts_of
from teachers_aid.exchange.assessment import RESPONSE, Item, Q, assessment, fields, shows
from teachers_aid.exchange.bundle import Bundle, label_of
from teachers_aid.exchange.hypertext import Hypertext, in_pieces, is_right_to_left, with_formulas
from teachers_aid.exchange.package import Package, path_of
from teachers_aid.pictures.links import keys_in
from teachers_aid.text.maths import formulas_in

_QUIZ = "imsqti_xmlv1p2/imscc_xmlv1p1/assessment"
_LOM_NAMESPACE = "http://ltsc.ieee.org/xsd/imsccv1p1/LOM/manifest"
_LOM = ElementMaker(namespace=_LOM_NAMESPACE, nsmap={"lomimscc": _LOM_NAMESPACE})
_PROFILES = {
    "multiple_choice": "cc.multiple_choice.v0p1",
    "multiple_select": "cc.multiple_response.v0p1",
    "true_false": "cc.true_false.v0p1",
    "short_answer": "cc.fib.v0p1",
}
_WOULD_OPEN = re.compile(r"&lt;(?=[A-Za-z/!?])|&amp;(?=#|[A-Za-z]\w)")
_WOULD_OPEN_IN_LATEX = re.compile(r"<(?=[A-Za-z/!?])|&(?=#|[A-Za-z]\w)")
_ENTITY = re.compile(r"&#?\w+;")
_IN_ATTRIBUTE = re.compile(r"&(?:quot|lt|gt|amp(?=;#?\w+;));")
_LOOKALIKES = {"&quot;": "”", "&lt;": "‹", "&gt;": "›", "&amp;": "&amp; "}
_PAGE = """<!doctype html>
<html lang="{language}">
<head><meta charset="utf-8"><title>{title}</title></head>
<body><div dir="{direction}">{body}</div></body>
</html>
"""
_NO_SUMMARY = _("The descriptions of modules and tests are left out: %(names)s.")
_COPIED = _("What stands in several places arrives as a copy for each: %(names)s.")
_AS_FILES = _(
    "Canvas takes lessons as HTML files, unless it is set to convert a cartridge’s files to pages."
)


def write(bundle: Bundle) -> bytes:
    package, make, course = Package(), Package.make, bundle.course
    root = make.item(identifier="root")
    for module, parts in bundle.chapters():
        title = make.title(label_of(module if module.title else course))
        root.append(folder := make.item(title, identifier=bundle.ident(module)))
        for part in parts:
            ident = bundle.ident(part)
            entry = f"{ident}_{len(root)}_{len(folder)}"
            if ident in package:
                # Moodle makes one quiz of a resource, and leaves its other place without one.
                ident = f"{entry}_copy"
                bundle.omitted.add(_COPIED, part)
            _add(package, bundle, part, ident)
            title = make.title(label_of(part))
            folder.append(make.item(title, identifier=entry, identifierref=ident))
    for each in (*course.modules, *course.all_tests()):
        if each.summary:
            bundle.omitted.add(_NO_SUMMARY, each)
    about = _LOM.general(_LOM.title(_LOM.string(label_of(course))))
    if course.summary:
        about.append(_LOM.description(_LOM.string(_guarded(markup.plain_to_html(course.summary)))))
    tree = make.organization(root, identifier="organization", structure="rooted-hierarchy")
    return package.zipped(
        bundle.ident(course), "IMS Common Cartridge", "1.1.0", [_LOM.lom(about)], tree
    )


def _add(package: Package, bundle: Bundle, part: Lesson | Test, ident: str) -> None:
    if isinstance(part, Lesson):
        bundle.omitted.add(_AS_FILES)
        hypertext = Hypertext(bundle, lambda image: f"../{path_of(image)}")
        page = _page(part, hypertext)
        resource = package.add(ident, "webcontent", f"pages/{ident}.html", page, linked=True)
    else:
        hypertext = Hypertext(bundle, lambda image: f"$IMS-CC-FILEBASE$../{path_of(image)}")
        items = (_Item(bundle, hypertext, question).element() for question in part.questions)
        profile = {"cc_profile": "cc.exam.v0p1", "qmd_assessmenttype": "Examination"}
        quiz = assessment(part, ident, items, **profile)
        resource = package.add(ident, _QUIZ, f"{ident}/assessment.xml", quiz)
    package.add_images(resource, hypertext.images)


def _page(lesson: Lesson, hypertext: Hypertext) -> bytes:
    def for_mathjax(latex: str, stands_alone: bool) -> str:
        formula = rf"\[{latex}\]" if stands_alone else rf"\({latex}\)"
        return html.escape(_spaced(formula), quote=False)

    summary = f"<p>{hypertext.text(lesson.summary, lesson)}</p>" if lesson.summary else ""
    body = _guarded(summary + with_formulas(hypertext.body(lesson), for_mathjax))
    # Moodle strips `dir="auto"`.
    direction = "rtl" if is_right_to_left(f"{lesson.summary} {lesson.body}") else "auto"
    return _PAGE.format(
        language=get_language(), title=html.escape(lesson.title), direction=direction, body=body
    ).encode()


def _spaced(formula: str) -> str:
    """MathJax draws no formula with an element in it, so here a space is the guard."""
    return _WOULD_OPEN_IN_LATEX.sub(r"\g<0> ", formula)


def _guarded(written: str) -> str:
    """Moodle and Open edX unescape a cartridge's HTML once too often, which would turn the text
    `<b>` into a tag. Alone in an element, the `<` opens nothing.
    """
    return in_pieces(
        written,
        lambda words, _is_code: _WOULD_OPEN.sub(r"<span>\g<0></span>", words),
        lambda tag: _IN_ATTRIBUTE.sub(lambda mark: _LOOKALIKES[mark[0]], tag),
    )


class _Item(Item):
    def __init__(self, bundle: Bundle, hypertext: Hypertext, question: Question) -> None:
        super().__init__(bundle, hypertext, question)
        if self.type == "true_false":
            # With any others, Moodle aborts the restore.
            self.labels = [text.lower() for text, _is_key in question.options]
        if self.feedback and self.type in ("multiple_select", "short_answer"):
            # No order of conditions gives every importer both the keys and this feedback.
            told = (f"{question.options[n][0]}: {text}" for n, text in self.feedback.items())
            self.explanation = "\n".join(filter(None, [self.explanation, *told]))
            self.feedback = {}
            self._note(_("The feedback on each option is added to the explanation: %(names)s."))
        if self.type == "multiple_select" and question.wrong:
            self._note(
                _("Moodle gives full marks for ticking every box; Moodle XML does not: %(names)s.")
            )
        if self.type == "short_answer" and any("*" in text for text in question.correct):
            self._note(_("Moodle lets a star in a typed answer stand for anything: %(names)s."))
        if self.type == "short_answer" and any(map(_ENTITY.search, question.correct)):
            self._note(_("Moodle reads an HTML entity in a typed answer as its sign: %(names)s."))
        if keys_in(texts_of(question)[1:]):
            self._note(
                _("Moodle shows no pictures in options and feedback; Moodle XML does: %(names)s.")
            )

    def metadata(self) -> Any:
        return fields(cc_profile=_PROFILES[self.type])

    def html(self, text: str) -> str:
        for formula in {each[0] for each in formulas_in(text)}:
            if formula.startswith(("\\", "$$")):
                text = text.replace(formula, _spaced(formula))
        # Moodle takes a bare 0 for no text at all.
        return "<span>0</span>" if text == "0" else _guarded(super().html(text))

    def conditions(self) -> list[Any]:
        """Open edX takes each option that is named up to the first "No" for a key. Moodle goes by
        an option's last mention, and copies what follows a "Yes" into the explanation.
        """
        options = self.question.options
        on_key = [shows(self.feedback_ident(n)) for n in self.feedback if options[n][1]]
        scored = self.scored(*on_key)
        if self.type == "short_answer" and "0" in self.question.correct:
            scored[0].append(Q.varequal("0 ", respident=RESPONSE, case="No"))
        return [scored, *(self.told(n, goes_on=False) for n in self.feedback if not options[n][1])]

    def given(self, place: int) -> Any:
        element = super().given(place)
        # Without "Yes", Moodle finds none of several keys.
        element.set("case", "No" if self.type == "short_answer" else "Yes")
        return element

    def _note(self, cause: Any) -> None:
        self.bundle.omitted.add(cause, self.question)
