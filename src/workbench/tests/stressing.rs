//! Finding new cases: by stress, and among a case's sub-tests.

use super::Command::*;
use super::*;

#[test]
fn stress_asks_for_the_input_and_its_case_can_be_undone() {
    let source = WRONG.replace("% 10", "% 50");
    let Some(mut user) = User::with(&[("brute.py", RIGHT), ("a.py", &source)]) else {
        return;
    };
    user.finds("/problem/id", "a").runs(Stress);
    user.types("n on 1..9", "").is_told("a.problem.toml:");
    assert_eq!(user.files(), ["a.py", "brute.py"]);
    user.types("a b in 25..99", "").gets("WA");
    assert_eq!(user.sees("/stress/outcome"), "failed");
    assert_eq!(user.sees("/cases/0/texts/input/text"), "25 25\n");
    user.runs(Keep).is_told("is the case stress-1 already");
    assert!(user.runs(Undo).gets("").sees("/stress").is_null());
}

#[test]
fn an_unsure_input_is_saved_only_on_command() {
    let source = "n = sum(map(int, input().split()))\nprint(n if n in (3, 42) else -n - 1)\n";
    let Some(mut user) = User::solving(source, &[("brute.py", RIGHT)]) else {
        return;
    };
    let before = user.gets("AC AC").files();
    user.runs(Stress).finds("/stress/outcome", "unsure");
    assert_eq!(user.files(), before);
    let shown = user.sees("/found/input/text");
    user.runs(Keep).gets("AC AC WA");
    assert_eq!(shown, user.read("stress-1.in"));
    user.writes("a.py", RIGHT).gets("AC AC AC");
    assert!(user.sees("/stress").is_null());
}

#[test]
fn an_overflow_stays_with_its_case_and_its_output_is_no_answer() {
    let source = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b);\nprintf(\"%d\\n\", a * b); }\n";
    let settings = "time_limit = 20\ninput = 'a b in 1..1e9'\n";
    let files = [("a.problem.toml", settings), ("a.c", source)];
    let Some(mut user) = User::with(&files).filter(|_| has("cc")) else {
        return;
    };
    let is_refused = |user: &mut User, verdict| {
        let case = user.gets(verdict).sees("/cases/0");
        let cause = &case["cause"];
        assert!(cause["cause"].to_string().contains("overflow"), "{case:#}");
        assert_eq!(cause["line"], 3);
        assert_eq!(case["offers_output"], false);
        user.runs(TakeOutput).finds("/message/tone", "bad");
    };
    is_refused(user.finds("/problem/id", "a").runs(Stress), "RE");
    // With the conclusion gone, as it is after a restart too.
    user.writes("a.c", &format!("{source}\n"));
    is_refused(user.until(|it| it.sees("/stress").is_null()), "RE");
    assert!(!user.files().contains(&"stress-1.out".to_owned()));
    is_refused(user.writes("stress-1.out", "1\n"), "WA");
    assert_eq!(user.read("stress-1.out"), "1\n");
}

#[test]
fn the_failing_sub_test_is_named_and_kept_on_command() {
    let source = format!("for _ in range(int(input())):\n    {WRONG}");
    let files = [
        ("a-1.in", "4\n1 5\n2 2\n40 1\n3 4\n"),
        ("a-1.out", "6\n4\n41\n7\n"),
        ("a.py", &source),
    ];
    let Some(mut user) = User::with(&files) else {
        return;
    };
    user.finds("/cases/0/sub_test/number", "3");
    let alone = user.sees("/cases/0/sub_test/texts");
    assert_eq!(alone["input"]["text"], "1\n40 1\n");
    assert_eq!(alone["answer"]["text"], "41\n");
    assert_eq!(alone["answer"]["marks"], json!([{"start": 0, "end": 2}]));
    assert!(user.bench.state().results.shown_sub_test().is_some());
    let results = &user.runs(ToggleWholeCase).bench.state().results;
    assert!(results.shown_sub_test().is_none());
    user.runs(Keep).gets("WA WA");
    assert_eq!(user.read("a-sub-test-1.in"), "1\n40 1\n");
    assert_eq!(user.runs(Undo).gets("WA").files(), files.map(|it| it.0));
}

#[test]
fn a_pass_with_nothing_to_compare_with_says_so() {
    let described = [(
        "a.problem.toml",
        "time_limit = 20\ninput = 'a b in 1..99'\n",
    )];
    let Some(mut user) = User::solving(RIGHT, &described) else {
        return;
    };
    user.gets("AC AC")
        .runs(Stress)
        .finds("/stress/line", "answers not checked");
}
