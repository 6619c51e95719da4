"""Keeps a course true to a new edition of its source."""
