"""CPU time for applying a plan, beside a plain save() loop that writes the same rows.

    python benchmarks/applying.py

Each figure is the median of 9 small or 3 large runs, taken in turns, each in a transaction that
is then rolled back. Exits 1 if Proposals.apply misses a goal.
"""

import gc
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from statistics import median
from typing import Any

import harness

harness.set_up()

from django.db import transaction
from django.db.models.signals import post_save

from teachers_aid import ChangeOperation, ChangePlan, PlanApplier, Proposals, Scope
from teachers_aid.catalog import get_catalog

MOST_OVERHEAD = 2
MOST_GROWTH = 12
SMALL, LARGE = 1_000, 10_000
ROUNDS = 3
SCOPE = Scope.shell("benchmark")
BODY = "Keep the **guard** closed while the spindle turns, and wear goggles throughout.\n\n" * 20
# An entity, its ref, and its values, where a key's value is the ref of an earlier row.
Row = tuple[str, str, dict[str, Any]]
Work = Callable[[], object]


def flat(size: int) -> Iterator[Row]:
    """Lessons in one module."""
    yield "course", "c", {"title": "Course"}
    yield "module", "m", {"title": "Module", "course": "c"}
    for number in range(size - 2):
        yield "lesson", f"l{number}", {"title": f"Lesson {number}", "body": BODY, "module": "m"}


def course(size: int) -> Iterator[Row]:
    """Courses of 3 modules, each with 6 lessons and a test of 5 questions with 4 options."""
    for c in (f"c{number}" for number in range(size // 100)):
        yield "course", c, {"title": f"Course {c}"}
        for m in (f"{c}m{number}" for number in range(3)):
            yield "module", m, {"title": f"Module {m}", "course": c}
            for number in range(6):
                yield "lesson", f"{m}l{number}", {"title": "Lesson", "body": BODY, "module": m}
            yield "test", f"{m}t", {"title": "Test", "module": m}
            for q in (f"{m}q{number}" for number in range(5)):
                yield "question", q, {"prompt": "When is the guard closed?", "test": f"{m}t"}
                for number in range(4):
                    values = {"text": f"Answer {number}", "is_correct": not number, "question": q}
                    yield "question_option", f"{q}o{number}", values


def watched(size: int) -> Iterator[Row]:
    """The same, on a site with a receiver for every model, so that no rows go in together."""
    return course(size)


def receiver(**kwargs: Any) -> None:
    pass


def save_loop(rows: list[Row]) -> Work:
    """It is given the slugs and positions that the applier has to work out."""
    entities, prepared = get_catalog().entities, []
    for number, (name, ref, values) in enumerate(rows):
        extra = {"course": {"slug": ref}, "test": {}}.get(name, {"order": number})
        own = {key: value for key, value in values.items() if key not in entities} | extra
        links = {key: value for key, value in values.items() if key in entities}
        prepared.append((entities[name].model, ref, own, links))

    def work() -> None:
        saved = {}
        for model, ref, own, links in prepared:
            saved[ref] = model(**own, **{key: saved[value] for key, value in links.items()})
            saved[ref].save()

    return work


def as_plan(rows: list[Row]) -> ChangePlan:
    entities, plan = get_catalog().entities, ChangePlan()
    for name, ref, values in rows:
        attributes = {k: f"${value}" if k in entities else value for k, value in values.items()}
        plan.add(ChangeOperation.create(name, attributes, ref))
    return plan


def plan_applier(rows: list[Row]) -> Work:
    plan = as_plan(rows)
    return lambda: PlanApplier(SCOPE).apply(plan)


def proposals_apply(rows: list[Row]) -> Work:
    proposals = Proposals(SCOPE)
    proposal = proposals.create(as_plan(rows))
    proposals.approve(proposal.id, proposal.digest)
    return lambda: proposals.apply(proposal.id)


def seconds(prepare: Callable[[list[Row]], Work], rows: list[Row]) -> float:
    with transaction.atomic():
        work = prepare(rows)
        gc.collect()
        taken = harness.cpu_seconds(work)
        stored = sum(entity.model.objects.count() for entity in get_catalog())
        assert stored == len(rows), f"{prepare.__name__} wrote {stored} of {len(rows)} rows"
        transaction.set_rollback(True)
    return taken


def measure(shape: Callable[[int], Iterator[Row]]) -> bool:
    ways = (save_loop, plan_applier, proposals_apply)
    sizes = {size: list(shape(size)) for size in (SMALL, LARGE)}
    times: dict[tuple[int, Any], list[float]] = defaultdict(list)
    if shape is watched:
        post_save.connect(receiver)
    for _ in range(ROUNDS):
        for size in (*[SMALL] * 3, LARGE):
            for way in ways:
                times[size, way].append(seconds(way, sizes[size]))
    small, large = ([median(times[size, way]) for way in ways] for size in sizes)
    for size, (plain, applier, stored) in zip(sizes, (small, large), strict=True):
        print(
            f"{shape.__name__:7} {size:6,} rows: save() {plain * 1000:5.0f} ms, "
            f"PlanApplier {applier * 1000:5.0f} ms ({applier / plain:.2f}x), "
            f"Proposals.apply {stored * 1000:5.0f} ms ({stored / plain:.2f}x)"
        )
    growth = [many / few for few, many in zip(small, large, strict=True)]
    print(f"{shape.__name__:7} ten times the rows:", ", ".join(f"{each:.1f}x" for each in growth))
    post_save.disconnect(receiver)
    overhead = max(small[2] / small[0], large[2] / large[0])
    # There the saves alone take as long as the loop, so the overhead is only reported.
    return (shape is watched or overhead <= MOST_OVERHEAD) and growth[2] <= MOST_GROWTH


if __name__ == "__main__":
    with harness.database():
        met = [measure(shape) for shape in (flat, course, watched)]
    sys.exit(not all(met))
