"""How drafts scale over real workers, and whether those keep to one rate together.

    TEACHERS_AID_TEST_DATABASE=postgresql python benchmarks/workers.py [--delay SECONDS]

Each teacher hands in a handbook of four sections. `db_worker` processes read and draft them, with
no second reading, through litellm and a provider on loopback that waits a fixed time to reply.
"""

import argparse
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import harness

sys.path.insert(0, str(harness.CHECKOUT))
from django.conf import settings

from tests import settings as suite

settings.configure(
    INSTALLED_APPS=[
        *("django.contrib.auth", "django.contrib.contenttypes", "django_tasks_db"),
        *("teachers_aid", "tests.hosts.school"),
    ],
    MIGRATION_MODULES=dict.fromkeys(["auth", "contenttypes", "teachers_aid"]),
    DATABASES={"default": suite.DATABASES["default"]},
    TASKS={"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}},
    TEACHERS_AID=suite.TEACHERS_AID | {"DRIVER": json.loads(os.environ.get("DRIVER", "null"))},
    USE_TZ=True,
)
harness.set_up()

from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection

from teachers_aid import Scope
from teachers_aid.chat import Message, ToolDefinition
from teachers_aid.drivers import get_driver
from teachers_aid.models import Run
from teachers_aid.reading import read_file
from teachers_aid.runs import control
from tests.support import diligent, markdown

WINDOW = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--delay", type=float, default=4)
    parser.add_argument("--teachers", type=int, default=16)
    parser.add_argument("--rate", type=int, default=90, help="requests a minute; 0 skips that run")
    parser.add_argument("--work-in", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if connection.vendor != "postgresql":
        parser.error("set TEACHERS_AID_TEST_DATABASE=postgresql")
    if options.work_in:
        return work(options.work_in)
    with harness.database(), Provider(options.delay) as provider:
        threading.Thread(target=provider.serve_forever, daemon=True).start()
        teachers = [User.objects.create_superuser(f"t{n}") for n in range(options.teachers)]
        times = []
        for count, rate in [(1, None), (4, None), *[(4, options.rate)] * bool(options.rate)]:
            with workers(count, provider, rate):
                provider.arrivals.clear()
                times.append(draft_all(teachers))
            calls = provider.arrivals
            busiest = max(sum(at <= other < at + WINDOW for other in calls) for at in calls)
            pace = 60 * (len(calls) - 1) / (max(calls) - min(calls))
            print(
                f"{count} worker(s), rate {rate or 'unset'}: {times[-1]:.1f} s, "
                f"{times[0] / times[-1]:.2f}x as fast as one; {len(calls)} calls at {pace:.0f} a "
                f"minute, and at most {busiest} in {WINDOW} s"
            )
    return None


def draft_all(teachers: list[User]) -> float:
    start = time.perf_counter()
    for scope in map(Scope.person, teachers):
        control.start(control.begin(scope, Run.Kind.DRAFT, "Handbook", [markdown()]), scope)
    while Run.objects.exclude(status__in=[Run.Status.DONE, Run.Status.FAILED]).exists():
        time.sleep(0.25)
    if failed := Run.objects.filter(proposal=None).first():
        sys.exit(f"A draft failed: {failed.error}")
    return time.perf_counter() - start


@contextmanager
def workers(count: int, provider: "Provider", rate: int | None) -> Iterator[None]:
    options = {
        "model": "openai/stand-in",
        "api_base": f"http://127.0.0.1:{provider.server_port}/v1",
        "api_key": "none",
        "requests_per_minute": rate,
    }
    driver = {"BACKEND": "teachers_aid.drivers.litellm.LiteLLMDriver", "OPTIONS": options}
    command = [sys.executable, __file__, "--work-in", connection.settings_dict["NAME"]]
    environment = os.environ | {"DRIVER": json.dumps(driver)}
    with ExitStack() as stack:
        started = []
        for _ in range(count):
            worker = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)
            started.append(stack.enter_context(worker))
            stack.callback(worker.terminate)
        if not all(worker.stdout.readline() for worker in started):
            sys.exit("A worker did not start.")
        yield


def work(database: str) -> None:
    connection.settings_dict["NAME"] = database
    # Loading litellm and the readers takes seconds, and a worker does it once in its life.
    read_file(markdown())
    get_driver().send([Message.user("Ready?")])
    print("ready", flush=True)
    call_command("db_worker", "--interval=0.25", "--no-startup-delay", "--no-reload", verbosity=0)


class Provider(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, delay: float) -> None:
        super().__init__(("127.0.0.1", 0), Reply)
        self.delay = delay
        self.arrivals: list[float] = []


class Reply(BaseHTTPRequestHandler):
    server: Provider

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        calls = []
        if tools := [each["function"] for each in request.get("tools", [])]:
            self.server.arrivals.append(time.monotonic())
            time.sleep(self.server.delay)
            messages = [Message.user(each["content"] or "") for each in request["messages"]]
            offered = [ToolDefinition(tool["name"], "", tool["parameters"]) for tool in tools]
            for id, call in enumerate(diligent(messages, offered).tool_calls):
                function = {"name": call.name, "arguments": json.dumps(call.arguments)}
                calls.append({"id": f"call{id}", "type": "function", "function": function})
        message = {"role": "assistant", "content": "Here.", "tool_calls": calls or None}
        body = json.dumps({"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]})
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments: object) -> None:
        pass


if __name__ == "__main__":
    main()
