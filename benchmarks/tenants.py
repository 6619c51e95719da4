"""Wall time for a small apply while a long one is going, in the same tenant and in another.

    TEACHERS_AID_TEST_DATABASE=postgresql python benchmarks/tenants.py

The long one waits in a receiver of the site's, so the two do not compete for a processor. Exits 1
if another tenant's apply takes more than a quarter of that wait.
"""

import sys
import threading
import time

import harness

harness.set_up()

from django.db import connection
from django.db.models.signals import post_save
from django.test import override_settings

from teachers_aid import ChangeOperation, ChangePlan, PlanApplier, Scope
from tests.hosts.syllabus.models import Course

WAIT = 3
SETTINGS = {"ENTITIES": {"course": {"model": "syllabus.Course", "tenant": "tenant_id"}}}
begun = threading.Event()


def dawdle(instance: Course, **kwargs: object) -> None:
    if instance.title == "Long":
        begun.set()
        time.sleep(WAIT)


def apply(tenant: str, title: str) -> float:
    start = time.perf_counter()
    plan = ChangePlan([ChangeOperation.create("course", {"title": title})])
    PlanApplier(Scope.system(tenant)).apply(plan)
    connection.close()
    return time.perf_counter() - start


def beside_a_long_one(tenant: str) -> float:
    begun.clear()
    long = threading.Thread(target=apply, args=["acme", "Long"])
    long.start()
    begun.wait()
    taken = apply(tenant, "Short")
    long.join()
    return taken


if __name__ == "__main__":
    if connection.vendor == "sqlite":
        sys.exit("SQLite has one writer. Set TEACHERS_AID_TEST_DATABASE.")
    post_save.connect(dawdle, sender=Course)
    with harness.database(), override_settings(TEACHERS_AID=SETTINGS):
        same, other = beside_a_long_one("acme"), beside_a_long_one("globex")
        alone = apply("initech", "Short")
    print(f"Alone {alone:.2f} s. Beside an apply of {WAIT} s:")
    print(f"in the same tenant {same:.2f} s, in another {other:.2f} s")
    sys.exit(other > WAIT / 4)
