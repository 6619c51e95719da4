from types import SimpleNamespace

import pytest
from django.contrib.auth.models import Permission

from teachers_aid import Scope
from tests.hosts.school import models as school

# Fixtures by which a test is known to touch the database, Django or a browser.
_TOUCHES = {
    "database": {"db", "transactional_db", "live_server"},
    "django": {"settings", "client", "rf"},
    "browser": {"open_page"},
}


def pytest_configure(config):
    for mark in _TOUCHES:
        config.addinivalue_line("markers", f"{mark}: state it only where no fixture shows it")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """CI repeats only these tests on further databases and on the other Django."""
    for item in items:
        marks = {mark for mark, fixtures in _TOUCHES.items() if fixtures & set(item.fixturenames)}
        if item.get_closest_marker("django_db") or item.get_closest_marker("database"):
            marks.add("database")
        if "database" in marks:
            marks.add("django")
        for mark in marks:
            item.add_marker(mark)


@pytest.fixture
def configure(settings):
    """Change some keys of TEACHERS_AID. An entity's name changes that entity's keys."""

    def configure(**changes):
        config = {**settings.TEACHERS_AID}
        for key, value in changes.items():
            if key.isupper():
                config[key] = value
                continue
            old = config["ENTITIES"].get(key, {})
            old = {"model": old} if isinstance(old, str) else old
            config["ENTITIES"] = {**config["ENTITIES"], key: {**old, **value}}
        settings.TEACHERS_AID = config

    return configure


@pytest.fixture
def make_user(db, django_user_model):
    """make_user("ada", "school.add_course", "teachers_aid.*")"""

    def make_user(name, *permissions, **fields):
        user = django_user_model.objects.create_user(name, password="secret", **fields)
        for app, codename in (permission.split(".") for permission in permissions):
            granted = Permission.objects.filter(content_type__app_label=app)
            granted = granted if codename == "*" else [granted.get(codename=codename)]
            user.user_permissions.add(*granted)
        return user

    return make_user


@pytest.fixture
def teacher(make_user):
    return make_user("teacher", "school.*", "teachers_aid.*", is_staff=True)


@pytest.fixture
def scope(teacher):
    return Scope.person(teacher)


@pytest.fixture
def site(db):
    """An unpublished course with one row of each kind."""
    course = school.Course.objects.create(title="Lab safety", slug="lab", is_published=False)
    module = school.Module.objects.create(course=course, title="Fire", order=1)
    lesson = school.Lesson.objects.create(module=module, title="Exits", body="Walk.", order=1)
    test = school.Test.objects.create(module=module, title="Fire test")
    question = school.Question.objects.create(test=test, prompt="Where do we meet?", order=1)
    right = question.options.create(text="The car park", is_correct=True, order=1)
    wrong = question.options.create(text="The canteen", order=2)
    return SimpleNamespace(
        course=course,
        module=module,
        lesson=lesson,
        test=test,
        question=question,
        right=right,
        wrong=wrong,
    )
