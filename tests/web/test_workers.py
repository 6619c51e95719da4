import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from django.db import connection

from teachers_aid.models import Proposal
from teachers_aid.models.workspace import Run
from tests.web.support import items

CHECKOUT = Path(__file__).parents[2]


def wait_for(find):
    deadline = time.monotonic() + 90
    while not (found := find()):
        assert time.monotonic() < deadline, "The workers got no further."
        time.sleep(0.1)
    return found


@pytest.mark.skipif(connection.vendor != "postgresql", reason="needs PostgreSQL")
@pytest.mark.django_db(transaction=True)
def test_two_workers_of_which_one_is_killed_end_with_one_complete_plan(api, tmp_path):
    log = tmp_path / "calls"
    log.touch()
    database = connection.settings_dict["NAME"]
    command = [sys.executable, "-m", "tests.web.worker", database, str(log)]

    def calls():
        return [line.split() for line in log.read_text().splitlines()]

    api.post("start_run", api.plan_draft()["id"])
    with ExitStack() as stack:
        stack.callback(forget_the_queue)
        subprocess.run([*command, "queue"], cwd=CHECKOUT, check=True)
        workers = {}
        for _ in range(2):
            worker = stack.enter_context(subprocess.Popen([*command, "work"], cwd=CHECKOUT))
            stack.callback(worker.kill)
            workers[str(worker.pid)] = worker
        [doomed] = wait_for(lambda: [pid for pid, opening in calls() if opening == "Leave"])
        workers.pop(doomed).kill()
        # No page is open: the other worker must notice by itself.
        wait_for(Run.objects.exclude(status="going").exists)

    [survivor] = workers
    assert calls() == [
        [doomed, "Tie"],
        [doomed, "Clamp"],
        [doomed, "Leave"],
        [survivor, "Leave"],
        [survivor, "Cool"],
    ]
    review = api.get("review", Proposal.objects.get().pk)
    assert (len(items(review, "lesson")), len(items(review, "question"))) == (4, 8)


def forget_the_queue():
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            if "dbtaskresult" in table or table == "django_migrations":
                cursor.execute(f'DROP TABLE "{table}"')
