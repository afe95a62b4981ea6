//! A site's page as a problem: imported, or beside a file.

use serde_json::json;

use crate::support::*;

const PAGE: &str = "# A. Half\n\ntime limit per test: 20 seconds\n\nmemory limit per test: 512 megabytes\n\n\
    Halve a number.\n\n## Input\n\nThe only line contains an integer $n$ ($1 \\le n \\le 99$).\n\n\
    ## Output\n\nPrint half of it. The absolute error may be at most $10^{-3}$.\n\n\
    ## Example\n\nInput\n```\n3\n```\nOutput\n```\n1.5\n```\n";
const NEARLY: &str = "print(int(input()) / 2 + 1e-5)";

fn several() -> String {
    let rule = "If there are several answers, print any of them.";
    PAGE.replace("The absolute error may be at most $10^{-3}$.", rule)
}

#[test]
fn a_page_alone_makes_a_problem_that_refuses_no_case() {
    if !has(&["python"]) {
        return;
    }
    let folder = Folder::new();
    let saved = format!("\u{feff}{}", PAGE.replace('\n', "\r\n"));
    (folder.run_with_stdin("import -", saved).exits(0))
        .says("read from the page: 1 sample, 20 s, 512 MiB, a tolerance of 1e-3");
    assert_eq!(folder.read("a-half/statement.md"), PAGE);
    folder.run("show a-half").exits(0).says("n in 1..99");
    folder
        .write("a-half/a.py", NEARLY)
        .write("given", "500\n")
        .write("wanted", "250.0\n");
    (folder
        .run("add a-half --input given --answer wanted")
        .exits(0))
    .says("does not fit");
    let verified = folder.run("verify a-half --format json").exits(0);
    assert_eq!(
        verified.solutions()[0]["cases"].as_array().unwrap().len(),
        2
    );
}

#[test]
fn the_first_case_of_a_page_with_no_samples_is_for_every_solution() {
    if !has(&["python"]) {
        return;
    }
    let folder = Folder::new();
    let (bare, _) = PAGE.split_once("## Example").unwrap();
    folder.run_with_stdin("import -", bare).exits(0);
    folder.write("given", "3\n").write("wanted", "1.5\n");
    folder.write("a-half/a.py", NEARLY);
    (folder.run("add a-half/a.py --input given --answer wanted")).exits(0);
    folder.write("a-half/other.py", NEARLY);
    folder.run("judge a-half/other.py").exits(0);
}

#[test]
fn text_that_is_no_page_is_not_blamed_on_the_folder() {
    (Folder::new().run_with_stdin("import -", "Halve a number.\n"))
        .exits(2)
        .says("nor a problem's page")
        .never_says("not a workspace");
}

#[test]
fn a_page_completes_only_its_own_problem_and_keeps_what_that_has() {
    let folder = Folder::new();
    folder.write("arbiter.toml", "[check]\nmode = \"lines\"\n");
    let settings = "title = \"A. Half\"\ntime_limit = \"7s\" # mine\n";
    (folder.write("problems/h/problem.toml", settings)).case("h/sample-1", "3\n", "1.5\n");
    folder.write("hard.txt", PAGE.replace("A. Half", "A2. Half (Hard)"));
    folder.write("other.txt", PAGE.replace("3\n```", "5\n```"));
    folder.run("import hard.txt").exits(0).says("a2-half-hard");
    folder
        .run("import other.txt --id h")
        .exits(2)
        .says("not this page's");
    assert_eq!(folder.read("problems/h/problem.toml"), settings);

    folder.write("page.txt", PAGE);
    let said = (folder.run("import page.txt").exits(0))
        .says("completed h with memory_limit, input, tolerance, problems/h/statement.md")
        .says("kept your own time_limit");
    assert!(folder.read("problems/h/problem.toml").starts_with(settings));
    folder
        .run("import page.txt")
        .exits(0)
        .says("has all that the page gives");
    folder.write("second.txt", PAGE.replace("A. Half", "C. Half"));
    folder.run("import second.txt").exits(0).says("h has all");
    folder.run(undo_in(&said)).exits(0);
    assert_eq!(folder.read("problems/h/problem.toml"), settings);
    assert_eq!(folder.files("problems/h").len(), 1);
}

#[test]
fn a_statement_changes_no_verdict_on_tests_that_were_there_without_it() {
    if !has(&["python"]) {
        return;
    }
    let folder = Folder::new();
    for id in ["old", "near", "new"] {
        folder.write(&format!("problems/{id}/statement.md"), PAGE);
        folder.write(&format!("solutions/{id}/a.py"), NEARLY);
    }
    (folder.write("solutions/near/test/1.in", "4\n")).write("solutions/near/test/1.out", "2.0\n");
    folder.write("problems/near/problem.toml", "");
    folder.run("judge solutions/near/a.py").exits(1);
    folder.case("old/1", "4\n", "2.0\n");
    folder
        .run("judge old")
        .exits(1)
        .says("1 case")
        .says("`use_statement = true`");
    folder.write("problems/old/problem.toml", "use_statement = true");
    folder.run("judge old").exits(0).says("2 cases");

    folder
        .run("judge new")
        .exits(0)
        .says("20 s · 512 MiB · 1 case");
    folder.write("given", "4\n").write("wanted", "2.0\n");
    folder.run("add new --input given --answer wanted").exits(0);
    folder
        .run("judge new")
        .exits(0)
        .says("20 s · 512 MiB · 2 cases");
}

#[test]
fn where_several_answers_are_right_a_difference_is_unsure() {
    if !has(&["python"]) {
        return;
    }
    let folder = Folder::new();
    folder
        .write("a.statement.md", several())
        .write("a.py", "print(7)");
    (folder.run("judge a.py").exits(2))
        .says("? a.py")
        .says("expected 1.5, got 7")
        .says("`arbiter add a.py sample-1 --accept`")
        .says("1 unsure");
    folder.write("brute.py", "print(int(input()) / 2)");
    let result = folder.run("stress a.py --format json").exits(2).json();
    assert_eq!(result["reason"]["kind"], "several_answers");
    assert_eq!(result["saved"], json!(null));

    folder.write("a-1.in", "0\n").write("a-1.out", "0\n");
    folder.write("a.py", "print(21 // int(input()))");
    folder
        .run("judge a.py")
        .exits(1)
        .says("runtime error on case a-1");
    folder.write("a.py", "# expect: WA\nprint(7)");
    folder.run("judge a.py").exits(2);
}

#[test]
fn a_failure_that_may_break_a_rule_in_words_shows_the_rule() {
    if !has(&["python"]) {
        return;
    }
    let folder = Folder::new();
    folder.write(
        "a.problem.toml",
        "input = '''\nn in 1..9\n? n is even.\n'''",
    );
    folder.write("a.py", "assert int(input()) % 2 == 0");
    (folder.run("stress a.py").exits(2))
        .says("? runtime error if this input follows the statement's rule: n is even.");
    let result = folder.run("stress a.py --format json").exits(2).json();
    assert_eq!(result["rules"], json!(["n is even."]));
}

#[test]
fn an_interactive_page_makes_no_cases() {
    let folder = Folder::new();
    let page = PAGE.replace("Halve a number.", "This is an interactive problem.");
    (folder.run_with_stdin("import -", page).exits(0))
        .says("0 cases")
        .says("`arbiter new a-half --interactor`");
    folder.run("new a-half --interactor").exits(0);
    folder.run("show a-half").exits(0).says("· interactive");
}

#[test]
fn a_page_that_only_adds_files_is_undone_too() {
    let folder = Folder::new();
    (folder.write("a.py", "").write("page.txt", PAGE))
        .write("a-1.in", "3\n")
        .write("a-1.out", "1.5\n");
    let before = folder.files("");
    let said = folder.run("import page.txt").exits(0);
    assert_eq!(folder.read("a.statement.md"), PAGE);
    folder.run(undo_in(&said)).exits(0);
    assert_eq!(folder.files(""), before);
}

fn undo_in(said: &Outcome) -> &str {
    let mut commands = said.stderr.split('`');
    commands.find_map(|it| it.strip_prefix("arbiter ")).unwrap()
}

#[test]
fn a_page_gives_the_largest_inputs_beside_a_generator_of_small_ones() {
    if !has(&["python"]) {
        return;
    }
    let folder = Folder::new();
    folder
        .write("a.statement.md", PAGE)
        .write("a.py", "n = int(input())\nassert n < 99\nprint(n / 2)")
        .write("gen.py", "import sys\nprint(1 + int(sys.argv[-1]) % 50)");
    (folder.run("stress a.py --runs 20 --generator gen.py")).exits(0);
    (folder.run("stress a.py --runs 20 --no-save").exits(1)).says("│ 99");
}
