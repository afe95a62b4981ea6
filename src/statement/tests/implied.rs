//! What no single sentence says: the samples or another sentence settle it, or it stays unsure.

use super::{described, page};

const TOWNS: &str = r"The first line has two integers $n$ and $m$ ($2 \le n, m \le 9$): the number of towns and roads.";

/// Each row has a story, the words after `TOWNS`, a sample and the lines after the first. Those
/// are `?` where the description must not be whole.
#[track_caller]
fn check(rows: &[(&str, &str, &str, &str)]) {
    let wrong = rows.iter().filter_map(|(story, words, sample, expected)| {
        let page = page(&format!("{TOWNS} {words}"), &[], sample);
        let text = described(&page.replace("Count the crates.", story)).unwrap_or("?".into());
        let is_right = match *expected {
            "?" => text.contains('?'),
            lines => text == format!("n m in 2..9\n{lines}\n"),
        };
        (!is_right).then(|| format!("{story} {words}\n{text}"))
    });
    assert_eq!(Vec::from_iter(wrong).join("\n"), "");
}

#[test]
fn an_alphabet_can_have_its_size_in_the_input() {
    let string = "The second line contains a string $s$ of $n$ lowercase Latin letters.";
    for rule in [
        "The string consists only of the first $m$ letters of the Latin alphabet.",
        "Its characters are among the first $m$ lowercase letters.",
        "Each character is one of the first $m$ characters of the alphabet.",
        "Only the letters from `a` to the $m$-th letter of the alphabet appear.",
    ] {
        let expected = "s[n] in \"a-z\" first m";
        check(&[
            (rule, string, "2 3\nac", expected),
            ("", &format!("{string} {rule}"), "2 3\nac", expected),
            (rule, string, "2 2\nac", "?"),
        ]);
    }
}

#[test]
fn a_length_that_is_left_out_is_the_only_one_that_the_samples_allow() {
    let table = "Then $n$ lines show the tolls. All tolls are integers from $0$ to $7$.";
    let list = r"The second line has the tolls $a_i$ ($0 \le a_i \le 7$).";
    let names = r"The next $n$ lines contain the strings $s_1, \dots, s_n$ ($1 \le |s_i| \le 5$). They consist of lowercase letters.";
    check(&[
        ("", table, "3 5\n1 2 3\n4 5 6\n7 0 1", "x[n][n] in 0..7"),
        ("", table, "3 3\n1 2 3\n4 5 6\n7 0 1", "?"),
        ("", list, "3 9\n1 2 3 4 5 6", "a[2*n] in 0..7"),
        ("", names, "2 2\nab\ncde", "n times: s[1..5] in \"a-z\""),
    ]);
}

#[test]
fn a_town_is_one_of_the_towns_if_those_count_from_one() {
    let roads = "Each of the next $m$ lines has two integers $a$ and $b$: a road leads from town $a$ to town $b$.";
    let edges = "m edges: a b in 1..n";
    let named = format!(
        "Town $1$ is Alby, and town $n$ is Zell. {roads} You may assume that there is a route from Alby to Zell."
    );
    let unnamed = "The next $n-1$ lines contain two integers each — the numbers of the towns that a road joins.";
    let story = "One can get from any town to any other.";
    check(&[
        ("", roads, "3 2\n1 2\n2 3", edges),
        ("", roads, "3 2\n0 2\n2 1", "?"),
        ("", roads, "4 2\n1 2\n2 3", "?"),
        (
            "",
            &named,
            "3 2\n1 2\n2 3",
            "m directed edges: a b in 1..n, path from 1 to n",
        ),
        (
            "A directed acyclic graph consists of $n$ towns.",
            roads,
            "3 2\n1 2\n2 3",
            "m directed acyclic edges: a b in 1..n",
        ),
        (story, unnamed, "3 2\n1 2\n2 3", "tree: x x_2 in 1..n"),
        ("", unnamed, "3 2\n1 2\n2 3", "?"),
    ]);
}

#[test]
fn a_letter_can_stand_beside_numbers_and_come_from_a_plain_list() {
    let before = r"Each of the next $n$ lines has a character and an integer $w$ ($1 \le w \le 5$). The character is U (up), D (down) or S (stay).";
    let after = r"The next $n$ lines each have two integers $x$ and $y$ ($1 \le x, y \le 5$) and one character $c$, which is `R` or `G`.";
    let narrow =
        "The second line has a string $s$ of length $n$. It has only English letters `h` and `k`.";
    check(&[
        (
            "",
            before,
            "2 2\nU 1\nD 5",
            "n times: s in \"DSU\", w in 1..5",
        ),
        (
            "",
            after,
            "2 2\n1 1 R\n2 5 G",
            "n times: x y in 1..5, c in \"GR\"",
        ),
        ("", narrow, "2 2\nhk", "s[n] in \"hk\""),
    ]);
}

#[test]
fn a_rule_with_no_word_such_as_guaranteed_is_said_or_kept() {
    for (rule, expected) in [
        ("$a_1 = 0$.", "a[n] in 0..7, a[1] = 0"),
        (
            r"It is given that $\sum a_i = 3$.",
            "a[n] in 0..7\nsum a = 3",
        ),
        (
            "Also, the sum of $a_i$ is divisible by $m$.",
            "a[n] in 0..7\nsum a%m = 0",
        ),
        ("The number of empty towns is at most $m$.", "?"),
        (
            "Note: for each toll, the number of towns is at most $2$.",
            "?",
        ),
        (
            "Some tolls may be equal, but no town has the toll of the capital.",
            "?",
        ),
        ("The cheapest town is determined uniquely.", "?"),
        ("It is positive if $i \\ne j$, and is $0$ otherwise.", "?"),
    ] {
        let words = format!(
            r"The second line has $n$ integers $a_1, \dots, a_n$ ($0 \le a_i \le 7$). {rule}"
        );
        check(&[("", &words, "2 3\n0 3", expected)]);
    }
}
