"""Fills in what version 0.1.0 did not record."""

from typing import Any

from django.db import migrations
from django.db.models import F


def complete_proposals(apps: Any, schema_editor: Any) -> None:
    """From their events."""
    database = schema_editor.connection.alias
    proposals = apps.get_model("teachers_aid", "Proposal").objects.using(database)
    events = apps.get_model("teachers_aid", "ProposalEvent").objects.using(database)
    proposals.update(changed_in=F("version"))
    for event in events.filter(action="created", proposal__undoes__isnull=False):
        asker = {"author_key": event.actor_key, "author_name": event.actor_name}
        proposals.filter(pk=event.proposal_id).update(**asker)
    by_author = events.filter(
        action="rejected",
        actor_key=F("proposal__author_key"),
        actor_name=F("proposal__author_name"),
    )
    for pk, proposal in list(by_author.values_list("pk", "proposal")):
        events.filter(pk=pk).update(action="withdrawn")
        proposals.filter(pk=proposal).update(is_withdrawn=True)
    # Newest first, since an undo that was itself undone undoes nothing.
    undos = proposals.filter(status="applied", undoes__isnull=False).order_by("-pk")
    undone = set()
    for pk, original in list(undos.values_list("pk", "undoes")):
        if pk not in undone:
            undone.add(original)
            proposals.filter(pk=original).update(is_undone=True)


def mark_sheets(apps: Any, schema_editor: Any) -> None:
    uploads = apps.get_model("teachers_aid", "Upload").objects.using(schema_editor.connection.alias)
    uploads.filter(has_questions=True).update(sheet={"unread": True})


def make_installation_key(apps: Any, schema_editor: Any) -> None:
    """Now, so that an export only reads."""
    installations = apps.get_model("teachers_aid", "Installation").objects
    installations.using(schema_editor.connection.alias).get_or_create(pk=1)


class Migration(migrations.Migration):
    dependencies = [("teachers_aid", "0002_reviews_bases_and_pictures")]

    operations = [
        migrations.RunPython(mark_sheets, hints={"model_name": "upload"}),
        migrations.RemoveField("upload", "has_questions"),
        migrations.RunPython(complete_proposals, migrations.RunPython.noop),
        migrations.RunPython(make_installation_key, migrations.RunPython.noop),
    ]
