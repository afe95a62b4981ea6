//! The sites' verdicts, and past contests.

use super::Command::*;
use super::*;

#[test]
fn the_latest_verdict_counts_and_is_tied_to_the_text() {
    let attributes = [(".gitattributes", "*.in -text")];
    let Some(mut user) = User::solving(RIGHT, &attributes) else {
        return;
    };
    user.gets("AC AC").finds("/next_step/text", "passes here");
    user.runs(Rejected).types("no", "").is_told("write AC, WA");
    user.types("Time limit exceeded on test 7", "");
    let rejected = json!({"state": "judged", "verdict": "TLE", "test": "7", "is_current": true});
    assert_eq!(user.sees("/site"), rejected);
    assert_eq!(user.sees("/problems/0/site/verdict"), "TLE");
    user.runs(Submit)
        .is_told("this very file: time limit exceeded on test 7");

    user.runs(CloseForm).writes("a.py", &format!("{RIGHT}\n"));
    user.finds("/site/is_current", "false");
    assert!(user.runs(Submit).sees("/message").is_null());
    user.runs(CloseForm).runs(Accepted);
    assert_eq!(user.sees("/site/verdict"), "AC");
    assert_eq!(user.read("verdicts.jsonl").lines().count(), 2);
    let attributes = user.read(".gitattributes");
    assert_eq!(attributes, "*.in -text\nverdicts.jsonl merge=union\n");
    user.runs(Undo).finds("/site/verdict", "TLE");

    let later = user.read("verdicts.jsonl").replace(":1,", ":2,");
    user.writes("verdicts.jsonl", &later).runs(Accepted);
    user.is_told("line 1 of verdicts.jsonl: a later version");
    assert_eq!(user.read("verdicts.jsonl"), later);
}

#[test]
fn a_past_contest_opens_at_its_first_unsolved_problem() {
    let contests = "\"Z\" = ['a-old', 'b-old', 'c-gone', 'mine/../b-old']\n\"New\" = ['a-new']\n";
    let files = [
        ("contests.toml", contests),
        ("a-old/problem.toml", ""),
        ("a-old/main.py", RIGHT),
        ("b-old/problem.toml", ""),
        ("b-old/main.py", RIGHT),
        ("a-new/problem.toml", ""),
        ("a-new/main.py", RIGHT),
        ("mine/b.py", RIGHT),
        ("mine/a.py", RIGHT),
    ];
    let Some(mut user) = User::with(&files) else {
        return;
    };
    user.finds("/problem/id", "a").runs(Accepted);
    user.runs(ListContests).runs(OpenContest(1));
    user.finds("/file", "a-old").runs(Accepted);
    let accepted = json!({"verdict": "AC"});
    let problem = |id, label, site: &Value| json!({"id": id, "label": label, "site": site});
    let none = &Value::Null;
    assert_eq!(
        user.runs(ListContests).sees("/contests"),
        json!([
            {"name": "New", "problems": [problem("a-new", "A", none)]},
            {"name": "Z", "problems": [problem("a-old", "A", &accepted), problem("b-old", "B", none)]},
            {"name": "mine", "problems": [problem("mine/a", "A", &accepted), problem("mine/b", "B", none)]},
        ])
    );
    user.runs(OpenContest(1)).finds("/file", "b-old");
    assert_eq!(user.sees("/problems/0/site"), accepted);
    assert!(user.sees("/contests").is_null());
}

#[test]
fn a_case_with_no_answer_is_no_failure_to_submit_despite() {
    let Some(mut user) = User::solving(RIGHT, &[("a-3.in", "5 5\n")]) else {
        return;
    };
    user.until(|it| it.bench.state.activity.is_none() && it.sees("/cases/2/summary").is_string());
    user.runs(Submit).finds("/form/label", "Submit a.py?");
}
