// Sums of ranges.
// With SLOW defined: a loop for each query.
#include <algorithm>
#include <cstdio>
#include <vector>

static long long next() {
    long long value = 0;
    return std::scanf("%lld", &value) == 1 ? value : 0;
}

int main() {
    int n = next(), q = next();
    std::vector<long long> a(n + 1), prefix(n + 1);
    for (int i = 1; i <= n; i++) prefix[i] = prefix[i - 1] + (a[i] = next());
    while (q--) {
        int l = next(), r = next();
#ifdef SLOW
        long long sum = 0;
        for (int i = l; i <= r; i++) sum += a[i];
#else
        long long sum = prefix[r] - prefix[l - 1];
#endif
        std::printf("%lld\n", sum);
    }
}
