"""The errors that callers can catch. Each message is a sentence fit to show a teacher."""


class TeachersAidError(Exception):
    """The base of every error that teachers-aid raises."""


class ReadError(TeachersAidError):
    """A file cannot be read. The message names the file and the cause."""


class DriverError(TeachersAidError):
    """A model call failed. The message never holds a key."""

    def __init__(self, message: str = "", *, fatal: bool = False) -> None:
        super().__init__(message)
        # No other call can succeed either (a bad key, say), so a long run should stop.
        self.fatal = fatal
