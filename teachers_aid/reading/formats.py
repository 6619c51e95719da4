"""What a file is. Its content decides; its name only chooses among the kinds of text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from teachers_aid.chat import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.reading import refusals
from teachers_aid.reading.characters import decode
from teachers_aid.reading.sheets.protection import unprotected
from teachers_aid.storable import UNFIT, without_overrides
from teachers_aid.translation import gettext as _

if TYPE_CHECKING:
    from teachers_aid.reading.archive import Archive

SHEETS = ("xlsx", "xls", "ods", "csv")
BANKS = ("moodle", "qti", "gift")
_PICTURES = {
    "png": rb"\x89PNG",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"RIFF....WEBP",
    "tiff": rb"II\*\0|MM\0\*",
    "bmp": rb"BM....\0\0\0\0",
    "heic": rb"....ftyp(?:hei[cx]|mif1)",
    "avif": rb"....ftypavif",
    "svg": rb"(?:<\?xml[^>]*>\s*)?<svg",
}
PICTURES = tuple(_PICTURES)
_TEXT_EXTENSIONS = {
    **dict.fromkeys(("csv", "tsv", "tab"), "csv"),
    **dict.fromkeys(("md", "markdown", "mdown", "mdx"), "md"),
    **dict.fromkeys(("html", "htm", "xhtml"), "html"),
    **dict.fromkeys(("txt", "text", "rst", "log", "aiken"), "txt"),
    "gift": "gift",
}
_TEXT_TYPES = {
    "text/csv": "csv",
    "text/tab-separated-values": "csv",
    "text/markdown": "md",
    "text/html": "html",
}
_SHEET_EXTENSIONS = ("xlsx", "xlsm", "xltx", "xls", "ods")
_DOCUMENT_EXTENSIONS = ("docx", "docm", "dotx", "doc", "odt", "rtf", "pdf")
_SLIDE_EXTENSIONS = ("pptx", "pptm", "ppsx", "potx", "ppt", "pps", "odp")
_BINARY_EXTENSIONS = _SHEET_EXTENSIONS + _DOCUMENT_EXTENSIONS + _SLIDE_EXTENSIONS
_PACKAGE_TYPES = {
    b"opendocument.text": "odt",
    b"opendocument.spreadsheet": "ods",
    b"opendocument.presentation": "odp",
}
_ROOT_ELEMENTS = {b"document": "docx", b"presentation": "pptx", b"workbook": "xlsx"}
_WEB_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|meta|body)\b", re.I)
_BANK_ROOTS = {"quiz": "moodle", "questestinterop": "qti"}
_XML_ROOT = re.compile(r"\s*(?:<[?!](?:--.*?--|[^>\[]*(?:\[.*?\]\s*)?)>\s*)*+<(?:\w+:)?(\w+)", re.S)
_GIFT_ASIDE = re.compile(rb"^[ \t]*(?://|\$CATEGORY:).*\n", re.MULTILINE)
_GIFT_ANSWERS = re.compile(rb"(?<![\\{$])\{\s*(?:[=~#]|(?:TRUE|FALSE|T|F)\s*[#}])", re.I)


def identify(file: Attachment) -> str:
    """The usual extension of the file's format, or "" for a format that is not known."""
    data = file.data
    if data.startswith(b"PK\x03\x04"):
        return _archive_format(file)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return _compound_format(file)
    start = data[:1024].lstrip(b"\xef\xbb\xbf \t\r\n")
    if start.startswith(b"%PDF-") or (file.extension == "pdf" and b"%PDF-" in start):
        return "pdf"
    if start.startswith(b"{\\rtf"):
        return "rtf"
    for kind, signature in _PICTURES.items():
        if re.match(signature, data, re.DOTALL):
            return kind
    return _text_format(file)


def unsupported(file: Attachment, kind: str) -> ReadError:
    if kind in PICTURES:
        return ReadError(
            _(
                "%(name)s is a picture, which has no text to read; run it through OCR, "
                "or attach it in a chat with a model that reads pictures."
            )
            % {"name": file.name}
        )
    if file.extension in (*_BINARY_EXTENSIONS, *_TEXT_EXTENSIONS):
        return ReadError(
            _(
                "%(name)s is damaged, or is not the .%(extension)s file that its name "
                "says; open it in the program that made it and save it again."
            )
            % {"name": file.name, "extension": file.extension}
        )
    return ReadError(
        _(
            "%(name)s is of an unsupported type; save it as Word (.docx), "
            "PowerPoint (.pptx), Excel (.xlsx), PDF, CSV, Markdown or plain text."
        )
        % {"name": file.name}
    )


def _archive_format(file: Attachment) -> str:
    from teachers_aid.reading.archive import Archive

    archive = Archive(file)
    archive.check_size()
    stated = archive.head("mimetype")
    for mark, kind in _PACKAGE_TYPES.items():
        if mark in stated:
            if b"encryption-data" in archive.head("META-INF/manifest.xml"):
                raise refusals.locked(file.name)
            return kind
    main = archive.main_part()
    if not main.endswith(".xml"):
        return "qti" if _is_qti(archive) else ""
    root = re.search(rb"<(?:\w+:)?(\w+)[\s>/]", archive.head(main).replace(b"\0", b""))
    if root is None:
        raise refusals.damaged(file.name)
    return _ROOT_ELEMENTS.get(root[1], "")


def _is_qti(archive: Archive) -> bool:
    if archive.paths("imsmanifest.xml"):
        return True
    return any(b"<questestinterop" in archive.head(path) for path in archive.paths(".xml"))


def _compound_format(file: Attachment) -> str:
    import anydoc

    # Office keeps a password-protected .docx, .pptx or .xlsx in the old container.
    if "EncryptedPackage".encode("utf-16-le") in file.data:
        if (plain := unprotected(file)) is not file and _archive_format(plain) == "xlsx":
            return "xlsx"
        raise refusals.locked(file.name)
    kind = anydoc.format_from_bytes(file.data)
    if kind is None and file.extension in _BINARY_EXTENSIONS:
        raise refusals.damaged(file.name)
    return "xls" if kind == "xlsx" else kind or ""


def _text_format(file: Attachment) -> str:
    start = decode(file.data[:4096]).rstrip("\0")
    if len(UNFIT.findall(without_overrides(start))) > 2 + len(start) // 50:
        return ""
    named = _TEXT_EXTENSIONS.get(file.extension)
    if named != "md" and _WEB_PAGE.match(start):
        return "html"
    if (root := _XML_ROOT.match(start)) and root[1] in _BANK_ROOTS:
        return _BANK_ROOTS[root[1]]
    if (named == "txt" or not file.extension) and _is_gift(file.data):
        return "gift"
    if named:
        return named
    # Many systems export a table or a page of text under an Office name.
    if file.extension in _SHEET_EXTENSIONS and re.search("[,;\t]", start):
        return "html" if start.lstrip().lower().startswith("<table") else "csv"
    if file.extension in _BINARY_EXTENSIONS:
        return "txt" if "\n" in start.strip() else ""
    if file.mime_type.startswith("text/") or not file.extension:
        return _TEXT_TYPES.get(file.mime_type, "txt")
    return ""


def _is_gift(data: bytes) -> bool:
    """Moodle exports it as .txt. A text that only shows some examples is not."""
    text = _GIFT_ASIDE.sub(b"", data[: 2**16].replace(b"\0", b"").replace(b"\r\n", b"\n"))
    blocks = [block for block in re.split(rb"\n\s*\n", text) if block.strip()]
    keyed = [bool(_GIFT_ANSWERS.search(block)) for block in blocks]
    titled = [block.lstrip().startswith(b"::") for block in blocks]
    return any(keyed) and 2 * sum(map(max, keyed, titled)) >= len(blocks)
