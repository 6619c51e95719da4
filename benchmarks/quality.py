"""How fair the questions of a real model are.

    python benchmarks/quality.py FILE... [--model provider/name] [--questions N] [--show]

Without --model or --driver it runs the embedded model. --show prints every question, to be read.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import harness

harness.set_up()

from django.test import override_settings
from tqdm import tqdm

from teachers_aid import Scope, TeachersAid
from teachers_aid.conf import QUESTION_TYPES
from teachers_aid.course.question import Question
from teachers_aid.errors import Refusal
from teachers_aid.quality import check_question
from tests.settings import TEACHERS_AID


class Counting:
    """Passes calls on, and notes whether each question that the model offers is whole."""

    def __init__(self, driver):
        self.driver = driver
        self.max_workers = getattr(driver, "max_workers", 1)
        self.whole: list[bool] = []

    def native_mime_types(self):
        return ()

    def send(self, messages, tools=()):
        response = self.driver.send(messages, tools)
        self.whole += [not call.error and is_whole(call.arguments) for call in response.tool_calls]
        return response


def is_whole(arguments) -> bool:
    try:
        Question.from_arguments(arguments, QUESTION_TYPES).require_whole()
    except Refusal:
        return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--model", help="a litellm model name")
    parser.add_argument("--driver", type=json.loads, help="the DRIVER setting, as JSON")
    parser.add_argument("--questions", type=int, default=30)
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    driver = options.driver or {"BACKEND": "teachers_aid.drivers.local.LocalDriver"}
    if options.model:
        backend = "teachers_aid.drivers.litellm.LiteLLMDriver"
        driver = {"BACKEND": backend, "OPTIONS": {"model": options.model}}
    with harness.database(), override_settings(TEACHERS_AID=TEACHERS_AID | {"DRIVER": driver}):
        counting = Counting(TeachersAid(Scope.system()).driver)
        with tqdm(unit="section") as bar:
            result = TeachersAid(Scope.system(), counting).draft(
                options.files,
                lessons="verbatim",
                questions=3,
                max_questions=options.questions,
                on_progress=lambda at: (
                    setattr(bar, "total", at.total),
                    bar.update(at.done - bar.n),
                ),
            )
    operations = result.plan.operations
    questions = [
        (lead, [op.attributes for op in operations if op.part_of == lead.key])
        for lead in operations
        if lead.entity == "question"
    ]
    if not questions:
        raise SystemExit(f"No questions were written. {result.reply}")
    if options.show:
        show(questions)
    report(questions, counting.whole)


def show(questions) -> None:
    for number, (lead, options) in enumerate(questions, 1):
        print(f"{number}. {lead.attributes['prompt']}")
        for option in options:
            print(f"   {'*' if option['is_correct'] else '-'} {option['text']}")
        print(f"   source: {lead.citations[0].quote if lead.citations else 'none found'}")
        print(f"   flags: {', '.join(flag.code for flag in lead.flags) or 'none'}\n")


def report(questions, whole: list[bool]) -> None:
    def share(name: str, hits: list[bool]) -> None:
        print(f"{name}: {sum(hits)} of {len(hits)} ({sum(hits) / max(len(hits), 1):.0%})")

    def texts(options, correct: bool) -> list[str]:
        return [option["text"] for option in options if option["is_correct"] is correct]

    def codes(lead, options) -> set[str]:
        findings = check_question(
            lead.attributes["prompt"], texts(options, True), texts(options, False)
        )
        return {finding.code for finding in findings}

    single = [
        options for lead, options in questions if lead.attributes["type"] == "multiple_choice"
    ]
    share("well-formed as the model offered them", whole)
    share("found in source", [bool(lead.citations) for lead, _ in questions])
    share("flagged", [any(f.code != "uncited" for f in lead.flags) for lead, _ in questions])
    share("with duplicate options", ["duplicate_options" in codes(*each) for each in questions])
    longest = [len(texts(o, True)[0]) > max(map(len, texts(o, False))) for o in single]
    share("key is the longest option", longest)
    places = Counter([option["is_correct"] for option in o].index(True) + 1 for o in single)
    print("key positions:", ", ".join(f"{place}: {n}" for place, n in sorted(places.items())))


if __name__ == "__main__":
    main()
