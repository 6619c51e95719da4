"""What a file is. Its content decides; its name only chooses among the kinds of text."""

from __future__ import annotations

import re

from teachers_aid.chat import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.reading import refusals
from teachers_aid.reading.characters import decode
from teachers_aid.reading.sheets.protection import unprotected
from teachers_aid.storable import UNFIT, without_overrides

SHEETS = ("xlsx", "xls", "ods", "csv")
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
    **dict.fromkeys(("txt", "text", "rst", "log"), "txt"),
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
            f"{file.name} is a picture, which has no text to read; run it through OCR, "
            "or attach it in a chat with a model that reads pictures."
        )
    if file.extension in (*_BINARY_EXTENSIONS, *_TEXT_EXTENSIONS):
        return ReadError(
            f"{file.name} is damaged, or is not the .{file.extension} file that its name says; "
            "open it in the program that made it and save it again."
        )
    return ReadError(
        f"{file.name} is of an unsupported type; save it as Word (.docx), PowerPoint (.pptx), "
        "Excel (.xlsx), PDF, CSV, Markdown or plain text."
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
        return ""
    root = re.search(rb"<(?:\w+:)?(\w+)[\s>/]", archive.head(main).replace(b"\0", b""))
    if root is None:
        raise refusals.damaged(file.name)
    return _ROOT_ELEMENTS.get(root[1], "")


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
