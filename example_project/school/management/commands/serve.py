import os
import secrets
import signal
import socket
import subprocess
import sys
import time
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.urls import reverse

from teachers_aid import Proposals, Scope

HOST = "127.0.0.1"
USERNAME = "teacher"


class Command(BaseCommand):
    help = "Run the site on loopback, with a task worker beside it and a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        _require_free(port)
        teacher, password = _reset_teacher()
        url = f"http://{HOST}:{port}{_first_page(teacher)}"
        for name in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(name, signal.default_int_handler)
        with (
            suppress(KeyboardInterrupt),
            _running("db_worker", "--no-reload", "--verbosity=0") as worker,
            _running("runserver", "--noreload", f"{HOST}:{port}") as server,
        ):
            announced = False
            while worker.poll() is None and server.poll() is None:
                if not announced and (announced := _is_listening(port)):
                    self._announce(url, password)
                time.sleep(0.2)
            raise CommandError("The server or its worker stopped.")

    def _announce(self, url: str, password: str) -> None:
        self.stdout.write(f"\nOpen {url}\n  Username: {USERNAME}\n  Password: {password}\n\n")
        self.stdout.flush()
        # Without a desktop, a text browser would take over the terminal.
        desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
        if desktop and self.stdout.isatty():
            webbrowser.open(url)


def _reset_teacher() -> tuple[User, str]:
    rights = {"is_staff": True, "is_superuser": True}
    teacher, _ = User.objects.get_or_create(username=USERNAME, defaults=rights)
    password = secrets.token_urlsafe(12)
    teacher.set_password(password)
    teacher.save()
    return teacher, password


def _first_page(teacher: User) -> str:
    waiting = Proposals(Scope.person(teacher)).all().filter(status__in=["pending", "approved"])
    if newest := waiting.first():
        return reverse("teachers_aid:review", args=[newest.pk])
    return reverse("teachers_aid:home")


def _require_free(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Port {port} is not free; try `make serve PORT=8001`.") from error


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


@contextmanager
def _running(*arguments: str) -> Iterator["subprocess.Popen[bytes]"]:
    process = subprocess.Popen([sys.executable, settings.BASE_DIR / "manage.py", *arguments])
    try:
        yield process
    finally:
        process.terminate()
        # A worker would finish its task first, but a run loses no finished section by a kill.
        with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
            process.wait(timeout=3)
        process.kill()
        process.wait()
