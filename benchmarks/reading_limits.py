"""How soon a hostile file is refused, and what pictures cost to read.

    python benchmarks/reading_limits.py

Every reading runs in a fresh process. Its time includes its child's, and its memory is the larger
of the two peaks.
"""

import os
import random
import subprocess
import sys
import tempfile
import zipfile
import zlib
from io import BytesIO
from pathlib import Path

import docx
from PIL import Image

CHECKOUT = Path(__file__).resolve().parent.parent
PROGRAM = """
import sys
from teachers_aid import AttachmentPipeline, TeachersAidError
try:
    print(len(AttachmentPipeline().read(sys.argv[1]).images), "pictures")
except TeachersAidError as error:
    print(str(error).partition(";")[0])
"""
MOST_SECONDS_TO_REFUSE = 10
MOST_MEGABYTES = 500
MOST_GROWTH = 12


def shared_drawing(pages: int = 2000) -> bytes:
    drawing = zlib.compress(b"10 10 m 20 20 l S\n" * 58_000)
    kids = " ".join(f"{4 + page} 0 R" for page in range(pages))
    objects = [
        b"<</Type/Catalog /Pages 2 0 R>>",
        f"<</Type/Pages /Kids [{kids}] /Count {pages}>>".encode(),
        b"<</Filter/FlateDecode /Length %d>> stream\n%s\nendstream" % (len(drawing), drawing),
        *[b"<</Type/Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 3 0 R>>"] * pages,
    ]
    body = b"".join(b"%d 0 obj %s endobj\n" % each for each in enumerate(objects, 1))
    return b"%PDF-1.7\n" + body + b"trailer <</Root 1 0 R>>\n%%EOF"


def vast_text() -> bytes:
    docx.Document().save(empty := BytesIO())
    paragraph = b"<w:p><w:r><w:t>" + b"word " * 2000 + b"</w:t></w:r></w:p>"
    with zipfile.ZipFile(empty) as source, zipfile.ZipFile(copy := BytesIO(), "w") as target:
        for name in source.namelist():
            data = source.read(name).replace(b"<w:body>", b"<w:body>" + paragraph * 15_200)
            target.writestr(name, data, zipfile.ZIP_DEFLATED)
    return copy.getvalue()


def illustrated(count: int) -> bytes:
    """100 of these photos make a file of nearly 20 MB."""
    document, chance = docx.Document(), random.Random(0)
    for number in range(count):
        document.add_heading(f"Step {number}", 1)
        document.add_paragraph("Check the valve before you open it. " * 20)
        noise = Image.frombytes("RGB", (104, 78), chance.randbytes(104 * 78 * 3))
        noise.resize((1600, 1200), Image.Resampling.BICUBIC).save(
            photo := BytesIO(), "JPEG", quality=40
        )
        document.add_picture(photo, width=docx.shared.Inches(5))
    document.save(stream := BytesIO())
    return stream.getvalue()


def measure(path: Path) -> tuple[float, float]:
    command = [sys.executable, "-c", PROGRAM, path]
    with subprocess.Popen(command, cwd=CHECKOUT, stdout=subprocess.PIPE, text=True) as process:
        said = process.stdout.read().strip()
        usage = os.wait4(process.pid, 0)[2]
    seconds = usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    size = path.stat().st_size / 2**20
    print(f"{path.name:13} {size:5.1f} MB file {seconds:5.1f} s {megabytes:4.0f} MB   {said}")
    return seconds, megabytes


FILES = {
    "drawing.pdf": shared_drawing,
    "vast.docx": vast_text,
    "10.docx": lambda: illustrated(10),
    "100.docx": lambda: illustrated(100),
}


def main() -> int:
    if len(sys.argv) > 1:  # Apart, since a child's peak of memory starts from its parent's.
        for name, make in FILES.items():
            Path(sys.argv[1], name).write_bytes(make())
        return 0
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, __file__, folder], check=True)
        drawing, vast, few, many = (measure(Path(folder, name)) for name in FILES)
    growth = many[0] / few[0]
    print(f"Ten times the pictures take {growth:.1f}× the time (goal {MOST_GROWTH}×)")
    is_quick = max(drawing[0], vast[0]) <= MOST_SECONDS_TO_REFUSE
    return 0 if is_quick and growth <= MOST_GROWTH and many[1] <= MOST_MEGABYTES else 1


if __name__ == "__main__":
    sys.exit(main())
