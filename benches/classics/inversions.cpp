// Count the inversions.
// With SLOW defined: every pair.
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
    long long count = 0;
#ifdef SLOW
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++) count += a[j] > a[i];
#else
    std::vector<int> tree(n + 1);
    for (int i = 0; i < n; i++) {
        count += i;
        for (int at = a[i]; at > 0; at -= at & -at) count -= tree[at];
        for (int at = a[i]; at <= n; at += at & -at) tree[at]++;
    }
#endif
    std::printf("%lld\n", count);
}
