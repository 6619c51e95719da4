"""A proposal as a reviewer reads it."""
