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
from teachers_aid.translation import gettext as _

# A diagram has a few labels, and is better carried as a picture.
_FEWEST_LETTERS_BESIDE_TEXT = 200


def read_scans(pdf: Pdf, pages: list[Page], builder: DocumentBuilder) -> None:
    unread = [page for page in pages if _lacks_text(page)]
    scans = [page for page in unread if not page.is_blank]
    is_all = len(unread) == len(pages)
    advice = _("run it through OCR, or have the site install teachers-aid[ocr]")
    if scans and ocr.is_installed():
        advice = _("OCR reads at most %(limit)s pages of a file, so split it") % {
            "limit": ocr.MAX_PAGES
        }
        if len(scans) <= ocr.MAX_PAGES:
            advice = _("OCR made out no print in a script that it knows")
            read = [page.number for page in scans if _recognise(pdf, page, is_all)]
            unread = [page for page in unread if page.number not in read]
            if read:
                builder.notices.append(
                    _(
                        "%(name)s: %(pages)s had to be read by OCR, which makes mistakes. "
                        "Check numbers and names against the original."
                    )
                    % {"name": builder.name, "pages": on_pages(read)}
                )
    if scans and len(unread) == len(pages):
        raise ReadError(
            _(
                "%(name)s is a scan, with no text to read; %(advice)s. A chat with a "
                "model that reads PDFs can also take it."
            )
            % {"name": builder.name, "advice": advice}
        )
    if unread:
        notice = (
            _("%(name)s: no text could be read on %(pages)s; if that is a scan, %(advice)s.")
            if scans
            else _("%(name)s: no text could be read on %(pages)s.")
        )
        where = on_pages([page.number for page in unread])
        builder.notices.append(notice % {"name": builder.name, "pages": where, "advice": advice})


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
