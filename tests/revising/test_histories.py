"""Random histories of one course: what must hold after each revision, whatever went before."""

import itertools
import random

import pytest

from teachers_aid.course import Lesson, Question
from teachers_aid.errors import ProposalError
from teachers_aid.plan import Citation
from teachers_aid.proposals.review import Review
from tests.hosts.lettered import models as lettered
from tests.hosts.school import models as school
from tests.revising.rulebook import FIRST, SECTIONS, Studio, leads, limits, question_on, subject
from tests.test_hosts.option_shapes import LETTERED
from tests.test_hosts.shapes import SCHOOL
from tests.test_hosts.site import both_databases, on

pytestmark = both_databases
RULES = {name: (title, rule) for title, rules in SECTIONS.items() for name, rule in rules.items()}
PROMPTS = ["What is the limit for a {}?", "Quick: {}, how long?", "Which time goes with {} cases?"]


class Story:
    def __init__(self, site, seed):
        self.site, self.random = site, random.Random(seed)
        self.studio = Studio(site, reads=seed % 3 > 0)
        self.figures, self.unused = dict(FIRST), itertools.count(30)
        # The applied revisions, each with the figures and the kept rows from before it.
        self.revisions = []
        # (kind, id, rule, its figure then) for what a person has chosen to keep as it is.
        self.mine = set()
        self.meanings = {}

    def begin(self):
        draft = self.studio.draft(lessons=self.random.choice(["rewritten", "verbatim"]))
        for lead in leads(draft.plan):
            self._meddle(draft, lead, ["drop", "edit", "rewrite", *["keep"] * 5])
        self.studio.accept(draft)

    def add(self):
        name = self._rule()
        title, rule = RULES[name]
        said = rule.format(self.figures[name])
        cited = [Citation("handbook.md", f"Rulebook > {title}", said, said)] * self._coin()
        if list(self.studio.course.all_lessons()) and self._coin():
            body = said if self._coin() else f"Any {name} means {self.figures[name]} minutes."
            self.studio.add(Lesson(f"More {next(self.unused)}", body), cited)
        elif list(self.studio.course.all_tests()):
            self.studio.add(self._question(name), cited)

    def edit_by_hand(self):
        if lessons := list(self.studio.course.all_lessons()):
            lesson, name = self.random.choice(lessons), self._rule()
            if name not in limits(lesson.body):
                more = f"Recall the {name} and its {self.figures[name]} minutes."
                self.studio.edit_by_hand(lesson, f"{lesson.body}\n\n{more}")

    def answer(self):
        if questions := list(self.studio.course.all_questions()):
            id = self.random.choice(questions).id
            if self.site.host is SCHOOL:
                question = school.Question.objects.get(pk=id)
                attempt = question.test.attempts.create(learner=self.site.scope.user)
                attempt.answers.create(question=question, option=question.options.first())
            else:
                lettered.Response.objects.create(question_id=id, chosen="b")
            self.meanings = self._meanings() | self.meanings

    def revise(self):
        before = dict(self.figures), set(self.mine)
        for name in self.random.sample(list(FIRST), self.random.choice([0, 1, 1, 2])):
            is_last = sum(map(bool, self.figures.values())) < 3
            self.figures[name] = (
                next(self.unused) if is_last or self.random.random() < 0.8 else None
            )
        result = self.studio.revise(**self.figures)
        self._require_all_announced(result)
        if not result.has_proposals or not self._review(self.site.proposals.create(result.plan)):
            self.figures, self.mine = before
        else:
            self.revisions.append((self.applied, *before))

    def undo(self):
        if self.revisions:
            try:
                self.site.undo(self.revisions[-1][0])
            except ProposalError:
                # People have edited or answered what it wrote.
                return
            _, self.figures, self.mine = self.revisions.pop()

    def require_the_same_meanings(self):
        assert self._meanings() == self.meanings

    def _review(self, proposal):
        if self.random.random() < 0.2:
            self.answer()
        self._drop_the_stale(proposal)
        for lead in leads(self.site.proposals.find(proposal.pk).plan):
            if lead.outdated is not None:
                self._meddle(proposal, lead, ["drop", "keep_mine", "edit", "keep", "keep", "keep"])
                self._drop_the_stale(proposal)
        if not self.site.proposals.find(proposal.pk).plan.operations:
            self.site.proposals.reject(proposal.pk)
            return False
        self.applied = self.studio.accept(proposal)
        return True

    def _drop_the_stale(self, proposal):
        while problems := self.site.proposals.assess(
            self.site.proposals.find(proposal.pk)
        ).problems:
            stale = problems[0].operation
            self.studio.decide(proposal, "drop", stale.part_of or stale.key)

    def _meddle(self, proposal, lead, choices):
        how = self.random.choice(choices)
        name = subject(f"{lead.attributes} {lead.before}")
        writes = lead.entity == "question" and lead.second_reading and self.figures.get(name)
        if lead.entity not in ("lesson", "question") or how == "keep":
            return
        if how == "edit" and writes:
            self.studio.decide(proposal, "edit", lead.key, question=self._question(name))
        elif how == "rewrite" and writes:
            Review(self.site.scope, proposal.pk).rewrite(lead.key, "Again.", self.studio.model)
        elif how in ("drop", "keep_mine"):
            self.studio.decide(proposal, how, lead.key)
        if how == "keep_mine":
            self.mine |= {(lead.entity, lead.outdated, *pair) for pair in self.figures.items()}

    def _require_all_announced(self, result):
        planned = {(op.entity, op.outdated) for op in result.plan.with_left_out()}
        listed, course = " ".join(result.needs_action), self.studio.course
        for item in (*course.all_lessons(), *course.all_questions()):
            kind = "question" if isinstance(item, Question) else "lesson"
            label = item.prompt if kind == "question" else item.title
            text = f"{subject(label)} {item.correct[0]}" if kind == "question" else item.body
            for name, figure in limits(text).items():
                now = self.figures[name]
                is_mine = any(
                    m[:3] == (kind, item.id, name) and m[3] in (now, None) for m in self.mine
                )
                is_told = (kind, item.id) in planned or f"“{label}”" in listed
                assert figure == now or is_mine or is_told, (item, now, result.reply)

    def _meanings(self):
        """Of each learner's record: the question, what they picked, and whether that was right."""
        if self.site.host is SCHOOL:
            names = ("pk", "question__prompt", "option__text", "option__is_correct")
            return {row[0]: row for row in school.Answer.objects.values_list(*names)}
        names = ("pk", "question__text", "question__option_b", "question__correct_option")
        return {row[0]: row for row in lettered.Response.objects.values_list(*names)}

    def _question(self, name):
        return question_on(name, self.figures[name], self.random.choice(PROMPTS))

    def _rule(self):
        return self.random.choice([name for name, figure in self.figures.items() if figure])

    def _coin(self):
        return self.random.random() < 0.5


@on({"school": SCHOOL, "lettered": LETTERED})
@pytest.mark.parametrize("seed", range(4))
def test_nothing_is_out_of_date_unannounced_and_no_answer_changes_its_meaning(site, seed):
    story = Story(site, seed)
    story.begin()
    steps = [story.add, story.edit_by_hand, story.answer, story.revise, story.revise, story.undo]

    for step in (*story.random.choices(steps, k=12), story.revise):
        step()
        story.require_the_same_meanings()
