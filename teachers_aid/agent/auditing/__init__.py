"""A second reading of a course that already exists."""
