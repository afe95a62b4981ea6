"""Dynamic programming over column and diagonal states.

The rows below care only about which of their squares are attacked, not about
who attacks them. So go down a row at a time, keeping for each state (the masks
of attacked columns, falling diagonals and rising diagonals) the number of
partial placements that reach it.

Time: O(n) a state, of which there are at most min(8^n, e * n!).
Memory: the states of two rows.
"""


class Solution:
    def totalNQueens(self, n: int) -> int:
        board = (1 << n) - 1
        ways = {(0, 0, 0): 1}
        for _ in range(n):
            below: dict[tuple[int, int, int], int] = {}
            for (columns, falling, rising), count in ways.items():
                safe = board & ~(columns | falling | rising)
                while safe:
                    queen = safe & -safe  # the lowest set bit
                    safe ^= queen
                    state = (
                        columns | queen,
                        ((falling | queen) << 1) & board,
                        (rising | queen) >> 1,
                    )
                    below[state] = below.get(state, 0) + count
            ways = below
        return sum(ways.values())
