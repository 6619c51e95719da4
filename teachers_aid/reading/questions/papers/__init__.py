"""Exam papers as teachers type them."""
