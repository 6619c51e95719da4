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
from pathlib import Path

import django
from django.db import connection
from django.db.models.signals import post_save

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


def main(folder):
    database = settings.DATABASES["default"]
    is_file = "sqlite" in database["ENGINE"]
    name = str(Path(folder, "site.sqlite3")) if is_file else f"test_{database['NAME']}_processes"
    database["TEST"] = {"NAME": name, "MIGRATE": False}
    settings.INSTALLED_APPS[:] = [
        *("django.contrib.auth", "django.contrib.contenttypes", "teachers_aid"),
        "tests.hosts.school",
    ]
    os.environ["DJANGO_SETTINGS_MODULE"] = settings.__name__
    django.setup()
    original = database["NAME"]
    connection.creation.create_test_db(verbosity=0, autoclobber=True)
    try:
        print(json.dumps(scenarios()))
    finally:
        connection.creation.destroy_test_db(original, verbosity=0)


if __name__ == "__main__":
    main(sys.argv[1])
