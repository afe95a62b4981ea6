"""The commonest number's count. With SLOW set: a dict, whose keys can collide."""

from collections import Counter

input()
words = input().split()
keys = map(int, words) if "SLOW" in globals() else words
print(max(Counter(keys).values()))
