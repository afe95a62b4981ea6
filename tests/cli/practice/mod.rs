//! `practice`: a contest from start to finish, and what it keeps out of sight.

mod storage;

use serde_json::{Value, json};

use crate::support::*;

const JOURNAL: &str = "practice/history.jsonl";
/// The hidden case's input.
const SECRET: &str = "2000000000";

/// A running contest on `sum`, whose one sample [`ECHO`] passes too.
fn contest() -> Folder {
    let folder = Folder::with_sum();
    folder.case("sum/sample", "3\n", "3\n");
    folder.write("solutions/sum/clever.rs", SUM);
    folder.run("practice start sum --lang rust").exits(0);
    folder
}

fn submit(folder: &Folder, source: &str) -> Outcome {
    folder.write("practice/1/A.rs", source);
    folder.run("practice submit A")
}

fn status(folder: &Folder) -> Value {
    folder.run("practice status --format json").exits(0).json()
}

/// "WA AC", with `?` for a pending submission.
fn verdicts(status: &Value) -> String {
    let submissions = status["submissions"].as_array().unwrap().iter();
    let verdicts = submissions.map(|it| it["verdict"].as_str().unwrap_or("?"));
    verdicts.collect::<Vec<_>>().join(" ")
}

/// Changes the first contest's start record, as a change of the clock would seem to.
fn edit_start(folder: &Folder, edit: impl FnOnce(&mut Value)) {
    let journal = folder.read(JOURNAL);
    let (first, rest) = journal.split_once('\n').unwrap();
    let mut start = serde_json::from_str(first).unwrap();
    edit(&mut start);
    folder.write(JOURNAL, format!("{start}\n{rest}"));
}

fn let_minutes_pass(folder: &Folder, minutes: i64) {
    edit_start(folder, |start| {
        start["unix_ms"] = json!(start["unix_ms"].as_i64().unwrap() - minutes * 60_000);
    });
}

#[test]
fn a_stress_case_with_no_answer_keeps_no_right_solution_from_being_accepted() {
    let folder = contest();
    folder.write("testdata/sum/stress-1.in", "1\n");
    submit(&folder, ECHO).exits(1).says("wrong answer");
    submit(&folder, SUM).exits(0);
    assert_eq!(verdicts(&status(&folder)), "WA AC");
}

#[test]
fn a_submission_is_the_bundle() {
    let folder = contest();
    let library = |source: &str| source.replace("fn main", "pub fn solve");
    let main = "#[path = \"../../lib.rs\"]\nmod lib;\nfn main() { lib::solve() }\n";
    folder.write("lib.rs", library(ECHO));
    submit(&folder, main).exits(1).says("wrong answer");
    folder.write("lib.rs", library(SUM));
    submit(&folder, main).exits(0).never_says("the same as");
    assert!(
        folder
            .read("practice/1/submitted/A-2.rs")
            .contains(&library(SUM))
    );
}

#[test]
fn a_contest_from_start_to_upsolving() {
    let folder = contest();
    assert_eq!(folder.files("practice/1"), ["A.rs", "A.txt"]);
    assert!(!folder.read("practice/1/A.rs").contains("sum"));
    let statement = folder.read("practice/1/A.txt");
    assert!(statement.contains("input\n3\n") && !statement.contains(SECRET));
    assert!(!statement.contains('\x1b'));

    folder.write("practice/1/A.rs", ECHO);
    let judged = folder.run("judge practice/1/A.rs --format json").exits(0);
    assert_eq!(judged.says("samples only").case_verdicts(), "sample AC");
    (folder.run("practice submit practice/1/A.rs").exits(1))
        .says("wrong answer on case 2")
        .never_says("big")
        .never_says(SECRET);
    let_minutes_pass(&folder, 30);
    submit(&folder, SUM).exits(0).says("1 of 1 solved");

    let scoreboard = status(&folder);
    let solved = scoreboard["problems"][0]["solved_ms"].as_u64().unwrap();
    assert!(solved >= 30 * 60_000);
    assert_eq!(scoreboard["penalty"], solved / 60_000 + 20);
    folder.run("practice status").says("+1").says(" left");

    (folder.run("practice finish").exits(0))
        .says("A-1.rs: wrong answer on case 2 (big)")
        .says(SECRET)
        .says("again: arbiter run sum practice/1/submitted/A-1.rs --case big");
    let again = folder.run("run sum practice/1/submitted/A-1.rs --case big");
    again.exits(1).says("4000000000");
    let judged = folder.run("judge practice/1/A.rs --format json").exits(0);
    assert_eq!(judged.case_verdicts(), "sample AC, big AC");
    submit(&folder, ECHO).exits(2).says("contest 1 is over");
    assert_eq!(folder.read("practice/1/submitted/A-1.rs"), ECHO);
    assert_eq!(folder.files("solutions"), ["sum/clever.rs"]);
    assert_eq!(folder.read("solutions/sum/clever.rs"), SUM);
}

#[test]
fn no_command_shows_a_hidden_case_or_a_solution() {
    let folder = contest();
    folder.write(
        "problems/sum/problem.toml",
        "input = \"a in 1..9, b in 1..9\"",
    );
    folder.write("elsewhere.rs", ECHO);
    submit(&folder, ECHO).exits(1);
    for (command, code) in [
        ("judge sum", 0),
        ("judge testdata/sum", 0),
        ("judge sum elsewhere.rs", 0),
        ("judge practice/../practice/1/A.rs", 0),
        ("judge practice/1/submitted/A-1.rs", 0),
        ("-C practice/1 judge A.rs", 0),
        ("-C solutions/sum judge", 0),
        ("judge practice/1/A.rs --case '*'", 0),
        ("judge practice/1/A.rs --case 'b*'", 2),
        ("run practice/1/A.rs --case bi", 2),
        ("judge practice/1/A.rs --tests testdata/sum", 2),
        ("judge elsewhere.rs --tests testdata", 2),
        ("stress practice/1/A.rs --runs 3", 0),
        (
            "stress practice/1/A.rs --against solutions/sum/absent.rs",
            2,
        ),
        ("bench sum", 2),
        ("verify", 2),
        ("add sum --generate 1", 2),
        ("show sum --format json", 0),
        ("list --format json", 0),
        ("practice status", 0),
        ("practice status --format json", 0),
        ("practice history --format json", 0),
    ] {
        println!("{command}");
        (folder.run(command).exits(code))
            .never_says(SECRET)
            .never_says("big")
            .never_says("clever");
    }
    folder.run("run practice/1/A.rs --case big").exits(2);

    // The contestant's own brute force and tests are fair, and add nothing to the problem.
    folder.write("practice/1/A-brute.rs", SUM);
    let stress = "stress practice/1/A.rs --against practice/1/A-brute.rs --seed 1";
    folder.run(stress).exits(1);
    assert_eq!(folder.files("testdata").len(), 4);
    folder.write("own/1.in", "1 1\n").write("own/1.out", "2\n");
    folder.run("judge practice/1/A.rs --tests own").exits(1);
}

#[test]
fn an_earlier_contest_does_not_give_away_the_running_one() {
    let folder = contest();
    submit(&folder, ECHO).exits(1);
    folder.run("practice start sum").exits(2).says("finish");
    folder.run("practice finish").says(SECRET);
    folder.run("practice start sum").exits(0).says("Contest 2");
    for command in [
        "practice status 1",
        "practice status 1 --format json",
        "judge practice/1/A.rs",
    ] {
        folder.run(command).exits(0).never_says(SECRET);
    }
}

#[test]
fn only_rejections_before_the_first_pass_cost_time() {
    let folder = contest();
    (submit(&folder, "fn main() { oops }").exits(1))
        .says("compile error, no penalty")
        .says("oops");
    std::fs::remove_file(folder.path("testdata/sum/big.out")).unwrap();
    (submit(&folder, SUM).exits(2))
        .says("judge error on case 2")
        .never_says("big");
    folder.write("testdata/sum/big.out", "4000000000\n");
    folder.run("practice submit sum").exits(0);
    submit(&folder, ECHO).exits(1);
    submit(&folder, ECHO).exits(1).says("same as submission 4");

    let status = status(&folder);
    assert_eq!(verdicts(&status), "CE JE AC WA");
    let standing = &status["problems"][0];
    assert_eq!(standing["rejected"], 0);
    assert_eq!(
        standing["penalty"],
        standing["solved_ms"].as_u64().unwrap() / 60_000
    );
    folder.run("practice finish").says("oops").says("(big)");
}

#[test]
fn an_expect_comment_does_not_make_a_failure_pass() {
    let folder = contest();
    submit(&folder, &format!("// expect: WA\n{ECHO}")).exits(1);
    assert_eq!(status(&folder)["solved"], 0);
}

#[test]
fn a_problem_without_samples_never_passes_unsubmitted() {
    let folder = Folder::new();
    folder.write("arbiter.toml", "language = \"rust\"");
    folder.case("sum/1", "1 2\n", "3\n");
    folder.run("practice start").exits(0).says("(no samples)");
    folder.write("practice/1/A.rs", SUM);
    let judged = folder.run("judge practice/1/A.rs");
    judged.exits(2).says("has no samples");
    let run = folder.run_with_stdin("run practice/1/A.rs", "4 5\n");
    assert_eq!(run.exits(0).stdout, "9\n");
    folder.run("practice submit a").exits(0);
}

#[test]
fn the_clock_ends_a_contest_for_good() {
    let folder = contest();
    submit(&folder, ECHO).exits(1);
    let_minutes_pass(&folder, 120);
    folder.run("judge practice/1/A.rs").exits(1).says(SECRET);
    let_minutes_pass(&folder, -120);
    submit(&folder, SUM).exits(2).says("contest 1 is over");
    folder
        .run("practice status")
        .says("time is up")
        .says(SECRET);

    folder.run("practice start sum --duration 50ms").exits(0);
    eventually("time is up", || status(&folder)["running"] == false);
    assert_eq!(status(&folder)["elapsed_ms"], 50);
}

#[test]
fn a_clock_set_back_wins_no_time() {
    let folder = contest();
    let_minutes_pass(&folder, 50);
    submit(&folder, ECHO).exits(1);
    let_minutes_pass(&folder, -600);
    submit(&folder, SUM).exits(0);
    assert!(status(&folder)["penalty"].as_u64().unwrap() >= 70);
}

#[test]
fn unsolved_problems_are_picked_first_then_those_longest_untried() {
    let folder = contest();
    submit(&folder, SUM).exits(0);
    for id in ["older", "newer", "fresh", "archived"] {
        folder.case(&format!("{id}/1"), "1\n", "1\n");
    }
    folder.write("solutions/archived/main.rs", ECHO);
    folder.write("problems/empty/problem.toml", "");
    for id in ["older", "newer"] {
        folder.run("practice finish").exits(0);
        folder.run(&format!("practice start {id}")).exits(0);
    }
    folder.run("practice finish").exits(0);
    (folder.run("practice start --count 6").exits(0))
        .says("empty is passed over")
        .says("only 5 problems");
    let status = status(&folder);
    let problems = status["problems"].as_array().unwrap();
    let ids: Vec<_> = problems.iter().map(|problem| &problem["id"]).collect();
    assert_eq!(ids, ["fresh", "archived", "older", "newer", "sum"]);
}

#[test]
fn mistaken_commands_are_explained_and_leave_nothing() {
    let folder = Folder::with_sum();
    for (command, complaint) in [
        ("status", "no contest yet"),
        ("finish", "no contest yet"),
        ("submit A", "no contest yet"),
        ("start summ", "Did you mean `sum`?"),
        ("start sum sum", "named twice"),
        ("start --duration 90", "like 90m"),
        ("start --lang cobol", "no language is called"),
        ("start --count 27", "1..=26"),
    ] {
        let outcome = folder.run(&format!("practice {command}"));
        outcome.exits(2).says(complaint);
    }
    folder.run("practice history").exits(0);
    assert!(!folder.path("practice").exists());

    let folder = contest();
    folder.write("practice/1/a2.py", "").write("main.rs", SUM);
    folder.write("huge.rs", " ".repeat(2 << 20));
    folder
        .case("other/1", "", "")
        .write("solutions/other/x.rs", SUM);
    for (command, complaint) in [
        ("submit B", "it has A (sum)"),
        ("submit A", "practice/1/A.rs or practice/1/a2.py"),
        ("submit A gone.rs", "gone.rs does not exist"),
        ("submit A huge.rs", "at most 1 MiB"),
        ("submit main.rs", "name the problem"),
        ("submit practice/1/A.txt", "no known language"),
        ("submit solutions/other/x.rs", "other is not in contest 1"),
        ("status 7", "no contest 7"),
    ] {
        let outcome = folder.run(&format!("practice {command}"));
        outcome.exits(2).says(complaint);
    }
    assert_eq!(verdicts(&status(&folder)), "");
}
