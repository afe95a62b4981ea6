//! `live`, used as a contestant would: the real binary in a real terminal. Each test talks only to
//! the listener that it started, on a port that the system chose.

mod editing;
mod showing;
mod submitting;
mod terminal;

use serde_json::{Value, json};

pub use self::terminal::Terminal;
use crate::import::task;
use crate::support::*;

pub const RIGHT: &str = "print(sum(map(int, input().split())))\n";
pub const WRONG: &str = "print(sum(map(int, input().split())) % 10)\n";
pub const PAGE: &str = "7. Add Two\nReturn the sum.\n\nExample 1:\n\nInput: a = 1, b = 2\nOutput: 3\n\nConstraints:\n\n0 <= a, b <= 100\n";
pub const CODE: &str =
    "class Solution:\n    def add(self, a: int, b: int) -> int:\n        return a + b\n";

/// `a.py` and two cases, of which [`WRONG`] fails the second.
pub fn lone(source: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a-1.in", "1 2\n").write("a-1.out", "3\n");
    folder.write("a-2.in", "20 22\n").write("a-2.out", "42\n");
    folder.write("a.problem.toml", "time_limit = \"20s\" # generous\n");
    folder.write("a.py", source);
    folder
}

fn contest() -> [Value; 3] {
    ["A. Sum", "C. Sum */ Again", "B. Generator"].map(|name| {
        let mut task = task(name, &format!("https://judge.example/{}", &name[..1]));
        (task["batch"]["size"], task["timeLimit"]) = (json!(3), json!(20_000));
        task
    })
}

#[test]
fn without_a_terminal_it_says_so() {
    lone(RIGHT).run("live").exits(2).says("needs a terminal");
}

#[test]
fn a_save_in_a_language_that_is_lacking_is_named() {
    let folder = lone(RIGHT);
    let Some(terminal) = Terminal::panel(&folder, "") else {
        return;
    };
    terminal.settles_on("✓ AC 2/2");
    folder.write("b.rb", "puts 3");
    terminal.shows("b.rb is in no known language");
}

#[test]
fn a_contest_goes_from_the_green_plus_to_a_pass_with_no_command() {
    let folder = Folder::new();
    folder.write("templates/a.py", "# $title$\n");
    let editor = "--lang python --editor 'sh -c \"echo $0 >> opened\"'";
    let Some(terminal) = Terminal::panel(&folder, &editor.replace("$0", "\\$0")) else {
        return;
    };
    terminal.looks_like("welcome").receives(&contest());
    terminal.settles_on(" A ·  B ·  C · ");
    terminal.shows("Write the solution").looks_like("received");
    eventually("the editor opens", || folder.path("opened").exists());

    assert_eq!(folder.read("a-sum/a-sum.py"), "# A. Sum\n");
    folder.write("a-sum/a-sum.py", RIGHT);
    terminal.settles_on("✓ AC 1/1");
    folder.write("b-generator/main.py", "print(4)\n");
    terminal
        .settles_on("expected 3, got 4")
        .looks_like("contest");
    terminal.presses("Right").settles_on("C. Sum */ Again");
    terminal.presses("1").settles_on("✓ AC 1/1  a-sum.py");

    // Clicking again goes to the problem, and loses nothing.
    terminal.presses("3").settles_on("c-sum-again.py");
    let mut again = task("A. Sum", "https://judge.example/A");
    again["batch"] = json!({"id": "2", "size": 1});
    terminal.receives(&[again]);
    terminal.settles_on("✓ AC 1/1  a-sum.py");
    eventually("the editor opens again", || {
        folder.read("opened").lines().count() == 2
    });
    assert!(
        folder
            .read("opened")
            .lines()
            .all(|it| it.ends_with("/a-sum/a-sum.py"))
    );
    terminal.presses("q").is_restored().shows("ended 0");
    assert_eq!(terminal.temporary_files(), [""; 0]);
    folder.run("judge a-sum/a-sum.py").exits(0);
}

#[test]
fn in_a_workspace_a_contest_is_kept_apart_and_starts_from_the_template() {
    let folder = Folder::with_sum();
    folder.write("solutions/sum/main.py", RIGHT);
    folder.write("templates/mine.py", "# $title$ | $url$ | $date$\n");
    let Some(terminal) = Terminal::panel(&folder, "--editor 'cp {file} opened-{line}'") else {
        return;
    };
    terminal.settles_on("✓ AC 2/2").receives(&contest());
    terminal.settles_on(" A ·  B ·  C · ").lacks(" sum ");
    let started = folder.read("solutions/c-sum-again/main.py");
    let (start, date) = started.rsplit_once(" | ").unwrap();
    assert_eq!(start, "# C. Sum * / Again | https://judge.example/C");
    assert!(date.trim().parse::<jiff::civil::Date>().is_ok(), "{date}");
    eventually("the editor opens", || folder.path("opened-1").exists());

    // A verdict outlasts the screen, but not a change to what it rests on.
    folder.write("solutions/a-sum/main.py", RIGHT);
    terminal.settles_on("✓ AC 1/1").presses("q").shows("shell>");
    terminal
        .start("c-sum-again")
        .settles_on("C. Sum")
        .shows(" A ✓  B ·  C · ");
    folder.write("testdata/a-sum/sample-1.out", "4\n");
    terminal.presses("Left").shows(" A ·  B ·  C · ");
}

#[test]
fn the_check_runs_by_itself_and_submitting_shows_its_finding() {
    let folder = lone(RIGHT);
    let Some(terminal) = Terminal::with_shell(&folder, [80, 12]) else {
        return;
    };
    let divides = "a, b = map(int, input().split())\nprint(a + b + 0 // a)\n";
    folder
        .write("a.py", divides)
        .write("a.problem.toml", "input = 'a b in 0..99'");
    terminal
        .start_checking("")
        .shows("✗ check: crashes at line 2 when a = 0 (ZeroDivisionError")
        .shows("n save case")
        .presses("S")
        .shows("although it fails on another input?")
        .shows("the check found: crashes at line 2");
}

#[test]
fn import_asks_for_a_page_and_then_for_its_code() {
    let folder = Folder::with_sum();
    let Some(terminal) = Terminal::with_shell(&folder, [80, 40]) else {
        return;
    };
    terminal.types("\"$A\" import -").presses("Enter");
    terminal
        .shows("Paste a problem's page")
        .pastes(PAGE)
        .presses("C-d");
    terminal
        .shows("Paste the site's stub")
        .pastes(CODE)
        .presses("C-d");
    terminal.shows("next:").is_restored().shows("ended 0");
    folder.run("judge add-two").exits(0).says("1/1");
}

#[test]
fn the_terminal_is_restored_after_a_suspend_an_editor_and_ctrl_c() {
    let folder = lone(RIGHT);
    folder.write(
        "vi",
        "#!/bin/sh\nprintf 'editing> '; read -r line; echo \"$line\" > \"$1\"\n",
    );
    Outcome::of(&mut shell("chmod +x vi", folder.root())).exits(0);
    let Some(terminal) = Terminal::panel(&folder, "--editor ./vi") else {
        return;
    };
    terminal.settles_on("✓ AC 2/2").presses("C-z").is_restored();
    terminal
        .types("clear; fg")
        .presses("Enter")
        .settles_on("✓ AC 2/2");
    terminal
        .presses("o")
        .shows("editing>")
        .types("print(3)")
        .presses("Enter");
    terminal.settles_on("✗ WA 1/2");
    terminal.presses("C-c").is_restored().shows("ended 130");
}

#[test]
fn a_tick_goes_when_the_users_own_settings_change() {
    let (folder, settings) = (lone(RIGHT), Folder::new());
    folder.write("b.py", WRONG);
    let Some(terminal) = Terminal::with_shell(&folder, [80, 12]) else {
        return;
    };
    let own = format!("export XDG_CONFIG_HOME='{}'", settings.root().display());
    terminal.types(&own).presses("Enter").start("a.py");
    terminal.settles_on("✓ AC 2/2").presses("Right");
    terminal.settles_on("b.py").shows(" A ✓ ");
    settings.write("arbiter/arbiter.toml", "memory_limit = '77MiB'\n");
    terminal.shows(" A · ");
}

#[test]
fn opening_the_editor_runs_nothing_of_the_folders() {
    let folder = lone(RIGHT);
    for name in ["cp", "env", "sh"] {
        folder.write(name, "#!/bin/sh\n: > ran\n");
    }
    folder.write("+$(cp).py", RIGHT);
    let Some(terminal) = Terminal::with_shell(&folder, [200, 12]) else {
        return;
    };
    terminal
        .types("chmod +x cp env sh; PATH=.::$PATH")
        .presses("Enter");
    let editors = [
        ("cp {file} opened", None),
        ("env cp {file} opened", None),
        (
            "sh -c \"cp {file} opened\"",
            Some("a shell could run its name"),
        ),
    ];
    for (editor, refusal) in editors {
        terminal
            .start(&format!("+*.py --editor '{editor}'"))
            .presses("o");
        match refusal {
            Some(refusal) => _ = terminal.shows(refusal),
            None => eventually("it opens", || {
                std::fs::remove_file(folder.path("opened")).is_ok()
            }),
        }
        terminal.presses("q").shows("shell>");
    }
    folder.write("arbiter.toml", "editor = './sh'\n");
    terminal
        .start("")
        .presses("o")
        .shows("this folder is not trusted");
    assert!(!folder.path("ran").exists());
}
