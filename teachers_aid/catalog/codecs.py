"""Fields that keep text in another form. To a plan, and to a model, each is a text field."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from django.db import models

from teachers_aid.conf import CodecConfig, load


@dataclass(frozen=True)
class Codec:
    # The host's own.
    field: Any
    config: CodecConfig

    def stand_in(self) -> models.TextField[Any, Any]:
        own = self.field
        text: Any = models.TextField(own.verbose_name, blank=own.blank or own.null)
        text.set_attributes_from_name(own.name)
        text.model = own.model
        return text  # type: ignore[no-any-return]

    def encode(self, text: str, row: models.Model | None) -> Any:
        """What the row, or a new one, would store. It may raise ValidationError."""
        own = self.field
        stored = getattr(row, own.attname) if row else own.to_python(own.get_default())
        if stored and self.decode(stored) == text:
            return stored
        value = load(self.config.encode, "A codec")(text, stored)
        own.run_validators(value)
        return value

    def decode(self, stored: Any) -> str:
        return "" if stored is None else load(self.config.decode, "A codec")(stored) or ""
