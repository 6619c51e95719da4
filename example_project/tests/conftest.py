import pytest
from school.models import Course


@pytest.fixture(autouse=True)
def _quick_passwords(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture(autouse=True)
def media(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"
    settings.MEDIA_ROOT.mkdir()
    return settings.MEDIA_ROOT


@pytest.fixture
def course(db):
    return Course.objects.create(title="Knife skills", slug="knives", is_published=True)


@pytest.fixture
def learner(client, django_user_model):
    user = django_user_model.objects.create_user("learner")
    client.force_login(user)
    return user
