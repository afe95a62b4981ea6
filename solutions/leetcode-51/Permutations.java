// Permutations by swapping, then a diagonal check.
//
// One queen a row and one a column make the placement a permutation. Generate all of them by
// swapping each remaining column into the next row, and keep those with no two queens on a
// diagonal.
//
// Time: O(n! * n^2). Memory: O(n) beside the answer.

class Solution {
    public List<List<String>> solveNQueens(int n) {
        List<List<String>> boards = new ArrayList<>();
        if (n < 1) {
            return boards;
        }
        int[] queens = new int[n];
        for (int row = 0; row < n; row++) {
            queens[row] = row;
        }
        permute(queens, 0, boards);
        return boards;
    }

    private static void permute(int[] queens, int row, List<List<String>> boards) {
        if (row == queens.length) {
            if (diagonalsAreClear(queens)) {
                boards.add(draw(queens));
            }
            return;
        }
        for (int other = row; other < queens.length; other++) {
            swap(queens, row, other);
            permute(queens, row + 1, boards);
            swap(queens, row, other);
        }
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

    private static List<String> draw(int[] queens) {
        List<String> board = new ArrayList<>();
        for (int column : queens) {
            char[] row = new char[queens.length];
            Arrays.fill(row, '.');
            row[column] = 'Q';
            board.add(new String(row));
        }
        return board;
    }
}
