"""The Python runtime: reads a solution's arguments and prints its result.

The judge has checked the input against the signature, so the reader trusts it. The
result is checked here, since Python will return anything. Types are spelled as in a
signature: `int`, `string[][]`.
"""

from __future__ import annotations

import builtins
import json
import math
import os
import sys
from collections import deque
from types import ModuleType, TracebackType
from typing import Any, NoReturn

# A larger list or tree is taken for a cycle. Marking nodes would not do, as subtrees
# may be shared.
MAX_NODES = 1_000_000
RECURSION_LIMIT = 500_000

# The site imports each of these by name, and everything in it. Later ones win.
MODULES = (
    "typing string re datetime collections heapq bisect copy math random statistics "
    "itertools functools operator io sys json"
)


class ListNode:
    def __init__(self, val: int = 0, next: ListNode | None = None) -> None:
        self.val = val
        self.next = next


class TreeNode:
    def __init__(
        self, val: int = 0, left: TreeNode | None = None, right: TreeNode | None = None
    ) -> None:
        self.val = val
        self.left = left
        self.right = right


class Method:
    """A method of the signature. `changes` indexes the parameter changed in place."""

    def __init__(
        self,
        name: str,
        parameters: list[str],
        returns: str | None = None,
        changes: int | None = None,
    ) -> None:
        self.name = name
        self.parameters = parameters
        self.returns = returns
        self.changes = changes

    def arguments(self, values: list[Any]) -> list[Any]:
        return [decode(kind, value) for kind, value in zip(self.parameters, values)]

    def call(self, receiver: object, values: list[Any]) -> object:
        """Gives a copy of the outcome, which later calls cannot change."""
        arguments = self.arguments(values)
        result = getattr(receiver, self.name)(*arguments)
        if self.changes is not None:
            return encode(self.parameters[self.changes], arguments[self.changes])
        return encode(self.returns, result) if self.returns else None


def run_function(file: str, method: Method) -> None:
    values, stdout = start()
    finish(stdout, method.call(load(file).Solution(), values))


def run_class(file: str, constructor: Method, methods: list[Method]) -> None:
    (names, lists), stdout = start()
    receiver = getattr(load(file), constructor.name)(*constructor.arguments(lists[0]))
    by_name = {method.name: method for method in methods}
    calls = zip(names[1:], lists[1:])
    finish(stdout, [None] + [by_name[name].call(receiver, v) for name, v in calls])


def start() -> tuple[list[Any], int]:
    """Reads the input and keeps stdout for the result. Prints go to stderr."""
    stdout = os.dup(1)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.excepthook = show_exception
    sys.setrecursionlimit(RECURSION_LIMIT)
    return [json.loads(line) for line in sys.stdin.buffer], stdout


def finish(stdout: int, result: object) -> None:
    text = json.dumps(result, ensure_ascii=False, separators=(",", ":"))
    with open(stdout, "wb") as file:
        file.write(text.encode() + b"\n")


def show_exception(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """Starts the traceback at the solution's own code."""
    while trace and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    sys.__excepthook__(kind, error.with_traceback(trace), trace)


def load(file: str) -> ModuleType:
    """Runs the user's file in a module that already has what the site provides."""
    path = os.path.join(os.path.dirname(__file__), file)
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    solution = sys.modules["solution"] = ModuleType("solution")
    vars(solution).update(site_imports(), ListNode=ListNode, TreeNode=TreeNode)
    exec(code, vars(solution))  # noqa: S102
    return solution


def site_imports() -> dict[str, object]:
    modules = {name: __import__(name) for name in MODULES.split()}
    names: dict[str, object] = {}
    for module in modules.values():
        public = [name for name in vars(module) if not name.startswith("_")]
        for name in getattr(module, "__all__", public):
            # `math.pow` and `re.compile` must not hide the built-in ones.
            if not hasattr(builtins, name):
                names[name] = getattr(module, name)
    return {**names, **modules}


def decode(kind: str, value: Any) -> object:
    if kind.startswith(("int", "long", "bool", "char", "string")):
        return value
    if kind.endswith("[]"):
        return [decode(kind[:-2], item) for item in value]
    if kind == "double":
        return float(value)
    return decode_list(value) if kind == "ListNode" else decode_tree(value)


def decode_list(values: list[int]) -> ListNode | None:
    head = None
    for value in reversed(values):
        head = ListNode(value, head)
    return head


def decode_tree(slots: list[int | None]) -> TreeNode | None:
    nodes = [None if value is None else TreeNode(value) for value in slots]
    children = iter(nodes)
    root = next(children, None)
    for node in nodes:
        if node:
            node.left = next(children, None)
            node.right = next(children, None)
    return root


def encode(kind: str, value: Any) -> object:
    """The value as plain JSON data, if it has the type."""
    if kind.endswith("[]"):
        if isinstance(value, (list, tuple)):
            element = kind[:-2]
            return [encode(element, item) for item in value]
    elif kind in ("int", "long"):
        if isinstance(value, int) and not isinstance(value, bool):
            return value
    elif kind == "double":
        is_number = isinstance(value, (int, float)) and not isinstance(value, bool)
        if is_number and math.isfinite(value):
            return float(value)
    elif kind == "bool":
        if isinstance(value, bool):
            return value
    elif kind in ("char", "string"):
        if isinstance(value, str) and (kind == "string" or len(value) == 1):
            return value
    else:
        return encode_list(value) if kind == "ListNode" else encode_tree(value)
    mismatch(kind, value)


def encode_list(node: Any) -> list[object]:
    values = []
    while node is not None:
        if not hasattr(node, "next"):
            mismatch("ListNode", node)
        values.append(node.val)
        if len(values) > MAX_NODES:
            reject("a list has a cycle, or over a million nodes")
        node = node.next
    return [encode("int", value) for value in values]


def encode_tree(root: Any) -> list[object]:
    slots: list[object] = []
    queue = deque([root])
    count = 0
    while queue:
        node = queue.popleft()
        if node is None:
            slots.append(None)
            continue
        if not hasattr(node, "left"):
            mismatch("TreeNode", node)
        count += 1
        if count > MAX_NODES:
            reject("a tree has a cycle, or over a million nodes")
        slots.append(encode("int", node.val))
        queue += node.left, node.right
    while slots and slots[-1] is None:
        slots.pop()
    return slots


def mismatch(kind: str, value: object) -> NoReturn:
    from reprlib import repr as abridged

    reject(f"expected {kind}, got {abridged(value)}")


def reject(reason: str) -> NoReturn:
    sys.exit(f"invalid result: {reason}")
