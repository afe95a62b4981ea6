// Bitmask backtracking with mirror symmetry.
//
// One mask holds the columns still unused, and two more the squares of the current row attacked
// along a diagonal. Mirroring pairs the solutions whose first queen is left of the middle with
// those whose first queen is right of it, so one side is searched and counted twice.
//
// Time: O(n!), about half that of the plain search. Memory: O(n).

class Solution {
public:
    int totalNQueens(int n) {
        const unsigned all = (1u << n) - 1;
        int total = 0;
        for (int column = 0; 2 * column < n; ++column) {
            const unsigned queen = 1u << column;
            const bool isMiddle = 2 * column + 1 == n;  // its own mirror image
            total += (isMiddle ? 1 : 2) * count(all ^ queen, queen << 1, queen >> 1);
        }
        return total;
    }

private:
    static int count(unsigned unused, unsigned falling, unsigned rising) {
        if (unused == 0) return 1;
        int total = 0;
        for (unsigned safe = unused & ~(falling | rising); safe != 0; safe &= safe - 1) {
            const unsigned queen = safe & -safe;  // the lowest set bit
            total += count(unused ^ queen, (falling | queen) << 1, (rising | queen) >> 1);
        }
        return total;
    }
};
