"""CPU time to export a test in each format, at one size and at five times that size."""

import argparse

import harness

harness.set_up()

from teachers_aid import Exports, Scope
from teachers_aid.exchange import FORMATS
from tests.hosts.school import models as school


def make_test(size: int) -> int:
    test = school.Test.objects.create(title=f"{size} questions")
    questions = school.Question.objects.bulk_create(
        school.Question(
            test=test, prompt=f"Is a<b in case {n}?", explanation=f"See case {n}.", order=n
        )
        for n in range(size)
    )
    school.Option.objects.bulk_create(
        school.Option(question=question, text=f"Answer {n}", is_correct=n == 1, order=n)
        for question in questions
        for n in range(4)
    )
    return test.pk


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=5_000)
    size = parser.parse_args().questions
    with harness.database():
        exports = Exports(Scope.system())
        warm_up, small, large = map(make_test, (5, size // 5, size))

        def seconds(test: int, format: str) -> float:
            return harness.cpu_seconds(lambda: exports.test(test, format))

        for format in FORMATS:
            _, few, many = (seconds(test, format) for test in (warm_up, small, large))
            print(f"{format}: {few:.2f} s, then {many:.2f} s for {size:,} ({many / few:.1f}×)")


if __name__ == "__main__":
    main()
