"""What the migrations work out about proposals that recorded less of themselves."""

from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from teachers_aid import Scope
from teachers_aid.models import Proposal


def stored(author, status, *events, **values):
    proposal = Proposal.objects.create(status=status, **Proposal.stamp(author), **values)
    for scope, action in events:
        proposal.events.create(actor_key=scope.user_key, actor_name=scope.name, action=action)
    return proposal


def test_withdrawals_undos_and_who_asked_for_them_are_told_apart(scope):
    other = Scope.shell("ada")
    stored(scope, "rejected", (scope, "rejected"), version=3)
    stored(scope, "rejected", (other, "rejected"))
    original = stored(scope, "applied")
    undo = stored(scope, "applied", (other, "created"), undoes=original)
    stored(scope, "applied", (scope, "created"), undoes=undo)

    migration = import_module("teachers_aid.migrations.0003_complete_older_rows")
    migration.complete_proposals(apps, SimpleNamespace(connection=connection))

    assert [(p.standing, p.author_name, p.changed_in) for p in Proposal.objects.order_by("pk")] == [
        ("withdrawn", "teacher", 3),
        ("rejected", "teacher", 1),
        ("applied", "teacher", 1),
        ("undone", "ada (shell)", 1),
        ("applied", "teacher", 1),
    ]
