"""The stage before the writing: a model reads the brief, and makes a course of the outline."""
