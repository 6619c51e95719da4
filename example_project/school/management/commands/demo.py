import os
import re
from pathlib import Path
from typing import Any

import docx
from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandParser
from docx.shared import Inches

from school.sample_pictures import DRAWINGS

SAMPLE = Path(__file__).parents[2] / "sample_handbook.md"


class Command(BaseCommand):
    help = "Draft a course from the sample handbook, or from a file of your own."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", type=os.path.expanduser)

    def handle(self, *args: Any, file: str | None, **options: Any) -> None:
        path = file or write_sample(Path(settings.DATABASE_PATH).parent)
        self.stdout.write(f"Drafting a course from {path}")
        choices = {}
        if not os.environ.get("TEACHERS_AID_MODEL"):
            self.stdout.write("The embedded model is for trying things out: read every question.")
            # It is too small to rewrite faithfully, and slow enough for each question to count.
            choices = {"lessons": "verbatim", "questions": 3, "max_questions": 8 if file else 6}
        self.stdout.flush()
        call_command("teachers_aid", "draft", "--", path, stdout=self.stdout, **choices)
        self.stdout.write("\nTo review and apply it in your browser, run: make serve")


def write_sample(folder: Path) -> Path:
    """The sample as a Word file, with real heading and list styles, and pictures."""
    document = docx.Document()
    for line in filter(None, SAMPLE.read_text(encoding="utf-8").splitlines()):
        mark, _, text = line.partition(" ")
        if mark.startswith("#"):
            document.add_heading(text, level=len(mark) - 1)
        elif mark == "-":
            document.add_paragraph(text, style="List Bullet")
        elif picture := re.fullmatch(r"!\[(.*)\]\((\w+)\)", line):
            shape = document.add_picture(DRAWINGS[picture[2]](), width=Inches(4))
            # python-docx has no setter for the alternative text.
            shape._inline.docPr.set("descr", picture[1])
        else:
            document.add_paragraph(line, style="Caption" if mark == "Figure" else None)
    path = folder / "kitchen-handbook.docx"
    document.save(str(path))
    return path
