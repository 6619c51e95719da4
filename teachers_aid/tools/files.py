"""Tools over the teacher's files: those of the conversation, and those that a course came from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from teachers_aid.chat.framing import truncate
from teachers_aid.course import QuestionLayout
from teachers_aid.course.importing import Importer
from teachers_aid.errors import Refusal
from teachers_aid.quality import PassageIndex
from teachers_aid.reading import Document, Passage
from teachers_aid.tools import schema
from teachers_aid.tools.desk import Desk
from teachers_aid.tools.results import Found, Recorded, ToolResult
from teachers_aid.tools.tool import Tool
from teachers_aid.translation import ENGLISH, speaking

PART_CHARS = 20_000
SOURCE_TOOLS = ("source_search", "source_read")
_PART = {"type": "integer", "description": "From 1."}
_HITS = 8
_HIT_CHARS = 1_500


def file_tools(desk: Desk) -> list[Tool]:
    layout = QuestionLayout.of(desk.builder.catalog)
    return [
        *(_attachment_tools(desk) if desk.long_documents else ()),
        *([_import_tool(desk, layout)] if desk.sheets and layout else ()),
    ]


def _file_number(count: int) -> schema.Schema:
    # By number, because a file's name is someone else's text and a schema has no frame.
    return {"type": "integer", "description": f"Its number, from 1 to {count}. Default: {count}."}


def _pick(arguments: dict[str, Any], name: str, count: int, default: int) -> int:
    number = str(arguments.get(name, default))
    if number not in map(str, range(1, count + 1)):
        raise Refusal(f"{name} must be a number from 1 to {count}.")
    return int(number) - 1


def source_tools(desk: Desk) -> list[Tool]:
    if desk.mapping is None:
        return []
    root, shelf = desk.mapping.root, _Shelf()

    def documents(arguments: dict[str, Any]) -> list[Document]:
        course = desk.builder.checker.projection.find(root, arguments["course_id"])
        if desk.lessons and not desk.builder.scoped.may_view(desk.lessons.content):
            raise Refusal("the source has the lessons' text, which this user may not view.")
        if found := desk.source_of(course):
            return found
        raise Refusal(f"this {root.word} was not drafted from a file. Read its lessons instead.")

    course = {"course_id": schema.text(f"The {root.word}'s id.")}
    return [
        Tool(
            SOURCE_TOOLS[0],
            f"Search the files that a {root.word} was drafted from.",
            schema.arguments(course | {"query": schema.text()}, ["course_id", "query"]),
            lambda arguments: shelf.search(documents(arguments), arguments["query"]),
            desk.builder.scope,
        ),
        Tool(
            SOURCE_TOOLS[1],
            f"Read those files. Each part has {PART_CHARS:,} characters.",
            schema.arguments(course | {"part": _PART}, ["course_id"]),
            lambda arguments: shelf.read(documents(arguments), arguments),
            desk.builder.scope,
        ),
    ]


def _attachment_tools(desk: Desk) -> list[Tool]:
    count, shelf = len(desk.long_documents), _Shelf()

    def documents(arguments: dict[str, Any]) -> list[Document]:
        return [desk.long_documents[_pick(arguments, "file", count, count)]]

    return [
        Tool(
            "attachment_search",
            "Search the whole of a long file, of which you were sent only the start.",
            schema.arguments({"query": schema.text(), "file": _file_number(count)}, ["query"]),
            lambda arguments: shelf.search(documents(arguments), arguments["query"]),
            desk.builder.scope,
        ),
        Tool(
            "attachment_read",
            f"Read one part of a long file. Each part has {PART_CHARS:,} characters.",
            schema.arguments({"part": _PART, "file": _file_number(count)}, ["part"]),
            lambda arguments: shelf.read(documents(arguments), arguments),
            desk.builder.scope,
        ),
    ]


class _Shelf:
    """The parts of several documents are numbered through."""

    def __init__(self) -> None:
        # By the documents' identities: the desk keeps them for as long as its tools.
        self._indexes: dict[tuple[int, ...], PassageIndex] = {}

    def search(self, documents: Sequence[Document], query: Any) -> ToolResult:
        key = tuple(map(id, documents))
        if key not in self._indexes:
            self._indexes[key] = PassageIndex(p for each in documents for p in each.passages())

        def show(passage: Passage) -> str:
            at = next(n for n, d in enumerate(documents) if any(p is passage for p in d.passages()))
            part = len(_parts(documents[:at])) + documents[at].text.find(passage.text) // PART_CHARS
            return f"Part {part + 1}, {passage.location}:\n{truncate(passage.text, _HIT_CHARS)}"

        hits = self._indexes[key].search(str(query)[:500], _HITS)
        names = ", ".join(document.name for document in documents)
        return Found("\n\n".join(map(show, hits)), names) if hits else "No match."

    def read(self, documents: Sequence[Document], arguments: dict[str, Any]) -> ToolResult:
        parts = _parts(documents)
        number = _pick(arguments, "part", len(parts), 1)
        document, start = parts[number]
        text = document.text[start : start + PART_CHARS]
        return Found(text, document.name, f"Part {number + 1} of {len(parts)}.")


def _parts(documents: Sequence[Document]) -> list[tuple[Document, int]]:
    return [(each, start) for each in documents for start in range(0, len(each.text), PART_CHARS)]


def _import_tool(desk: Desk, layout: QuestionLayout) -> Tool:
    holder = f"{layout.holder.name}_id"

    def run(arguments: dict[str, Any]) -> ToolResult:
        sheet = desk.sheets[_pick(arguments, "sheet", len(desk.sheets), len(desk.sheets))]
        report = Importer(desk.builder, layout, sheet).into(arguments[holder])
        for said in (desk.notices, desk.builder.plan.needs_action):
            known = set(said)
            said += [problem for problem in report.problems if problem not in known]
        desk.notices += [notice for notice in report.notices if notice not in desk.notices]
        with speaking(ENGLISH):
            return Recorded(str(report), repeat=not (report.added or report.changed))

    properties = {
        holder: schema.row_id(layout.holder.word),
        "sheet": _file_number(len(desk.sheets)),
    }
    return Tool(
        "propose_import",
        "Propose every question of an attached question sheet, exactly as the teacher typed it.",
        schema.arguments(properties, [holder]),
        run,
        desk.builder.scope,
        proposes=True,
    )
