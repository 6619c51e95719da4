"""Headings as people type them, told from how paragraphs look, for Word and PDF alike."""
