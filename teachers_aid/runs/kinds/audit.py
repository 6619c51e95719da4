"""A second reading of a course that already exists."""

from __future__ import annotations

from typing import Any

from teachers_aid.agent import AuditReport, Result
from teachers_aid.agent.auditing.job import AuditJob
from teachers_aid.runs.kinds.job import JobWork
from teachers_aid.storable import storable_json


class AuditWork(JobWork):
    def prepare(self) -> dict[str, Any]:
        self.run.title = self.job().stored.course.title[:255]
        return {}

    def job(self) -> AuditJob:
        return self.aid.plan_audit(self.run.options["course"], self.files, name=self.job_name)

    def conclude(self, result: Result) -> None:
        assert isinstance(result, AuditReport)
        super().conclude(result)
        self.run.options["report"] = storable_json([i.to_dict() for i in result.by_urgency()])
