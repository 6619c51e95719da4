"""A small course site that runs on your own computer. It is not set up for the open internet."""

import os
import secrets
from pathlib import Path
from typing import Any

import django

BASE_DIR = Path(__file__).resolve().parent.parent
DATABASE_PATH = Path(os.environ.get("EXAMPLE_DATABASE") or BASE_DIR / "var" / "db.sqlite3")


def _secret_key(path: Path) -> str:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(secrets.token_urlsafe(50))
    return path.read_text()


SECRET_KEY = _secret_key(DATABASE_PATH.with_name(f"{DATABASE_PATH.name}.key"))
DEBUG = True
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    # Django 6 has the Tasks framework built in.
    *(["django_tasks"] if django.VERSION < (6,) else []),
    "django_tasks_db",
    "teachers_aid",
    "school",
    "automations",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
ROOT_URLCONF = "config.urls"
STATIC_URL = "static/"
MEDIA_URL = "/media/"
MEDIA_ROOT = DATABASE_PATH.with_name(f"{DATABASE_PATH.name}.media")
TIME_ZONE = "UTC"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "school:home"

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATABASE_PATH,
        # The web process and the worker both write, so each waits for the other's lock.
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }
}
TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}

_console = "django.core.mail.backends.console.EmailBackend"
if django.VERSION >= (6, 1):
    MAILERS = {"default": {"BACKEND": _console}}
else:
    EMAIL_BACKEND = _console

_driver: dict[str, Any] = {"BACKEND": "teachers_aid.drivers.local.LocalDriver"}
if _model := os.environ.get("TEACHERS_AID_MODEL"):
    _driver = {
        "BACKEND": "teachers_aid.drivers.litellm.LiteLLMDriver",
        "OPTIONS": {"model": _model, "api_base": os.environ.get("TEACHERS_AID_API_BASE") or None},
    }

TEACHERS_AID: dict[str, Any] = {
    "DRIVER": _driver,
    "ENTITIES": {
        "curriculum": {
            "model": "school.Curriculum",
            "markup": {"title": "text", "summary": "text"},
        },
        "course": {"model": "school.Course", "markup": {"title": "text", "summary": "text"}},
        "module": {"model": "school.Module", "markup": {"title": "text"}},
        "lesson": {"model": "school.Lesson", "markup": {"title": "text", "body": "markdown"}},
        "test": {"model": "school.Test", "markup": {"title": "text"}},
        "question": {
            "model": "school.Question",
            "markup": {"prompt": "text", "explanation": "text"},
        },
        "question_option": {
            "model": "school.Option",
            "markup": {"text": "text", "feedback": "text"},
        },
        "flow": {
            "model": "automations.Flow",
            "draft": {"is_active": False},
            "markup": {"name": "text", "description": "text"},
        },
        "node": {"model": "automations.Node", "markup": {"name": "text"}},
        "edge": "automations.Edge",
    },
    "RELATIONS": {"curriculum": ["courses"]},
    "VOCABULARY": {"flow": "automation"},
    "PROMPT_FACTS": "automations.authoring.prompt_facts",
    "PLAN_VALIDATOR": "automations.authoring.validate_plan",
    "RUN_DATA": "config.run_data.store",
}
