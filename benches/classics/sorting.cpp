// Sort the numbers.
// With SLOW defined: quicksort on the first item, which random input does not trouble.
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
#ifdef SLOW
    std::vector<std::pair<int, int>> parts{{0, n}};
    while (!parts.empty()) {
        auto [from, to] = parts.back();
        parts.pop_back();
        if (to - from < 2) continue;
        int middle = from;
        for (int i = from + 1; i < to; i++)
            if (a[i] < a[from]) std::swap(a[++middle], a[i]);
        std::swap(a[from], a[middle]);
        parts.insert(parts.end(), {{from, middle}, {middle + 1, to}});
    }
#else
    std::sort(a.begin(), a.end());
#endif
    for (auto x : a) std::printf("%lld ", x);
}
