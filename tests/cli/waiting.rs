//! Waiting is not idling, and the end of file in a dialogue.

use std::io::Read;
use std::process::Stdio;
use std::time::Duration;

use crate::support::*;

/// Under this limit a run may be idle for 1.4 s.
const LIMIT: &str = "--time-limit 200ms";

fn c(body: &str) -> String {
    format!("#include <stdio.h>\n#include <unistd.h>\nint main(void) {{ int x = 0; {body} }}\n")
}

/// Judges `a.c` against `i.c` or `i.py`.
fn converse(solution: &str, (name, interactor): (&str, &str)) -> Outcome {
    let folder = Folder::new();
    folder.write("a.c", c(solution)).write(name, interactor);
    folder.write("test/1.in", "7\n").write("test/1.out", "7\n");
    folder.run(&format!(
        "judge a.c --interactor {name} {LIMIT} --format json"
    ))
}

const ECHOES: &str = r#"while (scanf("%d", &x) == 1) printf("%d\n", x), fflush(stdout);"#;

#[test]
fn waiting_for_the_interactor_is_not_idling() {
    for (rounds, pause) in [(1, "sleep(2)"), (200, "usleep(10000)")] {
        let interactor = c(&format!(
            r#"for (int i = 0; i < {rounds}; i++) {{
                {pause}; printf("%d\n", i); fflush(stdout);
                if (scanf("%d", &x) != 1 || x != i) return 1;
            }}"#
        ));
        assert_eq!(converse(ECHOES, ("i.c", &interactor)).verdicts(), "a.c AC");
    }
}

#[test]
fn a_side_that_closes_its_output_gives_the_other_the_end_of_file() {
    let sums = r#"int sum = 0; while (scanf("%d", &x) == 1) sum += x; printf("%d\n", sum);"#;
    let closes = c(r#"puts("1 2 3"); fclose(stdout); return scanf("%d", &x) != 1 || x != 6;"#);
    assert_eq!(converse(sums, ("i.c", &closes)).verdicts(), "a.c AC");

    let closes = r#"puts("1 2 3"); fclose(stdout); return scanf("%d", &x) != 1 || x != 6;"#;
    assert_eq!(converse(closes, ("i.c", &c(sums))).verdicts(), "a.c AC");
}

#[test]
fn an_interactor_that_dies_of_the_end_of_file_is_not_blamed() {
    if !has(&["python"]) {
        return;
    }
    let asks = ("i.py", "print(7, flush=True)\nassert input() == '7'\n");
    for (solution, verdict, why) in [
        ("return 3;", "RE", "exit code 3"),
        ("return 0;", "WA", "EOFError"),
        (
            "fclose(stdout); usleep(100000); return 3;",
            "RE",
            "exit code 3",
        ),
        (
            r#"puts("7"); getchar(); getchar(); getchar();"#,
            "TLE",
            "forget to flush",
        ),
        // This it dies of by itself.
        (r#"puts("8");"#, "JE", "AssertionError"),
    ] {
        let outcome = converse(solution, asks).says(why);
        assert_eq!(outcome.verdicts(), format!("a.c {verdict}"));
    }
}

#[test]
fn a_rejection_at_the_end_of_file_does_not_hide_how_the_solution_ends() {
    let reads = c(r#"return scanf("%d", &x) != 1;"#);
    for (end, verdict) in [
        ("return 0;", "WA"),
        ("return 3;", "RE"),
        ("for (volatile int i = 1; i;);", "TLE"),
    ] {
        let solution = format!("fclose(stdout); usleep(100000); {end}");
        assert_eq!(
            converse(&solution, ("i.c", &reads)).verdicts(),
            format!("a.c {verdict}")
        );
    }
}

#[test]
fn a_solution_that_drips_output_is_still_idle() {
    let drips = r#"for (; x < 3000; x++) puts(""), fflush(stdout), usleep(20000);"#;
    let reads = c(r#"return scanf("%d", &x) != 1;"#);
    assert_eq!(converse(drips, ("i.c", &reads)).verdicts(), "a.c TLE");

    let folder = Folder::with_sum();
    folder.write("a.c", c(drips));
    folder
        .run(&format!("judge sum a.c --case sample {LIMIT}"))
        .exits(1)
        .says("idle");
}

#[test]
fn a_slow_reader_of_the_output_does_not_make_it_idle() {
    const LINES: usize = 400_000;
    let folder = Folder::with_sum();
    folder.write(
        "a.c",
        c(&format!(r#"while (x++ < {LINES}) puts("123456789");"#)),
    );
    let mut command = folder.command(&format!("run sum a.c {LIMIT}"));
    let mut run = Running(
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    let (mut stdout, mut rest) = (run.0.stdout.take().unwrap(), Vec::new());
    stdout.read_exact(&mut [0; 10]).unwrap();
    std::thread::sleep(Duration::from_secs(3));
    assert_eq!(stdout.read_to_end(&mut rest).unwrap(), 10 * (LINES - 1));
    assert!(run.0.wait().unwrap().success());
}
