import uuid
from typing import Any

from django.contrib.auth import get_user_model
from django.core.management.base import BaseCommand, CommandError, CommandParser

from teachers_aid import Scope, Subagent, TeachersAidError

TASK = (
    "Find the three questions that most learners miss, and the wrong answers that they give. Where "
    "the wording of a question or of its options misleads, replace it with a clearer one. Do "
    "not change which answer is right."
)


class Command(BaseCommand):
    help = "Propose clearer wording for the questions that most learners miss."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--user", required=True, help="The teacher to work for.")

    def handle(self, *args: Any, user: str, **options: Any) -> None:
        teacher = get_user_model().objects.filter(username=user, is_active=True).first()
        if teacher is None:
            raise CommandError(f"There is no user {user!r}.")
        try:
            with Subagent().bind(uuid.uuid4(), Scope.acting_for(teacher)) as turn:
                turn.delegate(TASK)
        except TeachersAidError as error:
            raise CommandError(error) from None
        assert turn.result
        if turn.result.error and not turn.proposal:
            raise CommandError(turn.result.error)
        self.stdout.write(turn.result.reply)
        name = f"Proposal {turn.proposal.pk}: " if turn.proposal else ""
        self.stdout.write(name + turn.delegation.outcome)
