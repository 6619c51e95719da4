"""CPU time and peak memory for reading large files, beside other readers.

    python benchmarks/reading.py FOLDER [--smaller FOLDER] [--markitdown PYTHON]

FOLDER holds large.docx, large.pptx, large.xlsx and large.pdf, each ending in the words of END.
Every reading runs in a fresh process, so imports count.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import NamedTuple

END = "End of the large document"
OURS = "teachers-aid"
READERS = {
    OURS: (
        "from teachers_aid.reading import AttachmentPipeline\n"
        "text = AttachmentPipeline().read(path).text"
    ),
    "markitdown": "import markitdown\ntext = markitdown.MarkItDown().convert(path).text_content",
    "office-oxide": "import office_oxide\ntext = office_oxide.to_markdown(path)",
    "anydoc": "import anydoc\ntext = anydoc.to_markdown(path)",
    "pypdf": (
        "import pypdf\ntext = ' '.join(page.extract_text() for page in pypdf.PdfReader(path).pages)"
    ),
}
PEERS = {
    "large.docx": ("markitdown", "office-oxide"),
    "large.pptx": ("markitdown", "office-oxide"),
    "large.xlsx": ("markitdown", "office-oxide"),
    "large.pdf": ("pypdf", "anydoc"),
}
# The most of each peer's CPU time that we may take.
GOALS = {
    ("large.docx", "markitdown"): 1 / 5,
    ("large.pptx", "markitdown"): 1 / 3,
    ("large.xlsx", "markitdown"): 1 / 5,
    ("large.pdf", "pypdf"): 1.3,
}
MOST_GROWTH = 12
RUNS = 5
CHECKOUT = Path(__file__).resolve().parent.parent
SLOW_SECONDS = 20


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run_once(python: str, reader: str, path: Path) -> Cost:
    program = f"path = {str(path)!r}\n{READERS[reader]}\nassert {END!r} in text, 'stopped early'"
    process = subprocess.Popen([python, "-c", program], cwd=CHECKOUT)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{reader} failed on {path}")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)


def measure(reader: str, path: Path, python: str = sys.executable) -> Cost:
    """The least of a few runs, since the first fills the caches and noise only ever adds."""
    costs = [run_once(python, reader, path.resolve())]
    if costs[0].seconds < SLOW_SECONDS:
        costs += [run_once(python, reader, path.resolve()) for _ in range(RUNS - 1)]
    return min(costs)


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def compare(path: Path, markitdown: str | None) -> bool:
    ours = measure(OURS, path)
    print(f"{path.name:11} {OURS:13} {ours.seconds:6.2f} s {ours.megabytes:5.0f} MB")
    all_met = True
    for peer in PEERS[path.name]:
        python = markitdown if peer == "markitdown" else sys.executable
        if python is None:
            continue
        theirs = measure(peer, path, python)
        share = ours.seconds / theirs.seconds
        line = f"{'':11} {peer:13} {theirs.seconds:6.2f} s {theirs.megabytes:5.0f} MB"
        line += f"   we take {share:.2f}× its time"
        if goal := GOALS.get((path.name, peer)):
            is_met = share <= goal and (peer != "markitdown" or ours.megabytes < theirs.megabytes)
            line += f" (goal {goal:.2f}×: {verdict(is_met)})"
            all_met &= is_met
        print(line, flush=True)
    return all_met


def growth(label: str, small: Path, large: Path) -> bool:
    before, after = measure(OURS, small), measure(OURS, large)
    ratio = after.seconds / before.seconds
    print(
        f"{label:22} {before.seconds:5.2f} s -> {after.seconds:5.2f} s, {after.megabytes:4.0f} MB"
        f"   {ratio:.1f}× (goal {MOST_GROWTH}×: {verdict(ratio <= MOST_GROWTH)})",
        flush=True,
    )
    return ratio <= MOST_GROWTH


def write_table(template: Path, path: Path, rows: int) -> Path:
    """A Word file that is one table of five columns."""
    cell = "<w:tc><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>"
    texts = [[f"Row {row} cell {column}" for column in range(5)] for row in range(rows)]
    texts[-1][-1] = END
    table = "".join(f"<w:tr>{''.join(map(cell.format, row))}</w:tr>" for row in texts)
    with zipfile.ZipFile(template) as source, zipfile.ZipFile(path, "w") as copy:
        for name in source.namelist():
            data = source.read(name)
            if name == "word/document.xml":
                start = data.partition(b"<w:body>")[0]
                data = start + f"<w:body><w:tbl>{table}</w:tbl></w:body></w:document>".encode()
            copy.writestr(name, data, zipfile.ZIP_DEFLATED)
    return path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--smaller", type=Path, help="the same files at a tenth of the size")
    parser.add_argument("--markitdown", metavar="PYTHON", help="an interpreter that has it")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        # Every reader runs from compiled bytecode, however it was installed.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = scratch
        results = [compare(options.folder / name, options.markitdown) for name in PEERS]
        print("\nTen times the size")
        for name in PEERS if options.smaller else ():
            results.append(growth(name, options.smaller / name, options.folder / name))
        tables = [
            write_table(options.folder / "large.docx", Path(scratch, f"{rows}.docx"), rows)
            for rows in (1_000, 10_000)
        ]
        results.append(growth("table of 10,000 rows", *tables))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
