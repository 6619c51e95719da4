"""What pictures cost, from the file through a stored proposal to the applied course.

    python benchmarks/pictures.py

Each handbook runs in a fresh process. Its time is CPU time after Django has started, with that of
the child that reads, and its memory is the sum of the two peaks.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import harness

COUNTS = (12, 120)
MOST_MEGABYTES = 500
MOST_GROWTH = 12


def carry(path: Path) -> None:
    harness.set_up()
    from django.test import override_settings

    from teachers_aid import Proposals, Scope, TeachersAid
    from teachers_aid.reading import isolation

    media = path.with_suffix("")
    with harness.database(), override_settings(MEDIA_ROOT=media, MEDIA_URL="/media/"):
        from django.contrib.auth.models import User

        scope, start = Scope.person(User.objects.create(is_superuser=True)), os.times()
        result = TeachersAid(scope).draft([path], lessons="verbatim", questions=0)
        proposals = Proposals(scope)
        proposal = proposals.create(result.plan)
        proposals.approve(proposal.pk, proposal.digest)
        proposals.apply(proposal.pk)
        # A child is counted once it has ended.
        isolation._end_idle_children()
        seconds = sum(os.times()[:4]) - sum(start[:4])
    peaks = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    megabytes = sum(each.ru_maxrss for each in peaks) / (
        2**20 if sys.platform == "darwin" else 2**10
    )
    print(seconds, megabytes, len(list(media.rglob("*.jpg"))))


def main() -> int:
    if sys.argv[1:2] == ["make"]:
        from reading_limits import illustrated

        Path(sys.argv[2]).write_bytes(illustrated(int(sys.argv[3])))
        return 0
    if sys.argv[1:2] == ["carry"]:
        carry(Path(sys.argv[2]))
        return 0
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for count in COUNTS:
            path = Path(folder, f"{count}.docx")
            # Apart, since a child's peak of memory starts from its parent's.
            subprocess.run([sys.executable, __file__, "make", path, str(count)], check=True)
            said = subprocess.check_output([sys.executable, __file__, "carry", path], text=True)
            seconds, megabytes, files = map(float, said.split())
            size = path.stat().st_size / 2**20
            print(f"{size:4.1f} MB, {files:3.0f} pictures: {seconds:4.1f} s, {megabytes:.0f} MB")
            rows.append((seconds, megabytes, files == count))
    growth = rows[1][0] / rows[0][0]
    print(f"Ten times the pictures take {growth:.1f}× the time (goal {MOST_GROWTH}×)")
    is_whole = all(row[2] for row in rows)
    return 0 if is_whole and growth <= MOST_GROWTH and rows[1][1] <= MOST_MEGABYTES else 1


if __name__ == "__main__":
    sys.exit(main())
