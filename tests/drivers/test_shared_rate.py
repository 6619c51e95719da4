"""Each run builds its own driver, in any process, so a rate holds through the database."""

import pytest
from django.db import transaction

from teachers_aid.chat import Message
from teachers_aid.models import RateLimit
from tests.drivers.provider import failure
from tests.drivers.wires import OpenAI

pytestmark = pytest.mark.django_db(transaction=True)
ASK = [Message.user("Hi")]


def minutes(clock):
    """The database's clock does not follow the test's, so each wait counts from the start."""
    return [round(seconds / 60) for seconds in clock.sleeps if seconds > 10]


def test_drivers_of_one_model_take_turns_and_another_model_does_not_wait(provider, connect, clock):
    provider.will_send(*[OpenAI.reply("Hello")] * 4)
    for _ in range(3):
        connect(requests_per_minute=0.1).send(ASK)
    connect(requests_per_minute=0.1, model="openai/another").send(ASK)

    assert minutes(clock) == [10, 20]


def test_a_turn_is_kept_when_the_callers_transaction_is_rolled_back(provider, connect):
    provider.will_send(OpenAI.reply("Hello"))
    with transaction.atomic():
        connect(requests_per_minute=60).send(ASK)
        transaction.set_rollback(True)

    assert RateLimit.objects.count() == 1


def test_one_drivers_429_holds_back_another(provider, connect, clock):
    provider.will_send(failure(429, headers={"retry-after": "60"}), *[OpenAI.reply("Hello")] * 2)
    connect(requests_per_minute=6_000).send(ASK)
    clock.sleeps.clear()
    connect(requests_per_minute=6_000).send(ASK)

    assert minutes(clock) == [1]
