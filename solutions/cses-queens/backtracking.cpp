// Backtracking with column and diagonal arrays.
//
// Fill the rows from the top. row - column is constant along a falling diagonal and row + column
// along a rising one, so three arrays of flags tell in O(1) whether a square is attacked.
//
// Time: O(n!) for n rows; here at most 2,057 calls. Memory: O(n) beside the board.

#include <array>
#include <iostream>
#include <string>

constexpr int N = 8;

struct Search {
    std::array<std::string, N> board;
    std::array<bool, N> columns{};
    std::array<bool, 2 * N - 1> falling{}, rising{};

    int count(int row) {
        if (row == N) return 1;
        int total = 0;
        for (int column = 0; column < N; ++column) {
            const int fall = row - column + N - 1, rise = row + column;
            if (board[row][column] == '*') continue;
            if (columns[column] || falling[fall] || rising[rise]) continue;
            columns[column] = falling[fall] = rising[rise] = true;
            total += count(row + 1);
            columns[column] = falling[fall] = rising[rise] = false;
        }
        return total;
    }
};

int main() {
    Search search;
    for (std::string& row : search.board) std::cin >> row;
    std::cout << search.count(0) << '\n';
}
