"""How many planted mistakes the second reading catches, and how many sound items it objects to.

    python benchmarks/planted.py --model provider/name [--api-base URL] [--half 0|1]

--driver takes any DRIVER setting as JSON. Where one reader sees several requests, give each --half
to another reader: no half has both the sound and the wrong version of a lesson.
"""

import argparse
import random
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import harness

harness.set_up()


from teachers_aid import Scope
from teachers_aid.agent.jobs.outcomes import Outcomes
from teachers_aid.agent.jobs.runner import Models, Runner
from teachers_aid.agent.second_reading import Item, LessonItem, QuestionItem, read_items
from teachers_aid.course import Question
from teachers_aid.drivers import get_driver
from teachers_aid.quality import check_rewrite


@dataclass(frozen=True)
class Case:
    item: Item
    # Empty for a sound item.
    mistake: str = ""


def calls() -> Iterator[tuple[int, list[Case]]]:
    """The cases of each call, with its half."""
    sections = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["section"]
    for number, section in enumerate(sections):
        source = section["source"]
        for place, lesson in enumerate(section["lesson"], number):
            text, brief, (kind, old, new) = (
                lesson["text"],
                lesson.get("brief", ""),
                lesson["mistake"],
            )
            assert text.count(old) == 1, old
            yield place % 2, [Case(LessonItem(text, source, brief))]
            yield (place + 1) % 2, [Case(LessonItem(text.replace(old, new), source, brief), kind)]
        asked = section["question"]
        yield (
            number % 2,
            [Case(QuestionItem(question(q), source), q.get("mistake", "")) for q in asked],
        )


def question(stated: dict) -> Question:
    keys = stated.get("keys", 1)
    kind = stated.get("type", "multiple_select" if keys > 1 else "multiple_choice")
    options = tuple((text, place < keys) for place, text in enumerate(stated["options"]))
    return Question(stated["prompt"], kind, options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    harness.add_driver_options(parser)
    parser.add_argument("--half", type=int, choices=[0, 1])
    parser.add_argument("--workers", type=int, help="calls at once, up to 64")
    options = parser.parse_args()
    groups = [cases for half, cases in calls() if options.half in (None, half)]
    random.Random(1).shuffle(groups)
    parts = {
        str(number): partial(read_items, items=[case.item for case in cases])
        for number, cases in enumerate(groups)
    }
    with harness.database(), harness.chosen_driver(options):
        runner = Runner(
            Scope.system(), Models(None, get_driver), lambda _: iter([parts]), Outcomes()
        )
        runner.advance(options.workers)
    judged = (judgement for key in parts for judgement in runner.results[key])
    report(list(zip((case for cases in groups for case in cases), judged, strict=True)))
    print(f"{runner.usage.calls} calls, {runner.usage.total_tokens:,} tokens")


def report(results: list) -> None:
    """An alarm is an objection of the reading, or a word rule's flag."""
    totals, alarms, unchecked = Counter(), Counter(), 0
    for case, judgement in results:
        item, reading = case.item, judgement.reading
        is_lesson = isinstance(item, LessonItem)
        flags = check_rewrite(item.text, item.body) if is_lesson else judgement.flags
        alarm = reading.objects or bool(flags)
        totals[case.mistake] += 1
        alarms[case.mistake] += alarm
        unchecked += reading.verdict == "unchecked"
        if alarm != bool(case.mistake):
            what = f"missed {case.mistake}" if case.mistake else "false alarm"
            name = item.text.partition("\n")[0] if is_lesson else item.question.prompt
            print(
                f"{what}: {name} {reading.verdict}: {reading.reason}", *(f.message for f in flags)
            )
    sound, false = totals.pop(""), alarms.pop("")
    for kind in sorted(totals):
        print(f"  {kind}: {alarms[kind]} of {totals[kind]}")
    print(f"caught {alarms.total()} of {totals.total()} ({alarms.total() / totals.total():.0%})")
    print(f"false alarms {false} of {sound} ({false / sound:.0%}); unchecked {unchecked}")


if __name__ == "__main__":
    main()
