// Permutations by swapping, then a diagonal check.
//
// One queen a row and one a column make the placement a permutation. Generate all of them by
// swapping each remaining column into the next row, and count those with no two queens on a
// diagonal.
//
// Time: O(n! * n^2). Memory: O(n).

class Solution {
    public int totalNQueens(int n) {
        if (n < 1) {
            return 0;
        }
        int[] queens = new int[n];
        for (int row = 0; row < n; row++) {
            queens[row] = row;
        }
        return count(queens, 0);
    }

    private static int count(int[] queens, int row) {
        if (row == queens.length) {
            return diagonalsAreClear(queens) ? 1 : 0;
        }
        int total = 0;
        for (int other = row; other < queens.length; other++) {
            swap(queens, row, other);
            total += count(queens, row + 1);
            swap(queens, row, other);
        }
        return total;
    }

    private static void swap(int[] queens, int a, int b) {
        int held = queens[a];
        queens[a] = queens[b];
        queens[b] = held;
    }

    private static boolean diagonalsAreClear(int[] queens) {
        for (int row = 1; row < queens.length; row++) {
            for (int above = 0; above < row; above++) {
                if (Math.abs(queens[row] - queens[above]) == row - above) {
                    return false;
                }
            }
        }
        return true;
    }
}
