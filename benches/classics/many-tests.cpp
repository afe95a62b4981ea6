// The commonest number's count, in each test.
// With SLOW defined: clear the whole table for each.
#include <algorithm>
#include <cstdio>
#include <vector>

static long long next() {
    long long value = 0;
    return std::scanf("%lld", &value) == 1 ? value : 0;
}

int main() {
    std::vector<int> count(1000001);
    for (int t = next(); t--;) {
        std::vector<int> a(next());
        int most = 0;
        for (auto &x : a) most = std::max(most, ++count[x = next()]);
#ifdef SLOW
        std::fill(count.begin(), count.end(), 0);
#else
        for (int x : a) count[x] = 0;
#endif
        std::printf("%d\n", most);
    }
}
