// Sum, over the suffixes, how much of the string each starts with.
// With SLOW defined: compare each from its start.
#include <algorithm>
#include <cstdio>
#include <vector>

static long long next() {
    long long value = 0;
    return std::scanf("%lld", &value) == 1 ? value : 0;
}

int main() {
    int n = next();
    std::vector<char> s(n + 1);
    if (std::scanf("%s", s.data()) != 1) return 1;
    std::vector<int> z(n);
    long long sum = n;
    for (int i = 1, from = 0, to = 0; i < n; i++) {
#ifndef SLOW
        if (i < to) z[i] = std::min(to - i, z[i - from]);
#endif
        while (i + z[i] < n && s[z[i]] == s[i + z[i]]) z[i]++;
        if (i + z[i] > to) from = i, to = i + z[i];
        sum += z[i];
    }
    std::printf("%lld\n", sum);
}
