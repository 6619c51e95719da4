"""What became of each part of each file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from teachers_aid.agent.drafting.pictures import left_pictures
from teachers_aid.outline import Outline, OutlineLesson, SectionUse
from teachers_aid.outline.coverage import LEFT_OUT, TITLE
from teachers_aid.translation import gettext as _
from teachers_aid.translation import ngettext

Status = Literal["used", "skipped", "failed"]


@dataclass(frozen=True)
class SectionCoverage:
    source: str
    heading: str
    location: str
    characters: int
    status: Status
    # The titles of the lessons that it went into, and the keys of their operations.
    lessons: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    # How many questions those lessons have.
    questions: int = 0
    reason: str = ""


@dataclass(frozen=True)
class LeftPicture:
    source: str
    location: str
    description: str
    reason: str = ""


@dataclass
class LessonFate:
    """What drafting did with one lesson of the outline."""

    key: str = ""
    questions: int = 0
    failure: str = ""
    skipped: str = ""
    # Of its questions, those in the final exam, and the numbers of the objectives that they test.
    exam_questions: int = 0
    tested: set[int | None] = field(default_factory=set)


@dataclass(frozen=True)
class LessonCoverage:
    title: str
    # Of its operation, if it has one.
    key: str
    # With those in the final exam, and without those that are left out.
    questions: int
    objectives: list[str]
    untested: list[str]

    @classmethod
    def of(cls, lesson: OutlineLesson, fate: LessonFate) -> LessonCoverage:
        untested = [text for n, text in enumerate(lesson.objectives, 1) if n not in fate.tested]
        return cls(lesson.title, fate.key, fate.questions, list(lesson.objectives), untested)


@dataclass(frozen=True)
class Coverage:
    sections: list[SectionCoverage]
    # Those that learners will not see.
    pictures: list[LeftPicture]
    # Of a draft that asked for questions.
    lessons: list[LessonCoverage] = field(default_factory=list)

    @property
    def untested(self) -> list[LessonCoverage]:
        """The lessons that have no question, or an objective that has none."""
        return [lesson for lesson in self.lessons if lesson.untested or not lesson.questions]

    @property
    def failed(self) -> list[SectionCoverage]:
        return [section for section in self.sections if section.status == "failed"]

    @property
    def skipped(self) -> list[SectionCoverage]:
        return [section for section in self.sections if section.status == "skipped"]

    @property
    def counted(self) -> list[SectionCoverage]:
        """Without the headings that only name a module or the course: they hold nothing to use."""
        return [each for each in self.sections if each.characters or each.status != "used"]

    def __str__(self) -> str:
        counts = Counter(section.status for section in self.counted)
        parts = [
            _("%(used)d of %(total)d sections used")
            % {"used": counts["used"], "total": counts.total()}
        ]
        if count := counts["skipped"]:
            parts.append(
                ngettext("%(count)d skipped", "%(count)d skipped", count) % {"count": count}
            )
        if count := counts["failed"]:
            parts.append(ngettext("%(count)d failed", "%(count)d failed", count) % {"count": count})
        if count := len(self.pictures):
            parts.append(
                ngettext("%(count)d picture left behind", "%(count)d pictures left behind", count)
                % {"count": count}
            )
        if count := sum(not lesson.questions for lesson in self.lessons):
            parts.append(
                ngettext(
                    "%(count)d lesson with no question", "%(count)d lessons with no question", count
                )
                % {"count": count}
            )
        if count := sum(len(lesson.untested) for lesson in self.lessons):
            parts.append(
                ngettext(
                    "%(count)d objective with no question",
                    "%(count)d objectives with no question",
                    count,
                )
                % {"count": count}
            )
        return ", ".join(parts)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Coverage:
        sections = [SectionCoverage(**section) for section in data["sections"]]
        lessons = [LessonCoverage(**lesson) for lesson in data.get("lessons", ())]
        return cls(sections, [LeftPicture(**picture) for picture in data["pictures"]], lessons)

    @classmethod
    def of(cls, outline: Outline, fates: Mapping[str, LessonFate]) -> Coverage:
        # A file's title is in no lesson, but the course's title stands for it, even if renamed.
        is_alone = len(outline.documents) == 1
        unused = [
            left
            for left in outline.skipped()
            if left.text != outline.title and not (is_alone and left.reason == TITLE)
        ]
        reasons = {(left.source, left.location): left.reason for left in reversed(unused)}
        sections = [
            section
            for use in outline.coverage()
            for section in _sections(
                use, outline, fates, reasons.get((use.source, use.location), "")
            )
        ]
        pictures = [
            LeftPicture(document.name, picture.location.worded(), picture.description, _(reason))
            for document, picture, reason in left_pictures(outline.documents)
        ]
        return cls(sections, pictures)


def _sections(
    use: SectionUse, outline: Outline, fates: Mapping[str, LessonFate], left_out: str
) -> Iterator[SectionCoverage]:
    """A cover or a form is listed by itself, and the section that it stands in is still used."""
    for key, characters in use.left_out_characters.items():
        if reason := (lesson := outline.lesson(key)).reason:
            heading = lesson.title if use.lessons or not use.heading else use.heading
            location = use.location.worded()
            yield SectionCoverage(
                use.source, heading, location, characters, "skipped", reason=_(reason)
            )
            use = replace(
                use,
                characters=use.characters - characters,
                left_out=tuple(other for other in use.left_out if other != key),
            )
    if use.lessons or use.left_out or not use.left_out_characters:
        yield _section(use, outline, fates, _(LEFT_OUT if use.left_out else left_out))


def _section(
    use: SectionUse, outline: Outline, fates: Mapping[str, LessonFate], left_out: str
) -> SectionCoverage:
    own = [fates.get(key, LessonFate()) for key in use.lessons]
    failure = next((fate.failure for fate in own if fate.failure), "")
    skipped = next((fate.skipped for fate in own if fate.skipped), "")
    skipped = skipped or (left_out if use.left_out or not use.lessons else "")
    return SectionCoverage(
        use.source,
        use.heading,
        use.location.worded(),
        use.characters,
        "failed" if failure else "skipped" if skipped else "used",
        [outline.lesson(key).title for key in use.lessons],
        [fate.key for fate in own if fate.key],
        sum(fate.questions for fate in own),
        failure or skipped,
    )
