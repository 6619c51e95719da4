"""A question is answered from the source without its key, and code compares the two."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Any

from pydantic import BaseModel

from teachers_aid.agent.jobs.work import Outcome, Stages, fingerprint_of
from teachers_aid.agent.second_reading.reader import (
    NO_ORDERS,
    Judgement,
    Reading,
    Wording,
    entries,
    not_read,
    said,
)
from teachers_aid.agent.turn import Request
from teachers_aid.chat import Message, ToolDefinition
from teachers_aid.chat.framing import untrusted
from teachers_aid.chat.tasks import (
    Answer,
    BlindQuestion,
    QuestionRead,
    QuestionsRead,
    ReadQuestions,
)
from teachers_aid.course.question import Question
from teachers_aid.plan import Flag, SecondReading
from teachers_aid.quality.options import depends_on_order, is_catch_all
from teachers_aid.text.words import terms, words
from teachers_aid.tools import schema
from teachers_aid.translation import ENGLISH, gettext, speaking

_TOKENS_PER_ANSWER = 80
_PROMPT = (
    "Answer test questions from the source alone. Judge each option by itself, and list every one "
    "that the source makes a right answer, even where only one is expected. If an option such as "
    "'all of these' is right, list only that. Give `answer` only where the source settles the "
    "question and no option says so. A true-or-false statement that the source contradicts is "
    "settled: list the option that means False. If the source does not settle a question, or it "
    "takes for granted what the source does not say, give only a remark. Set `all_or_none` where "
    f"an option only points at the others. {NO_ORDERS} Make one call."
)
_ANSWER = {
    "number": {"type": "integer"},
    "quote": schema.text("The source's words that settle it, copied exactly."),
    "supported": {
        "type": "array",
        "items": schema.text(),
        "description": "The letter of each right option.",
    },
    "answer": schema.text("Brief, in the question's language."),
    "remark": schema.text(),
    "all_or_none": {"type": "boolean", "description": "Such as 'none of the above'."},
}
_TOOL = ToolDefinition(
    "report_answers",
    "One entry for each question.",
    schema.arguments(
        {"answers": {"type": "array", "items": schema.arguments(_ANSWER, ["number"])}}, ["answers"]
    ),
)
_CATCH_ALL = Flag("all_or_none", "An option only points at the others. Replace it.")
_ARTICLES = {"a", "an", "the"}


@dataclass(frozen=True)
class QuestionItem:
    question: Question
    # The source that it should rest on, as Markdown.
    text: str


class _Entry(BaseModel, coerce_numbers_to_str=True):
    number: int
    quote: str = ""
    supported: list[str] | str = []
    answer: str = ""
    remark: str = ""
    all_or_none: bool = False

    def read(self, question: BlindQuestion) -> QuestionRead | None:
        given = [self.supported] if isinstance(self.supported, str) else self.supported
        places = {text: place for place, text in enumerate(question.options)}
        places |= zip(ascii_uppercase, range(len(question.options)), strict=False)
        supported = [places.get(each.strip("(). ").upper(), places.get(each)) for each in given]
        if question.options and any(p is None for p, t in zip(supported, given, strict=True) if t):
            return None
        known = tuple(place for place in supported if place is not None)
        flaw: Any = "all_or_none" if self.all_or_none else ""
        return QuestionRead(known, self.answer, self.quote, flaw, self.remark)


class Answers(Outcome):
    # Each with the source's own words for its quote, or with none.
    readings: list[QuestionRead | None] = []


@dataclass(frozen=True)
class QuestionsReading(Reading[Answers]):
    task: ReadQuestions

    outcome_type = Answers

    @property
    def reply_tokens(self) -> int:
        return _TOKENS_PER_ANSWER * len(self.task.questions)

    def request(self) -> Request:
        lines = []
        for number, question in enumerate(self.task.questions, 1):
            lines.append(f"{number}. {question.prompt}")
            lines += [f"({a}) {b}" for a, b in zip(ascii_uppercase, question.options, strict=False)]
            lines.append("")
        asked = untrusted("\n".join(lines).strip(), "the questions")
        text = f"{untrusted(self.task.text, 'the source')}\n\n{asked}"
        return [Message.system(_PROMPT), Message.user(text)], [_TOOL]

    def parse(self, calls: Sequence[Mapping[str, Any]]) -> Answer:
        given = defaultdict(list)
        for entry in map(_Entry.model_validate, entries(calls, "answers")):
            given[entry.number].append(entry)
        numbered = enumerate(self.task.questions, 1)
        return QuestionsRead(tuple(_one([e.read(q) for e in given[n]]) for n, q in numbered))

    def take(self, answer: Answer, outcome: Answers) -> None:
        if not isinstance(answer, QuestionsRead):
            raise ValueError
        source = Wording(self.task.text)
        readings: list[QuestionRead | None] = []
        for question, read in zip(self.task.questions, answer.readings, strict=True):
            if read is None or not set(read.supported) <= set(range(len(question.options))):
                readings.append(None)
                continue
            quote, own = source.confirm(read.quote), said(read.answer)
            # "Of the" stands in any source, and settles nothing.
            quote = quote if terms(quote) else ""
            readings.append(replace(read, quote=quote, answer=own, remark=said(read.remark)))
        outcome.readings = readings


def _one(reads: Sequence[QuestionRead | None]) -> QuestionRead | None:
    """Two answers to one question that differ are none."""
    answers = {each and (frozenset(each.supported), each.answer) for each in reads}
    return reads[0] if len(answers) == 1 else None


def blind(question: Question) -> BlindQuestion:
    if question.type == "short_answer":
        return BlindQuestion(question.prompt, question.type)
    options = [text for text, _ in question.options]
    if not any(map(depends_on_order, options)):
        options.sort(key=lambda text: (is_catch_all(text), fingerprint_of((question.prompt, text))))
    return BlindQuestion(question.prompt, question.type, tuple(options))


def questions_reading(text: str, questions: Sequence[Question], occasion: str) -> QuestionsReading:
    return QuestionsReading(ReadQuestions(text, tuple(map(blind, questions))), occasion)


def read_questions(
    stages: Stages, text: str, questions: Sequence[Question], occasion: str, optional: bool
) -> list[Judgement]:
    """One call for them all."""
    reading = questions_reading(text, questions, occasion)
    outcome = stages.outcome(reading, optional=optional)
    if not outcome.readings:
        return [Judgement(not_read(outcome))] * len(questions)
    judgements = []
    for question, read in zip(questions, outcome.readings, strict=True):
        if read and read.answer and read.quote and _needs_comparing(question, read.answer):
            verdict = _compared(stages, text, question, read, optional)
        else:
            verdict = _verdict(question, read)
        judgements.append(Judgement(verdict, (_CATCH_ALL,) if read and read.flaw else ()))
    return judgements


def _verdict(question: Question, read: QuestionRead | None) -> SecondReading:
    if read is None:
        return SecondReading(
            "unchecked", gettext("The second reading gave no answer to this question.")
        )
    options = blind(question).options
    supported = tuple(options[place] for place in sorted(set(read.supported)))
    if not (supported or read.answer):
        found = SecondReading("not_in_source", quote=read.quote)
        return _objection(
            found,
            lambda: " ".join(
                [gettext("The second reading found no answer in the source."), read.remark]
            ).strip(),
        )
    if not read.quote:
        return SecondReading(
            "unchecked", gettext("The second reading quoted nothing that the source says.")
        )
    if not options or set(supported) == set(question.correct):
        reason = gettext("The second reading gave the same answer.")
        return SecondReading("agreed", reason, read.quote, supported or (read.answer,))
    return _disputed(question, supported or (read.answer,), read.quote)


def _disputed(question: Question, supported: tuple[str, ...], quote: str) -> SecondReading:
    found = SecondReading("disputed", quote=quote, supported=supported)
    return _objection(found, lambda: _dispute(question, supported, quote))


def _objection(reading: SecondReading, reason: Callable[[], str]) -> SecondReading:
    with speaking(ENGLISH):
        for_writer = reason()
    return replace(reading, reason=reason(), for_writer=for_writer)


def _dispute(question: Question, supported: tuple[str, ...], quote: str) -> str:
    if set(supported) > set(question.correct):
        also = _listed([text for text in supported if text not in question.correct])
        fault = gettext("The second reading takes %(answers)s for right as well.") % {
            "answers": also
        }
    else:
        fault = gettext("The second reading answers %(answers)s, not %(key)s.") % {
            "answers": _listed(supported),
            "key": _listed(question.correct),
        }
    return fault + " " + gettext("The source says: “%(quote)s”") % {"quote": quote}


def _needs_comparing(question: Question, answer: str) -> bool:
    def gist(text: str) -> object:
        return [word for word in words(text) if word not in _ARTICLES], _signs(text)

    return question.type == "short_answer" and gist(answer) not in map(gist, question.correct)


def _signs(text: str) -> list[str]:
    return [char for char in text if char in "-−+<>=≤≥#%"]


def _compared(
    stages: Stages, text: str, question: Question, read: QuestionRead, optional: bool
) -> SecondReading:
    """Other words may mean the same, so both answers go back as options, neither marked."""
    options = (*((key, True) for key in question.correct), (read.answer, False))
    both = Question(question.prompt, "multiple_select", options)
    outcome = stages.outcome(questions_reading(text, [both], "compared"), optional=optional)
    if not (outcome.readings and (second := outcome.readings[0])):
        return not_read(outcome)
    if {blind(both).options[place] for place in second.supported} & set(question.correct):
        return _verdict(question, read)
    return _disputed(question, (read.answer,), read.quote)


def _listed(texts: Sequence[str]) -> str:
    return gettext(" and ").join(f"“{text}”" for text in texts) or gettext("no key")
