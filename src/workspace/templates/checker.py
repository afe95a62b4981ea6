"""Says whether an output is right, where several are. Exit 0 accepts it, and `wrong` rejects it."""

import sys
from pathlib import Path
from typing import NoReturn

given, output, answer = (Path(name).read_text().split() for name in sys.argv[1:4])


def wrong(reason: str) -> NoReturn:
    sys.exit(f"wrong answer: {reason}")


# Replace this with what the statement asks. Each of the three is a list of tokens.
if output != answer:
    wrong("this checker is still the template, which accepts the stored answer alone")
