"""Applies plans from several processes at once, in a database of its own, and reports as JSON.

    python -m tests.test_hosts.processes FOLDER

It is a program so that its processes are forked from one that has no threads and no open test
transaction.
"""

import json
import multiprocessing
import os
import signal
import sys
import time
from pathlib import Path

import django
from django.db import connection
from django.db.models.signals import post_save
from django.test import override_settings

import teachers_aid
from teachers_aid import ChangeOperation, ChangePlan, Scope, TeachersAidError
from tests import settings

PROCESSES = 8
forking = multiprocessing.get_context("fork")


def course_plan(title):
    create = ChangeOperation.create
    lessons = (create("lesson", {"module": "$m", "title": f"Lesson {n}"}) for n in range(20))
    module = create("module", {"course": "$c", "title": "Module"}, "m")
    return ChangePlan([create("course", {"title": title}, "c"), module, *lessons])


def apply(plan):
    teachers_aid.PlanApplier(Scope.system()).apply(plan)


def approved(plan):
    proposals = teachers_aid.Proposals(Scope.shell("ada"))
    proposal = proposals.create(plan)
    proposals.approve(proposal.id, proposal.digest)
    return lambda: proposals.apply(proposal.id)


def at_once(jobs):
    """What each job came to, in a process of its own."""
    start, answers = forking.Barrier(len(jobs)), forking.SimpleQueue()

    def run(job):
        connection.ensure_connection()
        start.wait(timeout=60)
        try:
            job()
        except TeachersAidError as error:
            answers.put(f"{type(error).__name__}: {error}")
        else:
            answers.put("applied")

    connection.close()
    processes = [forking.Process(target=run, args=[job]) for job in jobs]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    return sorted(answers.get() if p.exitcode == 0 else f"exit {p.exitcode}" for p in processes)


def dying(job):
    def die(instance, **kwargs):
        if getattr(instance, "title", "") == "Lesson 10":
            os.kill(os.getpid(), signal.SIGKILL)

    def run():
        post_save.connect(die)
        job()

    return run


def outcome(title, jobs):
    from tests.hosts.school.models import Course, Lesson

    answers = at_once(jobs)
    return {
        "answers": answers,
        "slugs": sorted(Course.objects.filter(title=title).values_list("slug", flat=True)),
        "lessons": Lesson.objects.filter(module__course__title=title).count(),
    }


def scenarios():
    one, fragile = course_plan("One"), approved(course_plan("Fragile"))
    twins = [lambda: apply(course_plan("Twin")), approved(course_plan("Twin"))]
    return {
        "one plan": outcome("One", [lambda: apply(one)] * PROCESSES),
        "one proposal": outcome("Two", [approved(course_plan("Two"))] * PROCESSES),
        "killed": outcome("Fragile", [dying(fragile)]),
        "after the kill": outcome("Fragile", [fragile]),
        "one slug": outcome("Twin", twins),
    }


def tenants_apply(tenant, title, meanwhile=lambda: None):
    """`meanwhile` is called when the course is written and the plan is not yet committed."""
    from tests.hosts.syllabus.models import Course

    def job():
        post_save.connect(lambda **kwargs: meanwhile(), sender=Course, weak=False)
        proposals = teachers_aid.Proposals(Scope.shell("ada", tenant))
        proposal = proposals.create(
            ChangePlan([ChangeOperation.create("course", {"title": title})])
        )
        proposals.approve(proposal.id, proposal.digest)
        proposals.apply(proposal.id)

    return job


@override_settings(
    TEACHERS_AID={"ENTITIES": {"course": {"model": "syllabus.Course", "tenant": "tenant_id"}}}
)
def tenant_scenarios():
    from tests.hosts.syllabus.models import Course

    begun, overtaken = forking.Event(), forking.Event()

    def wait_to_be_overtaken():
        begun.set()
        assert overtaken.wait(20), "the other tenant had to wait"

    def overtake():
        begun.wait(20)
        tenants_apply("b", "Short")()
        overtaken.set()

    racing = [tenants_apply(tenant, "Same", lambda: time.sleep(0.2)) for tenant in "abcd"]
    return {
        "long and short": at_once([tenants_apply("a", "Long", wait_to_be_overtaken), overtake]),
        "one slug, four tenants": [
            at_once(racing),
            list(Course.objects.filter(title="Same").values_list("slug", "tenant_id")),
        ],
    }


def main(folder):
    database = settings.DATABASES["default"]
    is_file = "sqlite" in database["ENGINE"]
    # Several of pytest's workers may be here at once.
    name = str(Path(folder, "site.sqlite3")) if is_file else f"test_processes_{os.getpid()}"
    database["TEST"] = database.get("TEST", {}) | {"NAME": name, "MIGRATE": False}
    settings.INSTALLED_APPS[:] = [
        *("django.contrib.auth", "django.contrib.contenttypes", "teachers_aid"),
        *("tests.hosts.school", "tests.hosts.syllabus"),
    ]
    os.environ["DJANGO_SETTINGS_MODULE"] = settings.__name__
    django.setup()
    original = database["NAME"]
    connection.creation.create_test_db(verbosity=0, autoclobber=True)
    try:
        print(json.dumps(scenarios() | ({} if is_file else tenant_scenarios())))
    finally:
        connection.creation.destroy_test_db(original, verbosity=0)


if __name__ == "__main__":
    main(sys.argv[1])
