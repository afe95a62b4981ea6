//! Changing cases and settings from the screen.

use super::*;

#[test]
fn cases_are_added_edited_and_deleted_and_all_of_it_is_undone() {
    let folder = lone(RIGHT);
    folder.write("a-2.out", "42\r\n");
    let before = folder.files("");
    let Some(terminal) = Terminal::panel(&folder, "") else {
        return;
    };
    terminal.settles_on("✓ AC 2/2").pastes("5 6\n").pastes("12");
    terminal.shows(" 12").looks_like("form").presses("C-s");
    terminal.settles_on("expected 12, got 11");
    assert_eq!(
        [folder.read("a-3.in"), folder.read("a-3.out")],
        ["5 6\n", "12\n"]
    );
    terminal.presses("y").settles_on("✓ AC 3/3");
    assert_eq!(folder.read("a-3.out"), "11\n");

    terminal.presses("a").types("7 8").presses("C-s");
    terminal.settles_on("? 3/4").looks_like("no_answer");
    terminal
        .presses("Up Up e")
        .types("1")
        .presses("C-s")
        .settles_on("got 142");
    assert_eq!(
        [folder.read("a-2.in"), folder.read("a-2.out")],
        ["120 22\n", "42\r\n"]
    );
    terminal.presses("Y").settles_on("? 3/4");
    terminal.presses("d").settles_on("? 2/3");

    terminal
        .presses("u u u u u u u")
        .shows("there is nothing to undo");
    terminal.settles_on("✓ AC 2/2");
    assert_eq!(folder.files(""), before);
    assert_eq!(
        [folder.read("a-2.in"), folder.read("a-2.out")],
        ["20 22\n", "42\r\n"]
    );
}

#[test]
fn a_change_made_meanwhile_is_never_overwritten() {
    let folder = lone(RIGHT);
    let Some(terminal) = Terminal::panel(&folder, "") else {
        return;
    };
    terminal
        .settles_on("✓ AC 2/2")
        .presses("e")
        .types("9")
        .shows("91 2");
    folder.write("a-1.in", "2 1\n");
    terminal
        .presses("C-s")
        .shows("a-1.in has changed meanwhile");
    terminal.presses("C-s").settles_on("✗ WA 2/3");
    assert_eq!(
        [folder.read("a-1.in"), folder.read("a-3.in")],
        ["2 1\n", "91 2\n"]
    );

    folder.write("a-3.out", "93\n");
    terminal
        .settles_on("✓ AC 3/3")
        .presses("u")
        .shows("a-3.out has changed meanwhile");
    assert_eq!(
        [folder.read("a-3.in"), folder.read("a-3.out")],
        ["91 2\n", "93\n"]
    );
}

#[test]
fn the_output_of_a_crash_is_no_answer() {
    let folder = lone("print(7, flush=True)\nraise SystemExit(1)\n");
    let Some(terminal) = Terminal::panel(&folder, "") else {
        return;
    };
    terminal
        .settles_on("✗ RE")
        .presses("y")
        .shows("no output to trust");
    assert_eq!(folder.read("a-1.out"), "3\n");
}

#[test]
fn settings_are_saved_with_their_comments() {
    let folder = lone("print('yes', sum(map(int, input().split())) + 1e-4)\n");
    folder
        .write("a-1.out", "YES 3.0\n")
        .write("a-2.out", "YES 42.0\n");
    let Some(terminal) = Terminal::panel(&folder, "") else {
        return;
    };
    terminal
        .settles_on("expected YES")
        .presses("c")
        .settles_on("expected 3.0");
    terminal
        .presses("t")
        .types("tiny")
        .presses("Enter")
        .shows("a number such as 1e-6");
    terminal
        .presses("C-w")
        .types("1e-3")
        .presses("Enter")
        .settles_on("✓ AC 2/2");
    terminal
        .presses("l")
        .shows("20s 256MiB")
        .looks_like("prompt");
    terminal
        .types("25 s, 512 MB")
        .presses("Enter")
        .settles_on("25 s · 512 MiB");
    assert_eq!(
        folder.read("a.problem.toml"),
        "time_limit = \"25s\" # generous\nmemory_limit = \"512MiB\"\n\n[check]\nignore_case = true\ntolerance = 0.001\n"
    );
    folder.run("judge a.py").exits(0);

    terminal
        .presses("K")
        .settles_on("started a checker in a.checker.py");
    let with_checker = folder.read("a.problem.toml");
    terminal.presses("t").shows("this problem has a checker");

    assert_eq!(folder.read("a.problem.toml"), with_checker);
}

#[test]
fn cphs_tests_are_edited_in_its_own_file() {
    const PROB: &str = ".cph/.b.py_0123abcd.prob";
    let folder = Folder::new();
    let test = |id, input, output| json!({"id": id, "input": input, "output": output});
    let prob = |tests| json!({"name": "B", "timeLimit": 20_000, "group": "kept", "tests": tests});
    let original = prob([test(7, "1 2", "3"), test(9, "4 4", "")]).to_string();
    folder.write(PROB, &original).write("b.py", RIGHT);
    let Some(terminal) = Terminal::panel(&folder, "") else {
        return;
    };
    terminal
        .settles_on("? 1/2")
        .presses("y")
        .settles_on("✓ AC 2/2");
    terminal
        .pastes("5 5")
        .pastes("10")
        .presses("C-s")
        .settles_on("✓ AC 3/3");
    terminal.presses("Home d").settles_on("✓ AC 2/2");
    assert_eq!(
        folder.read(PROB).parse::<Value>().unwrap(),
        prob([test(9, "4 4", "8\n"), test(10, "5 5\n", "10\n")])
    );
    terminal.presses("u u u").settles_on("? 1/2");
    assert_eq!(folder.read(PROB), original);
}
