"""What work would take, before anything is spent."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from teachers_aid.agent.turn import Request
from teachers_aid.chat import ChatDriver

CHARS_PER_TOKEN = 4


@dataclass(frozen=True)
class Estimate:
    """For a model that needs one reply for each piece of work, and where nothing is disputed."""

    calls: int
    input_tokens: int
    output_tokens: int
    # In US dollars, where the driver knows its prices.
    cost: float | None

    def __str__(self) -> str:
        if not self.calls:
            return "No model calls."
        cost = "cost unknown" if self.cost is None else f"about ${self.cost:.2f}"
        tokens = f"{self.input_tokens:,} tokens in and {self.output_tokens:,} out"
        return f"{self.calls:,} model calls, about {tokens}; {cost}."

    def __add__(self, other: Estimate) -> Estimate:
        return Estimate(
            self.calls + other.calls,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if self.cost is None or other.cost is None else self.cost + other.cost,
        )

    @classmethod
    def of(cls, driver: ChatDriver | None, sizes: Sequence[tuple[int, int]]) -> Estimate:
        """For calls that each send and get back so many tokens."""
        if not sizes:
            return cls(0, 0, 0, 0.0)
        sent, written = map(sum, zip(*sizes, strict=True))
        price = getattr(driver, "estimate_cost", None)
        return cls(len(sizes), sent, written, price(sent, written) if price else None)


def tokens_in(request: Request) -> int:
    messages, tools = request
    schemas = json.dumps([asdict(tool) for tool in tools])
    return (sum(len(message.content) for message in messages) + len(schemas)) // CHARS_PER_TOKEN
