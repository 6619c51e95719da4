"""Where workers look for an app's tasks."""

from teachers_aid.runs.queue import advance_run, do_nothing, watch_run

__all__ = ["advance_run", "do_nothing", "watch_run"]
