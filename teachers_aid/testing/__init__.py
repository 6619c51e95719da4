"""For a host's own tests."""

from teachers_aid.testing.scripted import ScriptedDriver, call, calls, say

__all__ = ["ScriptedDriver", "call", "calls", "say"]
