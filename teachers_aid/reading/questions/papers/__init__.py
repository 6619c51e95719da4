"""Exam papers as teachers type them. Aiken is one of their habits."""
