//! The key that submits: to a site, by way of the clipboard or the extension, or to a practice contest.

use super::terminal::Terminal;
use super::{RIGHT, WRONG, lone};
use crate::scores::{GROUPS, right_if, twice};
use crate::submitting::{CODEFORCES, FROM_EXTENSION, ask, free_port};
use crate::support::*;

#[test]
fn submitting_asks_first_and_says_if_it_does_not_pass() {
    let folder = lone(WRONG);
    // Whichever clipboard program is looked for first, it is this one.
    folder.write("bin/pbcopy", "#!/bin/sh\ncat > \"${0%/bin/*}/copied\"\n");
    let Some(terminal) = Terminal::with_shell(&folder, [80, 12]) else {
        return;
    };
    terminal.types("chmod +x bin/*; PATH=$PWD/bin:$PATH; unset SSH_TTY SSH_CLIENT SSH_CONNECTION");
    terminal
        .presses("Enter")
        .start("")
        .settles_on("✗ WA 1/2")
        .presses("S");
    terminal
        .shows("although it does not pass")
        .presses("C-c")
        .shows("q quit");
    folder.write("a.py", RIGHT);
    terminal
        .settles_on("✓ AC 2/2")
        .presses("S")
        .shows("Submit a.py?");
    assert!(!folder.path("copied").exists());
    terminal.presses("Enter").shows("a.py is on the clipboard");
    assert_eq!(folder.read("copied"), RIGHT);

    // The verdict is on the text that was sent.
    folder.write("a.py", WRONG);
    terminal
        .settles_on("✗ WA 1/2")
        .shows("A accepted  W rejected");
    terminal.presses("W").types("tle 4").presses("Enter");
    terminal.shows("✗ site: time limit exceeded on test 4, for another version");
    folder.write("a.py", RIGHT);
    terminal.settles_on(" A ✓ TLE 4").lacks("another version");
    terminal
        .presses("A")
        .shows("★ site: accepted")
        .shows(" A ★");
    terminal.presses("C").shows("1/1 accepted").presses("Enter");
    terminal.settles_on("✓ AC 2/2");
}

#[test]
fn a_practice_contest_has_a_clock_and_a_score_and_hides_its_cases() {
    let folder = Folder::with_sum();
    folder.write("problems/sum/problem.toml", "time_limit = 20\n");
    folder.run("practice start sum --lang python").exits(0);
    folder.write("practice/1/A.py", WRONG);
    let Some(terminal) = Terminal::panel(&folder, "") else {
        return;
    };
    terminal
        .settles_on("✓ AC 1/1")
        .presses("S")
        .shows("Submit A.py?");
    terminal
        .presses("Enter")
        .settles_on("wrong answer on case 2");
    terminal.shows(" A ✗1").looks_like("practice");
    terminal.presses("d").shows("cannot change");
    // No submission is judged on the contestant's own cases, right or wrong.
    terminal
        .pastes("5 6")
        .pastes("12")
        .presses("C-s")
        .settles_on("expected 12, got 1");
    folder.write("practice/1/A.py", RIGHT);
    terminal.settles_on("expected 12, got 11");
    folder.run("judge practice/1/A.py").exits(1).says("A-1");
    terminal.presses("S Enter").shows("1/1 solved · penalty 2");
    terminal.lacks("big");
    folder.run("practice finish").exits(0);
    terminal.settles_on("✗ WA 2/3").shows("big");
}

#[test]
fn over_ssh_the_terminal_gets_a_copy_and_the_extension_gets_one() {
    let source = format!("# problem: {CODEFORCES}\n{RIGHT}");
    let (folder, port) = (lone(&source), free_port());
    let Some(terminal) = Terminal::with_shell(&folder, [80, 12]) else {
        return;
    };
    // Not knowing of tmux, it asks in the way that any terminal takes.
    terminal.ask(&["set-option", "-g", "set-clipboard", "on"]);
    let remote = format!("env -u TMUX SSH_TTY=1 BROWSER=true ARBITER_SUBMIT_PORT={port}");
    terminal
        .types(&format!("{remote} \"$A\" live --port {port}"))
        .presses("Enter");
    terminal
        .settles_on("✓ AC 2/2")
        .presses("S")
        .shows("Submit a.py?");
    let asked = || ask(port, FROM_EXTENSION).unwrap().1;
    const NOTHING: &str = r#"{"empty":true}"#;
    assert_eq!(asked(), NOTHING);

    terminal.presses("Enter");
    let mut job = String::new();
    eventually("it is offered", || {
        job = asked();
        job != NOTHING
    });
    let job: serde_json::Value = serde_json::from_str(&job).unwrap();
    assert_eq!(
        (&job["problemName"], &job["sourceCode"]),
        (&"4A".into(), &source.clone().into())
    );
    terminal.shows("cph-submit has taken");
    assert_eq!(asked(), NOTHING);
    assert_eq!(terminal.ask(&["show-buffer"]), source);
}

#[test]
fn scores_show_by_group_and_an_ioi_contest_adds_up_the_best() {
    let folder = twice(&format!("time_limit = 20\n{GROUPS}"));
    folder.write("solutions/twice/a.py", right_if("n < 10", ""));
    let Some(terminal) = Terminal::with_shell(&folder, [80, 24]) else {
        return;
    };
    terminal
        .start("")
        .settles_on("score 30/100")
        .shows("groups: small 30/30 · large 0/70");
    terminal.presses("q").shows("shell>");

    folder.run("practice start twice --lang python").exits(0);
    folder.write("practice/1/A.py", right_if("n < 10", ""));
    terminal
        .start("")
        .settles_on("✓ AC 1/1")
        .shows(" 0 of 100 points");
    terminal.presses("S").shows("Submit A.py?").presses("Enter");
    terminal
        .shows(" 30 of 100 points")
        .shows(" A ✗ 30")
        .lacks("penalty");
}

#[test]
fn only_the_first_submission_waits_for_an_extension_that_is_not_there() {
    let (folder, port) = (
        lone(&format!("# problem: {CODEFORCES}\n{RIGHT}")),
        free_port(),
    );
    let Some(terminal) = Terminal::with_shell(&folder, [200, 30]) else {
        return;
    };
    let remote = format!("env SSH_TTY=1 BROWSER=true ARBITER_SUBMIT_PORT={port}");
    terminal
        .types(&format!("{remote} \"$A\" live --port 0"))
        .presses("Enter");
    let submit = || {
        terminal
            .presses("S")
            .shows("Submit a.py?")
            .lacks("codeforces.com");
        terminal.presses("Enter").shows("codeforces.com")
    };
    terminal.settles_on("✓ AC 2/2");
    submit().shows("did not ask for it");
    submit().lacks("did not ask for it");
}
