"""The whole job, on every shape of site."""

import pytest

from teachers_aid import PlanApplier
from teachers_aid.catalog import get_catalog
from teachers_aid.checks import check_settings
from teachers_aid.course import QuestionLayout
from teachers_aid.errors import LiveContentError
from tests.support import HANDBOOK, markdown
from tests.test_hosts.shapes import HOSTS, SPELLINGS
from tests.test_hosts.site import SHORT, both_databases, on

pytestmark = both_databases

TITLES = ["The lathe", "The drill press", "Fire", "First aid"]
DRILL = HANDBOOK[HANDBOOK.index("### The drill press") : HANDBOOK.index("## Emergencies")]
SAW = """\
### The band saw

Set the blade guide just above the timber before cutting. Push short pieces through with a stick
and keep both thumbs tucked in. Never back out of a curved cut while the blade is moving.

Release the blade tension at the end of the working day. Hang the push stick on its hook.

"""
SOONER = SHORT.replace("within 2 hours", "within 30 minutes")
SHEET = "Question,A,B,C,Answer\nWhat is the capital of Peru?,Lima,Quito,La Paz,A\n"
WITH_QUESTIONS = {name: host for name, host in HOSTS.items() if name != "elearning"}


def titles(site):
    lessons = site.host.lessons()
    return lessons and [title for title, _ in lessons]


def keys(site):
    """Each question's right answers."""
    asked = site.host.questions() or ()
    return sorted(text for _, options in asked for text, right in options if right)


def revise(site, text):
    result = site.aid.revise(markdown(text), course=site.root.pk, workers=1)
    assert not result.coverage.failed, result.reply
    return result


def holder_id(site):
    return str(site.rows(QuestionLayout.of(get_catalog()).holder.name).first().pk)


@on(HOSTS | SPELLINGS)
def test_a_draft_and_its_revision_are_applied_and_undone(site):
    assert not [message for message in check_settings() if message.is_serious()]
    empty, entities = site.state(), get_catalog().entities

    draft = site.review(site.aid.draft([markdown(SHORT)], questions=1, workers=1).plan)
    drafted = site.state()
    if "lesson" in entities:
        assert titles(site) == ["The lathe"]
        assert all("In short:" in text for _, text in site.host.lessons())
    if "question" in entities:
        assert [len(options) for _, options in site.host.questions()] == [4]
        assert "start the lathe" in keys(site)

    text = SHORT.replace("start the lathe", "switch it on") + SAW
    revision = site.review(revise(site, text).plan)
    if "lesson" in entities:
        assert titles(site) == ["The lathe", "The band saw"]
        assert "switch it on" in site.host.lessons()[0][1]
    if "question" in entities:
        assert keys(site) == ["switch it on", "timber before cutting"]

    site.undo(revision)
    assert site.state() == drafted
    site.undo(draft)
    assert site.state() == empty


@on(HOSTS)
def test_a_draft_stays_hidden_or_says_that_it_cannot(site):
    result = site.aid.draft([markdown()], lessons="verbatim", workers=1)

    assert ("as soon as it is applied" in result.reply) != site.host.hides_drafts
    assert any(op.live for op in result.plan.operations) != site.host.hides_drafts
    if not site.host.hides_drafts:
        with pytest.raises(LiveContentError):
            PlanApplier(site.scope).apply(result.plan)
    PlanApplier(site.scope).apply(result.plan, allow_live=not site.host.hides_drafts)

    for entity in get_catalog():
        assert all(map(entity.is_draft, site.rows(entity.name)))
    if "lesson" in get_catalog().entities:
        assert titles(site) == TITLES
        assert "Remove the chuck key" in site.host.lessons()[0][1]
    if "question" in get_catalog().entities:
        assert len(keys(site)) == 8


@on(HOSTS)
def test_the_same_file_can_be_drafted_twice(site):
    first, second = (site.drafted(SHORT, questions=1) for _ in range(2))

    assert len(first) == len(second)
    for entity in get_catalog():
        for column in entity.slugs:
            slugs = list(site.rows(entity.name).values_list(column, flat=True))
            assert all(slugs)
            assert len(set(slugs)) == len(slugs)


@on(HOSTS)
def test_sections_are_inserted_moved_and_removed(site):
    site.drafted(f"{HANDBOOK}\n## Sawing\n\n{SAW}", questions=1)
    text = HANDBOOK.replace(DRILL, "").replace("### First aid", f"{DRILL}### First aid")

    result = revise(site, text)
    site.review(result.plan)

    assert not result.plan.needs_action
    # The primer's lessons have no position to change.
    moved = TITLES if site.host.app == "primer" else ["The lathe", "Fire", TITLES[1], TITLES[3]]
    assert titles(site) in (moved, None)
    assert "timber before cutting" not in keys(site)
    assert "Sawing" not in str(site.state())
    assert "blade" not in str(site.state())
    assert not revise(site, text).has_proposals


@on(WITH_QUESTIONS)
def test_a_revision_leaves_what_learners_answered(site):
    site.drafted(SHORT)
    site.host.publish()
    site.host.answer(site.stranger().scope.user)
    before = site.state()

    site.review(revise(site, SOONER).plan)

    after = site.state()
    lesson = get_catalog().entities.get("lesson")
    may_change = {model.__name__ for model in get_catalog().link_tables}
    may_change.add(lesson and lesson.model.__name__)
    for table in before.keys() - may_change:
        assert set(before[table]) <= set(after[table])
    assert "within 30 minutes" in keys(site)
    # Where a link holds the old question, it is taken out of the test, and kept.
    assert ("within 2 hours" in keys(site)) == (site.host.app in ("primer", "studio"))


@on(WITH_QUESTIONS)
def test_a_sheet_is_imported_and_then_corrected(site):
    site.drafted(f"# Saws\n\n{SAW}", questions=1)

    def bring(sheet):
        return site.aid.import_questions(markdown(sheet, "quiz.csv"), holder_id(site))

    site.review(bring(SHEET).plan)
    options = [("Lima", True), ("Quito", False), ("La Paz", False)]
    assert ("What is the capital of Peru?", options) in site.host.questions()
    assert not bring(SHEET).has_proposals

    site.review(bring(SHEET.replace("Quito", "Cusco")).plan)
    options[1] = ("Cusco", False)
    assert ("What is the capital of Peru?", options) in site.host.questions()
    assert len(site.host.questions()) == 2


@on(WITH_QUESTIONS)
def test_a_sheet_alone_is_drafted(site):
    result = site.aid.draft([markdown(SHEET, "Capitals.csv")])
    site.review(result.plan)

    assert not result.coverage.failed, result.reply
    assert keys(site) == ["Lima"]


@on(WITH_QUESTIONS)
def test_the_tools_add_a_question_and_read_it_back(site):
    site.drafted(f"# Saws\n\n{SAW}", questions=1)
    holder, id = QuestionLayout.of(get_catalog()).holder.name, holder_id(site)

    site.record(
        "propose_question",
        **{f"{holder}_id": id},
        prompt="Which city is the capital of Peru?",
        correct_answers=["Lima"],
        wrong_answers=["Quito", "Cusco"],
    )
    site.review()

    assert "Lima" in keys(site)
    [found] = site.read("catalog_search", entity="question", query="Peru")
    assert found in site.read("catalog_get", entity=holder, id=id)["question"]
    assert len(site.read("catalog_get", entity="question", id=found["id"])["question_option"]) == 3
    assert site.read("catalog_overview")["question"]["count"] == 2
