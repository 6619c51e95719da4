"""Works out, from their events, what older proposals did not record about themselves."""

from typing import Any

from django.db import migrations
from django.db.models import F


def complete(apps: Any, schema_editor: Any) -> None:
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


class Migration(migrations.Migration):
    dependencies = [("teachers_aid", "0003_review_by_person")]
    operations = [migrations.RunPython(complete, migrations.RunPython.noop)]
