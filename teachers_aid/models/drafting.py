from django.db import models

from teachers_aid.models.base import ScopedModel
from teachers_aid.models.fields import JSONField, KeyField


class SectionResult(ScopedModel):
    """What a model gave for one section, kept so that an interrupted run need not pay again."""

    # A hash of who asked and of all that the model was asked.
    run_key = KeyField(max_length=64)
    section_key = KeyField(max_length=64)
    result = JSONField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["run_key", "section_key"], name="teachers_aid_section")
        ]

    def __str__(self) -> str:
        return self.section_key
