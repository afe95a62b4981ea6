//! What a page allows of an output.

use super::page;
use crate::statement::Statement;

#[test]
fn only_plain_words_loosen_the_check() {
    for (output, tolerance, ignores_case, has_several) in [
        ("Print the sum modulo $10^9+7$.", None, false, false),
        (
            "Print $-1$ if there is no way. In any case, end the line.",
            None,
            false,
            false,
        ),
        ("Note that the judge is case-sensitive.", None, false, false),
        (
            r"An absolute or relative error of at most $10^{-9}$ is fine.",
            Some(1e-9),
            false,
            false,
        ),
        (
            r"It is considered correct if $|x - y| < 10^{-6}$.",
            Some(1e-6),
            false,
            false,
        ),
        ("The error may be ${10}^{-6}$.", Some(1e-6), false, false),
        (
            "It may differ from ours by 10\u{2009}-\u{2009}6.",
            Some(1e-6),
            false,
            false,
        ),
        (
            "Print it with at least five digits after the point.",
            None,
            false,
            true,
        ),
        (
            "Print $a$ and $b$. They should satisfy $a+b=n$.",
            None,
            false,
            true,
        ),
        (
            "Print the number of boxes $k$. Then print $k$ lines, one box on each.",
            None,
            false,
            true,
        ),
        (
            r"Print the number of boxes $k$. Then print $k$ integers $b_1 < \dots < b_k$.",
            None,
            false,
            false,
        ),
        (
            "Print five integers, denoting possible weights.",
            None,
            false,
            true,
        ),
        ("You may print the answer in any case.", None, true, false),
        (
            "If there are multiple answers, print any of them.",
            None,
            false,
            true,
        ),
        (
            "The next line should contain any valid order.",
            None,
            false,
            true,
        ),
        (
            "Print the roads. Your graph must have no loops.",
            None,
            false,
            true,
        ),
        (
            "Print YES if it can be sorted by any valid moves.",
            None,
            false,
            false,
        ),
        (
            "If there are multiple answers, print the smallest.",
            None,
            false,
            false,
        ),
    ] {
        let read =
            Statement::parse(&page("$n$", &[], "1").replace("Print the count.", output)).unwrap();
        let found = (
            read.tolerance,
            read.ignores_case,
            read.several_answers.is_some(),
        );
        assert_eq!(found, (tolerance, ignores_case, has_several), "{output}");
    }
}

#[test]
fn a_construction_or_a_samples_explanation_shows_several_answers() {
    let page = page("The only line contains an integer $n$.", &[], "7");
    let has_several = |from, to: &str| {
        Statement::parse(&page.replace(from, to))
            .unwrap()
            .several_answers
            .is_some()
    };
    for (output, expected) in [
        (r"Print $k$ ($0 \le k \le 90$) — the number of lifts.", true),
        (
            "Print `Yes` or `No`. After `Yes`, print the heights on the next line.",
            true,
        ),
        (
            "Print their number. In the following lines, print the moves.",
            true,
        ),
        (
            "In the following lines, print the moves that are lexicographically smallest.",
            false,
        ),
        (
            "Print YES or NO. If it exists, print the corners in the next three lines.",
            true,
        ),
        (
            "Print the sequence of operations that sorts the crates.",
            true,
        ),
        ("Print the least number of moves.", false),
        (
            r"Print $n$ integers $b_1, \dots, b_n$ ($1 \le b_i \le 9$), the labels.",
            true,
        ),
        (
            "If there is no solution, print -1. Otherwise, print a table of labels.",
            true,
        ),
        (
            "Print two integers $a$ and $b$ that satisfy all conditions.",
            true,
        ),
        (
            "Print $n$ integers, the minimum cost for each crate, or -1 if it is impossible.",
            false,
        ),
        ("Print $q$ lines. Print -1 if there is no way.", false),
    ] {
        assert_eq!(
            has_several("Print the count.", output),
            expected,
            "{output}"
        );
    }
    assert!(has_several(
        "1\n```\n",
        "1\n```\n\n`2` would also be accepted.\n"
    ));
    assert!(!has_several(
        "1\n```\n",
        "1\n```\n\nOne crate is also on the floor.\n"
    ));
}
