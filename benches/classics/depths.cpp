// Sum the depths of a tree's vertices.
// With SLOW defined: walk up from each.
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
    std::vector<int> parent(n + 1), depth(n + 1), queue{1};
    long long sum = 0;
    for (int i = 0; i < n; i++) {
        int u = queue[i];
#ifdef SLOW
        for (int at = u; parent[at]; at = parent[at]) sum++;
#else
        sum += depth[u];
#endif
        for (int v : edges[u])
            if (v != parent[u]) parent[v] = u, depth[v] = depth[u] + 1, queue.push_back(v);
    }
    std::printf("%lld\n", sum);
}
