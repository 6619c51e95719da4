"""The stand-in hosts that keep options otherwise than in rows with a boolean."""

from tests.hosts.apart import models as apart
from tests.hosts.columns import models as columns
from tests.hosts.lettered import models as lettered
from tests.hosts.listed import models as listed
from tests.hosts.negated import models as negated
from tests.hosts.objects import models as objects
from tests.hosts.scored import models as scored
from tests.hosts.ticked import models as ticked
from tests.hosts.trivia import models as trivia
from tests.hosts.worded import models as worded
from tests.test_hosts.shapes import Host, rows


def _host(app, question, asked, root="test", answer=lambda user: None, **entities):
    quiz = {"model": f"{app}.Course", "roles": {"title": "course_name"}}
    entities[root] = quiz if root == "course" else f"{app}.Quiz"
    entities["question"] = {"model": f"{app}.Question", **question}
    return Host(app, {"ENTITIES": entities}, lambda: None, asked, answer=answer)


def _in_columns(key_of):
    def asked():
        return [
            (q.question, [(text, q.answer == key_of(n, text)) for n, text in _four(q)])
            for q in rows(columns.Question)
        ]

    return asked


def _four(question):
    return [(n, getattr(question, f"option{n}")) for n in range(1, 5)]


def _lettered():
    return [
        (q.text, [(t, q.correct_option == c) for c in "abcd" if (t := getattr(q, f"option_{c}"))])
        for q in rows(lettered.Question, "order").exclude(quiz=None)
    ]


def _ticked():
    return [
        (q.text, [(text, getattr(q, f"option{n}_correct")) for n, text in _four(q) if text])
        for q in rows(ticked.Question)
    ]


def _in_rows(app, is_right, **option):
    def asked():
        return [
            (q.text, [(choice.text, is_right(choice)) for choice in q.choice_set.order_by("pk")])
            for q in rows(app.Question)
        ]

    label = app.Choice._meta.app_label
    return _host(
        label,
        {},
        asked,
        answer=lambda user: [choice.response_set.create() for choice in rows(app.Choice)],
        question_option={"model": f"{label}.Choice", **option},
    )


class Unordered(list):
    """The options of a site that keeps no order."""

    def __eq__(self, other):
        return sorted(self) == sorted(other)


def _apart(app, wrong_of, **options):
    def asked():
        return [
            (q.text, Unordered([(q.correct_answer, True), *((t, False) for t in wrong_of(q) if t)]))
            for q in rows(app.Question)
        ]

    options |= {"key": "correct_answer", "key_is": "apart"}
    return _host(app.Question._meta.app_label, {"options": options}, asked)


def _listed():
    return [
        (q.text, [(text, n == q.correct_index) for n, text in enumerate(q.options)])
        for q in rows(listed.Question)
    ]


def _objects():
    return [
        (q.text, [(choice["text"], choice["is_correct"]) for choice in q.choices])
        for q in rows(objects.Question)
    ]


FOUR = [f"option{n}" for n in range(1, 5)]
COLUMNS = _host(
    "columns",
    {"options": {"columns": FOUR, "key": "answer", "key_is": "column"}},
    _in_columns(lambda n, text: f"Option{n}"),
    root="course",
)
LETTERED = _host(
    "lettered",
    {
        "options": {
            "columns": [f"option_{c}" for c in "abcd"],
            "key": "correct_option",
            "key_is": "letter",
        }
    },
    _lettered,
    answer=lambda user: [q.response_set.create(chosen="a") for q in rows(lettered.Question)],
)
TICKED = _host(
    "ticked", {"options": {"columns": FOUR, "key": [f"{name}_correct" for name in FOUR]}}, _ticked
)
SCORED = _in_rows(scored, lambda choice: choice.score > 0, roles={"is_correct": "score"})
WORDED = _in_rows(
    worded,
    lambda choice: {"yes": True, "no": False}[choice.correct],
    roles={"is_correct": "correct"},
    key_values=["yes", "no"],
)
NEGATED = _in_rows(
    negated,
    lambda choice: not choice.is_incorrect,
    roles={"is_correct": "is_incorrect"},
    key_values=[False, True],
)
_WRONG = [f"wrong_answer{n}" for n in range(1, 4)]
APART = _apart(apart, lambda q: [getattr(q, name) for name in _WRONG], columns=_WRONG)
TRIVIA = _apart(trivia, lambda q: q.incorrect_answers, field="incorrect_answers")
LISTED = _host(
    "listed",
    {"options": {"field": "options", "key": "correct_index", "key_is": "index"}},
    _listed,
    answer=lambda user: [q.response_set.create(chosen_index=0) for q in rows(listed.Question)],
)
_PARTS = {"text": "text", "correct": "is_correct", "feedback": "feedback"}
OBJECTS = _host(
    "objects", {"options": {"field": "choices", **_PARTS}, "several_keys": True}, _objects
)
OPTION_HOSTS = {
    host.app: host
    for host in (COLUMNS, LETTERED, TICKED, SCORED, WORDED, NEGATED, LISTED, OBJECTS, APART, TRIVIA)
}
