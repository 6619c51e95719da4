"""Pages that are pictures of text: read by OCR where that is installed, and otherwise reported."""

from __future__ import annotations

from teachers_aid.errors import ReadError
from teachers_aid.reading import isolation
from teachers_aid.reading.builder import DocumentBuilder
from teachers_aid.reading.pdf import ocr
from teachers_aid.reading.pdf.columns import down_the_columns
from teachers_aid.reading.pdf.margins import in_margin
from teachers_aid.reading.pdf.pages import Page, Pdf
from teachers_aid.reading.wording import on_pages

# A diagram has a few labels, and is better carried as a picture.
_FEWEST_LETTERS_BESIDE_TEXT = 200


def read_scans(pdf: Pdf, pages: list[Page], builder: DocumentBuilder) -> None:
    unread = [page for page in pages if _lacks_text(page)]
    scans = [page for page in unread if not page.is_blank]
    is_all = len(unread) == len(pages)
    advice = "run it through OCR, or have the site install teachers-aid[ocr]"
    if scans and ocr.is_installed():
        advice = f"OCR reads at most {ocr.MAX_PAGES} pages of a file, so split it"
        if len(scans) <= ocr.MAX_PAGES:
            advice = "OCR made out no print in a script that it knows"
            read = [page.number for page in scans if _recognise(pdf, page, is_all)]
            unread = [page for page in unread if page.number not in read]
            if read:
                builder.notices.append(
                    f"{builder.name}: {on_pages(read)} had to be read by OCR, which makes "
                    "mistakes. Check numbers and names against the original."
                )
    if scans and len(unread) == len(pages):
        raise ReadError(
            f"{builder.name} is a scan, with no text to read; {advice}. "
            "A chat with a model that reads PDFs can also take it."
        )
    if unread:
        builder.notices.append(
            f"{builder.name}: no text could be read on {on_pages([p.number for p in unread])}"
            + (f"; if that is a scan, {advice}." if scans else ".")
        )


def _recognise(pdf: Pdf, page: Page, is_all: bool) -> bool:
    isolation.restart_timers()
    shown = pdf.page(page.number)
    lines = ocr.recognise(shown)
    if sum(len(line.text) for line in lines) < (1 if is_all else _FEWEST_LETTERS_BESIDE_TEXT):
        return False
    page.lines, page.figures = down_the_columns(lines, []), []
    page.bottom, page.top = 0, shown.get_height()
    return True


def _lacks_text(page: Page) -> bool:
    """A scanner's stamp or a page number does not make a scanned page readable."""
    if any(figure.fills_page for figure in page.figures):
        return all(in_margin(line, page) and line.size < 16 for line in page.lines)
    return not page.lines
