"""What the tests have a child process do."""

import itertools
import os
import time
from pathlib import Path

from teachers_aid.reading import refusals


def process_id(file):
    return os.getpid()


def native_loop(file):
    return sum(itertools.repeat(0))


def allocate(file, size):
    with refusals.explaining(file.name):
        return len(bytearray(size))


def crash(file):
    os.abort()


def wait_for(file, path):
    while not Path(path).exists():
        time.sleep(0.01)


def hold_pdfium(file, folder):
    from teachers_aid.reading.pdf import pages

    with pages._LOCK:
        Path(folder, "held").touch()
        wait_for(file, Path(folder, "done"))
