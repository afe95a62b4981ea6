"""Backtracking with column and diagonal arrays.

Fill the rows from the top. row - column is constant along a falling diagonal
and row + column along a rising one, so three arrays of flags tell in O(1)
whether a square is attacked.

Time: O(n!), and O(n^2) for each board drawn. Memory: O(n) beside the answer.
"""


class Solution:
    def solveNQueens(self, n: int) -> list[list[str]]:
        columns = [False] * n
        falling = [False] * (2 * n - 1)
        rising = [False] * (2 * n - 1)
        queens = [0] * n
        boards: list[list[str]] = []

        def extend(row: int) -> None:
            if row == n:
                boards.append(["." * c + "Q" + "." * (n - 1 - c) for c in queens])
                return
            for column in range(n):
                fall, rise = row - column + n - 1, row + column
                if columns[column] or falling[fall] or rising[rise]:
                    continue
                queens[row] = column
                columns[column] = falling[fall] = rising[rise] = True
                extend(row + 1)
                columns[column] = falling[fall] = rising[rise] = False

        extend(0)
        return boards
