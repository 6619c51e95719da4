"""What version 0.1.0 stored keeps opening.

That version wrote version_0_1.json: a course drafted from rules.html and applied, and an approved
revision to "25 minutes". It read the page's hidden paragraph as text.
"""

import json
from pathlib import Path

import pytest
from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from teachers_aid import ChangePlan, PlanApplier, Proposals, Scope, TeachersAid
from teachers_aid.testing import ScriptedDriver
from tests.hosts.school import models as school
from tests.support import diligent, markdown

HERE = Path(__file__).parent
STORED = json.loads((HERE / "version_0_1.json").read_text())
RULES = (HERE / "rules.html").read_text()


@pytest.fixture
def ann(transactional_db, settings):
    """The teacher, once her site has been upgraded."""
    # The suite has made today's tables, without migrations.
    settings.MIGRATION_MODULES = {}
    with connection.constraint_checks_disabled(), connection.schema_editor() as editor:
        for model in apps.get_app_config("teachers_aid").get_models():
            editor.delete_model(model)
    executor = MigrationExecutor(connection)
    others = [node for node in executor.loader.graph.leaf_nodes() if node[0] != "teachers_aid"]
    executor.migrate(others, fake=True)
    tables = MigrationExecutor(connection).migrate([("teachers_aid", "0001_initial")]).apps
    try:
        with connection.constraint_checks_disabled(), transaction.atomic():
            for label, rows in STORED["tables"].items():
                insert(
                    (tables if label.startswith("teachers_aid") else apps).get_model(label), rows
                )
    finally:
        executor = MigrationExecutor(connection)
        executor.migrate(executor.loader.graph.leaf_nodes("teachers_aid"))
        executor.recorder.flush()
    return Scope.person(get_user_model().objects.get())


def insert(model, rows):
    model._base_manager.bulk_create(model(**row) for row in rows)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [model]):
            cursor.execute(statement)


def revise(scope, text):
    driver = ScriptedDriver(diligent, reads=False)
    result = TeachersAid(scope, driver).revise(markdown(text, "rules.html"), course=1)
    items = [(op.action, op.entity) for op in result.plan.operations if not op.part_of]
    return result, items, len(driver.requests)


def keys():
    right = school.Option.objects.filter(is_correct=True).order_by("question")
    return list(right.values_list("text", flat=True))


def test_a_course_its_source_and_its_proposals_go_on_working(ann):
    proposals = Proposals(ann)
    draft, waiting = proposals.all().order_by("pk")
    assert (draft.status, waiting.status) == ("applied", "approved")

    unchanged, items, calls = revise(ann, RULES)
    assert (items, calls, unchanged.needs_action) == ([], 0, [])
    assert "For the examiner alone" in unchanged.reply

    proposals.apply(waiting.pk)
    assert keys() == ["start the lathe", "for 25 minutes"]
    assert revise(ann, RULES.replace("20 minutes", "25 minutes"))[1:] == ([], 0)

    undo = proposals.undo(waiting.pk)
    proposals.approve(undo.pk, undo.digest)
    proposals.apply(undo.pk)
    assert keys() == ["start the lathe", "for 20 minutes"]

    # Its rows get their bases from what they cite.
    edited, items, _ = revise(ann, RULES.replace("start the lathe.", "touch the lathe."))
    assert items == [("update", "lesson"), ("update", "question")]
    PlanApplier(ann).apply(edited.plan)
    assert keys() == ["touch the lathe", "for 20 minutes"]


def test_plan_json_is_read_whole():
    plan = ChangePlan.from_dict(STORED["plan"]).to_dict()

    for old, new in zip(STORED["plan"]["operations"], plan["operations"], strict=True):
        assert {key: new[key] for key in old} == old
    assert plan["source"]["documents"] == STORED["plan"]["source"]["documents"]
