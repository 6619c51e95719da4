"""The one object that host code talks to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

from teachers_aid.agent.adapting.job import AdaptJob
from teachers_aid.agent.auditing.job import AuditJob
from teachers_aid.agent.auditing.report import AuditReport
from teachers_aid.agent.chat import AdaptTools, Chat
from teachers_aid.agent.designing.stage import DesignStage
from teachers_aid.agent.drafting.job import DraftJob
from teachers_aid.agent.drafting.material import Choices, Material
from teachers_aid.agent.jobs.job import JobContext, OnProgress
from teachers_aid.agent.jobs.runner import Models
from teachers_aid.agent.prompts import system_prompt
from teachers_aid.agent.result import Result
from teachers_aid.agent.revising.job import ReviseJob
from teachers_aid.catalog import get_catalog, read_only
from teachers_aid.chat import ChatDriver, Message
from teachers_aid.course import QuestionLayout
from teachers_aid.course.importing import Importer
from teachers_aid.drivers import get_driver
from teachers_aid.errors import TeachersAidError
from teachers_aid.outline import Outline
from teachers_aid.plan import ChangePlan
from teachers_aid.reading import Document, read_questions
from teachers_aid.reading.pipeline import File
from teachers_aid.reading.questions import Columns
from teachers_aid.scope import Scope
from teachers_aid.tools import Desk, Tool, tools_for
from teachers_aid.tools.plan_index import PlanIndex
from teachers_aid.translation import gettext as _
from teachers_aid.validation import PlanBuilder


class TeachersAid:
    """Proposes, and writes no row of the host's.

    With `check_permissions`, it reads only the entities that the user has Django's view or
    change permission for.
    """

    def __init__(
        self, scope: Scope, driver: ChatDriver | None = None, *, check_permissions: bool = False
    ) -> None:
        self.scope = scope
        self._driver = driver
        self._check_permissions = check_permissions

    @cached_property
    def driver(self) -> ChatDriver:
        """Built on first use, as some work needs no model."""
        return get_driver() if self._driver is None else self._driver

    def respond_to(
        self,
        message: Message | str,
        history: Sequence[Message] | None = (),
        plan: ChangePlan | None = None,
        *,
        check: bool = True,
    ) -> Result:
        """The free loop. Pass the last result's history and plan to go on from it."""
        message = Message.user(message) if isinstance(message, str) else message
        chat = self.chat([*(history or ()), message], plan, check=check)
        while not chat.finished:
            chat.step()
        return chat.result()

    def chat(
        self,
        messages: Sequence[Message],
        plan: ChangePlan | None = None,
        adapt_tools: AdaptTools = list,
        *,
        check: bool = True,
    ) -> Chat:
        """respond_to(), for a caller that takes it one model call at a time."""
        if not all(isinstance(message, Message) for message in messages):
            raise TeachersAidError("A history holds Messages. Use Message.from_dict() on JSON.")
        checker = Models.around(lambda: self.driver, check=check).checker
        return Chat(self.driver, self._builder(plan), messages, adapt_tools, checker)

    def tools(self, plan: ChangePlan) -> list[Tool]:
        """For a runtime that owns the loop. They record into `plan`."""
        builder = self._builder(plan)
        return tools_for(Desk(builder, PlanIndex(builder)))

    def system_prompt(self) -> str:
        return system_prompt(get_catalog(), self.scope)

    def outline(
        self, files: Iterable[File | Document], *, notes: bool = False, columns: Columns = None
    ) -> Outline:
        return Material.read(files, notes, columns).outline()

    def draft(
        self,
        files: Iterable[File | Document],
        brief: str = "",
        lessons: Literal["rewritten", "verbatim"] = "rewritten",
        questions: int | Literal["auto"] = "auto",
        workers: int | None = None,
        *,
        on_progress: OnProgress | None = None,
        **options: Any,
    ) -> Result:
        """`options` are those of plan_draft(). The same call again resumes an unfinished run."""
        job = self.plan_draft(files, brief, lessons, questions, **options)
        return job.run(workers, on_progress)

    def plan_draft(
        self,
        files: Iterable[File | Document],
        brief: str = "",
        lessons: Literal["rewritten", "verbatim"] = "rewritten",
        questions: int | Literal["auto"] = "auto",
        *,
        exam: int = 0,
        pass_mark: float | None = None,
        design: bool = True,
        max_questions: int | None = None,
        outline: Outline | Mapping[str, Any] | None = None,
        into: Any = None,
        values: Mapping[str, Mapping[str, Any]] | None = None,
        notes: bool = False,
        columns: Columns = None,
        check: bool = True,
        token_budget: int | None = None,
        name: str = "",
    ) -> DraftJob:
        """The draft as a job that has spent nothing yet: see its estimate(), then run() it."""
        choices = Choices.of(
            brief=brief,
            lessons=lessons,
            questions=questions,
            exam=exam,
            pass_mark=pass_mark,
            notes=notes,
            max_questions=max_questions,
            values=values or {},
        )
        material = Material.read(files, choices.notes, columns)
        stated = outline.to_dict() if isinstance(outline, Outline) else outline
        # Read back against these files, which refuses an outline that was made from others.
        chosen = Outline.from_dict(stated, material.documents) if stated else material.outline()
        stage = None
        if design:
            is_plain = not stated or material.is_plain(chosen)
            stage = DesignStage(chosen, choices.brief, may_reshape=is_plain)
        context = self._context(token_budget, name, check)
        return DraftJob(context, material, chosen, choices, into, stage)

    def revise(
        self,
        file: File | Document,
        course: Any,
        replaces: str | None = None,
        workers: int | None = None,
        *,
        check: bool = True,
        on_progress: OnProgress | None = None,
        token_budget: int | None = None,
    ) -> Result:
        """Propose what a new version of a course's source changes, and nothing else."""
        job = self.plan_revision(file, course, replaces, check=check, token_budget=token_budget)
        return job.run(workers, on_progress)

    def plan_revision(
        self,
        file: File | Document,
        course: Any,
        replaces: str | None = None,
        *,
        check: bool = True,
        token_budget: int | None = None,
        name: str = "",
    ) -> ReviseJob:
        return ReviseJob(self._context(token_budget, name, check), file, course, replaces)

    def audit(
        self,
        course: Any,
        files: File | Iterable[File | Document] = (),
        workers: int | None = None,
        *,
        on_progress: OnProgress | None = None,
        token_budget: int | None = None,
    ) -> AuditReport:
        """Read each lesson and question against the files, or else the course's stored source."""
        return self.plan_audit(course, files, token_budget=token_budget).run(workers, on_progress)

    def plan_audit(
        self,
        course: Any,
        files: File | Iterable[File | Document] = (),
        *,
        token_budget: int | None = None,
        name: str = "",
    ) -> AuditJob:
        documents = Material.read(files).documents if files else []
        if files and not documents:
            raise TeachersAidError(_("A file of questions is no source. Give the handbook."))
        return AuditJob(self._context(token_budget, name), course, documents)

    def adapt(
        self,
        course: Any,
        instruction: str,
        copy: bool = False,
        workers: int | None = None,
        *,
        check: bool = True,
        on_progress: OnProgress | None = None,
        token_budget: int | None = None,
    ) -> Result:
        """Follow one instruction over a whole course: in place, or in a new, unpublished copy."""
        job = self.plan_adaptation(
            course, instruction, copy, check=check, token_budget=token_budget
        )
        return job.run(workers, on_progress)

    def plan_adaptation(
        self,
        course: Any,
        instruction: str,
        copy: bool = False,
        *,
        check: bool = True,
        token_budget: int | None = None,
        name: str = "",
    ) -> AdaptJob:
        return AdaptJob(self._context(token_budget, name, check), course, instruction, copy)

    def import_questions(
        self, file: File, test: Any, plan: ChangePlan | None = None, *, columns: Columns = None
    ) -> Result:
        """A file's questions, exactly as typed. Those that the test has are matched by prompt."""
        builder = self._builder(plan, ask_host=False)
        layout = QuestionLayout.of(builder.catalog)
        if layout is None:
            obstacle = QuestionLayout.obstacle(builder.catalog)
            raise TeachersAidError(
                _("Questions cannot be imported. %(cause)s") % {"cause": obstacle}
            )
        sheet = read_questions(file, columns)
        actions, known = builder.plan.needs_action, len(builder.plan.needs_action)
        with read_only(self.scope):
            report = Importer(builder, layout, sheet).into(test)
        actions += report.problems
        builder.plan.summary = builder.plan.summary or _("Questions from %(name)s") % {
            "name": sheet.name
        }
        return Result(
            str(report), builder.plan, notices=report.notices, needs_action=actions[known:]
        )

    def _builder(self, plan: ChangePlan | None = None, *, ask_host: bool = True) -> PlanBuilder:
        if not isinstance(plan, ChangePlan | None):
            raise TeachersAidError("plan must be a ChangePlan. Use ChangePlan.from_dict() on JSON.")
        return PlanBuilder(
            self.scope,
            ChangePlan() if plan is None else plan,
            check_permissions=self._check_permissions,
            ask_host=ask_host,
        )

    def _context(self, token_budget: int | None, name: str, check: bool = True) -> JobContext:
        return JobContext(
            self.scope,
            Models.around(lambda: self.driver, check=check),
            lambda: self._builder(ask_host=False),
            token_budget,
            name,
        )
