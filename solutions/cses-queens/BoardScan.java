// Backtracking on the board itself, with an is-safe scan.
//
// Fill the rows from the top, writing each queen onto the board. A square is safe when no queen is
// met walking up its column and its two diagonals. The walk does not stop at a reserved square.
//
// Time: O(n) a square tried and O(n!) squares for n rows. Memory: O(n^2).

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

public class BoardScan {
    private static final int N = 8;

    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        char[][] board = new char[N][];
        for (int row = 0; row < N; row++) {
            board[row] = input.readLine().toCharArray();
        }
        System.out.println(count(board, 0));
    }

    private static int count(char[][] board, int row) {
        if (row == N) {
            return 1;
        }
        int total = 0;
        for (int column = 0; column < N; column++) {
            if (board[row][column] == '.' && isSafe(board, row, column)) {
                board[row][column] = 'Q';
                total += count(board, row + 1);
                board[row][column] = '.';
            }
        }
        return total;
    }

    private static boolean isSafe(char[][] board, int row, int column) {
        for (int step = -1; step <= 1; step++) {
            for (int r = row - 1, c = column + step; r >= 0 && c >= 0 && c < N; r--, c += step) {
                if (board[r][c] == 'Q') {
                    return false;
                }
            }
        }
        return true;
    }
}
