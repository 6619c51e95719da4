"""Courses and question banks, written for other systems and for paper."""

from teachers_aid.exchange.formats import FORMATS, Format
from teachers_aid.exchange.service import Export, Exports

__all__ = ["FORMATS", "Export", "Exports", "Format"]
