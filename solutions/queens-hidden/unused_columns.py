"""Binary search among the unused columns.

Take the rows from the top. With k rows to go, k columns are unused, and
ceil(log2 k) questions single one out. That adds up to the budget exactly, with
no help from the diagonals.

Questions: O(n log n). Time: O(n^2). Memory: O(n).
"""


def is_at_most(row: int, column: int) -> bool:
    """Whether the queen of `row` stands in `column` or to the left of it."""
    print("?", row, 1, row, column, flush=True)
    return int(input()) == 1


def main() -> None:
    n = int(input().split()[0])
    unused = list(range(1, n + 1))
    queens = []
    for row in range(1, n + 1):
        low, high = 0, len(unused) - 1
        while low < high:
            middle = (low + high) // 2
            if is_at_most(row, unused[middle]):
                high = middle
            else:
                low = middle + 1
        queens.append(unused.pop(low))
    print("!", *queens, flush=True)


if __name__ == "__main__":
    main()
