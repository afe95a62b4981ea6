//! Pages as a browser copies them.

use super::{TESTS_DESCRIBED, TESTS_SAMPLE, described};
use crate::statement::{Sample, Statement, pattern};

#[test]
fn a_browsers_copy_of_codeforces_reads_as_its_markdown_does() {
    let input = "The first line contains an integer «t» («1≤t≤104») — the number of test cases.\n\n\
        The first line of each test case contains two integers «n» and «q» («1≤n,q≤2⋅105») — the number of crates and of orders.\n\n\
        The second line contains «n» distinct integers «a1,a2,…,an» («0≤ai<230»).\n\n\
        Each of the next «q» lines contains two integers «l» and «r» («1≤l≤r≤n»).\n\n\
        It is guaranteed that the sum of «n» and the sum of «q» over all test cases do not exceed «2⋅105».";
    for formula in ["$1", "$1\n", "$1$1"] {
        let input = pattern("«([^»]*)»").replace_all(input, formula);
        let page = format!(
            "Enter | Register\nC. Crates\ntime limit per test2.5 seconds\nmemory limit per test512 megabytes\nCount them.\n\n\
             Input\n{input}\n\nOutput\nPrint YES or NO. You can print each letter in any case.\n\n\
             Example\nInputCopy\n{TESTS_SAMPLE}\nOutputCopy\nYES\nNO\nCodeforces (c) Copyright\n"
        );
        assert_eq!(described(&page).unwrap(), TESTS_DESCRIBED, "{formula:?}");
        let statement = Statement::parse(&page).unwrap();
        assert_eq!(statement.title.unwrap(), "C. Crates");
        assert_eq!(statement.time_limit, "2500ms".parse().ok());
        assert_eq!(statement.memory_limit, "512MiB".parse().ok());
        assert_eq!(statement.samples[0].answer, "YES\nNO\n");
        assert!(statement.ignores_case && statement.several_answers.is_none());
    }
}

#[test]
fn a_browsers_copy_of_atcoder_has_scripts_on_their_own_lines() {
    let page = "B - Crates  / \nTime Limit: 2 sec / Memory Limit: 1024 MB\n\nProblem Statement\nCount them.\n\n\
        Constraints\n1≤N≤10 \n5\n \n1≤A \ni\n\u{200b}\n ≤10 \n18\n \nA \ni\n\u{200b}\n \n\u{e020}\n=N\n\
        Input\nThe input is given from Standard Input in the following format:\n\n\
        N\nA \n1\n\u{200b}\n  \n… \nA \nN\n\u{200b}\n \nOutput\nYour output is right if its absolute or relative error is at most \n10 \n−6\n .\n\n\
        Sample Input 1 Copy\nCopy\n2\n5 1\nSample Output 1 Copy\nCopy\n3\n0.5\nThere are \n3 crates in all.\n";
    assert_eq!(
        described(page).unwrap(),
        "N in 1..1e5\nA[N] in 1..1e18, A[i] != N\n"
    );
    let statement = Statement::parse(page).unwrap();
    let sample = Sample {
        input: "2\n5 1\n".into(),
        answer: "3\n0.5\n".into(),
    };
    assert_eq!(
        (statement.samples, statement.tolerance),
        (vec![sample], Some(1e-6))
    );
    assert_eq!(statement.title.unwrap(), "B - Crates");
}

#[test]
fn the_format_parts_a_kattis_sample_from_its_answer() {
    let page = |input: &str| {
        let page = format!(
            "Log in\nCrates\nA ship has come in, and you must count its crates.\n\nInput\n{input}\n\nOutput\nPrint them.\n\n\
             Sample Input 1\tSample Output 1\n2\n4\n7\n11\n2\nMetadata\nCPU Time limit 3 seconds\n"
        );
        Statement::parse(&page).unwrap()
    };
    let read = page(
        "The first line contains an integer n (1≤n≤105). Each of the next n lines contains an integer w (1≤w≤9).",
    );
    assert_eq!(
        read.samples,
        [Sample {
            input: "2\n4\n7\n".into(),
            answer: "11\n2\n".into()
        }]
    );
    assert_eq!(
        (read.title.unwrap(), read.time_limit),
        ("Crates".into(), "3s".parse().ok())
    );
    let unread = page("The manifest, as the captain wrote it.");
    assert!(unread.samples.is_empty() && unread.notices[0].contains("where each input ends"));
}

/// In `input`, `~` is a thin space.
fn older_codeforces(input: &str, sample: &str) -> String {
    let input = input.replace('≤', "~≤~").replace('~', "\u{2009}");
    let page = format!(
        "A. Crates\ntime limit per test2 seconds\nCount them.\n\nInput\n{input}\n\n\
         Output\nPrint the count.\n\nExamples\nInputCopy\n{sample}\nOutputCopy\n1\n"
    );
    described(&page).unwrap_or_default()
}

#[test]
fn an_older_page_of_codeforces_has_formulas_with_thin_spaces() {
    for (input, sample, expected) in [
        // The bounds are in another order than the values.
        (
            "The line contains three integers k,~n,~w (1≤k,~w≤1000,~0≤n≤109).",
            "3 17 4",
            "k in 1..1000, n in 0..1e9, w in 1..1000\n",
        ),
        (
            "The line contains two integers n and k (1≤n≤2~000,~1≤k≤n2).",
            "3 2",
            "n in 1..2000, k in 1..n^2\n",
        ),
        (
            "The line contains integers top and cost (1≤cost≤9; 1≤top≤231~-~1).",
            "3 2",
            "top in 1..2147483647, cost in 1..9\n",
        ),
        (
            "The first line contains an integer n (1≤n≤9). \
             The second line contains n integers b1,~b2,~...,~bn (0≤bi≤9). It is guaranteed that bn~=~0.",
            "2\n4 0",
            "n in 1..9\nb[n] in 0..9, b[n] = 0\n",
        ),
        (
            "The first line contains an integer n (2≤n≤9). \
             Next n–1 lines have the format \"xi yi\" (1≤xi≤5,~xi~≠~yi,~1≤yi≤7).",
            "2\n4 1",
            "n in 2..9\nn-1 times: x in 1..5, y in 1..7, x != y\n",
        ),
        (
            "The first line contains an integer k (1≤k≤9). Each of the next k lines is one query:\n\n\
             1 ri ai (1≤ri≤5, 1≤ai≤9), to paint a row;\n2 ci ai (1≤ci≤7, 1≤ai≤9), to paint a column.",
            "2\n1 1 3\n2 2 1",
            "k in 1..9\nk times: 1, r in 1..5, a in 1..9 | 2, c in 1..7, a_2 in 1..9\n",
        ),
        (
            "The line contains a string s (1≤|s|≤9) of characters \"X\" and \"Y\". \
             It is not guaranteed that it contains at least one letter \"X\".",
            "XY",
            "s[1..9] in \"XY\"\n",
        ),
        (
            "The line contains a string of uppercase Latin letters N, S and W. \
             The string's length doesn't exceed 105. Please, do not use the %lld specifier.",
            "NS",
            "s[1..1e5] in \"NSW\"\n",
        ),
    ] {
        assert_eq!(older_codeforces(input, sample), expected, "{input}");
    }
}

#[test]
fn a_formula_that_was_a_picture_is_missed() {
    for gap in [" (1≤n≤9, ).", " (1≤n≤9). It is guaranteed that ."] {
        let text = older_codeforces(&format!("The line contains an integer n{gap}"), "3");
        assert!(
            text.starts_with("n in 1..9\n") && text.contains("\n? "),
            "{text}"
        );
    }
}
