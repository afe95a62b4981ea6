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
        .run_with_stdin("run solutions/sum/a.c --case sample --debug", "backtrace\n")
        .says("index 2 out of bounds")
        .says("in main () at");
}
