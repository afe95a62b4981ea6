// Backtracking on the board itself, with an is-safe scan.
//
// Fill the rows from the top, writing each queen onto the board. A square is safe when no queen is
// met walking up its column and its two diagonals. A full board is already in the answer's form.
//
// Time: O(n) a square tried and O(n!) squares. Memory: O(n^2) beside the answer.

class Solution {
public:
    vector<vector<string>> solveNQueens(int n) {
        Board board(n, string(n, '.'));
        vector<Board> found;
        extend(board, 0, found);
        return found;
    }

private:
    using Board = vector<string>;

    static void extend(Board& board, int row, vector<Board>& found) {
        const int n = board.size();
        if (row == n) {
            found.push_back(board);
            return;
        }
        for (int column = 0; column < n; ++column) {
            if (!isSafe(board, row, column)) continue;
            board[row][column] = 'Q';
            extend(board, row + 1, found);
            board[row][column] = '.';
        }
    }

    static bool isSafe(const Board& board, int row, int column) {
        const int n = board.size();
        for (int step : {-1, 0, 1}) {
            for (int r = row - 1, c = column + step; r >= 0 && c >= 0 && c < n; --r, c += step) {
                if (board[r][c] == 'Q') return false;
            }
        }
        return true;
    }
};
