"""The tools that read run data. Only a turn offers them, because it stores the taint."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from teachers_aid.catalog import WriteBlocked
from teachers_aid.chat.framing import truncate
from teachers_aid.conf import suggest
from teachers_aid.delegation.run_data.store import RunDataStore, RunKind, RunRecord, get_store
from teachers_aid.errors import Refusal, ScopeError
from teachers_aid.plan import to_json
from teachers_aid.scope import Scope
from teachers_aid.storable import storable
from teachers_aid.tools import Found, Tool, schema

logger = logging.getLogger("teachers_aid")

RUN_DATA_TOOLS = ("run_data_list", "run_data_get")
PAGE_SIZE = 20
MAX_PAGE = 1_000
MAX_LISTED_CHARS = 1_500
MAX_RECORD_CHARS = 30_000
_NOT_FOUND = "not_found: there is no such run data."


def run_data_tools(scope: Scope) -> list[Tool]:
    store = get_store()
    if store is None:
        return []
    reader = _Reader(store, scope)
    kinds = reader.kinds.values()
    kind = schema.text(choices=reader.kinds)
    listing: dict[str, schema.Schema] = {
        "kind": kind,
        "page": {"type": "integer", "description": f"From 1. Each has {PAGE_SIZE} records."},
    }
    if filters := {name: schema.text() for each in kinds for name in each.filters}:
        listing["where"] = schema.arguments(filters) | {"description": "Values that must match."}
    return [
        Tool(
            RUN_DATA_TOOLS[0],
            " ".join(["List records of what has happened on the site.", *map(_describe, kinds)]),
            schema.arguments(listing, ["kind"]),
            partial(_discreetly, reader.find),
            scope,
        ),
        Tool(
            RUN_DATA_TOOLS[1],
            f"One record in full, with what {RUN_DATA_TOOLS[0]} leaves out.",
            schema.arguments({"kind": kind, "id": schema.text()}, ["kind", "id"]),
            partial(_discreetly, reader.get),
            scope,
        ),
    ]


class _Reader:
    def __init__(self, store: RunDataStore, scope: Scope) -> None:
        self._store = store
        self._scope = scope
        self.kinds = {kind.name: kind for kind in store.kinds()}

    def find(self, arguments: dict[str, Any]) -> Found:
        kind, page = self._permitted(arguments["kind"]), _page(arguments.get("page", 1))
        where = _where(kind, arguments.get("where", {}))
        offset = (page - 1) * PAGE_SIZE
        records = self._store.find(self._scope, kind.name, where, offset, PAGE_SIZE + 1)
        advice = f"Use {RUN_DATA_TOOLS[1]}."
        lines = [_show(record, MAX_LISTED_CHARS, advice) for record in records[:PAGE_SIZE]]
        more = f"There are more. Ask for page {page + 1}." if len(records) > PAGE_SIZE else ""
        return Found("\n".join(lines) or "There are none.", f"run data: {kind.name}", more=more)

    def get(self, arguments: dict[str, Any]) -> Found:
        kind = self._permitted(arguments["kind"])
        record = self._store.get(self._scope, kind.name, _text(arguments["id"], "id"))
        if record is None:
            raise Refusal(_NOT_FOUND)
        return Found(_show(record, MAX_RECORD_CHARS), f"run data: {kind.name}")

    def _permitted(self, name: Any) -> RunKind:
        kind = self.kinds.get(str(name))
        if kind is None or not self._scope.has_perm(kind.permission):
            raise Refusal(_NOT_FOUND)
        return kind


def _discreetly(read: Callable[[dict[str, Any]], Found], arguments: dict[str, Any]) -> Found:
    try:
        return read(arguments)
    except (Refusal, WriteBlocked):
        raise
    except ScopeError as error:
        raise Refusal(str(error)) from None
    except Exception:
        # Its message may quote a record, which would then reach a model unframed and untainted.
        logger.exception("The run data store failed.")
        raise Refusal("the site's run data cannot be read now.") from None


def _describe(kind: RunKind) -> str:
    filters = f" (where: {', '.join(kind.filters)})" if kind.filters else ""
    return f"{kind.name}{filters}: {kind.description}"


def _page(value: Any) -> int:
    text = _text(value, "page")
    if not (text.isdecimal() and 1 <= int(text) <= MAX_PAGE):
        raise Refusal(f"page must be a number from 1 to {MAX_PAGE:,}.")
    return int(text)


def _where(kind: RunKind, where: Any) -> dict[str, str]:
    if not isinstance(where, Mapping):
        raise Refusal("where must be an object, of fields and their values.")
    given = {name: value for name, value in where.items() if value not in (None, "")}
    for name in given:
        if name not in kind.filters:
            raise Refusal(f"{kind.name} has no filter {name!r}. {suggest(str(name), kind.filters)}")
    return {name: _text(value, name) for name, value in given.items()}


def _text(value: Any, name: str) -> str:
    if not isinstance(value, str | int | float) or len(str(value)) > 255:
        raise Refusal(f"{name} must be one short value.")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    # Models spell these as JSON does, and stores as Python does.
    return {"true": "True", "false": "False"}.get(str(value), storable(str(value)))


def _show(record: RunRecord, limit: int, advice: str = "") -> str:
    """Short values come first, so that one long value cannot push the others past the limit."""
    items = sorted(to_json(record).items(), key=lambda item: len(str(item[1])) > 200)
    return truncate(storable(json.dumps(dict(items), ensure_ascii=False)), limit, advice)
