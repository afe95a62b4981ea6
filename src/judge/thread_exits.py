"""Runs a checker or an interactor, and says so if one of its threads tries to exit with a code.

Python ends only that thread, in silence. The program then exits with 0, which would accept.
"""

import os
import runpy
import sys
import threading


def report(error: "threading.ExceptHookArgs") -> None:
    end = error.exc_value
    if isinstance(end, SystemExit) and end.code not in (None, 0):
        advice = f"exit({end.code!r}) ends only the thread, so use os._exit"
        print(
            "Exception in thread",
            f"{threading.current_thread().name}:",
            advice,
            file=sys.stderr,
        )
    else:
        usual(error)


usual, threading.excepthook = threading.excepthook, report
del sys.argv[0]
sys.path[0] = os.path.dirname(sys.argv[0])
runpy.run_path(sys.argv[0], run_name="__main__")
