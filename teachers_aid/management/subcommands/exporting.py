"""The subcommand that writes a course for another system."""

from __future__ import annotations

from pathlib import Path

from django.core.management.base import CommandError

from teachers_aid.exchange import FORMATS, Exports
from teachers_aid.management.invocation import AddSubcommand, Invocation
from teachers_aid.management.plan_text import listed

_KINDS = ("course", "test", "proposal")


def add_subcommands(add: AddSubcommand) -> None:
    parser = add("export", export)
    what = parser.add_mutually_exclusive_group(required=True)
    for kind in _KINDS:
        what.add_argument(f"--{kind}", metavar="ID")
    parser.add_argument("--format", required=True, choices=list(FORMATS))
    parser.add_argument("--output", required=True, metavar="FILE", type=Path)
    parser.add_argument("--versions", type=int, default=1, help="of a paper, each shuffled")


def export(call: Invocation) -> None:
    """Write a course, a test or an approved proposal to a file, with its answer keys."""
    options = call.options
    kind = next(kind for kind in _KINDS if getattr(options, kind) is not None)
    method = getattr(Exports(call.reviewer), kind)
    file = method(getattr(options, kind), options.format, versions=options.versions)
    try:
        Path(options.output).write_bytes(file.data)
    except OSError as error:
        raise CommandError(f"{options.output} cannot be written: {error.strerror}.") from None
    lines = [f"Wrote {options.output}.", *listed("Not carried as it is:", file.omitted)]
    lines += [f"\n{file.warning}"] if file.warning else []
    call.answer(lambda: file.to_dict() | {"output": str(options.output)}, lines)
