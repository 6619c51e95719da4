"""CPU time for approving and applying the questions of a sheet, for 500 and for 5,000.

    python benchmarks/approving.py

Each figure is the median of 9 small or 3 large runs, taken in turns. The questions go into a test
that has an attempt. Exits 1 if ten times the questions take more than 12 times as long.
"""

import gc
import sys
from collections import defaultdict
from statistics import median

import harness

harness.set_up()

from django.contrib.auth.models import User
from django.db import transaction

from teachers_aid import Attachment, ChangePlan, Proposals, Scope, TeachersAid
from tests.hosts.school import models as school

MOST_GROWTH = 12
SMALL, LARGE = 500, 5_000
ROUNDS = 3
SCOPE = Scope.shell("benchmark")


def imported(count: int, test: school.Test) -> ChangePlan:
    rows = (
        f"What is {n} + {n}?,{2 * n},{2 * n + 1},{2 * n + 2},{2 * n + 3},A" for n in range(count)
    )
    sheet = "\n".join(["Question,A,B,C,D,Answer", *rows])
    file = Attachment.from_bytes(sheet.encode(), "bank.csv")
    return TeachersAid(SCOPE).import_questions(file, test.pk).plan


def seconds(count: int, plan: ChangePlan) -> dict[str, float]:
    proposals, taken = Proposals(SCOPE), {}
    with transaction.atomic():
        proposal = proposals.create(plan)
        digest = proposal.digest
        for name, work in {
            "approve": lambda: proposals.approve(proposal.id, digest),
            "apply": lambda: proposals.apply(proposal.id),
        }.items():
            gc.collect()
            taken[name] = harness.cpu_seconds(work)
        assert school.Option.objects.filter(is_correct=True).count() == count
        transaction.set_rollback(True)
    return taken


def measure() -> bool:
    test = school.Course.objects.create(is_published=False).tests.create(title="Sums")
    test.attempts.create(learner=User.objects.create(username="learner"))
    plans = {count: imported(count, test) for count in (SMALL, LARGE)}
    times = defaultdict(list)
    for count in (*[SMALL] * 3, LARGE) * ROUNDS:
        for name, taken in seconds(count, plans[count]).items():
            times[name, count].append(taken)
    growth = {}
    for name in ("approve", "apply"):
        few, many = (median(times[name, count]) for count in plans)
        growth[name] = many / few
        print(f"{name:7} {SMALL} questions {few:.2f} s, {LARGE:,} {many:.2f} s: {many / few:.1f}x")
    return max(growth.values()) <= MOST_GROWTH


if __name__ == "__main__":
    with harness.database():
        met = measure()
    sys.exit(not met)
