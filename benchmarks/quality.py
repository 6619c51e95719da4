"""The questions that a real model writes, printed to be read, and how fair they are.

python benchmarks/quality.py FILE... [--model provider/name] [--questions N] [--no-check]
"""

import argparse
from collections import Counter
from pathlib import Path

import harness

harness.set_up()

from teachers_aid import Scope, TeachersAid


def questions_from(file: Path, options: argparse.Namespace) -> list:
    result = TeachersAid(Scope.system()).draft(
        [file],
        lessons="verbatim",
        questions=3,
        max_questions=options.questions,
        check=options.check,
    )
    operations = result.plan.operations
    print(f"== {file.name}: {len(result.plan.left_out)} left out after the second reading")
    return [
        (lead, [op.attributes for op in operations if op.part_of == lead.key])
        for lead in operations
        if lead.entity == "question"
    ]


def show(number: int, lead, options) -> None:
    print(f"{number}. {lead.attributes['prompt']}")
    for option in options:
        print(f"   {'*' if option['is_correct'] else '-'} {option['text']}")
    print(f"   source: {lead.citations[0].quote if lead.citations else 'none found'}")
    print("  ", ", ".join([str(lead.verdict), *(flag.code for flag in lead.flags)]), flush=True)


def report(questions) -> None:
    def lengths(options, correct: bool) -> list[int]:
        return [len(option["text"]) for option in options if option["is_correct"] is correct]

    single = [o for lead, o in questions if lead.attributes["type"] == "multiple_choice"]
    harness.share("cited", [bool(lead.citations) for lead, _ in questions])
    harness.share("flagged", [bool(lead.flags) for lead, _ in questions])
    longest = [lengths(o, True)[0] > max(lengths(o, False)) for o in single]
    harness.share("key is the longest option", longest)
    places = Counter([option["is_correct"] for option in o].index(True) + 1 for o in single)
    print("key positions:", ", ".join(f"{place}: {n}" for place, n in sorted(places.items())))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--questions", type=int, help="at most so many from each file")
    parser.add_argument("--check", action=argparse.BooleanOptionalAction, default=True)
    harness.add_driver_options(parser)
    options = parser.parse_args()
    questions = []
    with harness.database(), harness.chosen_driver(options):
        for file in options.files:
            for question in questions_from(file, options):
                questions.append(question)
                show(len(questions), *question)
    report(questions)


if __name__ == "__main__":
    main()
