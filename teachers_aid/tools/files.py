"""Tools over the teacher's files, offered only when a conversation has such a file."""

from __future__ import annotations

from functools import cache
from typing import Any

from teachers_aid.chat.framing import truncate
from teachers_aid.course import QuestionLayout
from teachers_aid.course.importing import Importer
from teachers_aid.errors import Refusal
from teachers_aid.quality import PassageIndex
from teachers_aid.reading import Passage
from teachers_aid.tools import schema
from teachers_aid.tools.desk import Desk
from teachers_aid.tools.results import Found, Recorded, ToolResult
from teachers_aid.tools.tool import Tool

PART_CHARS = 20_000
_HITS = 8
_HIT_CHARS = 1_500


def file_tools(desk: Desk) -> list[Tool]:
    layout = QuestionLayout.of(desk.builder.catalog)
    return [
        *(_LongFiles(desk).tools() if desk.long_documents else ()),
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


class _LongFiles:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._documents = desk.long_documents
        self._index = cache(lambda number: PassageIndex(self._documents[number].passages()))

    def tools(self) -> list[Tool]:
        file, scope = _file_number(len(self._documents)), self._desk.builder.scope
        part = {"type": "integer", "description": "From 1."}
        return [
            Tool(
                "attachment_search",
                "Search the whole of a long file, of which you were sent only the start.",
                schema.arguments({"query": schema.text(), "file": file}, ["query"]),
                self._search,
                scope,
            ),
            Tool(
                "attachment_read",
                f"Read one part of a long file. Each part has {PART_CHARS:,} characters.",
                schema.arguments({"part": part, "file": file}, ["part"]),
                self._read,
                scope,
            ),
        ]

    def _search(self, arguments: dict[str, Any]) -> ToolResult:
        number = _pick(arguments, "file", len(self._documents), len(self._documents))
        document = self._documents[number]

        def show(passage: Passage) -> str:
            part = document.text.find(passage.text) // PART_CHARS + 1
            return f"Part {part}, {passage.location}:\n{truncate(passage.text, _HIT_CHARS)}"

        hits = self._index(number).search(str(arguments["query"])[:500], _HITS)
        return Found("\n\n".join(map(show, hits)), document.name) if hits else "No match."

    def _read(self, arguments: dict[str, Any]) -> ToolResult:
        number = _pick(arguments, "file", len(self._documents), len(self._documents))
        document = self._documents[number]
        count = -(-len(document.text) // PART_CHARS)
        part = _pick(arguments, "part", count, 1)
        text = document.text[part * PART_CHARS : (part + 1) * PART_CHARS]
        return Found(text, document.name, f"Part {part + 1} of {count}.")


def _import_tool(desk: Desk, layout: QuestionLayout) -> Tool:
    holder = f"{layout.holder.name}_id"

    def run(arguments: dict[str, Any]) -> ToolResult:
        sheet = desk.sheets[_pick(arguments, "sheet", len(desk.sheets), len(desk.sheets))]
        report = Importer(desk.builder, layout, sheet).into(arguments[holder])
        for said in (desk.notices, desk.builder.plan.needs_action):
            known = set(said)
            said += [problem for problem in report.problems if problem not in known]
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
