"""Runs a program that was too slow, and prints the calls under way every few milliseconds."""

from __future__ import annotations

import os
import runpy
import sys
import threading
import time
from types import FrameType

DEPTH = 12
# Python forgets __file__ once the main thread is done.
IDLE_IN = (__file__, threading.__file__)


def calls(frame: FrameType | None) -> list[str]:
    """Innermost first."""
    found: list[str] = []
    while frame is not None and len(found) < DEPTH:
        found.append(f"{frame.f_code.co_filename}:{frame.f_lineno}")
        frame = frame.f_back
    return found


def sample() -> None:
    while True:
        time.sleep(0.01)
        for frame in sys._current_frames().values():
            if frame.f_code.co_filename not in IDLE_IN:
                os.write(
                    2, "\t".join(["\narbiter-sample", *calls(frame), "\n"]).encode()
                )


del sys.argv[0]
sys.path[0] = os.path.dirname(sys.argv[0])
threading.Thread(target=sample, daemon=True).start()
runpy.run_path(sys.argv[0], run_name="__main__")
