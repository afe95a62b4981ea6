// Includes one of GCC's policy-based containers without its debug mode, which rejects the usual
// multiset (a tree ordered by `less_equal`) and makes every operation linear. The standard headers
// that it uses come first, so that they keep theirs.
#include <algorithm>
#include <cmath>
#include <debug/debug.h>
#include <functional>
#include <iostream>
#include <iterator>
#include <list>
#include <map>
#include <memory>
#include <queue>
#include <set>
#include <stdexcept>
#include <string>
#include <tr1/functional>
#include <vector>

#pragma push_macro("_GLIBCXX_DEBUG")
#pragma push_macro("_GLIBCXX_DEBUG_ASSERT")
#pragma push_macro("_GLIBCXX_DEBUG_ONLY")
#undef _GLIBCXX_DEBUG
#undef _GLIBCXX_DEBUG_ASSERT
#undef _GLIBCXX_DEBUG_ONLY
#define _GLIBCXX_DEBUG_ASSERT(condition)
#define _GLIBCXX_DEBUG_ONLY(statement)

#include_next <HEADER>

#pragma pop_macro("_GLIBCXX_DEBUG")
#pragma pop_macro("_GLIBCXX_DEBUG_ASSERT")
#pragma pop_macro("_GLIBCXX_DEBUG_ONLY")
