"""The outcomes of a job's work, kept so that a run can stop and go on."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, cast

from teachers_aid.agent.jobs.work import Kept, Outcome, Work, fingerprint_of
from teachers_aid.models import SectionResult
from teachers_aid.scope import Scope


class Outcomes:
    """In memory, for work that is over in a moment."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[Work[Any], Outcome]] = {}

    def __iter__(self) -> Iterator[tuple[Work[Any], Outcome]]:
        return iter(self._known.values())

    def of(self, work: Work[Kept]) -> Kept:
        key = work.fingerprint
        if key not in self._known:
            self._known[key] = work, work.outcome_type.model_validate(self._stored(key))
        return cast(Kept, self._known[key][1])

    def outcome(self, work: Work[Kept], *, optional: bool = False) -> Kept:
        """With expect(), this shows a part what is kept, and asks for no work."""
        return self.of(work)

    def expect(self, work: Work[Any]) -> None:
        pass

    def keep(self, work: Work[Any]) -> None:
        pass

    def forget(self) -> None:
        pass

    def _stored(self, key: str) -> Any:
        return {}


class StoredOutcomes(Outcomes):
    def __init__(self, scope: Scope, name: object) -> None:
        """A scope's jobs of one name share their outcomes."""
        super().__init__()
        self._scope = scope
        self._run_key = fingerprint_of((scope.tenant_key, scope.user_key, name))
        self._rows = SectionResult.objects.made_by(scope).filter(run_key=self._run_key)
        self._results: dict[str, Any] | None = None

    def keep(self, work: Work[Any]) -> None:
        row = {"result": self.of(work).model_dump(mode="json"), **SectionResult.stamp(self._scope)}
        key = {"run_key": self._run_key, "section_key": work.fingerprint}
        # Two statements and no transaction: SQLite cannot always turn a read into a write.
        if not SectionResult.objects.filter(**key).update(**row):
            SectionResult.objects.bulk_create([SectionResult(**key, **row)], ignore_conflicts=True)

    def forget(self) -> None:
        if self._known:
            self._rows.delete()

    def _stored(self, key: str) -> Any:
        if self._results is None:
            self._results = dict(self._rows.values_list("section_key", "result"))
        return self._results.pop(key, {})
