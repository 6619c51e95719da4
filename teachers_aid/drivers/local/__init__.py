"""A small model that runs in this process, for trying things out."""

from teachers_aid.drivers.local.driver import LocalDriver

__all__ = ["LocalDriver"]
