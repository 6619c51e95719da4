import pytest


@pytest.fixture
def uploads(settings):
    def configure(**values):
        settings.TEACHERS_AID = {"UPLOADS": values}

    return configure


@pytest.fixture
def without_ocr(in_this_process, monkeypatch):
    monkeypatch.setattr("teachers_aid.reading.pdf.ocr.is_installed", lambda: False)


@pytest.fixture
def in_this_process(uploads):
    """For a test that patches a reader: a child process would not see the patch."""
    uploads(MAX_SECONDS=None, MAX_MEMORY=None)
