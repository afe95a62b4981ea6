//! The automatic check, and what `submit` makes of it.

use super::Command::*;
use super::*;
use crate::workbench::Request;

const DESCRIBED: (&str, &str) = (
    "a.problem.toml",
    "time_limit = 20\ninput = 'a b in 1..1e9'\n",
);

fn checking(files: &[(&str, &str)]) -> Option<User> {
    let mut user = User::with(&[&CASES[..], files].concat())?;
    user.bench.checks_by_itself = true;
    Some(user)
}

fn in_c(body: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{ int a, b; scanf(\"%d %d\", &a, &b);\n{body}\nprintf(\"%d\\n\", a + b); }}\n"
    )
}

impl User {
    /// Waits for the end of a check whose line has `phrase`.
    #[track_caller]
    fn is_checked(&mut self, outcome: &str, phrase: &str) -> &mut Self {
        self.until(|it| it.sees("/check/is_running") == false);
        let check = self.sees("/check");
        let has_phrase = check["line"].as_str().unwrap().contains(phrase);
        assert!(has_phrase && check["outcome"] == outcome, "{check:#}");
        self
    }

    fn rewrites(&mut self, name: &str, text: &str) -> &mut Self {
        self.writes(name, text)
            .until(|it| it.sees("/check").is_null())
    }

    /// The question, and the line that is shown with it.
    fn is_asked_to_submit(&mut self) -> String {
        let state = self.runs(Submit).sees("");
        self.runs(CloseForm);
        format!("{} {}", state["form"]["label"], state["message"]["text"])
    }
}

#[test]
fn an_overflow_is_found_unasked_and_stands_for_that_text_alone() {
    let source = in_c("volatile int area = a * b;");
    let Some(mut user) = checking(&[DESCRIBED, ("a.c", &source)]).filter(|_| has("cc")) else {
        return;
    };
    let files = user.files();
    user.until(|it| it.sees("/check/outcome") == "failed");
    assert_eq!(user.sees("/check/is_running"), true, "it is told at once");
    user.is_checked("failed", "overflows at line 3 when a = ");
    user.settles_on("problems", "RE");
    assert_eq!(user.files(), files);
    let asked = user.is_asked_to_submit();
    assert!(
        asked.contains("although") && asked.contains("overflows"),
        "{asked}"
    );

    user.rewrites("a.c", &in_c(""))
        .is_checked("nothing_found", "at the largest input; answers not checked");
    assert_eq!(user.is_asked_to_submit(), "\"Submit a.c?\" null");
    user.rewrites("a.c", &source)
        .is_checked("failed", "overflows");
    user.runs(Keep).gets("AC AC RE");
}

#[test]
fn a_problem_whose_check_failed_gets_no_tick_when_another_is_opened() {
    let source = in_c("volatile int area = a * b;");
    let other = [("b-1.in", "1 2\n"), ("b-1.out", "3\n"), ("b.py", RIGHT)];
    let files = [&[DESCRIBED, ("a.c", &*source)][..], &other].concat();
    let Some(mut user) = checking(&files).filter(|_| has("cc")) else {
        return;
    };
    user.runs(SelectProblem(0))
        .until(|it| it.sees("/check/outcome") == "failed");
    user.is_checked("failed", "overflows");
    user.runs(SelectProblem(1)).gets("AC");
    user.settles_on("problems", "RE AC");
}

#[test]
fn a_new_helper_counts_from_when_it_is_written() {
    let Some(mut user) = checking(&[DESCRIBED, ("a.py", RIGHT)]) else {
        return;
    };
    user.is_checked("nothing_found", "answers not checked");
    user.runs(StartBruteForce)
        .is_told("a_brute.py")
        .gets("AC AC");
    user.is_checked("nothing_found", "answers not checked");
    assert!(!user.sees("/check/line").to_string().contains("brute"));
    user.writes("a_brute.py", RIGHT);
    user.until(|it| {
        it.sees("/check/line")
            .to_string()
            .contains("agrees with a_brute.py")
    });
}

#[test]
fn a_generator_that_is_still_the_template_is_left_out() {
    let Some(mut user) = checking(&[("a.py", RIGHT)]) else {
        return;
    };
    user.gets("AC AC")
        .runs(StartGenerator)
        .is_told("a_gen.py")
        .gets("AC AC");
    user.is_checked("nothing_found", "paste the problem's page");
    user.runs(Edit);
    let opened = user.bench.requests.last();
    assert!(matches!(opened, Some(Request::Edit(file, _)) if file.name() == "a_gen.py"));
}

#[test]
fn undefined_behaviour_that_may_be_harmless_is_unsure() {
    let on_cases = in_c("volatile int hash = a * 2000000000;");
    let Some(mut user) = checking(&[DESCRIBED, ("a.c", &on_cases)]).filter(|_| has("cc")) else {
        return;
    };
    user.is_checked(
        "unsure",
        "overflows at line 3 on case a-2, but the output is right",
    );
    let asked = user.is_asked_to_submit();
    assert!(
        asked.starts_with("\"Submit a.c?\" \"the check is unsure"),
        "{asked}"
    );
    user.rewrites("a.c", &in_c("volatile int bit = 1 << a;"))
        .is_checked("unsure", "but the normal build does not crash");
}

#[test]
fn it_says_what_it_could_not_check_runs_at_low_priority_and_gives_way_to_a_save() {
    let tells = format!("{RIGHT}import os, sys\nprint(os.nice(0), file=sys.stderr)\n");
    let Some(mut user) = checking(&[("a.py", &tells)]) else {
        return;
    };
    user.is_checked("nothing_found", "only the cases were checked: paste");
    let usual = user.sees("/cases/0/texts/stderr/text");
    let usual = usual.as_str().unwrap().trim();
    let asserts = format!("{RIGHT}import os\nassert os.nice(0) == {usual}\n");
    user.writes(DESCRIBED.0, DESCRIBED.1)
        .rewrites("a.py", &asserts);
    user.is_checked("failed", "crashes at line 3 when a = 1 (AssertionError");

    let endless = format!("{RIGHT}import os\nwhile os.nice(0) > {usual}: pass\n");
    user.rewrites("a.py", &endless)
        .until(|it| it.sees("/check/is_running") == true);
    assert!(
        user.writes("a.py", WRONG)
            .gets("AC WA")
            .sees("/check")
            .is_null()
    );
}

#[test]
fn a_version_that_is_only_too_slow_becomes_the_brute_force() {
    let settings = "time_limit = '200ms'\ninput = 'a b in 1..1e9'\n";
    let slow = in_c("for (volatile long i = 0; i < 9L * a; i++) {}");
    let files = [("a.problem.toml", settings), ("a.c", &slow)];
    let Some(mut user) = checking(&files).filter(|_| has("cc")) else {
        return;
    };
    user.until(|it| it.sees("/check/line").to_string().contains("too slow"));
    user.rewrites("a.c", &in_c("if (a == 1 && b == 1) a = 7;"));
    user.is_checked("unsure", "differs from the earlier slow version");
    let diff = user.sees("/found/diff");
    assert_eq!([&diff[0]["marked"], &diff[1]["marked"]], ["2", "8"]);
    user.rewrites("a.c", &in_c(""));
    user.is_checked("nothing_found", "; agrees with the earlier slow version on");
}

#[test]
fn a_setting_turns_it_off() {
    let off = ("arbiter.toml", "auto_check = false\n");
    if let Some(mut user) = checking(&[off, DESCRIBED, ("a.py", RIGHT)]) {
        assert!(user.gets("AC AC").sees("/check").is_null());
    }
}

#[test]
fn a_version_that_is_too_slow_on_a_case_is_kept_too() {
    let settings = "time_limit = '200ms'\ninput = 'a b in 1..9'\n";
    let slow = in_c("for (volatile int i = a; i == 20;) {}");
    let files = [("a.problem.toml", settings), ("a.c", &slow)];
    let Some(mut user) = checking(&files).filter(|_| has("cc")) else {
        return;
    };
    user.finds("/cases/1/mark", "TLE");
    user.writes("a.c", &in_c("b += a == 2;"));
    user.is_checked("unsure", "differs from the earlier slow version when a = 2");
}
