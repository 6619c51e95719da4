"""Gathers the questions of a bank or a paper, with all that the teacher must be told."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from teachers_aid.conf import QuestionType
from teachers_aid.pictures.image import Image
from teachers_aid.pictures.links import PICTURE_LINK, SCHEME, as_markdown, keys_in
from teachers_aid.reading.document import Location
from teachers_aid.reading.pictures.descriptions import real_description
from teachers_aid.reading.pictures.placing import Placer
from teachers_aid.reading.pictures.source import PictureSource
from teachers_aid.reading.questions.entry import UnreadableRow
from teachers_aid.reading.questions.sheet import QuestionSheet, SheetQuestion
from teachers_aid.reading.questions.vocabulary import TRUTHS, simplify
from teachers_aid.reading.wording import some_of
from teachers_aid.storable import storable
from teachers_aid.translation import gettext as _
from teachers_aid.translation import gettext_noop, ngettext

_PLACES_SHOWN = 10


class Answer(NamedTuple):
    text: str
    is_key: bool
    feedback: str = ""


def unsupported(kind: str) -> UnreadableRow:
    return UnreadableRow(
        _('is of the kind "%(kind)s", which cannot be imported') % {"kind": kind[:60]}
    )


class Collector:
    def __init__(self, name: str) -> None:
        self._sheet = QuestionSheet(name)
        self.images: dict[str, Image] = {}
        self._placer = Placer([], 0)
        self._converted: dict[Hashable, Image | str | None] = {}
        self._losses: dict[str, list[str]] = defaultdict(list)
        self._reason = ""  # Why the last picture without pixels has none.
        # Of the question that is being read.
        self._location = Location()
        self._lost: list[str] = []
        self.prompt = ""

    @contextmanager
    def question(self, number: object, page: int | None = None, line: int = 0) -> Iterator[None]:
        """Inside it, set `prompt` and call add(), or raise UnreadableRow."""
        place = storable(f"question {number}") + (f", line {line}" if line else "")
        self._location, self._lost, self.prompt = Location((place,), page), [], ""
        try:
            yield
        except UnreadableRow as cause:
            told = _("Question %(number)s, line %(line)d") if line else _("Question %(number)s")
            where = Location((told % {"number": number, "line": line},), page).worded()
            prompt = " ".join(PICTURE_LINK.sub("", self.prompt).split())
            self._sheet.problems.append(storable(cause.at(where, prompt)))
        else:
            for loss in dict.fromkeys(self._lost):
                self._losses[loss].append(str(number))

    def lose(self, what: str) -> None:
        """Note what the question comes without. One notice names all that lose the same."""
        self._lost.append(what)

    def notice(self, sentence: str) -> None:
        self._sheet.notices.append(storable(f"{self._sheet.name}: {sentence}"))

    def add(
        self,
        type: QuestionType,
        answers: Sequence[Answer],
        explanation: str = "",
        if_right: str = "",
        if_wrong: str = "",
    ) -> None:
        texts = [storable(answer.text) for answer in answers]
        correct = [text for text, answer in zip(texts, answers, strict=True) if answer.is_key]
        _require_whole(self.prompt, type, texts, correct)
        if type == "multiple_choice" and len(texts) == 2:
            truths = {TRUTHS.get(simplify(text)) for text in texts}
            type = "true_false" if truths == {True, False} else type
        shared = [if_right if answer.is_key else if_wrong for answer in answers]
        feedback = [storable(a.feedback or text) for a, text in zip(answers, shared, strict=True)]
        if any(text and storable(text) not in feedback for text in (if_right, if_wrong)):
            self.lose(_("feedback for any right or any wrong answer was left out"))
        if any("[Picture" in text for text in (self.prompt, explanation, *texts, *feedback)):
            self.lose(_("a picture has only a placeholder%(reason)s") % {"reason": self._reason})
        self._sheet.append(
            SheetQuestion(
                prompt=storable(self.prompt),
                type=type,
                correct=correct,
                wrong=[text for text in texts if text not in correct],
                options=texts,
                explanation=storable(explanation),
                location=self._location,
                feedback=feedback if any(feedback) else [],
            )
        )

    def picture(self, description: str, source: PictureSource | None) -> str:
        """Its link, or a placeholder."""
        if source is None or source.load is None:
            image: Image | str | None = gettext_noop("It is not in the file.")
        elif (key := (source.identity, source.framing)) in self._converted:
            image = self._converted[key]
        else:
            image = self._converted[key] = self._placer.convert(source)
        description = real_description(description)
        if isinstance(image, Image):
            self.images[image.key] = image
            return as_markdown(description, f"{SCHEME}:{image.key}")
        reason = _(image).removesuffix(".") if image else ""
        self._reason = f" ({reason[0].lower()}{reason[1:]})" if reason else ""
        return f"[Picture: {description}]" if description else "[Picture]"

    def finish(self) -> QuestionSheet:
        for loss, numbers in self._losses.items():
            notice = ngettext(
                "in question %(numbers)s, %(loss)s.",
                "in questions %(numbers)s, %(loss)s.",
                len(numbers),
            )
            self.notice(notice % {"numbers": some_of(numbers, _PLACES_SHOWN), "loss": loss})
        return self.with_images(self._sheet)

    def with_images(self, sheet: QuestionSheet) -> QuestionSheet:
        """Only those that its questions show."""
        texts = [[q.prompt, q.explanation, *q.options, *q.feedback] for q in sheet]
        sheet.images = {key: self.images[key] for key in keys_in(texts) if key in self.images}
        return sheet


def _require_whole(
    prompt: str, type: QuestionType, texts: Sequence[str], correct: list[str]
) -> None:
    keys = len(correct)
    if not prompt.strip():
        raise UnreadableRow(_("has no question"))
    if not keys:
        raise UnreadableRow(_("has no correct answer marked"))
    if not all(text.strip() for text in texts):
        raise UnreadableRow(_("has an empty answer"))
    if sum(text in correct for text in texts) > keys:
        raise UnreadableRow(_("has the same answer as right and as wrong"))
    if type != "short_answer" and len(texts) < 2:
        raise UnreadableRow(_("has only one option"))
    if keys > 1 and type in ("multiple_choice", "true_false"):
        raise UnreadableRow(
            _("takes one answer but accepts %(count)s, which cannot be imported") % {"count": keys}
        )
