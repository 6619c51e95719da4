"""A run's files: each is read once, and what it holds is stored beside it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from teachers_aid.chat import Attachment
from teachers_aid.errors import ReadError
from teachers_aid.models.workspace import Upload
from teachers_aid.reading import ReadFile, read_file
from teachers_aid.reading.questions import UnknownColumns
from teachers_aid.runs.lease import Lease


def read_all(lease: Lease, read: Callable[[Attachment, Any], Attachment]) -> None:
    """Every bad file is named at once, and a good one is kept as soon as it is read."""
    run, faults, unknown = lease.run, [], []
    for id in run.uploads.filter(document__isnull=True).values_list("pk", flat=True):
        upload = Upload.objects.get(pk=id)
        try:
            file = read(upload.attachment, run.options.get("columns", {}).get(upload.name))
        except ReadError as error:
            faults.append(str(error))
            unknown += [error.to_dict()] if isinstance(error, UnknownColumns) else []
            continue
        if isinstance(file, ReadFile):
            reading = file.reading()
            with lease.saving():
                Upload.objects.filter(pk=id).update(**reading)
    if unknown or "unknown_columns" in run.options:
        with lease.saving():
            # Saying what the columns hold is of no use while another file is bad.
            is_all = unknown and len(unknown) == len(faults)
            run.options["unknown_columns"] = unknown[0] if is_all else None
    if faults:
        raise ReadError(" ".join(faults))


def file_of(upload: Upload, *, with_data: bool = True) -> Attachment:
    """A ReadFile, unless only a model can read it."""
    if upload.document is None:
        return upload.attachment
    if upload.sheet == Upload.UNREAD:
        # The document stays as it was stored, since an outline points into it.
        # So does what was outlined as text before papers were read as questions.
        is_sheet = upload.document["kind"] == "sheet"
        upload.sheet = read_file(upload.attachment).reading()["sheet"] if is_sheet else None
        upload.save(update_fields=["sheet"])
    file = upload.attachment if with_data else Attachment(upload.name, b"", upload.mime_type)
    return ReadFile.restore(file, {"document": upload.document, "sheet": upload.sheet})
