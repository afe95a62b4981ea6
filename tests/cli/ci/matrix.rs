//! The matrix of solutions by cases, and weak tests.

use super::*;

#[test]
fn shows_which_case_catches_which_solution() {
    let folder = suite();
    folder.write("solutions/sum/z_mine.rs", ECHO);
    let outcome = folder
        .run("verify")
        .exits(1)
        .says("2 ✓ wrong.rs")
        .says("3 ✗ z_mine.rs");
    let matrix = [
        "solution 1 2 3",
        "sample · WA !WA",
        "big · WA !WA",
        "single · · ·",
        "!: not as expected",
    ];
    assert!(
        squeezed(&outcome.stdout)
            .windows(5)
            .any(|lines| lines == matrix),
        "{}",
        outcome.stdout
    );
}

#[test]
fn folds_many_cases_and_many_solutions_into_80_columns() {
    let folder = Folder::new();
    folder.write("problems/sum/problem.toml", "");
    for number in 1..=31 {
        folder.case(&format!("sum/{number}"), "7\n", "7\n");
    }
    folder.case(&format!("sum/{}-end", "long".repeat(30)), "1 2\n", "3\n");
    for number in 1..=17 {
        folder.write(
            &format!("solutions/sum/w{number}.rs"),
            expecting("WA", ECHO),
        );
    }
    let stdout = folder.run("verify").exits(0).says("-end  WA").stdout;
    assert!(
        stdout.lines().all(|line| line.chars().count() <= 80),
        "{stdout}"
    );
    let lines = squeezed(&stdout);
    assert_eq!(
        lines
            .iter()
            .filter(|line| line.starts_with("1 +30 ·"))
            .count(),
        2,
        "{stdout}"
    );
    assert!(lines.contains(&"solution 16 17".to_owned()), "{stdout}");
}

#[test]
fn a_wrong_solution_that_passes_means_weak_tests() {
    let folder = suite();
    folder.write("solutions/sum/wrong.rs", expecting("WA", SUM));
    let why = "expected WA, but it passes every case: the tests are too weak";
    for format in ["human", "json", "junit", "markdown", "html"] {
        folder
            .run(&format!("verify --format {format}"))
            .exits(1)
            .says(why);
    }
}
