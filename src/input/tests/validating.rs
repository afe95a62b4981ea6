//! Each rule refuses what breaks it, naming the line.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{GALLERY, STACK, parse, seeded};
use crate::Size;

#[track_caller]
fn check(text: &str, valid: &str, invalid: &[(&str, &str)]) {
    let description = parse(text);
    description.validate(valid.as_bytes()).unwrap();
    for (input, expected) in invalid {
        let violation = description
            .validate(input.as_bytes())
            .expect_err(input)
            .to_string();
        assert!(violation.starts_with(expected), "{input:?}: {violation}");
    }
}

#[test]
fn an_alphabet_ends_after_its_first_letters() {
    let beyond = ("2\nabc", "line 2: item 3 of s is `c`, which is not in");
    check("k in 1..9\ns[3] in 'a-z' first k", "3\nabc", &[beyond]);
}

#[test]
fn single_items_and_letters() {
    check(
        "g[2][3] in '.#'\ng[2][3] = '.'\ng[i][i] = '#'\nr in 1..2, c in 1..3, g[r][c] != '#'",
        "#.#\n.#.\n2 1",
        &[
            (
                "#.#\n.##\n2 1",
                "line 2: at item 3 of g, the condition does",
            ),
            ("#.#\n...\n2 1", "line 2: at item 2 of g"),
            ("#.#\n.#.\n1 3", "line 3: the condition does not hold"),
        ],
    );
    check(
        "s[3] in '0-9', s[1] != '0', s[i] != previous s\nx y in 1..99, gcd(x, y) = 1",
        "101\n9 10",
        &[
            ("010\n9 10", "line 1: at item 1 of s"),
            ("122\n9 10", "line 1: at item 3 of s"),
            ("101\n9 12", "line 2: the left side is 3"),
        ],
    );
    for wrong in ["s[1] != 0", "s[1] = 'x'", "s[1] = t[1]", "n in 1..s[1]"] {
        let text = format!("s[3] in '0-9', t[3] in 'ab'\n{wrong}");
        assert!(super::try_parse(&text).is_err(), "{wrong}");
    }
}

#[test]
fn palindromes_and_parents() {
    check(
        "s[5] in 'ab' palindrome\np[3] parents",
        "abbba\n4 1 3",
        &[
            ("abbaa\n1 1 1", "line 1: item 4 of s differs from"),
            ("aaaaa\n1 4 3", "line 2: item 3 of p closes a cycle"),
            ("aaaaa\n2 1 1", "line 2: item 1 of p closes a cycle"),
            ("aaaaa\n1 1 5", "line 2: item 3 of p is 5, outside 1..4"),
        ],
    );
    // Neither word is reserved.
    check("n parents in 1..2\ncount each in 1..2", "1 2\n2 1", &[]);
}

#[test]
fn counts_of_different_values() {
    check(
        "g[2][2] in 1..9\ncount distinct in g = 4\na[4] in 1..9\ncount each in a <= 2",
        "1 2\n3 4\n5 6 6 5",
        &[
            ("1 2\n3 1\n1 2 3 4", "line 2: the left side is 3"),
            ("1 2\n3 4\n5 5 6 5", "line 3: the left side is 3"),
        ],
    );
    assert!(super::try_parse("a[4] in 1..9\ncount each in a = 2").is_err());
}

#[test]
fn items_sums_and_counts() {
    check(
        "p[3] permutation, p[i] != i\nb[3] in p[i]..9\nsum b = 9",
        "2 3 1\n2 3 4",
        &[
            (
                "3 2 1\n3 3 3",
                "line 1: at item 2 of p, the left side is 2 and the right side is 2 (rule: `p[i] != i`)",
            ),
            ("2 3 1\n2 2 5", "line 2: item 2 of b is 2, outside 3..9"),
            (
                "2 3 1\n2 3 5",
                "line 2: the left side is 10 and the right side is 9 (rule: `sum b = 9`)",
            ),
        ],
    );
    check(
        "2 times:\n  a[2] in 0..9\n  sum a <= 5\n  blank\nsum a <= 8",
        "2 3\n\n3 0",
        &[
            ("3 3\n\n0 0", "line 1: the left side is 6"),
            ("2 3\n\n2 2", "line 3: the sum reaches 9"),
            (
                "2 3\n3 0",
                "line 2: expected the end of the line, found `3` (rule: `blank`)",
            ),
        ],
    );
    check(
        "g[2][2] in '.A'\ncount 'A' in g = 1",
        "..\nA.",
        &[
            ("..\n..", "line 2: the left side is 0"),
            ("A.\n.A", "line 2: the left side is 2"),
        ],
    );
}

#[test]
fn sets_booleans_and_unsigned_numbers() {
    check(
        "x in {1, 5}, op in {'add', 'pop'}, on boolean, h in 0..2^64-1",
        "5 pop true 18446744073709551615",
        &[
            ("2 pop true 0", "line 1: x is 2, which is not in the set"),
            (
                "1 top true 0",
                "line 1: expected add or pop for op, found `top`",
            ),
            ("1 pop 1 0", "line 1: expected false or true for on"),
            (
                "1 pop true 18446744073709551616",
                "line 1: h is 18446744073709551616, outside",
            ),
        ],
    );
}

#[test]
fn brackets_matrices_and_columns() {
    check(
        "s[0..9] in '()[]' balanced",
        "([])()",
        &[
            ("([)]", "line 1: item 3 of s closes no bracket of its kind"),
            ("()(", "line 1: item 3 of s is never closed"),
        ],
    );
    check(
        "d[2][2] in 1..9 symmetric diagonal 0",
        "0 4\n4 0",
        &[
            ("0 4\n5 0", "line 2: d[2][1] differs from d[1][2]"),
            ("0 4\n4 1", "line 2: item 2 of d is 1, outside 0..0"),
            ("0 0\n0 0", "line 1: item 2 of d is 0, outside 1..9"),
        ],
    );
    check(
        "2 times:\n  2 times: l in 1..9 sorted, id in 1..9 distinct",
        "3 1\n3 2\n1 2\n2 1",
        &[
            ("3 1\n2 2", "line 2: l is less than the one before"),
            ("3 1\n4 1", "line 2: id repeats an earlier one"),
        ],
    );
}

#[test]
fn a_guess_rejects_nothing_and_what_is_stated_beside_it_still_does() {
    check(
        "n in 1..2?, x in 0.0?..1?\na[n] in 1?..5? sorted?\ns[1?..2?] in 'ab'?\ntree?: u v in 1?..n?, w in {1}?\nn < 3?",
        "3 7.25\n99999999999999999999999 -4 0\nZé9\n0 0 2\n7 7 2",
        &[
            ("0 0.5", "line 1: n is 0, outside 1..2"),
            ("2 0.5\n1", "line 2: expected an integer for item 2"),
        ],
    );
    let endless = "n in 1..9?\nn times: s[1?..9] in 'a'";
    check(
        endless,
        "1\na",
        &[("1000000000000", "line 2: the list would have length")],
    );
}

#[test]
fn the_calls_to_a_design_class() {
    let names = "[\"Stack\",\"push\",\"pop\",\"push\"]\n";
    check(
        STACK,
        &format!("{names}[[1,[[0,1]]],[5,0],[],[6,1]]"),
        &[
            (
                &format!("{names}[[0,[]],[5,0],[],[6,1]]"),
                "line 2: k is 0, outside 1..9",
            ),
            (
                &format!("{names}[[1,[]],[5,0],[],[4,1]]"),
                "line 2: call 4: at is less than the one before",
            ),
            (
                "[\"Stack\",\"pop\"]\n[[1,[]],[]]",
                "line 2: call 2: the left side is 0 and the right side is 0 (rule: `push > pop`)",
            ),
            (
                "[\"Stack\"]\n[[1,[]]]",
                "line 2: calls has length 0, outside 1..40",
            ),
            (names, "line 1: expected the names of the calls"),
        ],
    );
}

#[test]
fn numbers_and_lines() {
    check(
        "n in 1..5, k in 1..n\na[n] in 0..9",
        " 2 \t 1 \n0 9\n\n\n",
        &[
            (
                "2 3\n1 1",
                "line 1: k is 3, outside 1..2 (rule: `k in 1..n`)",
            ),
            (
                "2\n1\n1 1",
                "line 1: expected an integer for k, found the end of the line",
            ),
            (
                "2 1\n1",
                "line 2: expected an integer for item 2 of a, found the end of the input",
            ),
            (
                "2 1\n1 1 1",
                "line 2: expected the end of the line, found `1`",
            ),
            (
                "1 1\n1\n\n7",
                "line 4: expected the end of the input, found `7`",
            ),
            ("01 1\n1", "line 1: expected an integer for n, found `01`"),
            (
                "\x1b[2J",
                "line 1: expected an integer for n, found `\\u{1b}[2J`",
            ),
            (
                "18446744073709551617 1\n1",
                "line 1: n is 18446744073709551617, outside",
            ),
        ],
    );
    check(
        "x y in -1.00..1",
        "-0.5 1",
        &[
            ("1.01 0", "line 1: x is 1.01, outside -1.00..1.00"),
            (
                "0.001 0",
                "line 1: expected a number with at most 2 decimals",
            ),
        ],
    );
}

#[test]
fn arrays_and_strings() {
    check(
        "a[3] in 1..9 sorted distinct\np[2] permutation\ns[1..3] in 'a-c'",
        "1 2 9\n2 1\ncab",
        &[
            ("1 3 2", "line 1: item 3 of a is less than the one before"),
            ("1 1 2", "line 1: item 2 of a repeats"),
            ("1 2 3\n2 2", "line 2: item 2 of p repeats"),
            ("1 2 3\n2 1\nad", "line 3: item 2 of s is `d`"),
            ("1 2 3\n2 1\naaaa", "line 3: s has length 4, outside 1..3"),
        ],
    );
    check(
        "n in 0..1\na[n] in 1..1\nk in 1..1",
        "0\n\n1",
        &[("0\n1", "line 2: expected the end")],
    );
}

#[test]
fn graphs() {
    check(
        "tree: u v in 1..4",
        "1 2\n4 2\n3 1",
        &[("1 2\n2 3\n3 1", "line 3: the edge 3 1 closes a cycle")],
    );
    check(
        "2 simple connected edges: u v in 1..3",
        "1 2\n3 2",
        &[
            ("1 2\n2 1", "line 2: the edge 2 1 repeats"),
            ("1 1\n2 3", "line 1: the edge 1 1 is a loop"),
        ],
    );
    check(
        "2 connected edges: u v in 1..3",
        "1 3\n2 3",
        &[("1 3\n3 1", "line 1: vertex 2 is not connected")],
    );
    check(
        "3 directed acyclic edges: u v in 1..3",
        "1 2\n2 3\n1 3",
        &[("1 2\n2 3\n3 1", "line 3: the edge 3 1 lies on a cycle")],
    );
}

#[test]
fn sums_conditions_and_alternatives() {
    check(
        "3 times: n in 1..9\nsum n <= 10",
        "1\n1\n8",
        &[(
            "5\n6\n1",
            "line 2: the sum reaches 11, and its limit is 10 (rule: `sum n <= 10`)",
        )],
    );
    check(
        "2 times:\n  2 times: n in 1..9\n  sum n <= 5",
        "2\n3\n4\n1",
        &[("2\n3\n4\n2", "line 4: the sum reaches 6")],
    );
    check(
        "2 distinct times: a b in 1..3, a < b",
        "1 2\n1 3",
        &[
            ("2 2", "line 1: the left side is 2 and the right side is 2"),
            ("1 2\n1 2", "line 2: entry 2 repeats"),
        ],
    );
    check(
        "2 times: 1, x in 1..3 | 'pop'",
        "pop\n1 3",
        &[("2 3", "line 1: expected `1` or `pop`, found `2`")],
    );
}

#[test]
fn primes_and_integers_past_64_bits() {
    check(
        "a[2] in 1..2^64-1 prime",
        "2 18446744073709551557",
        &[
            ("1 2", "line 1: item 1 of a is 1, which is not prime"),
            ("3 3825123056546413051", "line 1: item 2 of a is 3825"),
        ],
    );
    check(
        "x y in -2^70..10^21-1",
        "-1180591620717411303424 999999999999999999999",
        &[
            ("-1180591620717411303425 0", "line 1: x is -118"),
            ("0 1000000000000000000000", "line 1: y is 100"),
            ("0 012", "line 1: expected an integer for y, found `012`"),
            ("1-2 0", "line 1: expected an integer for x"),
        ],
    );
}

#[test]
fn rules_that_span_repeated_lines() {
    check(
        "3 times: 1, x in 1..9, s in 'ab', w in 1..9, distinct x s | 2, x in 1..9",
        "1 5 a 1\n2 5\n1 5 b 1",
        &[(
            "1 5 a 1\n2 5\n1 5 a 2",
            "line 3: entry 3 repeats an earlier one (rule: `distinct x s`)",
        )],
    );
    check(
        "2 times:\n  2 times: l r in 1..9, l > previous r\n  a[2] in 1..9, a[i] != previous a",
        "1 2\n3 9\n1 2\n1 1\n2 2\n2 1",
        &[
            (
                "1 2\n2 9",
                "line 2: the left side is 2 and the right side is 2",
            ),
            ("1 2\n3 9\n4 4", "line 3: at item 2 of a"),
        ],
    );
    check(
        "2 times: t x in 1..3\nsum x = 4\ncount 3 in t >= 1\nq = 2 times: 1 | 2\ncount 2 in q >= 1",
        "1 1\n3 3\n1\n2",
        &[
            (
                "1 1\n3 2",
                "line 2: the left side is 3 and the right side is 4",
            ),
            ("1 1\n2 3", "line 2: the left side is 0"),
            ("1 1\n3 3\n1\n1", "line 4: the left side is 0"),
        ],
    );
    check(
        "1..2 times until '0 0': a b in 0..9\n2 directed edges: u v in 1..3, path from 1 to 3",
        "0 1\n0  0\n2 3\n1 2",
        &[
            ("0 1", "line 2: expected `0 0`, found the end"),
            ("0 0", "line 2: the list has length 0"),
            ("0 1\n0 0\n1 2\n3 2", "line 3: no path leads from 1 to 3"),
        ],
    );
}

#[test]
fn alternatives_of_a_condition_and_the_forms_of_a_line() {
    check(
        "x y in -9..9, x = 0 or abs(y) < 2",
        "5 -1",
        &[("5 -2", "line 1: the condition does not hold")],
    );
    check(
        "w[1..2][1..3] in 'ab' words\nh in 00..23 ':' m in 00..59, s[3] in 'a '",
        "a bab\n07:30 a a",
        &[
            ("a a a", "line 1: w has length 3"),
            ("a\n7:30 a a", "line 2: expected 2 digits for h, found `7`"),
            ("a\n07: 30 a a", "line 2: expected `:` and a value after h"),
            ("a\n07 :30 a a", "line 2: expected `:` and a value after h"),
            ("a\n07:30 a  a", "line 2: s has length 4"),
        ],
    );
}

#[test]
fn json() {
    check(
        "(grid, k)\ngrid[m in 1..2][n in 1..3] in 1..n\nk in 1..m",
        "[[1,2],[2,2]]\n2",
        &[
            ("[[1,2],[1]]\n1", "line 1: grid has length 1, not 2"),
            ("[]\n1", "line 1: grid has length 0, outside 1..2"),
            ("[[1]]\n2", "line 2: k is 2, outside 1..1"),
            ("[1]\n1", "line 1: expected `[` in grid, found `1`"),
        ],
    );
    check(
        "(words)\nwords[1..3][0..3] in ' -~'",
        r#"["a,]","","\"\\"]"#,
        &[("[1]", "line 1: expected a string")],
    );
    check(
        "(root)\nroot[0..3] in 1..9 sorted tree",
        "[1,null,3,2]",
        &[
            ("[2,3]", "line 1: node 2 of root, from the left, is less"),
            (
                "[1,null,null,2]",
                "line 1: root has a node without a parent",
            ),
        ],
    );
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_cut_or_damaged_input_is_judged_without_a_panic(
        text in select(GALLERY),
        seed: u64,
        place: Index,
        byte in select(&b"\n -09.[]\"\\\xff"[..]),
    ) {
        let description = parse(text);
        let mut input = description.generate(seed, Size::UpTo(4)).unwrap().into_bytes();
        let place = place.index(input.len());
        input[place] = byte;
        for input in [&input[..], &input[..place]] {
            if let Err(violation) = description.validate(input) {
                prop_assert!(!violation.to_string().contains(char::is_control));
            }
        }
    }
}
