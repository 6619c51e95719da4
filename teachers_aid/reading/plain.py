"""Plain text."""

from teachers_aid.reading.markdown import read_markdown as read_plain_text

__all__ = ["read_plain_text"]
