"""Runs a checker that is one function, by testlib's protocol.

The function is handed the case's arguments, the solution's result and the expected
one, decoded. It accepts by returning True, and rejects with False, a reason or a
failed `assert`.
"""

from __future__ import annotations

import json
import os
import runpy
import sys
import traceback
from dataclasses import dataclass
from typing import Any, NoReturn

ACCEPTED, WRONG, FAILED = 0, 1, 3


@dataclass
class TreeNode:
    val: int
    left: TreeNode | None = None
    right: TreeNode | None = None


def decode(kind: str, value: Any) -> Any:
    """A binary tree becomes nodes. All else stays as the test writes it."""
    if not kind.startswith("TreeNode"):
        return value
    if kind.endswith("[]"):
        return [decode(kind[:-2], item) for item in value]
    nodes = [None if slot is None else TreeNode(slot) for slot in value]
    children = iter(nodes)
    root = next(children, None)
    for node in filter(None, nodes):
        node.left, node.right = next(children, None), next(children, None)
    return root


def conclude(status: int, message: str = "") -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(status)


def run(file: str, parameters: list[str], result: str) -> NoReturn:
    sys.setrecursionlimit(500_000)
    given, output, answer = (open(name, "rb").read() for name in sys.argv[1:4])  # noqa: SIM115
    try:
        actual = json.loads(output)
    except ValueError:
        conclude(WRONG, "the solution printed no result")
    try:
        check = runpy.run_path(os.path.join(os.path.dirname(__file__), file))["check"]
        values = [*map(json.loads, given.splitlines()), actual, json.loads(answer)]
        verdict = check(*map(decode, [*parameters, result, result], values))
    except AssertionError as failed:
        line = traceback.extract_tb(failed.__traceback__)[-1].line
        conclude(WRONG, str(failed) or f"{line} fails")
    except SystemExit:
        conclude(FAILED, "check() must return its verdict, and not exit")
    if verdict is True:
        conclude(ACCEPTED)
    if verdict is False or isinstance(verdict, str):
        conclude(WRONG, verdict or "check() returned False")
    conclude(FAILED, f"check() returned {verdict!r}: return True, False or a reason")
