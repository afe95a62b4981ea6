//! Checkers and interactors, by both protocols.

use crate::support::*;

/// Ends as its input file says: an exit code and a message, or `hang`, or `abort`.
const PUPPET: &str = r#"
fn main() {
    let args: Vec<String> = std::env::args().collect();
    let read = |path: &str| std::fs::read_to_string(path).unwrap();
    let orders = read(&args[1]);
    let (code, message) = orders.trim().split_once(' ').unwrap_or((orders.trim(), ""));
    if args[3].ends_with('/') {
        assert_eq!(std::io::read_to_string(std::io::stdin()).unwrap(), orders);
        assert_eq!((&*read(&args[2]), &args[4..]), ("answer\n", &["flag".to_owned()][..]));
        std::fs::write(format!("{}judgemessage.txt", args[3]), message).unwrap();
    } else {
        assert_eq!((read(&args[2]), &*read(&args[3]), args.len()), (orders.clone(), "answer\n", 4));
        eprintln!("{message}");
    }
    match code {
        "hang" => std::thread::sleep(std::time::Duration::from_secs(15)),
        "abort" => std::process::abort(),
        code => std::process::exit(code.parse().unwrap()),
    }
}
"#;

fn checked(check: &str, orders: &[&str]) -> Outcome {
    let folder = Folder::new();
    folder.write(
        "problems/p/problem.toml",
        format!("[check]\nprogram = 'puppet.rs'\ntime_limit = '200ms'\n{check}"),
    );
    folder
        .write("problems/p/puppet.rs", PUPPET)
        .write("solutions/p/echo.rs", ECHO);
    for (index, order) in orders.iter().enumerate() {
        folder.case(&format!("p/{index}"), order, "answer");
    }
    folder.run("judge p --format json")
}

#[test]
fn a_testlib_checker_speaks_by_its_exit_code() {
    let orders = [
        "0 ok",
        "1 wrong answer too big",
        "2 wrong output format",
        "3 FAIL",
        "0 partially correct (5)",
        "7 points 0.5",
        "42",
        "abort",
        "hang",
    ];
    let outcome = checked("mode = 'testlib'", &orders)
        .exits(2)
        .says("\"too big\"")
        .says("no [groups] to give points");
    assert_eq!(
        outcome.case_verdicts(),
        "0 AC, 1 WA, 2 WA, 3 JE, 4 JE, 5 JE, 6 JE, 7 JE, 8 JE"
    );
}

#[test]
fn a_kattis_checker_speaks_by_42_and_43() {
    let outcome = checked(
        "mode = 'kattis'\nargs = ['flag']",
        &["42", "43 too big", "0", "1", "abort"],
    )
    .exits(2)
    .says("\"too big\"");
    assert_eq!(outcome.case_verdicts(), "0 AC, 1 WA, 2 JE, 3 JE, 4 JE");
}

#[test]
fn a_checkers_uncaught_exception_is_not_a_wrong_answer() {
    for (language, file, source) in [
        ("python", "check.py", "raise ValueError"),
        (
            "java",
            "check.java",
            "class C { public static void main(String[] x) { throw new Error(); } }",
        ),
        ("go", "check.go", "package main\nfunc main() { panic(1) }"),
        ("javascript", "check.js", "throw 'a string';"),
        ("rust", "check.rs", "does not compile"),
    ] {
        if has(&[language]) {
            let folder = Folder::with_sum();
            folder.write("solutions/sum/a.rs", SUM).write(file, source);
            assert_eq!(
                folder
                    .run(&format!("judge sum --checker {file} --format json"))
                    .exits(2)
                    .verdicts(),
                "a.rs JE"
            );
        }
    }
}

/// Asks for a number back. It is given the codes for accepting and rejecting; by testlib's
/// protocol it writes the reply down for the checker.
const INTERACTOR: &str = r#"
fn main() {
    let args: Vec<String> = std::env::args().collect();
    let is_kattis = args[3].ends_with('/');
    let order = std::fs::read_to_string(&args[1]).unwrap();
    print!("{order}");
    assert_ne!(order, "break\n");
    let mut reply = String::new();
    std::io::stdin().read_line(&mut reply).unwrap();
    if !is_kattis {
        std::fs::write(&args[2], &reply).unwrap();
    }
    let codes = if is_kattis { [43, 42] } else { [1, 0] };
    std::process::exit(codes[usize::from(reply.starts_with("good"))]);
}
"#;

const TALKER: &str = r#"
fn main() {
    let mut lines = std::io::stdin().lines().map(Result::unwrap);
    let order = lines.next().unwrap();
    match &*order {
        "crash" => std::process::exit(9),
        "mute" => {}
        "wrong-then-crash" | "wrong-then-wait" => println!("bad"),
        _ => println!("good {order}"),
    }
    lines.next();
    match &*order {
        "wrong-then-crash" | "right-then-crash" => std::process::exit(9),
        "wrong-then-wait" => std::thread::sleep(std::time::Duration::from_secs(15)),
        "right-then-chatter" => (0..20_000).for_each(|line| println!("{line}")),
        _ => {}
    }
}
"#;

fn interactive(mode: &str, orders: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.write(
        "problems/p/problem.toml",
        format!("time_limit = '1s'\n[check]\nmode = '{mode}'\ninteractor = 'i.rs'"),
    );
    folder
        .write("problems/p/i.rs", INTERACTOR)
        .write("solutions/p/talker.rs", TALKER);
    for order in orders {
        folder.case(&format!("p/{order}"), order, "good right");
    }
    folder
}

#[test]
fn blame_follows_who_ended_first() {
    let orders = [
        "break",
        "crash",
        "right",
        "right-then-chatter",
        "right-then-crash",
        "wrong-then-crash",
        "wrong-then-wait",
    ];
    for mode in ["kattis", "testlib"] {
        assert_eq!(
            interactive(mode, &orders)
                .run("judge p --format json")
                .case_verdicts(),
            "break JE, crash RE, right AC, right-then-chatter AC, right-then-crash RE, wrong-then-crash WA, wrong-then-wait WA"
        );
    }
}

#[test]
fn a_deadlock_asks_about_flushing_and_shows_the_transcript() {
    interactive("kattis", &["mute"])
        .run("judge p")
        .exits(1)
        .says("TLE")
        .says("did you forget to flush?")
        .says("│ < mute");
}

#[test]
fn what_a_testlib_interactor_writes_down_is_checked_too() {
    assert_eq!(
        interactive("tokens", &["other", "right"])
            .run("judge p --format json")
            .case_verdicts(),
        "other WA, right AC"
    );
    let replaced =
        interactive("tokens", &["other"]).run("judge p --interactor problems/p/i.rs --format json");
    assert_eq!(replaced.case_verdicts(), "other WA");
    let folder = interactive("testlib", &["right"]);
    folder.write("problems/p/no.rs", "fn main() { std::process::exit(1) }");
    folder.write(
        "problems/p/problem.toml",
        folder.read("problems/p/problem.toml") + "\nprogram = 'no.rs'",
    );
    folder
        .run("judge p")
        .exits(1)
        .says("rejected by the checker");
}
