//! The pages here were written for these tests, in each site's manner.

mod copies;
mod implied;
mod output;
mod promises;
mod prose;

use super::Statement;

fn described(page: &str) -> Option<String> {
    let statement = Statement::parse(page).unwrap();
    statement.describe(&Vec::from_iter(
        statement.samples.iter().map(|it| &*it.input),
    ))
}

fn page(input: &str, constraints: &[&str], sample: &str) -> String {
    let constraints = String::from_iter(constraints.iter().map(|it| format!("- {it}\n")));
    format!(
        "# Crates\n\nCount the crates.\n\n## Constraints\n\n{constraints}\n## Input\n\n{input}\n\n## Output\n\n\
         Print the count.\n\n## Sample Input 1\n\n```\n{sample}\n```\n\n## Sample Output 1\n\n```\n1\n```\n"
    )
}

fn block(lines: &[&str]) -> String {
    let lines = String::from_iter(lines.iter().map(|it| format!("> {it}\n>\n")));
    format!("The input is given from Standard Input in the following format:\n\n{lines}")
}

#[test]
fn a_format_block_and_its_constraints_make_a_whole_description() {
    let cases: [(&[&str], &[&str], &str, &str); 5] = [
        (
            &["$N$ $K$", r"$A_1$ $A_2$ $\ldots$ $A_N$"],
            &[
                r"$1 \leq K \leq N \leq 2\times 10^5$",
                r"$|A_i| \le 10^9$",
                r"$A_i \neq A_j$ if $i \neq j$.",
                "All input values are integers.",
            ],
            "3 2\n5 -1 4",
            "N in 1..2e5, K in 1..N\nA[N] in -1e9..1e9 distinct\n",
        ),
        (
            &["$N$", "$u_1$ $v_1$", r"$\vdots$", "$u_{N-1}$ $v_{N-1}$"],
            &[
                r"$2 \le N \le 500$",
                r"$1 \le u_i &lt; v_i \le N$",
                "The given graph is a tree.",
            ],
            "3\n1 2\n1 3",
            "N in 2..500\ntree: u v in 1..N, u < v\n",
        ),
        (
            &[
                "$H$ $W$",
                r"$C_{1,1}C_{1,2}\dots C_{1,W}$",
                r"$\vdots$",
                r"$C_{H,1}C_{H,2}\dots C_{H,W}$",
            ],
            &[
                "$H$ and $W$ are integers between $1$ and $40$, inclusive.",
                "$C_{i,j}$ is `.`, `<`, or `S`.",
                "There is exactly one `S`.",
            ],
            "2 3\n.<.\nS..",
            "H W in 1..40\nC[H][W] in \".<S\"\ncount \"S\" in C = 1\n",
        ),
        (
            &["$N$", "$S$", "$T$"],
            &[
                r"$1 \le N \le 99$",
                "$S$ and $T$ are strings of length $N$ consisting of lowercase English letters.",
            ],
            "2\nab\nzz",
            "N in 1..99\nS[N] in \"a-z\"\nT[N] in \"a-z\"\n",
        ),
        (
            &["$N$", r"$P_2$ $P_3$ $\dots$ $P_N$"],
            &[r"$2 \le N \le 10^{5}$", r"$1 \le P_i &lt; i$"],
            "4\n1 1 3",
            "N in 2..1e5\nP[N-1] in 1..i\n",
        ),
    ];
    for (lines, constraints, sample, expected) in cases {
        assert_eq!(
            described(&page(&block(lines), constraints, sample)).unwrap(),
            expected
        );
    }
}

#[test]
fn a_format_block_can_have_a_triangle_joined_digits_or_tests_in_words() {
    let triangle = block(&[
        "$N$",
        r"$D_{1,2}$ $\dots$ $D_{1,N}$",
        r"$\vdots$",
        "$D_{N-1,N}$",
    ]);
    let tests = block(&["$T$"]) + "\nThen $T$ test cases follow, each in this format:\n\n> $N$ $D$";
    for (input, rule, sample, expected) in [
        (
            triangle,
            r"$1 \le N, D_{i,j} \le 9$",
            "3\n1 2\n3",
            "N in 1..9\nN-1 times: D[N-i] in 1..9\n",
        ),
        (
            block(&["$X_1X_2X_3$"]),
            r"$0 \le X_1, X_2, X_3 \le 9$",
            "007",
            "X[3] in \"0-9\"\n",
        ),
        (
            tests,
            r"$1 \le T, N, D \le 9$",
            "1\n2 3",
            "T in 1..9\nT times: N D in 1..9\n",
        ),
    ] {
        assert_eq!(described(&page(&input, &[rule], sample)).unwrap(), expected);
    }
}

/// Each rule is added to a page that is whole without it, and must show in the description.
#[test]
fn a_constraint_is_said_or_kept_and_never_lost() {
    let lines = block(&[
        "$N$ $M$",
        "$S$",
        r"$A_1$ $\dots$ $A_N$",
        "$u_1$ $v_1$",
        r"$\vdots$",
        "$u_M$ $v_M$",
        r"$C_{1,1}\dots C_{1,N}$",
        r"$\vdots$",
        r"$C_{N,1}\dots C_{N,N}$",
    ]);
    let bounds = [
        r"$1 \le N, M, A_i \le 9$",
        r"$1 \le u_i, v_i \le N$",
        "$S$ is a string of length $N$ consisting of digits.",
        "$C_{i,j}$ is `o` or `x`.",
    ];
    for (rule, expected) in [
        ("$S$ does not begin with `0`.", "S[1] != \"0\""),
        ("$S$ contains `7`.", "count \"7\" in S >= 1"),
        ("$A_1 < \\dots < A_N = 5$", "distinct sorted, A[N] = 5"),
        (
            "The sum of all elements of $A$ is at most $8$.",
            "sum A <= 8",
        ),
        ("The number of $A_i$ is at most $8$.", "? The number of"),
        (
            "$C_{1,1}$ and $C_{N,N}$ are `o`.",
            "C[1][1] = \"o\"\nC[N][N] = \"o\"",
        ),
        (
            "$S$ is formed of $M$ `7`s and $N-M$ `0`s.",
            "count \"7\" in S = M",
        ),
        (
            r"$u_1, \dots, u_M, v_1, \dots, v_M$ are all distinct.",
            "? u_1",
        ),
        ("All $u_i$ and $v_i$ are distinct.", "? All"),
        ("$u_i$ and $v_i$ are distinct.", "u != v"),
        ("$C_{i,j} = C_{j,i}$", "symmetric"),
        ("$N$ and $M$ are coprime.", "gcd(N, M) = 1"),
        (
            r"$\{u_i, v_i\} \ne \{u_j, v_j\}$ if $i \ne j$.",
            "simple edges",
        ),
        ("Any two towns are connected by a path.", "connected edges"),
    ] {
        let rules = [&bounds[..], &[rule]].concat();
        let text = described(&page(&lines, &rules, "2 1\n70\n2 5\n1 2\nox\nxo")).unwrap();
        assert!(text.contains(expected), "{text}");
        assert_eq!(text.contains('?'), expected.contains('?'), "{text}");
    }
}

#[test]
fn a_rule_on_one_kind_of_query_leaves_the_others_alone() {
    let lines = block(&["$Q$", "$query_1$", r"$\vdots$", "$query_Q$"])
        + "\nA query is\n\n> $1$ $x$\n\nor\n\n> $2$ $x$";
    let rules = [
        r"$1 \le Q \le 9$",
        r"In a query of the first type, $1 \le x \le 5$.",
        r"$0 \le x \le 99$ for type-$2$ queries.",
    ];
    assert_eq!(
        described(&page(&lines, &rules, "2\n1 3\n2 4")).unwrap(),
        "Q in 1..9\nQ times: 1, x in 1..5 | 2, x_2 in 0..99\n"
    );
}

#[test]
fn two_strings_that_differ_need_not_differ_in_length() {
    let rules = [
        r"$1 \le |S|, |T| \le 9$",
        "$S$ and $T$ consist of `a` and `b`.",
        r"$S \ne T$",
    ];
    let text = described(&page(&block(&["$S$", "$T$"]), &rules, "a\nab")).unwrap();
    assert!(
        text.starts_with("S[1..9] in \"ab\"\nT[1..9] in \"ab\"\n#") && text.ends_with("? S≠T\n")
    );
}

const TESTS_IN_PROSE: &str = r"The first line contains an integer $t$ ($1 \le t \le 10^4$) — the number of test cases.

The first line of each test case contains two integers $n$ and $q$ ($1 \le n, q \le 2 \cdot 10^5$) — the number of crates and of orders.

The second line contains $n$ distinct integers $a_1, a_2, \ldots, a_n$ ($0 \le a_i < 2^{30}$).

Each of the next $q$ lines contains two integers $l$ and $r$ ($1 \le l \le r \le n$).

It is guaranteed that the sum of $n$ and the sum of $q$ over all test cases do not exceed $2 \cdot 10^5$.";
const TESTS_SAMPLE: &str = "1\n3 2\n7 0 4\n1 3\n2 2";
const TESTS_DESCRIBED: &str = "t in 1..1e4\nt times:\n  n q in 1..2e5\n  a[n] in 0..1073741823 distinct\n  \
    q times: l in 1..n, r in l..n\nsum n <= 2e5\nsum q <= 2e5\n";

#[test]
fn prose_makes_a_whole_description() {
    assert_eq!(
        described(&page(TESTS_IN_PROSE, &[], TESTS_SAMPLE)).unwrap(),
        TESTS_DESCRIBED
    );
    let with_cr = page(TESTS_IN_PROSE, &[], TESTS_SAMPLE).replace('\n', "\r");
    assert_eq!(described(&with_cr).unwrap(), TESTS_DESCRIBED);
    let queries = r#"The first line has a string of length $n$ that consists of characters a–z.

The next line has an integer $q$. Finally, there are $q$ lines. Each line is either "1 $k$" or "2 $a$ $b$"."#;
    assert_eq!(
        described(&page(
            queries,
            &[
                r"$1 \le n, q \le 1000$",
                r"$1 \le k \le n$",
                r"$1 \le a \le b \le n$"
            ],
            "abc\n2\n1 3\n2 1 2"
        ))
        .unwrap(),
        "s[n in 1..1000] in \"a-z\"\nq in 1..1000\nq times: 1, k in 1..n | 2, a in 1..n, b in a..n\n"
    );
}

#[test]
fn a_promise_in_prose_is_said_or_kept_and_never_lost() {
    let lines = r"The first line contains an integer $n$ ($1 \le n \le 9$). Each of the next $n$ lines contains two integers $l_i$ and $r_i$ ($1 \le l_i, r_i \le 9$).";
    for (promise, expected) in [
        (
            r"The crates are in order, that is, $l_i < l_{i+1}$ for all possible $i$.",
            "distinct sorted",
        ),
        (
            r"It is guaranteed that for $1 \le i < j \le n$, $(l_i, r_i) \ne (l_j, r_j)$.",
            "n distinct times",
        ),
        (r"It is guaranteed that $r_i < l_{i+1}$.", "l > previous r"),
        (
            "Every integer between $1$ and $2n$ appears exactly once.",
            "? Every integer between 1 and 2n",
        ),
        (
            "There are exactly $n$ even values.",
            "? There are exactly n even values.",
        ),
    ] {
        let text = described(&page(&format!("{lines} {promise}"), &[], "2\n1 2\n3 4")).unwrap();
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn what_is_not_understood_is_kept_word_for_word() {
    let lines = block(&["$N$", r"$A_1$ $\ldots$ $A_N$"]);
    let with = |rule| {
        described(&page(
            &lines,
            &[r"$1 \le N \le 9$", r"$1 \le A_i \le 9$", rule],
            "2\n8 3",
        ))
        .unwrap()
    };
    // The second is understood, but the sample breaks it.
    for (rule, kept) in [
        (
            "Some crate fits inside another.",
            "? Some crate fits inside another.\n",
        ),
        ("$A_i$ is even.", "? A_i is even.\n"),
    ] {
        let text = with(rule);
        assert!(
            text.starts_with("N in 1..9\nA[N] in 1..9\n") && text.ends_with(kept),
            "{text}"
        );
    }
    assert_eq!(
        with("Several crates may have the same size."),
        "N in 1..9\nA[N] in 1..9\n"
    );
    let unbounded = described(&page(&lines, &[r"$1 \le N \le 9$"], "2\n8 3"));
    assert_eq!(unbounded.unwrap(), "N in 1..9\nA[N] in 1?..10?\n");
    assert_eq!(described(&page(&lines, &[], "2\n8 3 1")), None);
}

#[test]
fn a_damaged_page_never_panics() {
    let whole = page(
        TESTS_IN_PROSE,
        &[r"$1 \le A_1 < \dots < A_N \le \frac{N(N-1)}{2}$"],
        TESTS_SAMPLE,
    );
    let (letters, mut rng) = (Vec::from_iter(whole.chars()), fastrand::Rng::with_seed(1));
    let mut read = 0;
    for _ in 0..25 {
        let mut letters = letters.clone();
        for _ in 0..6 {
            let (at, other) = (rng.usize(..letters.len()), rng.usize(..letters.len()));
            letters[at] = *rng
                .choice(&[letters[other], '$', '…', '(', '≤', 'é', '\n'])
                .unwrap();
        }
        if let Ok(statement) = Statement::parse(&String::from_iter(letters)) {
            read += usize::from(statement.describe(&[TESTS_SAMPLE]).is_some());
        }
    }
    assert!(read > 0);
}
