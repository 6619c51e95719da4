"""Where workers look for an app's tasks."""

from teachers_aid.runs.queue import advance_run, watch_run

__all__ = ["advance_run", "watch_run"]
