"""CPU time for importing a sheet again, and for an undo beside the apply that it reverses.

    python benchmarks/importing.py [QUESTIONS]

Each figure is the median of 3 runs, taken in turns, each in a transaction that is then rolled
back. The sheet is read beforehand. Exits 1 if a goal is missed.
"""

import gc
import sys
from collections import defaultdict
from collections.abc import Callable
from statistics import median
from typing import Any

import harness

harness.set_up()

from django.db import transaction

from teachers_aid import Attachment, Proposals, Scope, TeachersAid
from teachers_aid.reading import read_file
from tests.hosts.school import models as school

MOST_GROWTH = 12
MOST_UNDO = 2
ROUNDS = 3
SCOPE = Scope.shell("benchmark")


def sheet(size: int, key: str) -> Any:
    rows = (
        f"What goes on shelf {n}?,Nails {n},Glue {n},Tape {n},Wire {n},{key}" for n in range(size)
    )
    text = "\n".join(["Question,A,B,C,D,Answer", *rows])
    return read_file(Attachment.from_bytes(text.encode(), "bank.csv"))


def run(size: int, times: dict[tuple[str, int], list[float]]) -> None:
    def timed(name: str, work: Callable[[], Any]) -> Any:
        made = []
        gc.collect()
        times[name, size].append(harness.cpu_seconds(lambda: made.append(work())))
        return made[0]

    def applied(name: str, proposal: Any) -> Any:
        proposals.approve(proposal.id, proposal.digest)
        timed(name, lambda: proposals.apply(proposal.id))
        return proposal

    aid, proposals = TeachersAid(SCOPE), Proposals(SCOPE)
    course = school.Course.objects.create(title="Stores", slug="stores", is_published=False)
    test = course.tests.create(title="Shelves").pk
    first, corrected = sheet(size, "A"), sheet(size, "B")
    draft = applied("apply", proposals.create(aid.import_questions(first, test).plan))
    assert not timed("import unchanged", lambda: aid.import_questions(first, test)).has_proposals
    result = timed("import with new keys", lambda: aid.import_questions(corrected, test))
    assert f"{size} changed" in result.reply, result.reply
    change = applied("apply new keys", proposals.create(result.plan))
    applied("undo new keys", timed("propose undo new keys", lambda: proposals.undo(change.id)))
    applied("undo", timed("propose undo", lambda: proposals.undo(draft.id)))
    assert not school.Question.objects.exists()


def measure(large: int) -> bool:
    small = large // 10
    times: dict[tuple[str, int], list[float]] = defaultdict(list)
    for size in (small, large) * ROUNDS:
        with transaction.atomic():
            run(size, times)
            transaction.set_rollback(True)
    taken = {key: median(each) for key, each in times.items()}
    met = []
    for name in ("import unchanged", "import with new keys"):
        growth = taken[name, large] / taken[name, small]
        print(f"{name}: {large:,} questions {taken[name, large]:.2f} s, {growth:.1f}x a tenth")
        met.append(growth <= MOST_GROWTH)
    for what in ("", " new keys"):
        apply, undo, propose = (
            taken[f"{n}{what}", large] for n in ("apply", "undo", "propose undo")
        )
        print(
            f"apply{what or ' new questions'} {apply:.2f} s: its undo takes {propose / apply:.2f}x "
            f"to propose and {undo / apply:.2f}x to apply"
        )
        met.append(max(undo, propose) <= MOST_UNDO * apply)
    return all(met)


if __name__ == "__main__":
    with harness.database():
        sys.exit(not measure(int(sys.argv[1]) if len(sys.argv) > 1 else 5_000))
