"""What a tool answers. Code looks at the type; only a model or a client gets str(result)."""

from __future__ import annotations

from dataclasses import dataclass

from teachers_aid.chat.framing import clean, truncate, untrusted
from teachers_aid.storable import storable

_MAX_REFUSAL_CHARS = 3_000


@dataclass(frozen=True)
class Recorded:
    """The call was taken into the plan."""

    note: str = ""
    # The same call had been taken before, so this one changed nothing.
    repeat: bool = False

    def __str__(self) -> str:
        if self.repeat:
            return f"Recorded already, so nothing was added. {self.note}".strip()
        return f"Recorded: {self.note}" if self.note else "Recorded."


@dataclass(frozen=True)
class Refused:
    """Nothing changed. The message says what would be right."""

    message: str
    # Words that we did not write.
    quoted: str = ""

    def __str__(self) -> str:
        # The message may repeat a value that came out of a file.
        text = f"Refused: {truncate(clean(storable(self.message)), _MAX_REFUSAL_CHARS)}"
        if self.quoted:
            text += f"\n{untrusted(truncate(self.quoted, _MAX_REFUSAL_CHARS), 'the site')}"
        return text


@dataclass(frozen=True)
class Found:
    """Someone else's text, which a model only sees in a frame."""

    quoted: str
    source: str
    heading: str = ""
    # What was left out, and how to get it.
    more: str = ""

    def __str__(self) -> str:
        more = self.more and f"[TRUNCATED: {self.more}]"
        return "\n".join(filter(None, [self.heading, untrusted(self.quoted, self.source), more]))


# A plain string is in the tool's own words, and reaches the model as it is.
ToolResult = Recorded | Refused | Found | str
