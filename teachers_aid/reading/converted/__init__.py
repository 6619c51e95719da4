"""Formats that a library converts, with what it would lose or let through put right."""
