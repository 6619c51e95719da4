from io import BytesIO

import pypdfium2
import pytest

from teachers_aid import TeachersAid
from teachers_aid.reading.pdf import ocr
from tests.reading.samples import attachment, outline, pdf, read, refusal, scanned, texts

FIRST = "Leave through the north door when the alarm sounds, and gather"
SECOND = "beside the bicycle shed within 3 minutes."
needs_ocr = pytest.mark.skipif(not ocr.is_installed(), reason="the extra `ocr` is absent")


@pytest.fixture
def engine_sees(configure, monkeypatch):
    """Stands in for the engine, which is too large for every test run."""
    configure(UPLOADS={"MAX_SECONDS": None, "MAX_MEMORY": None})

    def engine_sees(score):
        def box(top, height, right):
            return [[100, top], [right, top], [right, top + height], [100, top + height]]

        lines = [
            (box(300, 50, 400), "Fire"),
            (box(380, 28, 1000), FIRST),
            (box(410, 27, 700), SECOND),
        ]
        monkeypatch.setattr(ocr, "is_installed", lambda: True)
        monkeypatch.setattr(ocr, "_text_boxes", lambda pixels: [(*x, score) for x in lines])

    return engine_sees


def test_a_scans_lessons_are_flagged(engine_sees, scope):
    engine_sees(0.99)

    file = attachment("scan.pdf", pdf(scanned))
    result = TeachersAid(scope).draft([file], lessons="verbatim", questions=0)

    (lesson,) = (each for each in result.plan.operations if each.entity == "lesson")
    assert f"{FIRST} {SECOND}" in lesson.attributes["body"]
    assert "ocr" in [flag.code for flag in lesson.flags]
    assert "page 1 had to be read by OCR" in result.reply


def test_what_the_engine_only_guesses_at_is_refused(engine_sees):
    engine_sees(0.6)

    assert "OCR made out no print" in refusal("scan.pdf", pdf(scanned))


def test_a_scan_of_too_many_pages_is_refused_before_any_is_read(engine_sees, monkeypatch):
    engine_sees(0.99)
    monkeypatch.setattr(ocr, "MAX_PAGES", 1)

    assert "at most 1 pages" in refusal("scan.pdf", pdf(scanned, scanned))


@pytest.mark.usefixtures("without_ocr")
def test_without_the_extra_the_refusal_names_it():
    assert "teachers-aid[ocr]" in refusal("scan.pdf", pdf(scanned))


@needs_ocr
@pytest.mark.parametrize("kind", ["PDF", "PNG"])
def test_the_real_engine_reads_print(kind):
    printed = pdf([(700, "Fire drill", 20), (670, FIRST), (656, SECOND)])
    pypdfium2.PdfDocument(printed)[0].render(scale=2).to_pil().save(scan := BytesIO(), kind)

    document = read(f"scan.{kind}", scan.getvalue())

    assert outline(document) == [(1, "Fire drill")]
    assert texts(document) == [f"{FIRST} {SECOND}"]
    assert {passage.mark for passage in document.passages()} == {"ocr"}
