"""For gdb: a crash is often deep in a library, where `print` cannot see the user's variables."""

from __future__ import annotations

import gdb  # type: ignore[import-untyped]


def find_user_frame(files: list[str]) -> None:
    """Sets `$user_frame` to the level of the innermost call in one of `files`."""
    frame, level = gdb.newest_frame(), 0
    while frame:
        table = frame.find_sal().symtab
        if table and table.fullname() in files:
            gdb.execute(f"set $user_frame = {level}")
            return
        frame, level = frame.older(), level + 1
