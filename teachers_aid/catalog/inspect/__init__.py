"""Suggests a TEACHERS_AID block for a site's models. It reads no row."""

from teachers_aid.catalog.inspect.suggestion import suggest_settings

__all__ = ["suggest_settings"]
