"""System checks: each unsafe or unworkable setting, with its fix."""

from teachers_aid.checks.settings import check_settings, findings

__all__ = ["check_settings", "findings"]
