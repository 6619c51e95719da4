"""The suite runs on stand-in hosts, with the example site absent."""

import os
from pathlib import Path

SECRET_KEY = "tests"
USE_TZ = True
ROOT_URLCONF = "tests.urls"
STATIC_URL = "/static/"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

_HOSTS = sorted(path.parent.name for path in Path(__file__).parent.glob("hosts/*/models.py"))
INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "teachers_aid",
    *(f"tests.hosts.{name}" for name in _HOSTS),
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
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


def _database(name):
    kind = os.environ.get("TEACHERS_AID_TEST_DATABASE")
    # libpq's own variables (PGHOST, PGPORT, PGUSER, PGDATABASE) say where the server is.
    if kind == "postgresql":
        prefix = os.environ.get("PGDATABASE", "teachers_aid")
        return {"ENGINE": "django.db.backends.postgresql", "NAME": f"{prefix}_{name}"}
    # Likewise MYSQL_UNIX_PORT, or MYSQL_HOST and MYSQL_TCP_PORT, with MYSQL_PWD.
    if kind == "mysql":
        return {
            "ENGINE": "django.db.backends.mysql",
            "NAME": f"{os.environ.get('MYSQL_DATABASE', 'teachers_aid')}_{name}",
            "HOST": os.environ.get("MYSQL_UNIX_PORT") or os.environ.get("MYSQL_HOST", ""),
            "USER": os.environ.get("MYSQL_USER", "root"),
            "TEST": {"CHARSET": "utf8mb4"},
        }
    return {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}


DATABASES = {"default": _database("default"), "other": _database("other")}

TEACHERS_AID = {
    "ENTITIES": {
        "curriculum": "school.Curriculum",
        "course": "school.Course",
        "module": "school.Module",
        "lesson": "school.Lesson",
        "test": "school.Test",
        "question": "school.Question",
        "question_option": "school.Option",
    },
    "RELATIONS": {"curriculum": ["courses"]},
}
