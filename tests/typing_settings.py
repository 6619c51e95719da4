"""For mypy's Django plugin: the app alone, so that it does not follow imports into the tests."""

INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes", "teachers_aid"]
