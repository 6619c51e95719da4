"""A readable plan as lines for a terminal."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator

from django.template.defaultfilters import pluralize

from teachers_aid.agent.coverage import Coverage
from teachers_aid.plan import ChangeOperation
from teachers_aid.proposals.readable import Entry, ReadablePlan, Value

_OPENING_CHARS = 300
_MAX_INDENT = 8


def plan_lines(plan: ReadablePlan, *, abridged: bool = False, said: str = "") -> Iterator[str]:
    """`abridged` gives only the opening of a long new text. Nothing in `said` is repeated."""
    proposal, count = plan.proposal, len(plan.operations)
    yield one_line(f"Proposal {proposal.pk} ({proposal.status}): {proposal.summary}")
    yield f"{count} operation{pluralize(count)}, by {one_line(proposal.author_name)}"
    for entry in plan.entries:
        indent = "  " * min(entry.depth, _MAX_INDENT)
        yield ""
        yield indent + _heading(entry)
        yield from (f"{indent}    {line}" for line in _details(entry, abridged))
    if coverage := plan.coverage:
        title = f"Coverage: {coverage}"
        yield from listed(title, _not_used(coverage), always=title not in said)
    yield from listed("Needs your action:", (a for a in proposal.needs_action if a not in said))
    yield from listed("This cannot be applied as it stands:", plan.problems)
    if plan.live:
        yield ""
        yield f"{plan.live} LIVE operation{pluralize(plan.live)}: learners will see the change."


def listed(title: str, items: Iterable[str], *, always: bool = False) -> Iterator[str]:
    lines = [f"  - {one_line(item)}" for item in items]
    if lines or always:
        yield from ("", title, *lines)


def one_line(text: str) -> str:
    """So that someone else's line break cannot start a line that looks like ours."""
    return " ".join(text.split())


def _heading(entry: Entry) -> str:
    live = "[LIVE] " if entry.operation.live else ""
    new_id = "" if entry.new_id is None else f" (id {entry.new_id})"
    return one_line(f"{live}{entry.operation.description}{new_id}")


def _details(entry: Entry, abridged: bool) -> Iterator[str]:
    for value in entry.values:
        yield from _value_lines(value, abridged)
    for option in entry.options:
        yield f"[{'x' if option.is_key else ' '}] {one_line(option.text)}"
    yield from map(one_line, _notes(entry.operation))


def _value_lines(value: Value, abridged: bool) -> Iterator[str]:
    if value.before is None:
        text = value.after or ""
        if abridged and len(text) > _OPENING_CHARS:
            text = f"{one_line(text[:_OPENING_CHARS])}… ({len(text):,} characters in all)"
        yield from _labelled(value.name, text)
    elif value.after is None:
        yield from _labelled(f"{value.name} before", value.before)
    elif "\n" in value.before and "\n" in value.after:
        yield f"{value.name}, the lines before (-) and after (+):"
        diff = difflib.unified_diff(value.before.splitlines(), value.after.splitlines(), n=0)
        changes = [line for line in list(diff)[2:] if not line.startswith("@@")]
        yield from (f"  {line[0]} {line[1:]}".rstrip() for line in changes)
    else:
        yield from _labelled(f"{value.name} before", value.before)
        yield from _labelled(f"{value.name} after", value.after)


def _labelled(label: str, text: str) -> list[str]:
    lines = text.splitlines()
    if len(lines) == 1:
        return [f"{label}: {lines[0]}"]
    return [f"{label}:", *(f"  | {line}".rstrip() for line in lines)]


def _notes(operation: ChangeOperation) -> Iterator[str]:
    if operation.reason:
        yield f"The assistant's reason: {operation.reason}"
    for citation in operation.citations:
        yield f"Found in source ({citation.source}, {citation.location}): “{citation.quote}”"
    for flag in operation.flags:
        yield f"! {flag.message} ({flag.code})"
    if count := operation.learner_records:
        yield f"! {count} learner record{pluralize(count, ' refers,s refer')} to this."
    for casualty in operation.cascade:
        yield f"! Also {casualty.effect}: {casualty.label}"
    if operation.action == "delete":
        yield "! A delete cannot be undone."


def _not_used(coverage: Coverage) -> Iterator[str]:
    for section in (*coverage.failed, *coverage.skipped):
        yield f"{section.status}: {section.source}, {section.location}: {section.reason}"
    for picture in coverage.pictures:
        yield f"picture: {picture.source}, {picture.location}: {picture.description}"
