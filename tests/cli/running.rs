//! `run`.

use crate::support::*;

#[test]
fn output_is_passed_through_and_the_verdict_goes_to_stderr() {
    let folder = Folder::with_sum();
    folder
        .write("solutions/sum/a.rs", SUM)
        .write("elsewhere/b.rs", ECHO);
    assert_eq!(
        folder
            .run("run solutions/sum/a.rs --case sample")
            .exits(0)
            .says("AC")
            .stdout,
        "3\n"
    );
    assert_eq!(
        folder
            .run_with_stdin("run solutions/sum/a.rs", "5 6")
            .exits(0)
            .stdout,
        "11\n"
    );
    assert_eq!(
        folder
            .run("run sum elsewhere/b.rs --case sample")
            .exits(1)
            .says("expected 3, got 1")
            .stdout,
        "1 2\n"
    );
    folder
        .run_with_stdin("run solutions/sum/a.rs", "x")
        .exits(1)
        .says("RE")
        .says("solutions/sum/a.rs:3: cause")
        .never_says("arbiter_main");
    folder
        .run("run solutions/sum/a.rs --case '*'")
        .exits(2)
        .says("several cases");
}

#[test]
fn debug_opens_the_debugger_at_the_crash() {
    if !has(&["c"]) || !has_program("gdb") {
        return;
    }
    let folder = Folder::with_sum();
    let source = "#include <stdio.h>\nint main(void) {\n    int a, b, v[2];\n    scanf(\"%d%d\", &a, &b);\n    return v[b];\n}";
    folder.write("solutions/sum/a.c", source);
    folder
        .run_with_stdin("run solutions/sum/a.c --case sample --debug", "print b\n")
        .says("index 2 out of bounds")
        .says("$1 = 2")
        .says("in main () at")
        .says("solutions/sum/a.c:5")
        .never_says("arbiter_main");
}

#[test]
fn the_debugger_stops_at_main_if_nothing_crashes() {
    if !has(&["c"]) || !has_program("gdb") {
        return;
    }
    let folder = Folder::with_sum();
    let source = "#include <stdio.h>\n#include \"lib.h\"\nint main(void) {\n    int a, b;\n    scanf(\"%d%d\", &a, &b);\n    return add(a, b) - 3;\n}";
    folder.write(
        "my dir/lib.h",
        "int add(int a, int b) {\n    return a + b;\n}",
    );
    folder.write("my dir/a.c", source);
    let commands = "break a.c:6\nbreak lib.h:2\ncontinue\ncontinue\n";
    let mut command = folder.command("run sum --case sample --debug");
    folder.write("commands", commands);
    let commands = std::fs::File::open(folder.path("commands")).unwrap();
    Outcome::of(command.arg("my dir/a.c").stdin(commands))
        .says("Temporary breakpoint 1, main () at")
        .says("my dir/a.c:6")
        .says("add (a=1, b=2) at")
        .says("my dir/lib.h:2")
        .never_says("arbiter_main");
}

#[test]
fn a_failed_assertion_names_only_the_users_file() {
    if !has(&["c"]) {
        return;
    }
    let folder = Folder::with_sum();
    folder.write(
        "mine.c",
        "#include <assert.h>\nint main(void) {\n    assert(1 > 2);\n}",
    );
    let flags = ["", "--sanitize"]
        .into_iter()
        .chain(has_program("gdb").then_some("--debug"));
    for flag in flags {
        folder
            .run_with_stdin(&format!("run sum mine.c --case sample {flag}"), "")
            .says("mine.c:3")
            .never_says("SIGSEGV")
            .never_says("arbiter_");
    }
}

#[test]
#[ignore = "needs lldb"]
fn lldb_takes_the_place_of_a_missing_gdb() {
    if !has(&["c"]) || !has_program("lldb") {
        return;
    }
    let folder = Folder::with_sum();
    std::fs::create_dir(folder.path("bin")).unwrap();
    let path = std::env::var_os("PATH").unwrap();
    for tool in ["gcc", "as", "ld", "lldb"] {
        let mut places = std::env::split_paths(&path).map(|it| it.join(tool));
        let link = folder.path(&format!("bin/{tool}"));
        std::os::unix::fs::symlink(places.find(|it| it.exists()).unwrap(), link).unwrap();
    }
    for (check, stop) in [("a > 5", "signal SIGABRT"), ("a < 5", "breakpoint")] {
        let source = format!(
            "#include <assert.h>\n#include <stdio.h>\nint main(void) {{ int a; scanf(\"%d\", &a); assert({check}); }}"
        );
        folder.write("mine.c", source);
        let mut command = folder.command("run sum mine.c --case sample --debug");
        Outcome::of(command.env("PATH", folder.path("bin")))
            .says(stop)
            .says("main at mine.c:3")
            .never_says("arbiter_");
    }
}

#[test]
fn the_debugger_stops_at_a_panic() {
    if has_program("gdb") {
        Folder::with_sum()
            .write(
                "a.rs",
                "fn main() {\n    let seven = 7;\n    panic!(\"{seven}\");\n}",
            )
            .run_with_stdin("run sum a.rs --case sample --debug", "print seven\n")
            .says("$1 = 7")
            .says("main () at")
            .says("a.rs:3")
            .never_says("arbiter_");
    }
}

#[test]
fn python_has_a_debugger() {
    if !has(&["python"]) {
        return;
    }
    let folder = Folder::with_sum();
    folder.write("lib.py", "def share(a, b):\n    return a // b\n");
    let debug = |last: &str, commands: &str| {
        let source = format!("import lib\na, b = map(int, open(0).read().split())\n{last}\n");
        folder
            .write("a.py", source)
            .run_with_stdin("run sum a.py --case sample --debug", commands)
            .never_says("arbiter_main")
    };
    debug(
        "print(lib.share(a, b))",
        "break lib.py:2\ncontinue\np a * 100 + b\nwhere\n",
    )
    .says("a.py(1)<module>()")
    .says("-> return a // b")
    .says("102")
    .says("a.py(3)<module>()")
    .never_says("bdb.py");
    debug("print(lib.share(a, b - 2))", "p a * 100 + b + 7\n")
        .says("ZeroDivisionError")
        .says("lib.py(2)share()")
        .says("107");
}
