"""The assistant: the free loop, and the drafting and revising that the app leads."""

from teachers_aid.agent.assistant import TeachersAid
from teachers_aid.agent.auditing.report import AuditReport
from teachers_aid.agent.chat import Chat
from teachers_aid.agent.coverage import Coverage
from teachers_aid.agent.jobs.estimate import Estimate
from teachers_aid.agent.jobs.job import Job
from teachers_aid.agent.jobs.runner import Progress
from teachers_aid.agent.result import Result

__all__ = [
    "AuditReport",
    "Chat",
    "Coverage",
    "Estimate",
    "Job",
    "Progress",
    "Result",
    "TeachersAid",
]
