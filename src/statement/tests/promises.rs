//! Promises in words: each is said by the description, or kept as it is.

use super::prose::after_count;
use super::{described, page};

const ARRAY: &str = r"The second line contains $n$ integers $a_1, \dots, a_n$ ($0 \le a_i \le 4$).";
const STRING: &str = "The second line contains a string $s$ of $n$ lowercase letters.";
const ROADS: &str =
    r"Each of the next $n$ lines contains two integers $u$ and $v$ ($1 \le u, v \le n$).";

#[track_caller]
fn check(words: &str, sample: &str, promises: &[(&str, &str)]) {
    for (promise, expected) in promises {
        let text = after_count(&format!("{words} It is guaranteed that {promise}."), sample);
        assert!(text.contains(expected), "{promise}\n{text}");
        assert_eq!(
            text.contains("\n? "),
            expected.starts_with('?'),
            "{promise}\n{text}"
        );
    }
}

#[test]
fn promises_on_the_values_of_a_list() {
    check(
        ARRAY,
        "3\n1 2 4",
        &[
            ("not all elements are equal", "count distinct in a >= 2"),
            ("at least one crate has positive value", "sum a >= 1"),
            ("each value appears at most twice", "count each in a <= 2"),
            ("each $a_i$ is a power of two", "{2^0, 2^1, 2^2}"),
            ("there are $1$ and $4$ among them", "? "),
            // No 0 and no 3 are in the sample.
            ("each value occurs at least once", "? "),
        ],
    );
    check(
        ARRAY,
        "5\n1 2 0 3 4",
        &[("each value occurs at least once", "count distinct in a = 5")],
    );
}

#[test]
fn promises_on_the_letters_of_a_string() {
    check(
        STRING,
        "3\naba",
        &[
            ("$s$ is a palindrome", " palindrome"),
            (
                "there are at least two different letters in $s$",
                "count distinct in s >= 2",
            ),
        ],
    );
    check(
        STRING,
        "3\nabc",
        &[(
            "all letters of $s$ are distinct",
            "s[n] in \"a-z\" distinct",
        )],
    );
}

#[test]
fn a_kind_of_cell_is_the_letter_that_is_explained_with_its_word() {
    let grid = "Each of the next $n$ lines contains $n$ characters, each `.` or `#`. Here `.` is a dry cell, and `#` is a flooded cell.";
    check(
        grid,
        "2\n.#\n#.",
        &[
            ("there is at least one dry cell", "count \".\" in s >= 1"),
            (
                "cells $(1, 1)$ and $(n, n)$ are dry",
                "s[1][1] = \".\"\ns[n][n] = \".\"",
            ),
            ("there is at least one wet cell", "? "),
        ],
    );
}

#[test]
fn a_graph_is_told_by_key_words_in_each_clause() {
    check(
        ROADS,
        "3\n1 2\n2 3\n3 1",
        &[
            (
                "no two barns are connected by two or more lanes, and that every barn is reachable from barn $1$",
                "n simple connected edges",
            ),
            (
                "each pair of barns has at most one lane between them",
                "n simple edges",
            ),
            (
                "the lanes form a connected graph, and that every barn has a well",
                "? ",
            ),
            ("the graph is a connected cactus", "? "),
        ],
    );
}

#[test]
fn lines_stay_distinct_when_they_are_edges() {
    let lines = format!("{ROADS} Each is an edge.")
        .replace("$u$ and $v$", "$u_i$ and $v_i$")
        .replace("u, v", "u_i, v_i");
    check(
        &lines,
        "2\n1 1\n1 2",
        &[(r"$(u_i, v_i) \neq (u_j, v_j)$", "distinct u v")],
    );
}

#[test]
fn points_of_two_lists_are_not_taken_to_differ_only_within_one() {
    let points = |name| {
        format!(
            r"The next $n$ lines contain two integers ${name}x$ and ${name}y$ ($1 \le {name}x, {name}y \le 7$)."
        )
    };
    let promise = "all points are distinct";
    check(&points('a'), "1\n1 2", &[(promise, "n distinct times")]);
    check(
        &(points('a') + " " + &points('b')),
        "1\n1 2\n3 4",
        &[(promise, "? ")],
    );
}

#[test]
fn parents_in_any_order_make_a_tree() {
    let parents = r"The second line contains $n-1$ integers $p_2, \dots, p_n$ ($1 \le p_i \le n$), the parents.";
    check(parents, "3\n3 1", &[("they form a tree", "p[n-1] parents")]);
}

#[test]
fn what_only_the_story_says_of_the_given_values_holds() {
    let with_story = |words: &str, sample, story| {
        let input = format!(r"The first line contains an integer $n$ ($1 \le n \le 4$). {words}");
        described(&page(&input, &[], sample).replace("Count the crates.", story)).unwrap()
    };
    for story in [
        "You are given an array $a$ of $n$ distinct integers.",
        "All values $a_i$ are distinct.",
    ] {
        assert!(with_story(ARRAY, "2\n1 2", story).ends_with("a[n] in 0..4 distinct\n"));
    }
    assert!(
        with_story(ARRAY, "2\n1 2", "Pick crates (all $p_i$ are distinct).").ends_with("0..4\n")
    );
    let graph = "You are given a weighted undirected connected graph.";
    assert!(with_story(ROADS, "2\n1 2\n2 1", graph).contains("connected edges"));
}

#[test]
fn an_assumption_of_the_story_counts_only_if_it_is_about_the_input() {
    let page = page(
        r"The only line contains an integer $n$ ($1 \le n \le 9$).",
        &[],
        "7",
    );
    let is_kept = |story| {
        described(&page.replace("Count the crates.", story))
            .unwrap()
            .contains('?')
    };
    assert!(!is_kept("You may assume that each crate has no lid."));
    assert!(is_kept("You may assume that the given number is a cube."));
}

#[test]
fn a_promise_in_the_section_on_the_output_is_kept() {
    let page = page(
        &format!(r"The first line contains an integer $n$ ($1 \le n \le 9$). {ARRAY}"),
        &[],
        "2\n1 3",
    );
    for (words, is_a_rule) in [
        ("It is guaranteed that the equation has a solution.", true),
        ("For the given input, such a $k$ always exists.", true),
        ("It can be shown that an answer always exists.", false),
        ("Let's assume that your answer is $x$.", false),
        ("Say if she is guaranteed to win.", false),
    ] {
        let text = described(&page.replace("Print the count.", words)).unwrap();
        assert_eq!(text.contains("\n? "), is_a_rule, "{words}\n{text}");
    }
}

#[test]
fn a_promise_on_the_tests_needs_no_guarantee() {
    let page = page(
        r"The only line contains an integer $n$ ($1 \le n \le 9$).",
        &[],
        "7",
    );
    let promise = "The tests are chosen so that some crate is left.";
    for place in ["Count the crates.", "Print the count."] {
        let text = described(&page.replace(place, &format!("{place} {promise}"))).unwrap();
        assert!(text.ends_with(&format!("? {promise}\n")), "{text}");
    }
}

#[test]
fn edges_that_point_away_from_a_root_are_not_any_tree() {
    let words = r"Each of the next $n-1$ lines contains two integers $a$ and $b$ ($1 \le a, b \le n$), where $a$ is the parent of $b$. They form a tree with root $1$.";
    let text = after_count(words, "3\n1 2\n1 3");
    assert!(text.contains("\n? Each of the next"), "{text}");
}
