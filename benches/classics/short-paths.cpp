// Count the paths of two edges in a tree.
// With SLOW defined: list them.
#include <algorithm>
#include <cstdio>
#include <vector>

static long long next() {
    long long value = 0;
    return std::scanf("%lld", &value) == 1 ? value : 0;
}

int main() {
    int n = next();
    std::vector<std::vector<int>> edges(n + 1);
    for (int i = 1; i < n; i++) {
        int u = next(), v = next();
        edges[u].push_back(v), edges[v].push_back(u);
    }
    long long count = 0;
    for (auto &around : edges) {
#ifdef SLOW
        for (int u : around)
            for (int v : around) count += u < v;
#else
        count += (long long)around.size() * ((long long)around.size() - 1) / 2;
#endif
    }
    std::printf("%lld\n", count);
}
