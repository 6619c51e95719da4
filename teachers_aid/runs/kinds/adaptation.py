"""One instruction over a whole course."""

from __future__ import annotations

from typing import Any

from teachers_aid.agent.adapting.job import AdaptJob
from teachers_aid.runs.kinds.job import JobWork


class AdaptationWork(JobWork):
    def prepare(self) -> dict[str, Any]:
        self.run.title = self.job().stored.course.title[:255]
        return {}

    def job(self) -> AdaptJob:
        course, copy = self.run.options["course"], self.run.options.get("copy", False)
        return self.aid.plan_adaptation(
            course, self.run.brief, copy, check=self.check, name=self.job_name
        )
