// Count the subsets with half of the total.
// With SLOW defined: try them all.
#include <algorithm>
#include <cstdio>
#include <vector>

static long long next() {
    long long value = 0;
    return std::scanf("%lld", &value) == 1 ? value : 0;
}

int main() {
    int n = next();
    std::vector<long long> a(n);
    for (auto &x : a) x = next();
    long long total = 0, count = 0;
    for (auto x : a) total += x;
#ifdef SLOW
    for (long long set = 0; set < 1LL << n; set++) {
        long long sum = 0;
        for (int i = 0; i < n; i++) sum += (set >> i & 1) * a[i];
        count += sum == total / 2;
    }
#else
    std::vector<long long> ways(total + 1);
    ways[0] = 1;
    for (auto x : a)
        for (long long sum = total; sum >= x; sum--) ways[sum] += ways[sum - x];
    count = ways[total / 2];
#endif
    std::printf("%lld\n", count);
}
