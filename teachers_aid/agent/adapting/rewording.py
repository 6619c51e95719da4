"""One turn in which the model gives a new text for each text of a few parts of a course."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

from teachers_aid.agent.adapting.texts import Value, texts_of, with_texts
from teachers_aid.agent.jobs.estimate import CHARS_PER_TOKEN
from teachers_aid.agent.jobs.work import Outcome, Reply, Work, fingerprint_of
from teachers_aid.agent.prompts import UNTRUSTED
from teachers_aid.agent.second_reading.reader import entries
from teachers_aid.agent.turn import ModelTurn, Request
from teachers_aid.catalog import get_catalog
from teachers_aid.chat import Message
from teachers_aid.chat.framing import untrusted
from teachers_aid.chat.tasks import Adapted, AdaptTexts, Answer
from teachers_aid.course import CourseMapping, Lesson, Question
from teachers_aid.course.lost_pictures import with_pictures_of
from teachers_aid.errors import Refusal
from teachers_aid.scope import Scope
from teachers_aid.storable import storable
from teachers_aid.text.markdown import LINK
from teachers_aid.tools import Recorded, Tool, schema
from teachers_aid.translation import gettext as _

_MAX_STEPS = 4
_HTML_TAG = re.compile(r"</?[a-zA-Z]\w*(?:\s[^<>]*)?>")
_HTML_ADDRESS = re.compile(r"""\b(?:href|src)=["']([^"'\s]+)""")
_PROMPT = (
    "You adapt the texts of a course as a teacher's instruction says, and change nothing else. "
    "Keep every rule, figure, condition, link and picture. A right answer stays right and a wrong "
    "one wrong, each in its own place. A translation covers titles and answers such as True and "
    "False too. The source, where given, is for reference. Give every text back, changed or not, "
    f"in one call. {UNTRUSTED}"
)
_ENTRY = schema.arguments({"id": schema.text(), "text": schema.text()}, ["id", "text"])
_ARGUMENTS = schema.arguments({"texts": {"type": "array", "items": _ENTRY}}, ["texts"])


class Reworded(Outcome):
    # By the place of their value, once all of its texts are given and sound.
    texts: dict[int, list[str]] = {}


@dataclass(frozen=True)
class Rewording(Work[Reworded]):
    instruction: str
    values: tuple[Value, ...]
    source: str = ""
    # What a second reading holds against an earlier attempt.
    objection: str = ""
    # The adapted lessons that they ask about. They only lend terms, so are in no fingerprint.
    lesson: str = ""

    outcome_type = Reworded

    @property
    def kind(self) -> type[AdaptTexts]:
        return AdaptTexts

    @cached_property
    def fingerprint(self) -> str:
        texts = [texts_of(value) for value in self.values]
        return fingerprint_of((self.instruction, texts, self.source, self.objection))

    @property
    def reply_tokens(self) -> int:
        texts = (text.text for value in self.values for text in texts_of(value))
        return sum(len(text) // CHARS_PER_TOKEN + 10 for text in texts)

    def begin(self, scope: Scope, outcome: Reworded) -> _Reworder:
        return _Reworder(self, scope, outcome)

    def results(self, outcome: Reworded) -> list[Value | None]:
        """None for a value that has no new texts yet."""
        return [
            with_texts(value, outcome.texts[place]) if place in outcome.texts else None
            for place, value in enumerate(self.values)
        ]


class _Reworder:
    def __init__(self, work: Rewording, scope: Scope, outcome: Reworded) -> None:
        self._work, self._outcome = work, outcome
        self._mapping = CourseMapping.of(get_catalog())
        self._wanted = {
            f"{place + 1}.{number}": text
            for place, value in enumerate(work.values)
            if place not in outcome.texts
            for number, text in enumerate(texts_of(value), 1)
        }
        self._given: dict[str, str] = {}
        self._tool = Tool("give_texts", "The new text for each id.", _ARGUMENTS, self._take, scope)
        steps = max(_MAX_STEPS - outcome.usage.calls, 1)
        self._turn = ModelTurn(self._opening(), [self._tool], steps, is_complete=self._is_complete)

    @property
    def task(self) -> AdaptTexts:
        work = self._work
        return AdaptTexts(
            work.instruction, tuple(self._wanted.values()), work.source, work.objection
        )

    def request(self) -> Request:
        return self._turn.request()

    def receive(self, reply: Reply) -> None:
        turn, outcome = self._turn, self._outcome
        if isinstance(reply, Answer):
            pairs = zip(
                self._wanted, reply.texts if isinstance(reply, Adapted) else (), strict=False
            )
            self._tool.call({"texts": [{"id": id, "text": text} for id, text in pairs]})
        else:
            turn.receive(reply)
        outcome.finished = turn.finished or isinstance(reply, Answer)
        if outcome.finished and not self._is_complete():
            refusal = (
                _("Refused: %(cause)s") % {"cause": turn.refusal.message}
                if turn.refusal and not turn.error
                else ""
            )
            cause = turn.trouble or _("The model ended without giving every text.")
            outcome.failure = storable(f"{cause} {refusal}".strip())

    def _is_complete(self) -> bool:
        return len(self._outcome.texts) == len(self._work.values)

    def _opening(self) -> list[Message]:
        work = self._work
        listed = (
            json.dumps({"id": id, "is": text.role, "text": text.text}, ensure_ascii=False)
            for id, text in self._wanted.items()
        )
        parts = [untrusted(work.source, "the source")] if work.source else []
        if work.lesson:
            lesson = untrusted(work.lesson, "the lesson")
            parts.append(f"Use the terms and the form of address of what they ask about:\n{lesson}")
        parts.append(untrusted("\n".join(listed), "the course"))
        if work.objection:
            objection = untrusted(work.objection, "the reader")
            parts.append(f"A second reader objected to an earlier attempt:\n{objection}")
        parts.append(f"The teacher's instruction: {work.instruction}")
        return [Message.system(_PROMPT), Message.user("\n\n".join(parts))]

    def _take(self, arguments: Mapping[str, Any]) -> Recorded:
        try:
            given = entries([arguments], "texts")
        except ValueError:
            raise Refusal("texts must be a list of objects, each with an id and a text.") from None
        for entry in given:
            if isinstance(text := entry.get("text"), str | int | float):
                self._given[str(entry.get("id"))] = storable(str(text)).strip()
        faults = []
        for place, value in enumerate(self._work.values):
            ids = [id for id in self._wanted if id.startswith(f"{place + 1}.")]
            if place in self._outcome.texts:
                continue
            if missing := [id for id in ids if not self._given.get(id)]:
                faults.append(f"Give a text for {', '.join(missing)}.")
                continue
            texts = [with_pictures_of(self._wanted[id].text, self._given[id]) for id in ids]
            try:
                self._require_sound(value, with_texts(value, texts))
            except Refusal as refusal:
                faults.append(f"In {ids[0]} to {ids[-1]}: {refusal.message}")
            else:
                self._outcome.texts[place] = texts
        if faults:
            raise Refusal(f"{' '.join(faults)} Send only those again.")
        return Recorded()

    def _require_sound(self, old: Value, new: Value) -> None:
        questions, lessons = self._mapping.questions, self._mapping.lessons
        if isinstance(old, Question) and isinstance(new, Question) and questions:
            # A fault that the question already had is not the model's.
            known = {finding.code for finding in old.findings()}
            if broken := [f.message for f in new.findings() if f.broken and f.code not in known]:
                raise Refusal(" ".join(broken))
            questions.require_storable(new)
        if isinstance(old, Lesson) and isinstance(new, Lesson) and lessons and new.body:
            lessons.from_arguments({lessons.body_column: new.body})
            if lost := sum(address not in new.body for address in _addresses(old.body)):
                raise Refusal(f"{lost} of its links are gone. Keep each address.")


def _addresses(body: str) -> set[str]:
    prose = _HTML_TAG.sub(" ", body)
    # A link's title is words, which may change.
    linked = ((link["bare"] or link["target"]).split()[:1] for link in LINK.finditer(prose))
    found = {*chain.from_iterable(linked), *_HTML_ADDRESS.findall(body)}
    return {address for address in found if not address.startswith("#")}
