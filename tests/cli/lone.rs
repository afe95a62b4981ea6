//! `judge FILE` with no set-up.

use crate::support::*;

fn cases_found(files: &[(&str, &str)], arguments: &str) -> String {
    let folder = Folder::new();
    folder.write("a.rs", SUM);
    for (name, content) in files {
        folder.write(name, content);
    }
    folder
        .run(&format!("judge a.rs --format json {arguments}"))
        .case_verdicts()
}

#[test]
fn tests_are_found_where_other_tools_keep_them() {
    assert_eq!(
        cases_found(
            &[("test/sample-1.in", "1 2"), ("test/sample-1.out", "3")],
            ""
        ),
        "sample-1 AC"
    );
    assert_eq!(
        cases_found(&[("1.in", "1 2"), ("1.ans", "4"), ("other/2.in", "")], ""),
        "1 WA"
    );
    assert_eq!(
        cases_found(&[("a_input0.txt", "1 2"), ("a_output0.txt", "3")], ""),
        "a_0 AC"
    );
    assert_eq!(
        cases_found(
            &[("data/x.in", "1 2"), ("data/x.out", "3"), ("1.in", "")],
            "--tests data"
        ),
        "x AC"
    );
    assert_eq!(
        cases_found(
            &[("a.in", "1 2"), ("a.ans", "3"), ("a.out", "\x7fELF…")],
            ""
        ),
        "a AC"
    );
    let prob = r#"{"name": "A", "timeLimit": 3000, "memoryLimit": 64, "tests": [{"id": 1, "input": "1 2", "output": "3"}]}"#;
    assert_eq!(
        cases_found(&[(".cph/.a.rs_0123abcd.prob", prob)], ""),
        "1 AC"
    );
}

#[test]
fn a_neighbours_tests_are_left_to_it() {
    let files = [
        ("a1.in", "1 2"),
        ("a1.out", "3"),
        ("b.cpp", ""),
        ("b1.in", "x"),
        ("b1.out", "y"),
    ];
    assert_eq!(cases_found(&files, ""), "a1 AC");
}

#[test]
fn flags_set_the_check_and_come_back_in_the_rerun_command() {
    let folder = Folder::new();
    folder
        .write("my echo.rs", ECHO)
        .write("t/1.in", "Yes 1.001")
        .write("t/1.out", "YES 1.0");
    folder
        .run("judge 'my echo.rs' --tests t --ignore-case --tolerance 0.01")
        .exits(0);
    let rerun = "run 'my echo.rs' --case 1 --tests t --time-limit 3000ms --ignore-case";
    folder
        .run("judge 'my echo.rs' --tests t --ignore-case --time-limit 3")
        .exits(1)
        .says(&format!("again: arbiter {rerun}\n"));
    folder.run(rerun).exits(1).says("expected 1.0, got 1.001");
    folder
        .run("judge 'my echo.rs'")
        .exits(2)
        .says("no test cases");
}

#[test]
fn tests_that_are_passed_over_are_named() {
    let folder = Folder::new();
    folder
        .write("a.rs", SUM)
        .write("a.in", "1 2")
        .write("a.ans", "3")
        .write("big.py", "")
        .write("big.in", "");
    folder
        .write("tests/1.in", "")
        .run("judge a.rs")
        .exits(0)
        .says("other sources: big")
        .says("not run: 1 case in tests");
}
