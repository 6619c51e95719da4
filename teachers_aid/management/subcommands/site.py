"""The subcommands for whoever sets up and runs the site."""

from __future__ import annotations

from django.core.management.base import CommandError

from teachers_aid.management.invocation import AddSubcommand, Invocation
from teachers_aid.reading import AttachmentPipeline
from teachers_aid.scope import Scope


def add_subcommands(add: AddSubcommand) -> None:
    add("inspect", inspect).add_argument("apps", nargs="+", metavar="APP")
    add("read", read).add_argument("path", metavar="FILE")
    add("mcp", mcp)
    add("prune", prune).add_argument(
        "--days", type=int, default=30, metavar="N", help="keep what is newer than this (30)"
    )


def inspect(call: Invocation) -> None:
    """Suggest a TEACHERS_AID setting from the models of these apps."""
    from teachers_aid.catalog.inspect import suggest_settings
    from teachers_aid.checks import findings

    block = suggest_settings(call.options.apps, findings)
    call.answer(lambda: {"settings": block}, [block])


def read(call: Invocation) -> None:
    """Print all that is read from a file, as Markdown."""
    document = AttachmentPipeline().read(call.options.path)
    call.answer(document.to_dict, [document.text])
    for notice in document.notices:
        call.warn(notice)


def mcp(call: Invocation) -> None:
    """Serve the tools over MCP on stdio, for the user that --user names."""
    if call.options.user is None:
        raise CommandError("mcp needs --user NAME: the client sees what that user may see.")
    scope = Scope.acting_for(call.author.user, call.tenant)

    from teachers_aid.runtimes.mcp import serve

    serve(scope)


def prune(call: Invocation) -> None:
    """Delete old conversations, uploads and runs, and the sources of deleted courses."""
    if call.options.user is not None or call.options.tenant is not None:
        raise CommandError("prune works on the whole site, so it takes no --user or --tenant.")

    from teachers_aid.runs.pruning import prune as delete_older_than

    counts = delete_older_than(call.options.days)
    lines = [f"Deleted {kind.replace('_', ' ')}: {count}" for kind, count in counts.items()]
    call.answer(lambda: counts, lines)
