"""The subcommands that end in a pending proposal."""

from __future__ import annotations

import shlex
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandError

from teachers_aid.agent import AuditReport, Job, TeachersAid
from teachers_aid.agent.auditing.job import AuditJob
from teachers_aid.agent.drafting.course_job import CourseJob
from teachers_aid.agent.drafting.job import DraftJob
from teachers_aid.agent.result import Result
from teachers_aid.chat import Attachment, Message, Usage
from teachers_aid.management.invocation import AddSubcommand, Invocation
from teachers_aid.management.plan_text import one_line
from teachers_aid.management.subcommands.reviewing import new_proposal_lines, proposal_json
from teachers_aid.models import Proposal
from teachers_aid.proposals import Proposals
from teachers_aid.reading.questions.mapping import (
    Columns,
    UnknownColumns,
    format_columns,
    parse_columns,
)


def add_subcommands(add: AddSubcommand) -> None:
    parser = add("draft", draft)
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--brief", default="", help="the audience, tone, language, and any exam")
    parser.add_argument(
        "--lessons",
        choices=["rewritten", "verbatim"],
        default="rewritten",
        help="have the model rewrite each section (the default), or keep its text",
    )
    parser.add_argument(
        "--questions",
        type=_count_or_auto,
        default="auto",
        metavar="N",
        help='for each lesson, or "auto" (the default) to follow its rules and objectives',
    )
    parser.add_argument("--exam", type=int, default=0, metavar="N", help="a final exam's questions")
    parser.add_argument(
        "--pass-mark", type=float, metavar="PERCENT", help="of the exam, or else of every test"
    )
    parser.add_argument("--no-design", action="store_true", help="follow the files' own headings")
    parser.add_argument("--max-questions", type=int, metavar="N", help="for the whole course")
    parser.add_argument("--notes", action="store_true", help="teach from speaker notes too")
    parser.add_argument("--into", metavar="ID", help="add to this course")
    _add_columns_option(parser)
    _add_check_option(parser)
    _add_job_options(parser)

    parser = add("revise", revise)
    parser.add_argument("path", metavar="FILE")
    parser.add_argument("--course", required=True, metavar="ID")
    parser.add_argument("--replaces", metavar="NAME", help="the source, where it has several")
    _add_check_option(parser)
    _add_job_options(parser)

    parser = add("audit", audit)
    parser.add_argument("files", nargs="*", default=[], metavar="FILE", help="or the stored source")
    parser.add_argument("--course", required=True, metavar="ID")
    _add_job_options(parser)

    parser = add("adapt", adapt)
    parser.add_argument("text", metavar="TEXT", help='such as "In plain Spanish."')
    parser.add_argument("--course", required=True, metavar="ID")
    parser.add_argument("--copy", action="store_true", help="make a new, unpublished course")
    _add_check_option(parser)
    _add_job_options(parser)

    parser = add("ask", ask)
    parser.add_argument("text", metavar="TEXT")
    parser.add_argument("files", nargs="*", default=[], metavar="FILE")
    _add_check_option(parser)

    parser = add("import-questions", import_questions)
    parser.add_argument("path", metavar="FILE")
    parser.add_argument("--test", required=True, metavar="ID")
    _add_columns_option(parser)


def _count_or_auto(text: str) -> int | str:
    try:
        return text if text == "auto" else int(text)
    except ValueError:
        raise ArgumentTypeError(f'{text!r} is neither a number nor "auto"') from None


def _add_columns_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--columns",
        action="append",
        default=[],
        metavar="MAP",
        help='what the columns of a question sheet hold, as "prompt=A options=B,C key=D"',
    )


@contextmanager
def _columns(call: Invocation) -> Iterator[Columns]:
    """Those given. Where some are missing, the error ends with the option to give."""
    try:
        yield [parse_columns(text) for text in call.options.columns]
    except UnknownColumns as error:
        suggested = format_columns(error.suggested) or "prompt=A options=B,C key=D"
        hint = f"To name its columns, check and add: --columns {shlex.quote(suggested)}"
        raise CommandError(f"{error} {hint}") from error


def _add_check_option(parser: ArgumentParser) -> None:
    parser.add_argument("--no-check", action="store_true", help="skip the second reading")


def _add_job_options(parser: ArgumentParser) -> None:
    parser.add_argument("--workers", type=int, metavar="N", help="model calls at once")
    parser.add_argument("--budget", type=int, metavar="TOKENS", help="stop before spending more")
    parser.add_argument(
        "--estimate", action="store_true", help="print what it would cost; spend nothing"
    )


def draft(call: Invocation) -> None:
    """Propose a course from handbooks, slides and question sheets."""
    options = call.options
    with _columns(call) as columns:
        job = TeachersAid(call.author).plan_draft(
            options.files,
            options.brief,
            options.lessons,
            options.questions,
            exam=options.exam,
            pass_mark=options.pass_mark,
            design=not options.no_design,
            max_questions=options.max_questions,
            into=options.into,
            notes=options.notes,
            columns=columns,
            check=not options.no_check,
            token_budget=options.budget,
        )
    (_estimate if options.estimate else _run)(call, job)


def revise(call: Invocation) -> None:
    """Propose what a new version of a course's source changes."""
    options = call.options
    job = TeachersAid(call.author).plan_revision(
        options.path,
        options.course,
        options.replaces,
        check=not options.no_check,
        token_budget=options.budget,
    )
    (_estimate if options.estimate else _run)(call, job)


def audit(call: Invocation) -> None:
    """Report which lessons and questions of a course its source, or a file, contradicts."""
    options = call.options
    job = TeachersAid(call.author).plan_audit(
        options.course, options.files, token_budget=options.budget
    )
    (_estimate if options.estimate else _run)(call, job)


def adapt(call: Invocation) -> None:
    """Propose a whole course as one instruction would have it: translated, say, or simpler."""
    options = call.options
    job = TeachersAid(call.author).plan_adaptation(
        options.course,
        options.text,
        options.copy,
        check=not options.no_check,
        token_budget=options.budget,
    )
    (_estimate if options.estimate else _run)(call, job)


def ask(call: Invocation) -> None:
    """Ask the assistant in your own words, with or without files."""
    files = [Attachment.from_path(path) for path in call.options.files]
    if not (call.options.text.strip() or files):
        raise CommandError("Say what you want the assistant to do.")
    message, check = Message.user(call.options.text, files), not call.options.no_check
    result = TeachersAid(call.author).respond_to(message, check=check)
    _report(call, result, _store(call, result))
    for job in result.adaptations:
        words = [
            "adapt",
            f"--course={job.course}",
            *["--copy"] * job.copy,
            job.instruction.lstrip("-"),
        ]
        call.warn(f"To start it: {call.command(shlex.join(words))}")


def import_questions(call: Invocation) -> None:
    """Propose the questions of a sheet, bank or exam paper, exactly as typed. Needs no model."""
    aid, options = TeachersAid(call.author), call.options
    with _columns(call) as columns:
        result = aid.import_questions(options.path, options.test, columns=columns)
    _report(call, result, _store(call, result))


def _estimate(call: Invocation, job: Job[Any]) -> None:
    job.restart()
    estimate, lines, data = job.estimate(), [], {}
    if isinstance(job, CourseJob):
        lines.append(one_line(job.outline.title))
        for module in job.outline.modules:
            lines.append(f"  {one_line(module.title)}")
            lines += [f"    {one_line(lesson.title)}" for lesson in module.lessons]
        lines.append("")
        data["outline"] = job.outline.to_dict()
    if isinstance(job, DraftJob) and job.can_be_designed:
        lines.append("This is before the design, which often joins lessons and so saves calls.")
    lines += [str(estimate), "Nothing was spent or stored."]
    call.answer(lambda: data | asdict(estimate), lines)


def _run(call: Invocation, job: Job[Any]) -> None:
    stored: list[Proposal | None] = []
    with call.progress(
        job.progress.total, "Reading" if isinstance(job, AuditJob) else "Writing"
    ) as report:
        result = job.run(
            call.options.workers, report, store=lambda made: stored.append(_store(call, made))
        )
    _report(call, result, stored[0])


def _store(call: Invocation, result: Result) -> Proposal | None:
    if not result.has_proposals:
        return None
    return Proposals(call.reviewer).create(
        result.plan, coverage=result.coverage, author=call.author
    )


def _report(call: Invocation, result: Result, proposal: Proposal | None) -> None:
    call.answer(lambda: _json(result, proposal), _lines(call, result, proposal))
    if result.error:
        raise CommandError(result.error)
    if isinstance(result, AuditReport) and {i.verdict for i in result.items} == {"unchecked"}:
        raise CommandError("No item could be read against the source, so nothing is known of them.")


def _json(result: Result, proposal: Proposal | None) -> dict[str, Any]:
    nothing = dict.fromkeys(("id", "status", "digest"))
    return {
        **(proposal_json(proposal) if proposal else {**nothing, "plan": result.plan.to_dict()}),
        "reply": result.reply,
        "notices": result.notices,
        "usage": asdict(result.usage),
        "error": result.error,
        **(
            {"items": [i.to_dict() for i in result.items]}
            if isinstance(result, AuditReport)
            else {}
        ),
    }


def _lines(call: Invocation, result: Result, proposal: Proposal | None) -> Iterator[str]:
    if isinstance(result, AuditReport):
        yield from _findings(result)
    # The error follows on stderr.
    reply = "" if result.reply == result.error else result.reply
    said = "\n\n".join(part for part in (reply, _spent(result.usage)) if part)
    if proposal:
        yield from new_proposal_lines(call, proposal, said)
    else:
        yield f"{said}\n\nNothing was proposed, so nothing was stored.".lstrip()


def _findings(report: AuditReport) -> Iterator[str]:
    """The others are counted in the reply, and listed in JSON."""
    for item in report.by_urgency():
        if item.reading.objects:
            yield f"{item.verdict}: {item.entity} {item.id} “{one_line(item.label)}”"
            yield f"  {one_line(item.reason)}"
            yield from (
                f"  Source: {one_line(f'{c.source}, {c.location}')}" for c in item.citations[:3]
            )
            yield ""


def _spent(usage: Usage) -> str:
    if not usage.total_tokens:
        return ""
    cost = f", about ${usage.cost:.2f}" if usage.cost else ""
    return f"Used {usage.input_tokens:,} tokens in and {usage.output_tokens:,} out{cost}."
