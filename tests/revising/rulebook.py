"""A handbook of time limits, a model that understands them, and a course that is made of both."""

import re

from teachers_aid import ChangeOperation, ChangePlan, TeachersAid
from teachers_aid.catalog import ScopedRows, get_catalog
from teachers_aid.chat import tasks
from teachers_aid.course import CourseBuilder, CourseReader, Lesson, Question
from teachers_aid.proposals.review import Review
from teachers_aid.validation import PlanBuilder
from tests.support import markdown

# Each section's rules, by the word that names them.
SECTIONS = {
    "Machines": {
        "guard": "Report a damaged guard to the technician within {} minutes.",
        "spindle": "Let a hot spindle rest untouched for {} minutes.",
    },
    "Injuries": {
        "burn": "Cool a burn under running water for {} minutes.",
        "bandage": "Press a bandage on a deep cut for {} minutes.",
    },
    "Evacuation": {
        "alarm": "Reach the yard after the alarm within {} minutes.",
        "warden": "Answer the roll call of the warden within {} minutes.",
    },
}
FIRST = {"guard": 5, "spindle": 12, "burn": 20, "bandage": 14, "alarm": 4, "warden": 9}
_FILLER = (
    "Everybody in the workshop learns this part on {0} during the first week. Visitors hear about "
    "{0} from their host, and newcomers go through it again with a supervisor before working alone."
)
_LIMIT = re.compile(rf"\b({'|'.join(FIRST)})\b[^.\n]*?(\d+) minutes")


def edition(**changes):
    """A rule whose figure is None is left out, and so is a section with no rule."""
    figures, parts = FIRST | changes, ["# Rulebook"]
    for title, rules in SECTIONS.items():
        if said := [rule.format(figures[name]) for name, rule in rules.items() if figures[name]]:
            parts += [f"## {title}", _FILLER.format(title.lower()), *said]
    return "\n\n".join(parts)


def limits(text):
    return {name: int(figure) for name, figure in _LIMIT.findall(text)}


def subject(text):
    return next((name for name in FIRST if name in text), None)


def question_on(name, figure, prompt="How many minutes does the {} rule give?"):
    options = [(f"{n} minutes", n == figure) for n in sorted({figure, 1, 2, 900})]
    return Question(prompt.format(name), "multiple_choice", tuple(options))


def lesson_on(text):
    return "\n\n".join(f"For the {name}, remember {n} minutes." for name, n in limits(text).items())


class Careful:
    """Writes in words of its own, changes as little as it is asked to, and reads rightly."""

    def __init__(self, reads=True):
        readings = () if reads else (tasks.ReadLesson, tasks.ReadQuestions)
        self.declines = (tasks.DesignCourse, *readings)
        self.tasks = []

    def native_mime_types(self):
        return ()

    def send(self, messages, tools=()):
        raise AssertionError("every task is performed")

    def perform(self, task):
        self.tasks.append(task)
        if isinstance(task, tasks.ReadQuestions):
            return tasks.QuestionsRead(tuple(self._read(task.text, q) for q in task.questions))
        if isinstance(task, tasks.ReadLesson):
            return tasks.LessonRead(tuple(self._differences(task)))
        return tasks.Written(self._lesson(task), tuple(self._questions(task))[: task.questions])

    def _lesson(self, task):
        if not (task.lesson and task.earlier):
            return lesson_on(task.text) if task.lesson else ""
        now, kept = limits(task.text), []
        for paragraph in task.earlier.split("\n\n"):
            if not (name := subject(paragraph)):
                kept.append(paragraph)
            elif name in now:
                kept.append(re.sub(r"\d+(?= minutes)", str(now[name]), paragraph))
        return "\n\n".join(kept) or "Nothing is left of this."

    def _questions(self, task):
        for found in _LIMIT.finditer(task.text):
            question = question_on(found[1], int(found[2]))
            prompt = task.earlier.partition("\n")[0]
            prompt = prompt if subject(prompt) == found[1] else question.prompt
            yield tasks.NewQuestion(
                prompt, tuple(question.correct), tuple(question.wrong), found[0]
            )

    def _read(self, text, question):
        for found in _LIMIT.finditer(text):
            if found[1] == subject(question.prompt):
                answer = f"{found[2]} minutes"
                right = tuple(at for at, each in enumerate(question.options) if each == answer)
                return tasks.QuestionRead(right, "" if right else answer, found[0])
        return tasks.QuestionRead(remark="It has no such rule.")

    def _differences(self, task):
        source = {found[1]: found for found in _LIMIT.finditer(f"{task.text}\n{task.background}")}
        for found in _LIMIT.finditer(task.lesson):
            if found[1] not in source:
                yield tasks.DifferenceRead("invented", "No such rule.", "", found[0])
            elif source[found[1]][2] != found[2]:
                yield tasks.DifferenceRead(
                    "changed", "Another limit.", source[found[1]][0], found[0]
                )


class Studio:
    """One course on a stand-in host, and what people do to it."""

    def __init__(self, site, reads=True):
        self.site, self.model = site, Careful(reads)
        self.aid = TeachersAid(site.scope, self.model)

    def draft(self, **options):
        """The proposal, not yet applied."""
        result = self.aid.draft([markdown(edition())], questions=2, workers=1, **options)
        return self.site.proposals.create(result.plan)

    def start(self, **options):
        self.site.accept(self.draft(**options))
        return self

    def revise(self, text=None, **changes):
        self.model.tasks.clear()
        file = markdown(text or edition(**changes))
        return self.aid.revise(file, course=self.site.root.pk, workers=1)

    def propose(self, **changes):
        return self.site.proposals.create(self.revise(**changes).plan)

    def decide(self, proposal, how, key, **arguments):
        version = self.site.proposals.find(proposal.pk).version
        getattr(Review(self.site.scope, proposal.pk), how)(key, version, **arguments)

    def accept(self, proposal):
        return self.site.accept(self.site.proposals.find(proposal.pk))

    @property
    def course(self):
        with self.site.scope.tenant_context():
            return CourseReader(ScopedRows(get_catalog(), self.site.scope)).course(
                self.site.root.pk
            )

    def keys(self, name):
        """Of every question on that rule which is in a test."""
        asked = (q for q in self.course.all_questions() if subject(q.prompt) == name)
        return [int(question.correct[0].split()[0]) for question in asked]

    def taught(self, name):
        found = (limits(lesson.body).get(name) for lesson in self.course.all_lessons())
        return [figure for figure in found if figure]

    def add(self, value, citations=()):
        """A question in a test of its own, or a lesson, as a chat or a person would add it."""
        builder, course = PlanBuilder(self.site.scope, ChangePlan()), self.course
        parts = CourseBuilder(builder)
        mapping = parts.mapping
        containers = {mapping.root: course.id}
        if mapping.module:
            containers[mapping.module] = course.modules[0].id
        with self.site.scope.tenant_context():
            if isinstance(value, Lesson):
                lead = parts.add_lesson(value, containers)[0]
            else:
                test = list(course.all_tests())[-1].id or course.id
                lead = parts.add_question(value, {mapping.questions.holder: test})[0]
        lead.citations = list(citations)
        self.site.review(builder.plan)

    def edit_by_hand(self, lesson, body):
        entity = CourseReader(ScopedRows(get_catalog(), self.site.scope)).mapping.lessons.content
        update = ChangeOperation.update(entity.name, lesson.id, {entity.roles["body"]: body})
        self.site.review(ChangePlan([update]))


def leads(plan):
    return [operation for operation in plan.operations if not operation.part_of]


def about(plan, entity, name):
    """The lead of the item about that rule."""
    said = ((op, f"{op.attributes} {op.before} {op.description}") for op in leads(plan))
    return next(op for op, text in said if name in text and entity in (op.entity, op.relation))
