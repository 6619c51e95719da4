"""Real Wagtail and django-modeltranslation, which would slow the start of every other test.

pytest tests/packages --ds tests.packages.settings
"""

from tests.settings import *  # noqa: F403
from tests.settings import INSTALLED_APPS, MIDDLEWARE

INSTALLED_APPS = [
    "modeltranslation",
    *(app for app in INSTALLED_APPS if not app.startswith("tests.")),
    *(f"wagtail.{name}" for name in ("users", "documents", "images", "search", "admin")),
    "wagtail",
    "taggit",
    "tests.hosts.school",
    "tests.packages.pages",
    "tests.packages.translated",
]
MIDDLEWARE = [*MIDDLEWARE, "django.middleware.locale.LocaleMiddleware"]
ROOT_URLCONF = "tests.packages.urls"
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "French")]
WAGTAIL_SITE_NAME = "School"
WAGTAILADMIN_BASE_URL = "http://testserver"
# Its full-text tables come from migrations, which the tests do not run.
WAGTAILSEARCH_BACKENDS = {"default": {"BACKEND": "wagtail.search.backends.database.fallback"}}
