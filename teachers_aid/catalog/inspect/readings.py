"""Which of a site's models is which entity: the reading of the whole schema that fits best."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from teachers_aid.catalog.build import generic_link
from teachers_aid.catalog.inspect import traits
from teachers_aid.catalog.inspect.answers import Answers, ways_to_answer

# The readings that are taken on to the next entity.
_BEAM = 200
# For an entity that nothing would link to the rest.
_ADRIFT = -6


@dataclass(frozen=True)
class Reading:
    # By entity name. "content" is the row that places a lesson behind a generic foreign key.
    models: dict[str, Any] = field(default_factory=dict)
    answers: Answers | None = None
    # What each model says for itself, by its name and its fields.
    merit: float = 0

    def with_(self, other: Reading) -> Reading | None:
        for model in other.models.values():
            if any(issubclass(model, m) or issubclass(m, model) for m in self.models.values()):
                return None
        merit, answers = self.merit + other.merit, self.answers or other.answers
        return replace(self, models=self.models | other.models, answers=answers, merit=merit)


def best_reading(candidates: Sequence[Any]) -> Reading:
    links = {link.remote_field.through for model in candidates for link in model._meta.many_to_many}
    free = [model for model in candidates if model not in links and not traits.is_record(model)]
    holds = cache(traits.holds)
    readings = [Reading()]
    for parts in (_questions(free), *(_outer(name, free) for name in ("test", "course", "module"))):
        readings = _extend(readings, list(parts), holds, is_whole=False)
    best = _extend(readings, list(_lessons(free)), holds, is_whole=True)[0]
    if course := best.models.get("course"):
        for model in free:
            if traits.name_score(model, "curriculum") > 2 and traits.many_to_many(model, course):
                return best.with_(Reading({"curriculum": model})) or best
    return best


def _extend(
    readings: list[Reading], parts: list[Reading], holds: Any, *, is_whole: bool
) -> list[Reading]:
    longer = filter(None, (reading.with_(part) for reading in readings for part in parts))
    scored = sorted(
        [*readings, *longer], key=lambda each: -each.merit - _fit(each.models, holds, is_whole)
    )
    return scored[:_BEAM]


def _fit(found: dict[str, Any], holds: Any, is_whole: bool) -> float:
    """How well the models hang together as the entities that they are taken for."""
    course, module, test, question = map(found.get, ("course", "module", "test", "question"))
    lesson = found.get("content") or found.get("lesson")
    fit = 0.0
    if question:
        holders = [test] if test else [found.get("lesson"), module, course]
        is_held = any(holds(each, question) for each in holders if each)
        fit += 3 if is_held else _ADRIFT if test else -2
    if test and any(holds(each, test) for each in (lesson, module, course) if each):
        fit += 0.5
    if module:
        fit += -1.5 if course is None else 2 if holds(course, module) else _ADRIFT
        is_used = any(holds(module, each) for each in (lesson, test) if each)
        fit += -2 if is_whole and not is_used else 0
        # A site's subjects and categories hold its courses, and are no modules.
        if is_whole and not lesson and traits.name_score(module, "module") <= 0:
            fit += _ADRIFT
    if lesson:
        outer = module or course
        fit += 2 if outer and holds(outer, lesson) else _ADRIFT
    return fit


def _questions(free: Sequence[Any]) -> Iterator[Reading]:
    for model in free:
        named = traits.name_score(model, "question")
        if named > 2:
            yield Reading({"question": model}, merit=named)
        for answers in ways_to_answer(model, free):
            if answers.weight > 1 or named > 2:
                option = {"question_option": answers.option} if answers.option else {}
                yield Reading({"question": model, **option}, answers, named + answers.weight)


def _outer(name: str, free: Sequence[Any]) -> Iterator[Reading]:
    for model in free:
        # A model with an unknown name has to earn its place by what it holds.
        yield Reading({name: model}, merit=traits.name_score(model, name) or -1)


def _lessons(free: Sequence[Any]) -> Iterator[Reading]:
    for model in free:
        named = traits.name_score(model, "lesson")
        if generic_link(model):
            for item in traits.text_items(model, free):
                merit = 5 + traits.name_score(item, "lesson")
                yield Reading({"content": model, "lesson": item}, merit=merit)
        elif named > 2:
            yield Reading({"lesson": model}, merit=named + 2 * traits.has_text(model))
        elif traits.has_text(model, required=True):
            yield Reading({"lesson": model}, merit=named + 1)
