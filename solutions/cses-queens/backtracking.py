"""Backtracking with sets of the columns and diagonals in use.

Fill the rows from the top. row - column is constant along a falling diagonal
and row + column along a rising one, so three sets tell whether a square is
attacked. Each call gets its own sets, which leaves nothing to undo.

Time: O(n) a call and O(n!) calls for n rows; here at most 2,057. Memory: O(n^2).
"""

import sys


def count(
    board: list[str], columns: set[int], falling: set[int], rising: set[int]
) -> int:
    row = len(columns)
    if row == len(board):
        return 1
    return sum(
        count(
            board, columns | {column}, falling | {row - column}, rising | {row + column}
        )
        for column, square in enumerate(board[row])
        if square == "."
        and column not in columns
        and row - column not in falling
        and row + column not in rising
    )


if __name__ == "__main__":
    print(count(sys.stdin.read().split(), set(), set(), set()))
