"""Makes live.svg: sits part of a contest in the real screen, in tmux, and draws what it shows.

python3 docs/live_picture.py target/debug/arbiter > docs/live.svg
"""

import html
import http.client
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

COLUMNS, ROWS = 104, 16
CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 20, 14
BACKGROUND = "#1b1e24"
COLOURS = {0: "#dcdfe4", 1: "#ff7b83", 2: "#8fd67a", 5: "#d79bf0"}
# Box-drawing characters as paths from a cell's corner, as fonts leave gaps between them.
STROKES = {
    "─": "m0 10.5ACROSS",
    "│": "m4.5 0v20",
    "┬": "m0 10.5h9m-4.5 0v9.5",
    "├": "m4.5 0v20m0-9.5h4.5",
}

HARVEST = """\
#include <bits/stdc++.h>
using namespace std;

int main() {
    int tests;
    cin >> tests;
    while (tests--) {
        int n, sum = 0;
        cin >> n;
        for (int i = 0, x; i < n && cin >> x; i++) sum += x;
        cerr << "n = " << n << "\\n";
        cout << sum << "\\n";
    }
}
"""

# Each problem's title, its samples, and the solution that is written for it.
CONTEST: list[tuple[str, list[tuple[str, str]], str | None]] = [
    (
        "A. Even Split",
        [("8\n", "YES\n")],
        '#include <cstdio>\nint main() { int w; scanf("%d", &w); puts(w % 2 ? "NO" : "YES"); }',
    ),
    (
        "B. Squares",
        [("12\n", "144\n")],
        '#include <cstdio>\nint main() { int n; scanf("%d", &n); printf("%d\\n", n * n); }',
    ),
    (
        "C. Harvest",
        [
            ("1\n3\n1 2 3\n", "6\n"),
            ("2\n1\n5\n2\n40 2\n", "5\n42\n"),
            ("2\n2\n7 8\n3\n900000000 900000000 900000000\n", "15\n2700000000\n"),
        ],
        HARVEST,
    ),
    ("D. Bridges", [("1\n", "0\n")], None),
    ("E. Tree Game", [("1\n", "0\n")], None),
]


def tmux(socket: Path, *arguments: str) -> str:
    command = ["tmux", "-u", "-f", "/dev/null", "-S", str(socket), *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def wait_for(socket: Path, pattern: str) -> re.Match[str]:
    """Until the screen shows this, with nothing running."""
    for _ in range(1200):
        screen = tmux(socket, "capture-pane", "-p")
        if (found := re.search(pattern, screen)) and "x stop" not in screen:
            return found
        time.sleep(0.1)
    sys.exit(f"the screen never showed {pattern}:\n{screen}")


def sit_contest(socket: Path, folder: Path) -> str:
    port = int(wait_for(socket, r"127\.0\.0\.1:(\d+)")[1])
    for title, samples, _ in CONTEST:
        task = {
            "name": title,
            "group": "Weekend Round 12",
            "url": f"https://judge.example/12/{title[0]}",
            "timeLimit": 2000,
            "memoryLimit": 256,
            "tests": [{"input": given, "output": answer} for given, answer in samples],
            "batch": {"id": "12", "size": len(CONTEST)},
        }
        browser = http.client.HTTPConnection("127.0.0.1", port)
        browser.request("POST", "/", json.dumps(task))
        browser.getresponse()
    wait_for(socket, " E ·")
    for title, _, solution in CONTEST:
        if solution:
            next(folder.glob(f"{title[0].lower()}-*/*.cpp")).write_text(solution)
            wait_for(socket, "cause:" if solution is HARVEST else f"AC .*{title}")
    return tmux(socket, "capture-pane", "-p", "-e")


def runs(screen: str) -> Iterator[tuple[int, int, str, int, set[int]]]:
    """Each stretch in one style: its row, column, text, colour and attributes."""
    colour, attributes = 0, set[int]()
    for row, line in enumerate(screen.splitlines()):
        column = 0
        for codes, text in re.findall(r"\x1b\[([\d;]*)m|(─+|[│┬├]|[^\x1b─│┬├]+)", line):
            if text:
                yield row, column, text, colour, attributes
                column += len(text)
                continue
            numbers = codes.replace("38;5;", "3").split(";")
            for code in (int(number or 0) for number in numbers):
                if code == 0:
                    colour, attributes = 0, set()
                elif 30 <= code <= 39:
                    colour = code % 10 % 9
                else:
                    attributes = attributes | {code}


def picture(screen: str, columns: int) -> str:
    bold, faint, reverse = 1, 2, 7
    width = columns * CELL_WIDTH + 2 * MARGIN
    height = len(screen.splitlines()) * CELL_HEIGHT + 2 * MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"',
        ' font-family="ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="15">',
        "<title>The live screen, on a wrong answer and its cause</title>",
        f'<rect width="100%" height="100%" rx="8" fill="{BACKGROUND}"/>',
    ]
    for row, column, text, colour, attributes in runs(screen):
        x, y = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
        ink, box = COLOURS[colour], f'x="{x}" width="{len(text) * CELL_WIDTH}"'
        if text[0] in STROKES:
            across = "h" + str(len(text) * CELL_WIDTH)
            path = f"M{x} {y}{STROKES[text[0]]}".replace("ACROSS", across)
            parts.append(f'<path d="{path}" fill="none" stroke="{ink}" opacity=".3"/>')
            continue
        if reverse in attributes:
            parts.append(f'<rect {box} y="{y}" height="{CELL_HEIGHT}" fill="{ink}"/>')
            ink = BACKGROUND
        style = ' font-weight="bold"' * (bold in attributes) + ' opacity=".6"' * (
            faint in attributes
        )
        # Words are placed one by one, so that the columns hold in any font.
        for word in re.finditer(r"\S+", text):
            place = f'x="{x + word.start() * CELL_WIDTH}" y="{y + 15}"'
            parts.append(
                f'<text {place} fill="{ink}"{style}>{html.escape(word[0])}</text>'
            )
    return "\n".join([*parts, "</svg>"])


def main() -> None:
    arbiter = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as name:
        folder, socket = Path(name), Path(name, ".tmux")
        size = ["-x", str(COLUMNS), "-y", str(ROWS)]
        live = [arbiter, "--color", "always", "live", "--port", "0", "--editor", ""]
        tmux(socket, "new-session", "-d", *size, "-c", name, *live)
        try:
            print(picture(sit_contest(socket, folder), COLUMNS))
        finally:
            tmux(socket, "kill-server")


if __name__ == "__main__":
    main()
