"""A proposal's printout as lines for a terminal."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator

from django.template.defaultfilters import pluralize

from teachers_aid.agent.coverage import Coverage
from teachers_aid.proposals import history
from teachers_aid.proposals.presenter.card import Card
from teachers_aid.proposals.presenter.printout import Printout
from teachers_aid.proposals.presenter.values import Shown

_OPENING_CHARS = 300
_MAX_INDENT = 8


def plan_lines(
    printout: Printout, *, abridged: bool = False, exceptions: bool = False, said: str = ""
) -> Iterator[str]:
    """`abridged` gives only the opening of a long new text. Nothing in `said` is repeated."""
    plan, proposal = printout.plan, printout.proposal
    count = len(plan.operations)
    yield one_line(f"Proposal {proposal.pk} ({proposal.standing}): {proposal.summary}")
    yield f"{count} operation{pluralize(count)}, by {one_line(proposal.author_name)}"
    for group in printout.groups:
        if exceptions and group.is_rest:
            continue
        yield from ("", f"== {group.title} ({len(group.cards)}) ==") if group.title else ()
        for card in group.cards:
            depth = card.item.depth if group.is_rest or not group.title else 0
            indent = "  " * min(depth, _MAX_INDENT)
            yield from ("", indent + _heading(card, with_key=plan.is_open and not abridged))
            yield from (f"{indent}    {line}" for line in _details(card, abridged))
    if coverage := printout.coverage:
        title = f"Coverage: {coverage}"
        yield from listed(title, _not_used(coverage), always=title not in said)
    yield from listed("Needs your action:", (a for a in proposal.needs_action if a not in said))
    yield from listed("This cannot be applied as it stands:", printout.problems)
    if live := sum(operation.live for operation in plan.operations):
        yield ""
        yield f"{live} LIVE operation{pluralize(live)}: learners will see the change."


def signing_lines(printout: Printout) -> Iterator[str]:
    """What the page of approval says."""
    signing = printout.signing
    if signing.changes:
        yield from ("", "Changes that you have not seen:")
    for change in signing.changes:
        yield f"  - {one_line(history.sentence(change.event))}"
        lines = _differing(change.difference) if change.difference else ()
        yield from (f"    {line}" for line in lines)
    yield from listed("Look out for:", signing.empty)
    yield from ("", str(printout.plan.assurance))


def listed(title: str, items: Iterable[str], *, always: bool = False) -> Iterator[str]:
    lines = [f"  - {one_line(item)}" for item in items]
    if lines or always:
        yield from ("", title, *lines)


def one_line(text: str) -> str:
    """So that someone else's line break cannot start a line that looks like ours."""
    return " ".join(text.split())


def _heading(card: Card, *, with_key: bool) -> str:
    item = card.item
    tags = "[LEFT OUT] " * item.is_left_out + "[LIVE] " * ("live" in item.marks)
    new_id = "" if card.new_id is None else f" (id {card.new_id})"
    key = f" [{item.key}]" if with_key or item.is_left_out else ""
    return one_line(f"{tags}{card.deed}{new_id}{key}")


def _details(card: Card, abridged: bool) -> Iterator[str]:
    for value in card.values:
        yield from _value_lines(value, abridged)
    for answer in card.answers:
        was = "" if answer.text.before is None else f" (before: {answer.text.before})"
        note = f" ({answer.note.lower()})" if answer.note else ""
        box = "[x]" if answer.is_correct else "[ ]"
        yield f"{box} {one_line(answer.text.after + was + note)}"
        yield from (f"    {line}" for fact in answer.facts for line in _value_lines(fact, abridged))
    for description, facts in card.parts:
        yield one_line(description)
        yield from (f"    {line}" for fact in facts for line in _value_lines(fact, abridged))
    yield from map(one_line, _notes(card))
    yield from _reading(card)


def _value_lines(value: Shown, abridged: bool) -> Iterator[str]:
    if value.before is None:
        text = value.after
        if abridged and len(text) > _OPENING_CHARS:
            text = f"{one_line(text[:_OPENING_CHARS])}… ({len(text):,} characters in all)"
        yield from _labelled(value.label + " (the site's default)" * value.is_default, text)
    elif "\n" in value.before and "\n" in value.after:
        yield f"{value.label}, the lines before (-) and after (+):"
        yield from _differing(value)
    else:
        yield from _labelled(f"{value.label} before", value.before)
        yield from _labelled(f"{value.label} after", value.after)


def _differing(value: Shown) -> Iterator[str]:
    diff = difflib.unified_diff((value.before or "").splitlines(), value.after.splitlines(), n=0)
    changes = [line for line in list(diff)[2:] if not line.startswith("@@")]
    yield from (f"  {line[0]} {line[1:]}".rstrip() for line in changes)


def _labelled(label: str, text: str) -> list[str]:
    lines = text.splitlines() or ["(empty)"]
    if len(lines) == 1:
        return [f"{label}: {lines[0]}"]
    return [f"{label}:", *(f"  | {line}".rstrip() for line in lines)]


def _notes(card: Card) -> Iterator[str]:
    for reason in card.reasons:
        yield f"The assistant's reason: {reason}"
    for citation in card.quotes:
        yield f"Source ({citation.source}, {citation.location}): “{citation.quote}”"
    for flag in (flag for operation in card.item.operations for flag in operation.flags):
        yield f"! {flag.message} ({flag.code})"
    if count := card.learner_records:
        yield f"! {count} learner record{pluralize(count, ' refers,s refer')} to this."
    for casualty in card.casualties:
        yield f"! Also {casualty.effect}: {casualty.label}"
    if card.item.lead.action == "delete":
        yield "! An undo brings what is deleted back unpublished."
    if card.item.readers:
        yield f"Read by {', '.join(card.item.readers)}."


def _reading(card: Card) -> Iterator[str]:
    if (reading := card.item.second_reading) is None:
        return
    reason = reading.reason if reading.objects else card.item.unchecked_reason
    yield one_line(f"{'! ' * reading.objects}{card.verdict_label}. {reason}")
    for point in card.comparisons:
        yield from [f"  {one_line(f'{point.label}: {point.reason}')}"] if point.reason else ()
        for side, words in zip(card.sides, (point.item_words, point.source_words), strict=True):
            yield f"    {side}: {one_line('; '.join(words)) or '-'}"
    if card.settling_words:
        yield f"    The source says: “{one_line(card.settling_words)}”"


def _not_used(coverage: Coverage) -> Iterator[str]:
    for section in (*coverage.failed, *coverage.skipped):
        yield f"{section.status}: {section.source}, {section.location}: {section.reason}"
    for picture in coverage.pictures:
        why = picture.reason and f" ({picture.reason})"
        yield f"picture: {picture.source}, {picture.location}: {picture.description}{why}"
    for lesson in coverage.untested:
        if not lesson.questions:
            yield f"no question: {lesson.title}"
        yield from (f"no question: {lesson.title}: {objective}" for objective in lesson.untested)
