//! `--format ndjson`, as an editor's plug-in would read it.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::support::{Folder, Outcome, SUM};

fn events(outcome: &Outcome) -> Vec<Value> {
    let lines = outcome
        .stdout
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.filter(|event| event["event"] != "progress").collect()
}

fn names(events: &[Value]) -> String {
    Vec::from_iter(events.iter().map(|event| event["event"].as_str().unwrap())).join(" ")
}

#[test]
fn a_failure_is_told_step_by_step() {
    let folder = Folder::with_sum();
    folder
        .write("solutions/sum/a.rs", SUM.replace("i64", "i32"))
        .write("testdata/sum/orphan.out", "");
    for command in ["judge sum", "verify"] {
        let outcome = folder
            .run(&format!("{command} -j 1 --format ndjson --report r.json"))
            .exits(1);
        let events = events(&outcome);
        assert_eq!(
            names(&events),
            "notice planned built case case solution failed explained finished"
        );
        assert_eq!(outcome.stderr, "");
        assert_eq!(events[1]["problems"][0]["cases"][1], "big");
        assert_eq!(events[4]["solution"], "solutions/sum/a.rs");
        assert!(
            events[7]["explanation"]["cause"]
                .as_str()
                .unwrap()
                .contains("overflow")
        );
        assert_eq!(events[8]["ok"], false);

        let report: Value = serde_json::from_str(&folder.read("r.json")).unwrap();
        let case = &report["problems"][0]["solutions"][0]["cases"][1];
        assert_eq!(case["verdict"], "WA");
        for (key, value) in case.as_object().unwrap() {
            assert_eq!(events[4][key], *value, "{key}");
        }
    }
}

#[test]
fn a_run_that_cannot_start_ends_with_an_error() {
    let events = events(&Folder::with_sum().run("judge sun --format ndjson").exits(2));
    assert_eq!(names(&events), "error");
    assert!(events[0]["message"].as_str().unwrap().contains("`sum`"));
}

#[test]
fn stress_tells_what_it_finds_shrinks_and_saves() {
    let folder = Folder::with_sum();
    folder
        .write("problems/sum/problem.toml", "input = 'a b in 0..100'")
        .write("solutions/sum/a.rs", SUM)
        .write("bad.rs", SUM.replace(".sum()", ".sum::<i64>().min(9)"));
    let events = events(
        &folder
            .run("stress sum bad.rs --seed 1 --format ndjson")
            .exits(1),
    );
    assert_eq!(
        names(&events),
        "searched shrunk failed explained saved finished"
    );
    assert_eq!(events[1]["input"], folder.read("testdata/sum/stress-1.in"));
    assert_eq!(
        (&events[5]["found"], &events[5]["saved"]),
        (&true.into(), &"stress-1".into())
    );
}

#[test]
fn whole_texts_are_kept_for_passing_and_failing_cases() {
    let folder = Folder::new();
    let long = "1234567\n".repeat(100_000);
    let noisy = r#"fn main() {
        eprint!("{}", "e".repeat(500_000));
        print!("{}", std::io::read_to_string(std::io::stdin()).unwrap());
    }"#;
    folder
        .write("a.rs", noisy)
        .write("test/1.in", &long)
        .write("test/1.out", &long);
    folder.write("test/2.in", &long).write("test/2.out", "0\n");
    folder.write("talk.c", "#include <stdio.h>\nint main(void) { for (int i = 0; i < 100000; i++) puts(\"1234567\"); fclose(stdout); }");
    for (flags, code) in [("", 1), ("--interactor talk.c", 0)] {
        let outcome = folder
            .run(&format!("judge a.rs --format ndjson --keep kept {flags}"))
            .exits(code);
        let cases = Vec::from_iter(
            events(&outcome)
                .into_iter()
                .filter(|it| it["event"] == "case"),
        );
        assert_eq!(cases.len(), 2);
        for case in cases {
            let read = |key: &str| folder.read(case["files"][key].as_str().unwrap());
            assert!(read("input") == long && read("output") == long, "{flags}");
            assert_eq!(read("stderr").len(), 500_000);
            assert_eq!(read("answer") == long, case["name"] == "1");
        }
    }
}

#[test]
fn a_case_is_told_while_the_next_still_runs() {
    let folder = Folder::new();
    folder.write("a.c", "#include <stdio.h>\n#include <unistd.h>\nint main(void) { if (getchar() == '2') sleep(100); }");
    for case in ["1", "2"] {
        folder
            .write(&format!("test/{case}.in"), case)
            .write(&format!("test/{case}.out"), "");
    }
    let mut command = folder.command("judge a.c --time-limit 1m --format ndjson");
    let mut judge = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(judge.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert!(lines.any(|line| line.contains(r#""event":"case""#)));
    judge.kill().unwrap();
    judge.wait().unwrap();
    assert_eq!(
        lines.count(),
        0,
        "the run had ended before its first case was told"
    );
}
