"""An ordered list of operations that applies whole or not at all."""

from __future__ import annotations

import hashlib
import json
import uuid
from base64 import b64decode
from collections.abc import Collection, Iterable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from teachers_aid.errors import PlanError
from teachers_aid.pictures.image import Image, verified
from teachers_aid.pictures.links import keys_in
from teachers_aid.plan.operation import ChangeOperation, disbelieved
from teachers_aid.plan.source import SourceRecord

# The format of plan JSON. Raise it, and keep reading the older ones, when a key changes meaning.
FORMAT = 1
MAX_OPERATIONS = 100_000


@dataclass
class LeftOut:
    """An item that is applied only if a reviewer keeps it. Its first operation says why."""

    operations: list[ChangeOperation]
    # The key of the operation that it would follow, which may be left out too. Empty at the start.
    after: str = ""

    def to_dict(self) -> dict[str, Any]:
        return {"operations": [each.to_dict() for each in self.operations], "after": self.after}


@dataclass
class ChangePlan:
    operations: list[ChangeOperation] = field(default_factory=list)
    summary: str = ""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    # Sentences about what the plan cannot do, and a person has to.
    needs_action: list[str] = field(default_factory=list)
    source: SourceRecord | None = None
    left_out: list[LeftOut] = field(default_factory=list)
    # By key: those that its operations show as `picture:KEY`, unless the site has them already.
    pictures: MutableMapping[str, Image] = field(default_factory=dict, compare=False, repr=False)

    def __post_init__(self) -> None:
        operations, self.operations = self.operations, []
        self._keys: set[str] = set()
        # What a chat has worked out about this very object, for its next turn.
        self.memo: Any = None
        for operation in operations:
            self.add(operation)
        for item in self.left_out:
            for operation in item.operations:
                self._give_key(operation)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"memo": None}

    def add(self, operation: ChangeOperation) -> ChangeOperation:
        self._give_key(operation)
        self.operations.append(operation)
        return operation

    def leave_out(self, keys: Collection[str]) -> None:
        """Move these items out of `operations`. Nothing that stays may need them."""
        kept: list[ChangeOperation] = []
        items: dict[str, LeftOut] = {}
        previous = ""
        for operation in self.operations:
            if (lead := operation.part_of or operation.key) in keys:
                items.setdefault(lead, LeftOut([], previous)).operations.append(operation)
            else:
                kept.append(operation)
            previous = operation.key
        self.operations[:] = kept
        self.left_out += items.values()

    def with_left_out(self) -> list[ChangeOperation]:
        """The operations as they would run if every item were kept."""
        following: dict[str, list[ChangeOperation]] = {}
        for item in self.left_out:
            following.setdefault(item.after, []).extend(item.operations)
        ordered = []
        waiting = [*reversed(self.operations), *reversed(following.pop("", []))]
        while waiting:
            ordered.append(waiting.pop())
            waiting += reversed(following.pop(ordered[-1].key, []))
        return ordered + [operation for rest in following.values() for operation in rest]

    def shown_pictures(self) -> list[str]:
        """The keys of those of `pictures` that an operation shows, though it be left out."""
        shown = keys_in([operation.attributes for operation in self.with_left_out()])
        return [key for key in shown if key in self.pictures]

    def _give_key(self, operation: ChangeOperation) -> None:
        if not operation.key or operation.key in self._keys:
            operation.key = self.reserve_key()
        self._keys.add(operation.key)

    def reserve_key(self) -> str:
        """A key that no operation of this plan has, or has had."""
        number = len(self._keys) + 1
        while f"op{number}" in self._keys:
            number += 1
        self._keys.add(f"op{number}")
        return f"op{number}"

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "id": self.id,
            "summary": self.summary,
            "count": len(self.operations),
            "operations": [operation.to_dict() for operation in self.operations],
            "left_out": [item.to_dict() for item in self.left_out],
            "needs_action": list(self.needs_action),
            "source": self.source.model_dump(mode="json") if self.source else None,
            "pictures": [self.pictures[key].to_dict() for key in self.shown_pictures()],
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> ChangePlan:
        try:
            parsed = _PlanJSON.model_validate(data)
            plan_id = parsed.id or _hash([operation.effect() for operation in parsed.operations])
        except ValidationError as error:
            raise PlanError(_explain(error)) from None
        except RecursionError:
            raise PlanError("This is not a plan: its values are nested too deeply.") from None
        if parsed.format > FORMAT:
            raise PlanError("This plan was made by a newer teachers-aid. Upgrade to read it.")
        summary = parsed.summary or ""
        left_out = [LeftOut(item.operations, item.after) for item in parsed.left_out]
        plan = cls(
            parsed.operations, summary, plan_id, parsed.needs_action, parsed.source, left_out
        )
        plan.pictures = {image.key: image for image in _images(parsed.pictures)}
        return plan


def digest_of(operations: Iterable[ChangeOperation]) -> str:
    """What an approval is bound to: the operations, which are live, and what they delete."""
    return _hash(
        [
            (op.effect(), op.live, sorted((c.entity, str(c.id), c.effect) for c in op.cascade))
            for op in operations
        ]
    )


def _hash(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _without_nulls(data: Any) -> Any:
    return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


_OperationJSON = Annotated[
    ChangeOperation, BeforeValidator(disbelieved), BeforeValidator(_without_nulls)
]


class _LeftOutJSON(BaseModel, coerce_numbers_to_str=True):
    operations: Annotated[list[_OperationJSON], Field(min_length=1, max_length=100)]
    after: str = ""


class _PictureJSON(BaseModel):
    key: str
    data: str


def _images(pictures: Iterable[_PictureJSON]) -> Iterator[Image]:
    for number, picture in enumerate(pictures, 1):
        try:
            yield verified(picture.key, b64decode(picture.data))
        except ValueError as error:
            raise PlanError(f"This is not a plan: picture {number}: {error}.") from None


class _PlanJSON(BaseModel, coerce_numbers_to_str=True):
    format: int = FORMAT
    id: Annotated[str, Field(max_length=100, pattern=r"^[^\x00]*$")] | None = None
    summary: str | None = None
    operations: Annotated[list[_OperationJSON], Field(max_length=MAX_OPERATIONS)]
    left_out: Annotated[list[_LeftOutJSON], Field(max_length=MAX_OPERATIONS)] = []
    needs_action: list[str] = []
    source: SourceRecord | None = None
    pictures: Annotated[list[_PictureJSON], Field(max_length=MAX_OPERATIONS)] = []


def _explain(error: ValidationError) -> str:
    fault = error.errors()[0]
    match fault["loc"]:
        case ():
            return 'This is not a plan: it must be a JSON object with an "operations" list.'
        case ("operations", int(index), *rest):
            where = " ".join([f"operation {index + 1}", *(repr(step) for step in rest[:1])])
        case steps:
            where = repr(steps[0])
    unknown = fault["type"] == "unexpected_keyword_argument"
    return f"This is not a plan: {where}: {'no such key' if unknown else fault['msg']}."
