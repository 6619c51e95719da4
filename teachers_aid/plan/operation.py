"""One change to one row or link."""

from __future__ import annotations

import datetime
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import Enum
from typing import Any, Literal

from django.utils.duration import duration_string
from pydantic import ConfigDict, TypeAdapter, with_config

from teachers_aid.plan.second_reading import SecondReading, Verdict
from teachers_aid.translation import gettext as _
from teachers_aid.translation import gettext_noop

Action = Literal["create", "update", "delete", "attach", "detach"]


@dataclass(frozen=True, slots=True)
class Citation:
    source: str
    location: str
    quote: str
    # The row's basis: the whole text there, as it read then. None where that is not known, and
    # empty where a person has said that the row stands without it.
    passage: str | None = field(default=None, compare=False, repr=False)

    def to_dict(self) -> dict[str, str]:
        place = {"source": self.source, "location": self.location, "quote": self.quote}
        return place if self.passage is None else place | {"passage": self.passage}


@dataclass(frozen=True, slots=True)
class Flag:
    """Something that a reviewer should look at."""

    code: str
    message: str


@dataclass(frozen=True, slots=True)
class Casualty:
    """A row that a delete takes with it, or whose link it clears."""

    entity: str
    id: Any
    label: str
    effect: Literal["deleted", "unlinked"] = "deleted"
    # Of the row's values when this was proposed. If they differ at apply, the plan is stale.
    fingerprint: str = ""


@with_config(ConfigDict(extra="forbid"))
@dataclass(slots=True)
class ChangeOperation:
    action: Action
    entity: str
    id: Any = None
    ref: str | None = None
    attributes: dict[str, Any] = field(default_factory=dict)
    relation: str | None = None
    target: Any = None
    # Stable within a plan. An option is `part_of` its question: they are reviewed as one item.
    key: str = ""
    part_of: str = ""
    reason: str = ""
    citations: list[Citation] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    # Of a lesson or a question that a model wrote, or that was audited.
    second_reading: SecondReading | None = None
    # In a revision: the id of the out-of-date lesson or question that this item is about.
    outdated: Any = None
    # For an imported question: how many of these words its test had. With more, the plan is stale.
    namesakes: int | None = None
    # The row's values when this was proposed. If they differ at apply, the plan is stale.
    before: dict[str, Any] | None = None
    # Every check works these out again, so nothing that JSON says in them is believed.
    description: str = ""
    live: bool = False
    cascade: list[Casualty] = field(default_factory=list)
    learner_records: int = 0

    def __post_init__(self) -> None:
        self.ref = self.ref.removeprefix("$") if self.ref else None

    @property
    def verdict(self) -> Verdict | None:
        return self.second_reading.verdict if self.second_reading else None

    @property
    def row_id(self) -> Any:
        """How a later operation names its row: by the id, or for a new one by "$ref"."""
        return f"${self.ref}" if self.action == "create" else self.id

    @property
    def values_after(self) -> dict[str, Any]:
        return (self.before or {}) | self.attributes

    @classmethod
    def create(
        cls, entity: str, attributes: Mapping[str, Any], ref: str | None = None, **notes: Any
    ) -> ChangeOperation:
        return cls("create", entity, None, ref, dict(attributes), **notes)

    @classmethod
    def update(
        cls, entity: str, id: Any, attributes: Mapping[str, Any], **notes: Any
    ) -> ChangeOperation:
        return cls("update", entity, id, None, dict(attributes), **notes)

    @classmethod
    def delete(cls, entity: str, id: Any, **notes: Any) -> ChangeOperation:
        return cls("delete", entity, id, **notes)

    @classmethod
    def attach(
        cls,
        entity: str,
        id: Any,
        relation: str,
        target: Any,
        attributes: Mapping[str, Any] | None = None,
        **notes: Any,
    ) -> ChangeOperation:
        return cls("attach", entity, id, None, dict(attributes or {}), relation, target, **notes)

    @classmethod
    def detach(
        cls, entity: str, id: Any, relation: str, target: Any, **notes: Any
    ) -> ChangeOperation:
        return cls("detach", entity, id, relation=relation, target=target, **notes)

    def effect(self) -> dict[str, Any]:
        """What the operation does, without anything that is only said about it."""
        return {
            "action": self.action,
            "entity": self.entity,
            "id": to_json(self.id),
            "ref": self.ref,
            "attributes": to_json(self.attributes),
            "relation": self.relation,
            "target": to_json(self.target),
        }

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.effect(),
            "description": self.description,
            "key": self.key,
            "part_of": self.part_of,
            "reason": self.reason,
            "citations": [citation.to_dict() for citation in self.citations],
            "flags": [asdict(flag) for flag in self.flags],
            "verdict": self.verdict,
            "second_reading": self.second_reading and to_json(self.second_reading.to_dict()),
            "outdated": to_json(self.outdated),
            "namesakes": self.namesakes,
            "before": self.before,
            "live": self.live,
            "cascade": [asdict(casualty) for casualty in self.cascade],
            "learner_records": self.learner_records,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> ChangeOperation:
        """For what to_dict() gave. ChangePlan.from_dict() also explains what is wrong."""
        return _ADAPTER.validate_python(disbelieved(data))

    @classmethod
    def from_stored(cls, data: Mapping[str, Any]) -> ChangeOperation:
        """For our own tables alone: this believes the verdict."""
        return _ADAPTER.validate_python({k: v for k, v in data.items() if k != "verdict"})


_ADAPTER = TypeAdapter(ChangeOperation)


def disbelieved(data: Any) -> Any:
    """An operation's JSON with any verdict made `unchecked`. An objection stays, as a flag."""
    if not isinstance(data, Mapping):
        return data
    data = dict(data)
    verdict, account = data.pop("verdict", None), data.pop("second_reading", None)
    if verdict or account:
        data["second_reading"] = SecondReading(
            "unchecked", gettext_noop("A verdict in JSON is not believed.")
        )
    if verdict in ("disputed", "not_in_source") and isinstance(data.get("flags", []), list):
        said = account.get("reason", "") if isinstance(account, Mapping) else ""
        message = (
            _("The plan's JSON says that a second reading objected. %(said)s") % {"said": said}
        ).strip()
        data["flags"] = [*data.get("flags", []), Flag("objection", message)]
    return data


def is_reference(value: Any) -> bool:
    """Only meaningful for an id or a relation field: elsewhere "$500" is plain text."""
    return isinstance(value, str) and value.startswith("$")


def to_json(value: Any) -> Any:
    """A field's value in a form that JSON holds and the field's to_python() reads back."""
    if isinstance(value, Enum):
        return to_json(value.value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(key): to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    if isinstance(value, datetime.timedelta):
        return duration_string(value)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return str(value)
