import pytest

from tests.pictures.support import Media


@pytest.fixture
def media(settings, tmp_path):
    settings.MEDIA_ROOT, settings.MEDIA_URL = tmp_path / "media", "/media/"
    return Media(settings.MEDIA_ROOT)
