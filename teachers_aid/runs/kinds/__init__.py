"""The work of each kind of run.

To add a kind: name it in `Run.Kind`, write its `RunWork` or `JobWork`, and list it here.
`web/start_form.py` offers it to teachers.
"""

from __future__ import annotations

from teachers_aid.models.workspace import Run
from teachers_aid.runs.kinds.adaptation import AdaptationWork
from teachers_aid.runs.kinds.audit import AuditWork
from teachers_aid.runs.kinds.chat import ChatWork
from teachers_aid.runs.kinds.draft import DraftWork
from teachers_aid.runs.kinds.job import JobWork
from teachers_aid.runs.kinds.question_import import ImportWork
from teachers_aid.runs.kinds.revision import RevisionWork
from teachers_aid.runs.kinds.rewrite import RewriteWork
from teachers_aid.runs.kinds.work import RunWork

__all__ = ["KINDS", "JobWork", "RunWork"]

KINDS: dict[str, type[RunWork]] = {
    Run.Kind.DRAFT: DraftWork,
    Run.Kind.IMPORT: ImportWork,
    Run.Kind.REVISE: RevisionWork,
    Run.Kind.AUDIT: AuditWork,
    Run.Kind.ADAPT: AdaptationWork,
    Run.Kind.CHAT: ChatWork,
    Run.Kind.REWRITE: RewriteWork,
}
