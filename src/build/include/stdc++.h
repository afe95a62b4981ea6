// <bits/stdc++.h> for a library that lacks it, as libc++ does.
// It has a guard, since `#pragma once` would take its precompiled copy for another file.
#ifndef ARBITER_STDCXX_H
#define ARBITER_STDCXX_H
#if __has_include_next(<bits/stdc++.h>)
#include_next <bits/stdc++.h>
#else
#include <algorithm>
#include <array>
#include <atomic>
#include <bitset>
#include <cassert>
#include <cctype>
#include <cerrno>
#include <cfenv>
#include <cfloat>
#include <chrono>
#include <cinttypes>
#include <climits>
#include <clocale>
#include <cmath>
#include <complex>
#include <condition_variable>
#include <csetjmp>
#include <csignal>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <cwchar>
#include <cwctype>
#include <deque>
#include <exception>
#include <forward_list>
#include <fstream>
#include <functional>
#include <future>
#include <initializer_list>
#include <iomanip>
#include <ios>
#include <iosfwd>
#include <iostream>
#include <istream>
#include <iterator>
#include <limits>
#include <list>
#include <locale>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <numeric>
#include <ostream>
#include <queue>
#include <random>
#include <ratio>
#include <regex>
#include <set>
#include <sstream>
#include <stack>
#include <stdexcept>
#include <streambuf>
#include <string>
#include <system_error>
#include <thread>
#include <tuple>
#include <type_traits>
#include <typeindex>
#include <typeinfo>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <valarray>
#include <vector>
#if __cplusplus >= 201703L
#include <any>
#include <charconv>
#include <optional>
#include <string_view>
#include <variant>
#endif
#if __cplusplus >= 202002L
#include <bit>
#include <compare>
#include <concepts>
#include <numbers>
#include <ranges>
#include <span>
#include <version>
#if __has_include(<format>)
#include <format>
#endif
#endif
#if __cplusplus > 202002L
#if __has_include(<expected>)
#include <expected>
#endif
#if __has_include(<flat_map>)
#include <flat_map>
#endif
#if __has_include(<flat_set>)
#include <flat_set>
#endif
#if __has_include(<print>)
#include <print>
#endif
#endif

// Helpers of libstdc++ that contest code takes for standard. Where libc++ has a `__gcd`, it refuses
// signed types.
namespace std {
template <class T> constexpr int __lg(T n) { return 63 - __builtin_clzll(n); }
template <class T> T __contest_gcd(T a, T b) { return b == 0 ? a : __contest_gcd<T>(b, a % b); }
} // namespace std
#define __gcd __contest_gcd
#endif
#endif
