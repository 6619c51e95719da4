"""Workbooks that Excel encrypts by itself, and opens without asking for a password."""

from __future__ import annotations

from dataclasses import replace
from io import BytesIO

from teachers_aid.chat import Attachment

# What Excel encrypts with when only the workbook's structure is protected.
_DEFAULT_PASSWORD = "VelvetSweatshop"


def unprotected(file: Attachment) -> Attachment:
    """The plain workbook. Any other file, and one with a real password, is given back as it is."""
    if not file.data.startswith(b"\xd0\xcf\x11\xe0"):
        return file
    import msoffcrypto  # type: ignore[import-untyped]

    plain = BytesIO()
    try:
        office = msoffcrypto.OfficeFile(BytesIO(file.data))
        if office.format not in ("ooxml", "xls97") or not office.is_encrypted():
            return file
        office.load_key(password=_DEFAULT_PASSWORD)
        office.decrypt(plain)
    except Exception:  # The format's own reader says whether it is locked or damaged.
        return file
    return replace(file, data=plain.getvalue())
