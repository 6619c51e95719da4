"""A conversation as the model gets it: files framed, and old turns left out whole."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from teachers_aid.agent.attachments import ChatFile, ChatFiles, left_out
from teachers_aid.chat import Attachment, ChatDriver, Message
from teachers_aid.errors import ReadError
from teachers_aid.tools import Desk

# What the app decided during a turn, kept in the history so that later calls agree with it.
# "told": the note's text goes with the user's message. "as_text": the provider would not take the
# files up to here. "starts_here": it would not take the turns before this one.
Note = Literal["told", "as_text", "starts_here"]
# On the first message of a history that has been cut: how many turns there were before it.
_BEFORE = "turns_before"


@dataclass
class PastTurn:
    """A user's message, and everything up to the next."""

    opening: Message
    notes: list[Message] = field(default_factory=list)
    replies: list[Message] = field(default_factory=list)
    files: list[ChatFile] = field(default_factory=list)

    @property
    def messages(self) -> list[Message]:
        return [self.opening, *self.notes, *self.replies]

    @property
    def size(self) -> int:
        size = len(self.opening.content) + sum([file.size for file in self.files])
        for message in self.notes + self.replies:
            size += len(message.content)
            for call in message.tool_calls:
                size += len(repr(call.arguments))
        return size

    def has(self, note: Note) -> bool:
        return bool(self.notes) and any(message.state["note"] == note for message in self.notes)

    def add(self, note: Note, text: str = "") -> None:
        self.notes.append(Message("system", text, state={"note": note}))

    def for_model(self, desk: Desk) -> Message:
        """The user's message. This also lays the turn's files on the desk."""
        if not (self.files or self.notes):
            return self.opening
        shown = (file.present(desk) for file in self.files)
        parts = [self.opening.content, *shown, *(note.content for note in self.notes)]
        natives = tuple(file.shown.native for file in self.files if file.shown.native)
        return replace(self.opening, content="\n\n".join(filter(None, parts)), attachments=natives)


def recent_turns(
    messages: Sequence[Message], driver: ChatDriver, max_chars: int
) -> tuple[list[PastTurn], int]:
    """The turns that fit, always with the last, and how many older ones were left out."""
    kept: list[PastTurn] = []
    files, size, as_text = ChatFiles(driver), 0, False
    for turn in _from_the_last(messages):
        if kept and kept[-1].has("starts_here"):
            break
        as_text |= turn.has("as_text")
        turn.files = [
            _prepare(files, file, as_text=as_text, is_new=not kept)
            for file in turn.opening.attachments
        ]
        if turn.files:
            turn.opening = replace(turn.opening, attachments=tuple(f.file for f in turn.files))
        # What the last turn has added is not counted, so that the cut stays put until it ends.
        size += (turn if kept else PastTurn(turn.opening, files=turn.files)).size
        if kept and size > max_chars:
            break
        kept.append(turn)
    openings = [message for message in messages if message.role == "user"]
    forgotten = len(openings) - len(kept) + sum(m.state.get(_BEFORE, 0) for m in openings[:1])
    if forgotten:
        kept[-1].opening = replace(kept[-1].opening, state={_BEFORE: forgotten})
    return kept[::-1], forgotten


def _from_the_last(messages: Sequence[Message]) -> Iterator[PastTurn]:
    later: list[Message] = []
    for message in reversed(messages):
        if message.role == "user":
            later.reverse()
            notes = [each for each in later if each.role == "system" and "note" in each.state]
            yield PastTurn(message, notes, [each for each in later if each.role != "system"])
            later = []
        else:
            later.append(message)


def _prepare(files: ChatFiles, file: Attachment, *, as_text: bool, is_new: bool) -> ChatFile:
    try:
        return files.prepare(file, as_text=as_text)
    except ReadError as error:
        if is_new:
            raise
        # The teacher was told when they sent it, and it must not stop every later message.
        return left_out(file, str(error))
