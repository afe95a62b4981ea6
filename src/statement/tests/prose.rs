//! Inputs that are described in words, as on Codeforces and Kattis.

use super::{Statement, described, page};

const COUNT: &str = r"The first line contains an integer $n$ ($1 \le n \le 9$).";

pub fn after_count(words: &str, sample: &str) -> String {
    let text = described(&page(&format!("{COUNT} {words}"), &[], sample));
    text.unwrap_or_default().replacen("n in 1..9\n", "", 1)
}

#[test]
fn values_are_found_however_their_line_is_introduced() {
    for (words, sample, expected) in [
        (
            r"The second line contains the route — a string of $n$ characters. Each character is `N` or `S`.",
            "2\nNS",
            "s[n] in \"NS\"\n",
        ),
        (
            r"The next $n$ lines show the shelf $M$. Each line contains $n$ characters, each of them is `o` or `.`.",
            "2\no.\n..",
            "M[n][n] in \".o\"\n",
        ),
        (
            r"Then $n$ lines follow. Each line begins with an integer $k$ ($1 \le k \le 5$). Then $k$ integers $b_i$ ($0 \le b_i \le 7$) follow.",
            "2\n2 0 7\n1 3",
            "n times: k in 1..5, b[k] in 0..7\n",
        ),
        (
            "Then come:\n\n- $n$ lines, each with an integer $w$ ($1 \\le w \\le 5$).\n- One line with an integer $c$ ($0 \\le c \\le 7$).",
            "2\n1\n5\n7",
            "n times: w in 1..5\nc in 0..7\n",
        ),
    ] {
        assert_eq!(after_count(words, sample), expected);
    }
}

#[test]
fn a_promise_that_something_exists_is_kept() {
    let promise = "Additional constraint on the input: such an integer $w$ exists.";
    assert!(after_count(promise, "2").contains("exists"));
}

#[test]
fn a_word_on_order_or_on_repeats_is_said_or_kept() {
    let array = r"The second line contains $n$ integers $a_1, \dots, a_n$ ($1 \le a_i \le 50$).";
    for (promise, sample, expected) in [
        ("They are in increasing order.", "3 5", " distinct sorted\n"),
        ("They are in increasing order.", "5 5", " sorted\n"),
        (
            r"It is guaranteed that $a_i \ge a_{i+1}$.",
            "5 3",
            " descending\n",
        ),
        (
            "No two lamps are located at the same position.",
            "5 3",
            " distinct\n",
        ),
        (
            "All heights are guaranteed to be different.",
            "5 3",
            " distinct\n",
        ),
    ] {
        let text = after_count(&format!("{array} {promise}"), &format!("2\n{sample}"));
        assert_eq!(text, format!("a[n] in 1..50{expected}"));
    }
}

#[test]
fn a_rule_that_may_mean_something_else_makes_no_whole_description() {
    let pairs =
        r"Each of the next $n$ lines contains two integers $p$ and $w$ ($1 \le p, w \le 50$).";
    for promise in [
        "No two lamps are at the same position.",
        "All weights are distinct.",
        "A heavy lamp can only come after a light one.",
        "Their circles touch.",
    ] {
        let text = after_count(&format!("{pairs} {promise}"), "2\n1 2\n3 4");
        assert!(text.ends_with(&format!("? {promise}\n")), "{text}");
    }
}

#[test]
fn one_formula_can_hold_several_rules() {
    for (words, sample, expected) in [
        (
            r"The second line contains two integers $u$ and $c$ ($1 \le u \le n, c \in \{0, 1\}$).",
            "2\n2 1",
            "u in 1..n, c in {0, 1}\n",
        ),
        (
            r"The second line contains two integers $k$ and $m$ ($1 \le k, m \le 20$, $k \le n, k-1 \le m$).",
            "5\n2 1",
            "k in 1..min(20, n), m in max(1, k-1)..20\n",
        ),
    ] {
        assert_eq!(after_count(words, sample), expected);
    }
}

#[test]
fn a_total_length_is_shared_by_the_strings_that_it_names() {
    let input = r"The first line contains $q$ ($1 \le q \le 9$), the number of test cases.
Each test case has two lines. The first line contains a string $s$ ($1 \le |s| \le 50$) of lowercase letters.
The second line contains a string $t$ ($1 \le |t| \le 50$) of lowercase letters.
It is guaranteed that the total length of $s$ and $t$ over all test cases does not exceed $60$.";
    let text = described(&page(input, &[], "1\nab\ncd")).unwrap();
    assert!(text.ends_with("\nsum s_length+t_length <= 60\n"), "{text}");
}

#[test]
fn bounds_may_stand_under_limits_after_the_output() {
    let page = page(r"The only line contains an integer $n$.", &[], "7").replace(
        "## Sample Input",
        "## Limits\n\n- $2 \\le n \\le 80$\n\n## Sample Input",
    );
    assert_eq!(described(&page).unwrap(), "n in 2..80\n");
}

#[test]
fn a_value_is_never_left_out_to_part_a_sample_from_its_answer() {
    // The words promise two numbers more than the sample has, so its end is not known.
    let page = "Crates\n\nCount the crates.\n\nInput\n\nThe first line contains an integer $n$ ($1 \\le n \\le 9$). \
        The second line contains two integers.\n\nOutput\n\nPrint the count.\n\n\
        Sample Input 1\tSample Output 1\n3\n5\n8\n";
    assert_eq!(Statement::parse(page).unwrap().samples, []);
}

pub fn of_tests(words: &str, sample: &str) -> String {
    let count =
        r"The first line contains an integer $t$ ($1 \le t \le 5$) — the number of test cases.";
    let text = described(&page(&format!("{count} {words}"), &[], sample));
    text.unwrap_or_default().replacen("t in 1..5\n", "", 1)
}

#[test]
fn a_sum_over_the_tests_is_read_in_any_wording() {
    let test = r"Each test case is one integer $n$ ($1 \le n \le 50$) — the number of crates.";
    for promise in [
        "The sum of $n$ from all test cases in the input doesn't exceed $70$.",
        "It is guaranteed that the sum of all $n$ values over all $t$ tests won't exceed $70$.",
        "The total number of crates in all test cases is at most $70$.",
    ] {
        let text = of_tests(&format!("{test} {promise}"), "2\n3\n4");
        assert_eq!(text, "t times: n in 1..50\nsum n <= 70\n", "{promise}");
    }
    for promise in [
        "The total number of lids in all test cases does not exceed $70$.",
        "The total length of the binary forms of $n$ over all test cases does not exceed $70$.",
    ] {
        let text = of_tests(&format!("{test} {promise}"), "2\n3\n4");
        assert!(text.starts_with("t times: n in 1..50\n#"), "{text}");
    }
}

#[test]
fn an_empty_line_before_each_test_is_kept() {
    let test = r"An empty line comes before each test case. Its first line contains an integer $n$ ($1 \le n \le 50$).";
    assert_eq!(
        of_tests(test, "2\n\n3\n\n4"),
        "t times:\n  blank\n  n in 1..50\n"
    );
}

#[test]
fn an_empty_line_between_tests_is_kept() {
    let test = r"Each test case is one integer $n$ ($1 \le n \le 50$).";
    assert_eq!(
        of_tests(test, "2\n3\n\n4"),
        "t times:\n  n in 1..50\n  blank\n"
    );
}

#[test]
fn the_samples_place_bounded_names_if_only_one_way_fits() {
    let words = r"Then $m$ ($1 \le m \le 9$) is given, and in some way the weights $w_i$ ($0 \le w_i \le 7$).";
    assert_eq!(
        after_count(words, "5\n3\n0 7 1"),
        "m in 1..9\nw[m] in 0..7\n"
    );
    assert!(!after_count(words, "3\n3\n0 7 1").contains("w["));
}

#[test]
fn the_samples_give_a_string_its_length_only_if_that_varies() {
    let test = r"Its first line contains an integer $n$ ($1 \le n \le 50$). The second line contains a string $s$ of lowercase letters.";
    assert!(of_tests(test, "2\n2\nab\n3\nabc").ends_with("s[n] in \"a-z\"\n"));
    assert!(of_tests(test, "2\n2\nab\n2\nac").contains("s[1?.."));
}

#[test]
fn dots_may_part_thousands_where_nothing_is_real() {
    let words = r"The second line contains an integer $k$ ($1 \le k \le 100.000$).";
    assert_eq!(after_count(words, "2\n5"), "k in 1..1e5\n");
}

#[test]
fn a_string_has_the_length_and_the_letters_that_words_give_it() {
    let count = r"The first line contains an integer $n$ ($2 \le n \le 8$)";
    for (words, sample, expected) in [
        (
            " — the length of the string. The second line contains a string $s$ of lowercase letters.",
            "ab",
            r#"s[n] in "a-z""#,
        ),
        (
            ". The second line contains a string of $n$ digits, with no spaces.",
            "07",
            r#"s[n] in "0-9""#,
        ),
        (
            ". The second line contains a string $s$ of length $n$. `L` is a turn to the left, and `R` to the right.",
            "LR",
            r#"s[n] in "LR""#,
        ),
        (
            ". The second line contains a string $s$ of length $n$, with $1$ zeros and $n-1$ ones.",
            "01",
            "s[n] in \"01\"\ncount \"0\" in s = 1\ncount \"1\" in s = n-1",
        ),
    ] {
        let text = described(&page(
            &format!("{count}{words}"),
            &[],
            &format!("2\n{sample}"),
        ));
        assert_eq!(text.unwrap(), format!("n in 2..8\n{expected}\n"));
    }
}

#[test]
fn digits_that_may_be_only_two_are_a_guess() {
    let lamps =
        "The second line contains a string of $n$ digits, which tell whether each lamp is on.";
    assert_eq!(after_count(lamps, "2\n10"), "s[n] in \"01\"?\n");
}

#[test]
fn a_bound_under_a_condition_holds_only_for_that_kind_of_line() {
    let kinds = r"Each of the next $n$ lines begins with an integer $t$. If $t = 1$, an integer $x$ follows ($1 \le x \le 5$). If $t = 2$, two integers $l$ and $r$ follow ($1 \le l \le r \le 7$).";
    assert_eq!(
        after_count(kinds, "2\n1 5\n2 3 6"),
        "n times: 1, x in 1..5 | 2, l in 1..7, r in l..7\n"
    );
    let columns = r"Each of the next $n$ lines contains two integers $t$ and $v$. If $t = 1$, it adds $v$ ($1 \le v \le 5$). If $t = 2$, it asks for $v$ ($1 \le v \le 90$).";
    assert_eq!(
        after_count(columns, "2\n1 5\n2 3"),
        "n times: 1, v in 1..5 | 2, v_2 in 1..90\n"
    );
    let of_another = columns
        .replace("$t = ", "$v = ")
        .replace("($1 \\le v", "($1 \\le t");
    assert!(after_count(&of_another, "2\n1 1\n2 2").contains("\n? If v=1"));
}

#[test]
fn a_value_is_named_or_bounded_by_what_follows_it() {
    for (words, sample, expected) in [
        (
            r"The second line contains $n$ integers — the array $a$ ($0 \le a_i \le 7$).",
            "0 7",
            "a[n] in 0..7\n",
        ),
        (
            r"The second line contains three integers $k, a, b$ ($1 \le a, b \le 4$, $2 \le k \le a + b$).",
            "3 1 2",
            "k in 2..8, a b in 1..4, k <= a+b\n",
        ),
    ] {
        assert_eq!(after_count(words, &format!("2\n{sample}")), expected);
    }
}

#[test]
fn a_copy_that_flattens_scripts_keeps_their_meaning() {
    // A browser puts a line break after each formula. Here `~` stands for it.
    for (words, sample, expected) in [
        (
            "n~ integers a1,a2,…,an~ (0≤ai<28~; ai<ai+1~).",
            "3 5",
            "a[n] in 0..255 distinct sorted\n",
        ),
        (
            "n~ integers a1~, a2~, ..., an~ (0≤ai≤9~; ai≠ai+1~).",
            "3 5",
            "a[n] in 0..9, a[i] != previous a\n",
        ),
        (
            "values in this format: two integers k~ and x~ (1≤k≤20~, 0≤x<2k~, x≤105~).",
            "3 5",
            "k in 1..20, x in 0..min(2^k-1, 1e5)\n# From the statement. Write each rule above, or delete it:\n\
             ? A copy does not show whether `2k` is a power.\n",
        ),
        (
            "n~ integers a1,a2,…,an~ (0≤av≤218~).",
            "3 5",
            "a[n] in 0..262144\n# From the statement. Write each rule above, or delete it:\n\
             ? A copy does not show whether `218` is a power.\n",
        ),
        (
            "two integers hA~ and hB~ (1≤hA,hB≤105~).",
            "3 5",
            "hA hB in 1..1e5\n",
        ),
        (
            "a string s~ of length n~, each character is either L or R.",
            "LR",
            "s[n] in \"LR\"\n",
        ),
    ] {
        let page = format!(
            "A. Crates\ntime limit per test1 second\nCount the crates.\n\nInput\n\
             The first line contains an integer n~ (1≤n≤9~).\n\nThe second line contains {words}\n\n\
             Output\nPrint the count.\n\nExample\nInputCopy\n2\n{sample}\nOutputCopy\n1\n"
        );
        let text = described(&page.replace('~', "\n"));
        assert_eq!(text.unwrap(), format!("n in 1..9\n{expected}"));
    }
}

#[test]
fn a_latin_square_in_the_story_is_kept_as_a_rule() {
    let rows =
        r"Each of the next $n$ lines contains $n$ integers $a_{i,j}$ ($1 \le a_{i,j} \le n$).";
    let story = "Each row and each column is a permutation.";
    let page = page(&format!("{COUNT} {rows}"), &[], "2\n1 2\n2 1");
    let text = described(&page.replace("Count the crates.", story)).unwrap();
    assert!(text.ends_with(&format!("? {story}\n")), "{text}");
}

#[test]
fn a_total_of_what_later_lines_count_is_kept_as_a_rule() {
    let input = r"The first line contains two integers $n$ and $m$ ($1 \le n, m \le 9$), the number of crates and the total number of bottles.

Each of the next $n$ lines contains an integer $k$ ($1 \le k \le 9$), the number of bottles in each crate.";
    let text = described(&page(input, &[], "2 5\n2\n3")).unwrap();
    assert!(text.contains("\n? The first line"), "{text}");
    let other = input.replace("bottles in", "labels on");
    let text = described(&page(&other, &[], "2 5\n2\n3")).unwrap();
    assert!(!text.contains('?'), "{text}");
}

#[test]
fn names_that_a_copy_joins_with_commas_keep_their_order() {
    for (names, bounds, expected) in [
        (
            "R,x1,y1",
            "1≤R≤9\n, |x1|,|y1|≤9",
            "R in 1..9, x1 y1 in -9..9",
        ),
        ("sai\n, eai\n, sbi", "1≤sai,eai,sbi≤9", "sa ea sb in 1..9"),
    ] {
        let page = format!(
            "A. Crates\ntime limit per test1 second\n\nCount the crates.\n\nInput\n\
             The only line contains three integers {names}\n ({bounds}\n).\n\n\
             Output\nPrint the count.\n\nExample\nInputCopy\n2 3 4\nOutputCopy\n1\n"
        );
        assert_eq!(described(&page).unwrap().trim_end(), expected);
    }
}

#[test]
fn bounds_and_lengths_can_be_given_in_words() {
    let numbers = "The second line contains $n$ integers.";
    let strings = "The next $n$ lines contain one string $s_i$ of lowercase letters each.";
    for (values, words, expected) in [
        (
            numbers,
            "These numbers don't exceed $50$ by their absolute value.",
            "in -50..50\n",
        ),
        (
            numbers,
            "They are positive integers, not exceeding $50$.",
            "in 1..50\n",
        ),
        (
            numbers,
            "Each of these integers is in range from $2$ to $50$.",
            "in 2..50\n",
        ),
        (
            numbers,
            "All the numbers in the input lie between $0$ and $50$.",
            "in 0..50\n",
        ),
        (
            strings,
            "The length of each line does not exceed $50$.",
            "[1..50] in \"a-z\"\n",
        ),
        (
            strings,
            "The total length of $s_i$ is not greater than $50$ characters.",
            " <= 50\n",
        ),
    ] {
        let sample = if values == numbers {
            "2\n4 7"
        } else {
            "2\nab\nc"
        };
        let text = after_count(&format!("{values} {words}"), sample);
        assert!(
            text.ends_with(expected) && !text.contains('?'),
            "{words}\n{text}"
        );
    }
}

#[test]
fn the_samples_settle_a_line_that_the_words_leave_open() {
    for (words, sample, expected) in [
        (
            "The second line contains the weights. They are integers from $1$ to $7$.",
            "2\n4 7",
            "x[n] in 1..7\n",
        ),
        (
            r"Then follow $n$ integers $w_i$ ($1 \le w_i \le 7$).",
            "2\n4\n7",
            "n times: w in 1..7\n",
        ),
        (
            "The second line contains a string of $n$ lowercase letters. \
             The third line describes the other shelf in the same format.",
            "2\nab\ncd",
            "s[n] in \"a-z\"\ns_2[n] in \"a-z\"\n",
        ),
    ] {
        assert_eq!(after_count(words, sample), expected);
    }
}

#[test]
fn letters_are_no_more_than_the_page_explains() {
    for (words, sample, expected) in [
        (
            "Each of the next $n$ lines contains a character $d$ (`L` or `R`, for `left` or `right`).",
            "2\nL\nR",
            "in \"LR\"\n",
        ),
        (
            "The second line contains a string of $n$ uppercase letters. \
             A crate is `C`, a barrel is `B`, a sack is `S`, a jar is `J` and a keg is `K`.",
            "5\nCBSJK",
            "in \"BCJKS\"\n",
        ),
    ] {
        let text = after_count(words, sample);
        assert!(text.ends_with(expected), "{text}");
    }
}

#[test]
fn a_rule_in_a_description_is_kept() {
    for (words, sample) in [
        (
            r"The next line contains an integer $x$ ($1 \le x \le 9$). This $x$ can't be equal to $5$.",
            "2\n4",
        ),
        (
            r"The next line contains a binary number $x$ ($0 \le x < 2^{20}$).",
            "2\n101",
        ),
        (
            r"The next line contains $n$ integers from $1$ to $9$. The sum of $w_i$ does not exceed $9$.",
            "2\n4 1",
        ),
        (
            r"The next $n$ lines contain a string $s$ ($1 \le |s| \le 9$) of lowercase letters. The lengths of the strings are equal.",
            "2\nab\ncd",
        ),
    ] {
        let text = after_count(words, sample);
        assert!(text.contains("\n? "), "{text}");
    }
}

#[test]
fn the_story_makes_no_list_what_it_cannot_be() {
    let read = |story: &str, words: &str, sample| {
        let page = page(&format!("{COUNT} {words}"), &[], sample);
        described(&page.replace("Count the crates.", story)).unwrap()
    };
    let queries = read(
        "You are given a permutation.",
        r"The second line contains an integer $m$ ($1 \le m \le 9$). The third line contains $m$ integers $b_i$ ($1 \le b_i \le n$).",
        "3\n2\n2 1",
    );
    assert!(queries.ends_with("b[m] in 1..n\n"), "{queries}");
    let edges = read(
        "You are given a tree.",
        r"Each of the next $n-1$ lines contains two integers $p_i$ and $c_i$ ($1 \le p_i \le n$, $0 \le c_i \le 9$).",
        "3\n1 0\n1 5",
    );
    assert!(edges.contains("? You are given a tree."), "{edges}");
}
