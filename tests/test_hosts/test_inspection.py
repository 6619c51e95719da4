import pytest

from teachers_aid import TeachersAidError
from teachers_aid.checks import check_settings
from teachers_aid.errors import PlanError
from teachers_aid.testing import check_host
from tests.support import markdown
from tests.test_hosts.option_shapes import OPTION_HOSTS
from tests.test_hosts.shapes import COLLEGE, HOSTS, SCHOOL
from tests.test_hosts.site import Site, suggest_settings
from tests.test_hosts.test_options import ASKED, quiz, sheet

ENTITIES = {
    "school": "curriculum course module lesson test question question_option",
    "college": "course lesson test question question_option program",
    "quizzes": "test question question_option category",
    "elearning": "course module content lesson subject",
    "academy": "course module lesson test question question_option",
    "primer": "course lesson question question_option",
    "studio": "course module content lesson test question question_option",
    "syllabus": "course module lesson test question question_option",
}


def suggested(host):
    pasted = {}
    exec(suggest_settings([host.app]), pasted)
    return host.but(settings=pasted["TEACHERS_AID"])


@pytest.mark.parametrize("host", [SCHOOL, *HOSTS.values()], ids=lambda host: host.app)
def test_the_suggestion_passes_the_checks_and_drafts(db, use, host):
    host = suggested(host)
    if host.app == "college":
        host = host.keys("course", defaults=COLLEGE.settings["ENTITIES"]["course"]["defaults"])
    if host.app == "academy":
        host = host.but(TENANT_CONTEXT=HOSTS["academy"].settings["TENANT_CONTEXT"])
    use(host)

    assert " ".join(host.settings["ENTITIES"]) == ENTITIES[host.app]
    assert not [message for message in check_settings() if message.is_serious()]
    check_host(host.scope("ada"), host.scope("bo") if host.keeps_apart else None)


@pytest.mark.parametrize("host", OPTION_HOSTS.values(), ids=list(OPTION_HOSTS))
def test_the_unedited_suggestion_imports_a_sheet_with_its_keys_and_only_once(db, use, host):
    site = Site(use(suggested(host)), host.scope("ada"))
    test = quiz(site)

    site.review(site.aid.import_questions(sheet(), test).plan)

    assert check_settings() == []
    assert host.questions() == ASKED
    assert not site.aid.import_questions(sheet(), test).plan.operations


def test_titles_by_language_get_their_codecs(db, use):
    host = use(suggested(SCHOOL.but(app="polyglot")))

    check_host(host.scope("ada"), None)


def test_a_key_that_is_not_understood_gets_no_default(monkeypatch):
    monkeypatch.setattr("teachers_aid.catalog.inspect.readings.ways_to_answer", lambda *_: ())

    text = suggest_settings(["columns"])

    assert "Option1" not in text
    assert "TODO: Questions cannot be drafted" in text


def test_no_hint_advises_a_default_for_a_key_or_an_option(monkeypatch):
    monkeypatch.setattr("teachers_aid.catalog.inspect.readings.ways_to_answer", lambda *_: ())

    text = suggest_settings(["apart"])

    assert "no value for correct_answer, wrong_answer1" in text
    assert "defaults" not in text


def test_a_key_that_is_a_foreign_key_is_said_not_to_be_served():
    text = suggest_settings(["pointed"])

    assert "to its option, is not served" in " ".join(text.replace("#", "").split())
    assert "shared" not in text
    assert "defaults" not in text


def test_a_second_key_that_nothing_fills_is_named():
    assert "TODO: nothing fills tf_answer" in suggest_settings(["worded"])
    assert "TODO" not in suggest_settings(["negated"]) + suggest_settings(["apart"])


def test_what_cannot_be_guessed_is_named_there_and_when_drafting(db, use):
    host = use(suggested(COLLEGE))

    assert "# TODO: A draft has no value for code" in suggest_settings(["college"])
    with pytest.raises(PlanError, match=r"needs code.*'defaults'"):
        Site(host, host.scope("ada")).aid.draft([markdown()])


def test_hidden_values_scope_and_question_types_are_guessed():
    entities = suggested(HOSTS["academy"]).settings["ENTITIES"]

    assert entities["course"] == HOSTS["academy"].settings["ENTITIES"]["course"]
    assert entities["test"]["draft"] == {"visibility": "staff"}
    assert entities["lesson"]["markup"] == {"html": "html"}
    assert entities["question"]["question_types"] == {
        "multiple_choice": 1,
        "true_false": 1,
        "multiple_select": 2,
        "short_answer": 3,
    }


def test_users_and_learners_records_are_left_out_and_listed():
    text = suggest_settings(["tests.hosts.school", "auth"])

    entities, _, left_out = text.partition("# Left out")
    for label in ("school.Attempt", "school.Answer", "auth.User", "auth.Permission"):
        assert (label in entities, label in left_out) == (False, True)


@pytest.mark.parametrize(
    ("label", "cause"), [("scool", "Did you mean 'school'"), ("auth", "looks like a course")]
)
def test_an_app_that_is_unknown_or_has_no_courses_is_an_error(label, cause):
    with pytest.raises(TeachersAidError, match=cause):
        suggest_settings([label])
