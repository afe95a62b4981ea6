//! `--changed`.

use super::*;

/// A repository with a workspace in `cp/`. Its language has includes and no toolchain, so
/// that what is chosen can be seen without compiling anything.
fn committed() -> Folder {
    let folder = Folder::new();
    let language = r#"[languages.nope]
        extensions = ["nope"]
        compile = "no-such-compiler -I vendor {source}"
        run = "no-such-runner {workspace}/prelude.txt"
        includes = [{ pattern = 'use (\S+)', files = ["$1"] }]"#;
    for (name, text) in [
        ("arbiter.toml", language),
        ("problems/p/problem.toml", ""),
        ("problems/p/statement.md", ""),
        (
            "problems/q/problem.toml",
            "check = { mode = 'testlib', program = 'checker.nope' }",
        ),
        ("problems/q/checker.nope", "use ../../lib/testlib.h"),
        ("testdata/p/1.in", ""),
        ("testdata/p/2.in", ""),
        ("testdata/q/1.in", ""),
        ("solutions/p/a.nope", "use ../../lib/outer.h"),
        ("solutions/p/b.nope", "use acl.h"),
        ("solutions/q/c.nope", "c"),
        ("lib/outer.h", "use inner.h"),
        ("lib/inner.h", ""),
        ("lib/testlib.h", ""),
        ("lib/shared.in", ""),
        ("vendor/acl.h", ""),
    ] {
        folder.write(&format!("cp/{name}"), text);
    }
    std::os::unix::fs::symlink("../../lib/shared.in", folder.path("cp/testdata/q/2.in")).unwrap();
    folder.write(".gitignore", "ignored*\n");
    for command in ["init -q", "add .", "commit -qm start", "branch base"] {
        git(&folder, command);
    }
    folder
}

fn touched(folder: &Folder) -> String {
    paths(&folder.run("-C cp verify --changed base --format json"))
        .join(" ")
        .replace(".nope", "")
}

#[test]
fn a_file_touches_the_solutions_that_depend_on_it() {
    if !has_program("git") {
        return;
    }
    let folder = committed();
    for (file, expected) in [
        ("README.md", ""),
        ("problems/p/statement.md", ""),
        ("vendor/unused.h", ""),
        ("solutions/p/a.nope", "p/a"),
        ("solutions/p/né w.nope", "p/né w"),
        ("solutions/p/ignored.nope", "p/ignored"),
        ("lib/inner.h", "p/a"),
        ("vendor/acl.h", "p/b"),
        ("problems/p/problem.toml", "p/a p/b"),
        ("testdata/p/large/3.in", "p/a p/b"),
        ("problems/q/checker.nope", "q/c"),
        ("lib/testlib.h", "q/c"),
        ("lib/shared.in", "q/c"),
        ("arbiter.toml", "p/a p/b q/c"),
        ("prelude.txt", "p/a p/b q/c"),
    ] {
        let file = format!("cp/{file}");
        let old = std::fs::read_to_string(folder.path(&file)).unwrap_or_default();
        folder.write(&file, old + "\n# edited\n");
        assert_eq!(touched(&folder), expected, "{file}");
        git(&folder, "reset -q --hard");
        git(&folder, "clean -qfdx");
    }
    for (command, expected) in [
        ("rm -q cp/lib/inner.h", "p/a"),
        ("rm -q cp/lib/shared.in", "q/c"),
        ("rm -q cp/testdata/p/2.in", "p/a p/b"),
        ("mv cp/solutions/q/c.nope cp/solutions/p/d.nope", "p/d"),
        ("mv cp/testdata/p/2.in cp/testdata/q/3.in", "p/a p/b q/c"),
    ] {
        git(&folder, command);
        git(&folder, "commit -qm change");
        assert_eq!(touched(&folder), expected, "{command}");
        git(&folder, "reset -q --hard base");
    }

    // What the other branch did after this one left it is no part of the change.
    for command in [
        "switch -q base",
        "rm -q cp/lib/inner.h",
        "commit -qm later",
        "switch -q -",
    ] {
        git(&folder, command);
    }
    assert_eq!(touched(&folder), "");
}

#[test]
fn an_idle_change_succeeds_without_claiming_a_pass() {
    if !has_program("git") {
        return;
    }
    let folder = suite();
    for command in ["init -q", "add .", "commit -qm start"] {
        git(&folder, command);
    }
    folder
        .run("verify --changed HEAD")
        .exits(0)
        .says("no solution is touched")
        .never_says("passed");
    folder
        .run("verify --changed HEAD --format junit")
        .exits(0)
        .says("<skipped");
    folder
        .run("verify --changed HEAD --shard 1/1 --report 1.json")
        .exits(0);
    assert_eq!(
        folder.run("merge 1.json --format json").exits(0).json()["ok"],
        false
    );

    folder.write("solutions/sum/right.rs", ECHO);
    assert_eq!(
        folder
            .run("verify --changed HEAD --format json")
            .exits(1)
            .verdicts(),
        "right.rs WA"
    );
}

#[test]
fn the_revision_is_a_commit_and_never_an_option() {
    if !has_program("git") {
        return;
    }
    let folder = committed();
    for revision in [
        "nope",
        "--output=made",
        "--all",
        "^HEAD",
        "HEAD..HEAD",
        "HEAD:cp",
        "''",
    ] {
        folder
            .run(&format!("-C cp verify --changed={revision}"))
            .exits(2)
            .says("git knows no commit");
    }
    assert!(!folder.files("").iter().any(|file| file.contains("made")));
    suite()
        .run("verify --changed HEAD")
        .exits(2)
        .says("in a git repository");
}
