// Count the distinct numbers.
// With SLOW defined: a hash table, whose keys can collide.
#include <algorithm>
#include <cstdio>
#include <map>
#include <unordered_map>
#include <vector>

static long long next() {
    long long value = 0;
    return std::scanf("%lld", &value) == 1 ? value : 0;
}

int main() {
    int n = next();
    std::vector<long long> a(n);
    for (auto &x : a) x = next();
#ifdef SLOW
    std::unordered_map<long long, int> seen;
#else
    std::map<long long, int> seen;
#endif
    for (auto x : a) seen[x]++;
    std::printf("%zu\n", seen.size());
}
