"""A test in QTI 1.2, as Canvas writes one. The cartridge's profile changes some of it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from teachers_aid.course import Question, Test
from teachers_aid.course.pictures import texts_of
from teachers_aid.exchange.bundle import Bundle, is_true_or_false, label_of, without_pictures
from teachers_aid.exchange.hypertext import Hypertext, note_formulas
from teachers_aid.exchange.package import maker, xml

Q = maker("http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
RESPONSE = "response1"
GENERAL = "general_fb"

_TYPES = {
    "multiple_choice": "multiple_choice_question",
    "multiple_select": "multiple_answers_question",
    "true_false": "true_false_question",
    "short_answer": "short_answer_question",
}


def assessment(test: Test, ident: str, items: Iterator[Any], **metadata: str) -> bytes:
    # Open edX finds the section by this name.
    section = Q.section(*items, ident="root_section")
    about = [fields(**metadata)] if metadata else []
    return xml(Q.questestinterop(Q.assessment(*about, section, ident=ident, title=label_of(test))))


def fields(**values: str) -> Any:
    return Q.qtimetadata(
        *(Q.qtimetadatafield(Q.fieldlabel(k), Q.fieldentry(v)) for k, v in values.items())
    )


def condition(test: Any, *results: Any, goes_on: bool) -> Any:
    tests = test if isinstance(test, list) else [test]
    element = Q.respcondition(Q.conditionvar(*tests), *results)
    element.set("continue", "Yes" if goes_on else "No")
    return element


def shows(ident: str) -> Any:
    return Q.displayfeedback(feedbacktype="Response", linkrefid=ident)


class Item:
    def __init__(self, bundle: Bundle, hypertext: Hypertext, question: Question) -> None:
        self.bundle, self.hypertext, self.question = bundle, hypertext, question
        self.ident = bundle.ident(question)
        is_renamed = question.type == "true_false" and not is_true_or_false(question)
        self.type = "multiple_choice" if is_renamed else question.type
        # Canvas reads "correct" or "wrong" in an identifier as the name of other feedback.
        self.labels = [f"{self.ident}_{n}" for n in range(1, len(question.options) + 1)]
        self.explanation = question.explanation
        # By the option's place.
        self.feedback = {
            place: question.feedback[text]
            for place, (text, _) in enumerate(question.options)
            if question.feedback.get(text)
        }

    def element(self) -> Any:
        note_formulas(self.bundle, self.question, texts_of(self.question))
        score = Q.decvar(maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
        general = [condition(Q.other(), shows(GENERAL), goes_on=True)] if self.explanation else []
        texts = {GENERAL: self.explanation} if self.explanation else {}
        texts |= {self.feedback_ident(place): text for place, text in self.feedback.items()}
        prompt = f"<div>{self.html(self.question.prompt)}</div>"
        return Q.item(
            Q.itemmetadata(self.metadata()),
            # In one piece: Canvas drops any that follow.
            Q.presentation(_material(prompt), self._response()),
            Q.resprocessing(Q.outcomes(score), *general, *self.conditions()),
            *(
                Q.itemfeedback(Q.flow_mat(_material(self.html(text))), ident=ident)
                for ident, text in texts.items()
            ),
            ident=self.ident,
            title=label_of(self.question),
        )

    def metadata(self) -> Any:
        return fields(question_type=_TYPES[self.type], points_possible="1")

    def html(self, text: str) -> str:
        return self.hypertext.text(text, self.question)

    def conditions(self) -> list[Any]:
        """The score comes last, since Canvas takes an option's last mention for its worth."""
        return [*(self.told(place, goes_on=True) for place in self.feedback), self.scored()]

    def told(self, place: int, *, goes_on: bool) -> Any:
        return condition(self.given(place), shows(self.feedback_ident(place)), goes_on=goes_on)

    def scored(self, *results: Any) -> Any:
        """The only `setvar`: Canvas takes an option with any score, even 0, for a key."""
        places = list(enumerate(is_key for _, is_key in self.question.options))
        test = [self.given(place) for place, is_key in places if is_key]
        if self.type == "multiple_select":
            each = (self.given(n) if is_key else Q("not", self.given(n)) for n, is_key in places)
            test = [Q("and", *each)]
        score = Q.setvar("100", action="Set", varname="SCORE")
        return condition(test, score, *results, goes_on=False)

    def given(self, place: int) -> Any:
        typed = without_pictures(self.question.options[place][0])
        value = typed if self.type == "short_answer" else self.labels[place]
        return Q.varequal(value, respident=RESPONSE)

    def feedback_ident(self, place: int) -> str:
        return f"{self.labels[place]}_fb"

    def _response(self) -> Any:
        if self.type == "short_answer":
            blank = Q.render_fib(Q.response_label(ident="answer1", rshuffle="No"))
            return Q.response_str(blank, ident=RESPONSE, rcardinality="Single")
        options = (
            Q.response_label(_material(self.html(text)), ident=label)
            for label, (text, _) in zip(self.labels, self.question.options, strict=True)
        )
        count = "Multiple" if self.type == "multiple_select" else "Single"
        return Q.response_lid(Q.render_choice(*options), ident=RESPONSE, rcardinality=count)


def _material(written: str) -> Any:
    """Always as HTML, since Canvas cuts plain text at `a<b`. It also drops a named entity from an
    option's plain twin, and keeps a numbered one.
    """
    numbered = written.replace("&lt;", "&#60;").replace("&gt;", "&#62;").replace("&amp;", "&#38;")
    return Q.material(Q.mattext(numbered, texttype="text/html"))
