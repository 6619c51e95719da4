"""One whole draft on the example site's models, printed for a trainer to read.

    python benchmarks/whole_draft.py FILE... --model provider/name [--api-base URL] [--brief TEXT]

--driver takes any DRIVER setting as JSON. Nothing is stored.
"""

import argparse
import os
import sys
from pathlib import Path

import harness

sys.path.insert(0, str(harness.CHECKOUT / "example_project"))
os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
harness.set_up()

from teachers_aid import Scope, TeachersAid
from teachers_aid.catalog import ScopedRows, get_catalog
from teachers_aid.course import CourseReader


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    harness.add_driver_options(parser)
    parser.add_argument("--brief", default="")
    parser.add_argument("--exam", type=int, default=0)
    parser.add_argument("--workers", type=int, help="calls at once, up to 64")
    parser.add_argument("--no-check", action="store_true")
    options = parser.parse_args()
    with harness.database(), harness.chosen_driver(options):
        scope = Scope.system()
        job = TeachersAid(scope).plan_draft(
            options.files, options.brief, exam=options.exam, check=not options.no_check
        )
        print(f"Estimate: {job.estimate()}", flush=True)
        result = job.run(options.workers)
        print(
            f"\n{result.reply}\n\n{result.usage.calls} calls, {result.usage.total_tokens:,} tokens"
        )
        print_outline(job.outline, result.coverage)
        operations = result.plan.with_left_out()
        leads = {f"${op.ref}": op for op in operations if op.ref}
        for course in CourseReader(ScopedRows(get_catalog(), scope)).proposed(operations):
            for lesson in course.all_lessons():
                print(f"\n===== {lesson.title} {remarks(leads[lesson.id])}\n\n{lesson.body}")
            for test in course.all_tests():
                print_test(test, leads)


def print_outline(outline, coverage) -> None:
    untested = {text for lesson in coverage.untested for text in lesson.untested}
    print(f"\n===== {outline.title}\n{outline.summary}")
    for module in outline.all_modules:
        print(module.title)
        for lesson in module.all_lessons:
            print(f"  {lesson.title}{f' [left out: {lesson.reason}]' * lesson.left_out}")
            for text in lesson.objectives:
                print(f"    - {text}{' [no question]' * (text in untested)}")


def print_test(test, leads) -> None:
    mark = f" (pass mark {test.pass_mark:g}%)" if test.pass_mark else ""
    print(f"\n===== {test.title}{mark}")
    for number, question in enumerate(test.questions, 1):
        print(f"\n{number}. {question.prompt} {remarks(leads[question.id])}")
        for text, is_right in question.options:
            feedback = question.feedback.get(text)
            print(f"   {'*' if is_right else '-'} {text}{f'  -> {feedback}' * bool(feedback)}")
        print(f"   {question.explanation}")


def remarks(operation) -> str:
    reading = operation.second_reading
    objection = [reading.reason] if reading and reading.objects else []
    return (
        f"[{'; '.join([str(operation.verdict), *objection, *(f.code for f in operation.flags)])}]"
    )


if __name__ == "__main__":
    main()
