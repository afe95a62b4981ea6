//! The loop that a contestant runs a hundred times a day, on files of their own.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use crate::support::*;

const ADD: &str = "#include <stdio.h>\nint main(void) { int a, b; if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\\n\", a + b); }\n";
const CAT: &str =
    "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }\n";

fn with(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for (name, content) in files {
        folder.write(name, content);
    }
    folder
}

/// Runs the first command in backquotes that starts so.
#[track_caller]
fn follow(folder: &Folder, advice: &Outcome, start: &str) -> Outcome {
    let text = format!("{}{}", advice.stdout, advice.stderr);
    let command = text.split('`').find(|part| part.starts_with(start));
    Outcome::of(&mut shell(
        command.unwrap_or_else(|| panic!("no {start} in {text}")),
        folder.root(),
    ))
}

#[test]
fn inputs_pair_with_answers_however_they_are_named() {
    for (input, answer, flags) in [
        ("in1.txt", "ans1.txt", ""),
        ("input.txt", "output.txt", ""),
        ("in/1.txt", "out/1.txt", ""),
        ("test/1.INP", "test/1.Out", ""),
        ("test/01.in", "test/01.a", ""),
        ("testcases/a_input0.txt", "testcases/a_output0.txt", ""),
        ("t/in/1.txt", "t/out/1.txt", "--tests t"),
    ] {
        let folder = with(&[("a.c", ADD), (input, "1 2"), (answer, "3")]);
        folder
            .run(&format!("judge a.c {flags}"))
            .exits(0)
            .says("1/1");
        folder
            .write(answer, "4")
            .run(&format!("judge a.c {flags}"))
            .exits(1);
    }
}

#[test]
fn an_ambiguous_guess_is_a_message() {
    let folder = with(&[
        ("a.c", ADD),
        ("in1.txt", "1 2"),
        ("out1.txt", "3"),
        ("ans1.txt", "4"),
    ]);
    folder
        .run("judge a.c")
        .exits(2)
        .says("ans1.txt and out1.txt both exist and differ");

    let own_output = format!("// freopen(\"output.txt\", \"w\", stdout);\n{ADD}");
    let folder = with(&[
        ("a.c", &own_output),
        ("input.txt", "1 2"),
        ("output.txt", "3"),
    ]);
    folder
        .run("judge a.c")
        .exits(2)
        .says("output.txt is not taken for an answer");
}

#[test]
fn a_shared_folder_of_tests_is_shared_out() {
    let folder = with(&[
        ("a.c", ADD),
        ("b.py", ""),
        ("tests/a_1.in", "1 2"),
        ("tests/a_1.ans", "3"),
        ("tests/b_1.in", "4 5"),
        ("tests/b_1.ans", "20"),
    ]);
    assert_eq!(
        folder.run("judge a.c --format json").case_verdicts(),
        "a_1 AC"
    );
    folder
        .run_with_stdin("add a.c", "2 2")
        .exits(0)
        .says("tests/a-1.in");
    assert_eq!(
        folder.run("judge a.c --format json").case_verdicts(),
        "a-1 AC, a_1 AC"
    );
}

#[test]
fn settings_lie_beside_the_file() {
    let folder = with(&[
        ("a.c", CAT),
        ("b.c", CAT),
        ("test/1.in", "Yes"),
        ("test/1.out", "YES"),
    ]);
    let advice = "--ignore-case would accept it, as would `ignore_case = true` under [check] in a.problem.toml";
    folder
        .run("judge a.c")
        .exits(1)
        .says(advice)
        .says("1 case · tokens\n");
    folder.write(
        "a.problem.toml",
        "time_limit = 3\n[check]\nignore_case = true",
    );
    folder
        .run("judge a.c")
        .exits(0)
        .says("3 s · 256 MiB · 1 case · tokens, any case");
    folder.run("judge b.c").exits(1);
    folder
        .write("arbiter.toml", "[check]\nignore_case = true")
        .run("judge b.c")
        .exits(0);
    folder
        .write("problem.toml", "[check]\nignore_case = false")
        .run("judge b.c")
        .exits(1);
    folder.run("judge a.c").exits(0);
    folder
        .write("arbiter.toml", "[check]\nprogram = 'a.c'")
        .run("judge a.c")
        .exits(2)
        .says("belong in a problem.toml");
}

#[test]
fn the_prob_file_whose_path_matches_wins_and_cases_can_join_it() {
    let folder = with(&[("a.c", ADD)]);
    let prob = |path: &str, output: &str| {
        serde_json::json!({ "srcPath": path, "tests": [{ "input": "1 2", "output": output }] })
            .to_string()
    };
    folder.write(
        ".cph/.a.c_01.prob",
        prob(folder.path("a.c").to_str().unwrap(), "3"),
    );
    folder.write(".cph/.a.c_02.prob", prob("C:\\elsewhere\\a.c", "9"));
    folder
        .run_with_stdin("add a.c", "2 2")
        .exits(0)
        .says("nothing has cross-checked");
    assert_eq!(
        folder.run("judge a.c --format json").case_verdicts(),
        "1 AC, a-2 AC"
    );
}

#[test]
fn a_case_with_no_answer_shows_its_output_and_hides_no_failure() {
    let folder = with(&[
        ("a.c", ADD),
        ("test/1.in", "40 2"),
        ("test/2.in", "1 2"),
        ("test/2.out", "4"),
    ]);
    folder
        .run("judge a.c")
        .exits(1)
        .says("expected 4, got 3")
        .says("│ 42");
    let unanswered = folder
        .write("test/2.out", "3")
        .run("judge a.c")
        .exits(2)
        .says("│ 42");
    follow(&folder, &unanswered, "arbiter add").exits(0);
    assert_eq!(folder.read("test/1.out"), "42\n");
    folder.run("judge a.c").exits(0);

    let folder = with(&[("a.c", "int main(void) { return 3; }"), ("1.in", "")]);
    assert_eq!(
        folder.run("judge a.c --format json").case_verdicts(),
        "1 RE"
    );
}

#[test]
fn another_right_answer_can_be_accepted_for_that_input_alone() {
    let folder = with(&[
        ("a.c", CAT),
        ("test/1.in", "3 3 6 6"),
        ("test/1.out", "3 6 3 6"),
    ]);
    let wrong = folder
        .run("judge a.c")
        .exits(1)
        .says("several answers may be right")
        .never_says("any_order");
    follow(&folder, &wrong, "arbiter add").exits(0);
    folder.run("judge a.c").exits(0);
    folder.run("run a.c --case 1").exits(0);
    folder.write("b.c", ADD).run("judge b.c").exits(1);
    folder
        .write("test/1.in", "3 3  6 6")
        .run("judge a.c")
        .exits(1)
        .says("has changed or gone");
}

#[test]
fn a_checker_starts_from_a_template_that_accepts_no_more_than_before() {
    if !has(&["python"]) {
        return;
    }
    let folder = with(&[
        ("a.c", CAT),
        ("a.problem.toml", "# mine\n"),
        ("a1.in", "YES 1 2"),
        ("a1.out", "YES 5 6"),
    ]);
    let wrong = folder.run("judge a.c").exits(1);
    follow(&folder, &wrong, "arbiter new").exits(0);
    assert!(folder.read("a.problem.toml").contains("# mine"));
    folder
        .run("judge a.c")
        .exits(1)
        .says("still the template")
        .says("· a.checker.py");
    let checker = folder
        .read("a.checker.py")
        .replace("output != answer", "output[0] != answer[0]");
    folder
        .write("a.checker.py", checker)
        .run("judge a.c")
        .exits(0);
}

#[test]
fn a_solution_that_opens_files_is_told_the_flags() {
    let opens = "freopen(\"add.in\", \"r\", stdin); freopen(\"add.out\", \"w\", stdout);";
    let folder = with(&[
        ("add.c", &ADD.replace("int a", &format!("{opens} int a"))),
        ("test/1.in", "1 2"),
        ("test/1.out", "3"),
    ]);
    let flags = "--input-file add.in --output-file add.out";
    folder.run("judge add.c").exits(1).says(flags);
    folder.run(&format!("judge add.c {flags}")).exits(0);
    folder.write(
        "add.c",
        format!("#ifdef LOCAL\n{opens}\n#endif\nint main(void) {{}}"),
    );
    folder
        .run("judge add.c")
        .exits(1)
        .never_says("--input-file");
}

#[test]
fn run_passes_a_dialogue_through() {
    let folder = with(&[(
        "a.c",
        "#include <stdio.h>\nint main(void) { puts(\"? 50\"); fflush(stdout); printf(\"! %c\\n\", getchar()); }",
    )]);
    let mut command = folder.command("run a.c");
    let mut run = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(run.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "? 50");
    let mut stdin = run.stdin.take().unwrap();
    stdin.write_all(b"<\n").unwrap();
    assert_eq!(lines.next().unwrap(), "! <");
    assert!(run.wait().unwrap().success(), "with its stdin still open");
}

#[test]
fn an_interactor_needs_no_input_file() {
    let interactor = "#include <stdio.h>\nint main(void) { int n = 0; puts(\"1 2\"); fflush(stdout); return scanf(\"%d\", &n) != 1 || n != 3; }";
    let folder = with(&[
        ("a.c", ADD),
        ("i.c", interactor),
        ("b.c", &ADD.replace("a + b", "a")),
    ]);
    folder
        .run("judge a.c --interactor i.c")
        .exits(0)
        .says("run once with an empty input");
    folder.run("judge b.c --interactor i.c").exits(1);
    folder.run("run b.c --case empty --interactor i.c").exits(1);
}

#[test]
fn fewer_keys_name_the_same_thing() {
    let folder = Folder::with_sum();
    folder
        .write("solutions/sum/a.rs", SUM)
        .write("problems/summit/problem.toml", "");
    folder.run("show summ").exits(0).says("summit");
    folder.run("show su").exits(2).says("any of sum, summit");
    for command in [
        "show",
        "bench --runs 1",
        "run --case big",
        "add --fill",
        "new --lang c",
    ] {
        folder.run(&format!("-C solutions/sum {command}")).exits(0);
    }
    fs::remove_file(folder.path("solutions/sum/main.c")).unwrap();
    folder
        .run_with_stdin("-C testdata/sum add corner", "0 0")
        .exits(0);
    assert_eq!(folder.read("testdata/sum/corner.out"), "0\n");

    let script = "eval \"$(arbiter completions bash)\"; COMP_WORDS=(arbiter judge su); COMP_CWORD=2; \
        _arbiter_with_ids arbiter su judge; echo \"${COMPREPLY[@]}\"";
    let completed = shell(
        &format!("bash -c 'arbiter() {{ \"$0\" \"$@\"; }}; {script}' \"$0\""),
        folder.root(),
    )
    .output()
    .unwrap();
    assert_eq!(String::from_utf8_lossy(&completed.stdout), "sum summit\n");
}

#[test]
fn bare_judge_takes_the_solution_saved_last() {
    let folder = with(&[
        ("a.c", ADD),
        ("b/main.c", CAT),
        ("gen.c", ""),
        ("a1.in", "1 2"),
        ("a1.out", "3"),
    ]);
    let saved = |name, seconds| {
        File::open(folder.path(name))
            .unwrap()
            .set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds))
            .unwrap()
    };
    saved("a.c", 2000);
    saved("b/main.c", 1000);
    folder.run("judge").exits(0).says("a.c was saved last");
    saved("b/main.c", 3000);
    folder.run("judge").exits(2).says("b/main.c was saved last");
}

#[test]
fn places_start_a_line_as_a_compilers_do() {
    let folder = with(&[
        ("1.in", ""),
        ("1.out", ""),
        ("a.rs", "fn main() {\n    oops\n}"),
        ("b.rs", "fn main() {\n    panic!(\"no\");\n}"),
    ]);
    folder
        .run("judge a.rs")
        .exits(1)
        .says("\n  a.rs:2:5: error");
    folder
        .run("judge b.rs")
        .exits(1)
        .says("\n  b.rs:2: cause: no");
}
