//! Code as people write it for the sites: new standards, crates, libraries, folders, debug macros.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::*;

fn answering_3() -> Folder {
    let folder = Folder::new();
    folder
        .write("test/1.in", "1 2\n")
        .write("test/1.out", "3\n");
    folder
}

#[test]
fn old_and_new_standards_both_build() {
    let folder = answering_3();
    let chain = "fn main() { if let Some(x) = Some(3) && x > 0 { print!(\"{x}\"); } }";
    folder
        .write("new.rs", chain)
        .write("old.rs", "fn main() { let gen = 3; print!(\"{gen}\"); }")
        .run("judge new.rs old.rs")
        .exits(0);
    folder
        .write("new.rs", chain.replace("x > 0", "oops"))
        .run("judge new.rs")
        .says("oops")
        .never_says("2024");
    if has(&["cpp"]) {
        let main = |body| format!("int main() {{ __builtin_printf(\"%d\", {body}); }}");
        folder
            .write(
                "new.cpp",
                format!("#if __cplusplus > 202002L\n{}\n#endif", main("3")),
            )
            .write(
                "old.cpp",
                format!("// std: c++14\n{}", main("__cplusplus == 201402L ? 3 : 0")),
            )
            .run("judge new.cpp old.cpp")
            .exits(0);
    }
}

#[test]
fn an_edit_costs_one_compile_in_the_standard_that_fits() {
    // Each compile leaves a mark in the shared folder, and the program prints how many there are.
    let script = "echo >> $0/marks; [ $1 = new ] && echo echo $(wc -l < $0/marks) > $2";
    let folder = Folder::new();
    let settings = format!(
        "[languages.toy]\nextensions = ['toy']\nstandards = ['old', 'new']\nrun = 'sh {{exe}}'\n\
         compile = ['sh', '-c', '{script}', '{{cache}}', '{{standard}}', '{{exe}}']"
    );
    folder.write("arbiter.toml", settings);
    for (edit, compiles) in [("first", "2\n"), ("second", "3\n")] {
        let mut run = folder.write("a.toy", edit).command("run a.toy");
        let outcome = Outcome::of(run.env("ARBITER_CACHE_DIR", folder.path("cache")));
        assert_eq!(outcome.exits(0).stdout, compiles);
    }
}

#[test]
fn a_compile_error_says_what_is_missing() {
    let folder = answering_3();
    folder
        .write("a.rs", "use proconio::input;\nfn main() {}")
        .run("judge a.rs")
        .exits(1)
        .says("crates = \"atcoder\"");
    let script = "#!/bin/sh\n[ $1 = --version ] && echo \"g++ (GCC) $(cat \"$0.version\")\" && exit\n\
        echo 'a.cpp:1:10: fatal error: print: No such file or directory'; exit 1";
    folder
        .write(
            "arbiter.toml",
            "[languages.cpp]\ncompile = 'tools/cc {source}'",
        )
        .write("tools/cc", script)
        .write("a.cpp", "#include <print>");
    fs::set_permissions(folder.path("tools/cc"), fs::Permissions::from_mode(0o755)).unwrap();
    for (version, is_old) in [("12.2.0", true), ("14.1.0", false)] {
        let outcome = folder
            .write("tools/cc.version", version)
            .run("judge a.cpp")
            .exits(1);
        assert_eq!(
            outcome.stdout.contains("std::print needs GCC 14"),
            is_old,
            "{}",
            outcome.stdout
        );
    }
}

const MANIFEST: &str =
    "[package]\nname = 'round'\nversion = '0.1.0'\nedition = '2021'\n[workspace]\n";
const SUITE: &str = "---\ntype: Batch\ntimelimit: 2s 500ms\nmatch:\n  Float:\n    relative_error: ~\n    \
    absolute_error: 1e-2\ncases:\n  - name: one\n    in: |\n      1 2\n    out: |\n      3.001\n\
    extend:\n  - type: Text\n    path: ./a\n    in: /in/*.txt\n    out: /out/*.txt\n";

/// The crate is one of the judge's own dependencies, so it is here without any network.
#[test]
fn a_cargo_package_gives_its_crates_and_its_tests() {
    let folder = Folder::new();
    let source = "fn main() { print!(\"{}\", strsim::levenshtein(round::WORD, \"\")); }";
    folder
        .write(
            "Cargo.toml",
            format!("{MANIFEST}[dependencies]\nstrsim = '0.11'"),
        )
        .write("src/lib.rs", "pub const WORD: &str = \"abc\";")
        .write("src/bin/a.rs", source)
        .write("testcases/a.yml", SUITE)
        .write("testcases/a/in/full.txt", "")
        .write("testcases/a/out/full.txt", "3.1");
    let outcome = folder.run("judge src/bin/a.rs --format json");
    assert_eq!(
        outcome.case_verdicts(),
        "one AC, full WA",
        "{}",
        outcome.stdout
    );
    assert_eq!(outcome.json()["problems"][0]["time_limit_ms"], 2500.0);
}

#[test]
fn a_manifest_that_came_with_a_problem_is_never_given_to_cargo() {
    let folder = Folder::new();
    let package = "submissions/accepted/a";
    folder
        .write("problem.yaml", "name: Three\nlimits: { time_limit: 2 }")
        .write("data/secret/1.in", "")
        .write("data/secret/1.ans", "3")
        .write(&format!("{package}/Cargo.toml"), MANIFEST)
        .write(&format!("{package}/src/lib.rs"), "pub const N: u8 = 3;")
        .write(
            &format!("{package}/src/main.rs"),
            "fn main() { print!(\"{}\", round::N); }",
        );
    let outcome = folder.run("verify . --time-limit 2s --format json");
    assert_eq!(outcome.solutions()[0]["verdict"], "CE");
    assert!(!folder.path(&format!("{package}/Cargo.lock")).exists());
}

#[test]
fn java_finds_classes_beside_the_source_and_leaves_other_solutions_alone() {
    if has(&["java"]) {
        let main = "import java.util.*;\nimport util.One;\npublic class Main { public static void main(String[] x) {\n\
            int B = new Stack<Integer>().size(); System.out.print(One.N + Two.N + B); } }";
        answering_3()
            .write("Main.java", main)
            .write(
                "util/One.java",
                "package util; public class One { public static int N = 1; }",
            )
            .write("Two.java", "class Two { static int N = 2; }")
            .write("B.java", "class B { unfinished")
            .write(
                "Stack.java",
                "class Stack { public static void main(String[] x) {} }",
            )
            .run("judge Main.java --time-limit 10s")
            .exits(0);
    }
}

#[test]
fn pythonpath_may_hold_the_tests_and_does_not_give_them_away() {
    if !has(&["python"]) {
        return;
    }
    let folder = Folder::new();
    let answer = folder.path("round/test/1.out");
    folder
        .write("mine/three.py", "N = 3")
        .write("round/test/1.in", "")
        .write("round/test/1.out", "3")
        .write("round/a.py", "from mine.three import N\nprint(N)")
        .write("round/peek.py", format!("print(open({answer:?}).read())"));
    let judge = |file| Outcome::of(folder.command(file).env("PYTHONPATH", "."));
    judge("judge round/a.py").exits(0);
    let peeked = judge("judge round/peek.py --format json");
    if peeked.json()["containment"]["landlock"] == true {
        assert_eq!(peeked.verdicts(), "peek.py RE");
    }
}

#[test]
fn a_folder_is_one_solution_if_it_is_one_program() {
    if !has(&["c", "python"]) {
        return;
    }
    let folder = Folder::new();
    let main = "#include <stdio.h>\nint n(void);\nint main(void) { printf(\"%d\", n()); }";
    for top in ["solutions/three/parts", "elsewhere/parts"] {
        folder
            .write(&format!("{top}/main.c"), main)
            .write(&format!("{top}/n.c"), "int n(void) { return 3; }");
    }
    folder
        .write("arbiter.toml", "")
        .case("three/1", "", "3")
        .write(
            "solutions/three/script/main.py",
            "# expect: WA\nimport n\nprint(n.N)",
        )
        .write("solutions/three/script/n.py", "N = 4")
        .write("solutions/three/group/main.py", "print(3)")
        .write("solutions/three/group/other.py", "print(3)");
    assert_eq!(
        folder.run("verify --format json").exits(0).verdicts(),
        "group/main.py AC, group/other.py AC, parts AC, script WA"
    );
    folder.run("judge three elsewhere/parts").exits(0);
    let own = folder.run("judge solutions/three/parts --format json");
    assert_eq!(own.verdicts(), "parts AC");
    folder
        .write("elsewhere/parts/test/1.in", "")
        .write("elsewhere/parts/test/1.out", "3")
        .run("judge elsewhere/parts/")
        .exits(0);
}

const TEMPLATE: &str = r#"#include <stdio.h>
#ifdef LOCAL
#include "debug.h"
#else
#define first(x)
#endif
int main(void) {
#ifndef ONLINE_JUDGE
    freopen("input.txt", "r", stdin);
    freopen("/nowhere/output.txt", "w", stdout);
    fputs("second style\n", stderr);
#endif
    int a = 0, b = 0;
    scanf("%d%d", &a, &b);
    first(b);
    printf("%d\n", a * b);
}"#;

#[test]
fn a_failure_shows_what_the_debug_macros_print() {
    if !has(&["c"]) {
        return;
    }
    let folder = answering_3();
    folder.write("a.c", TEMPLATE).write(
        "debug.h",
        r#"#define first(x) fprintf(stderr, #x " = %d\n", x)"#,
    );
    let events = folder.run("judge a.c --format ndjson").exits(1);
    events.says(r#""debug_output":["second style","b = 2"]"#);
    folder.run("judge a.c").says("│ b = 2");
    folder
        .run("judge a.c --local")
        .exits(1)
        .says("got 2")
        .says("--case 1 --local");
    assert_eq!(
        folder.run("run a.c --case 1 --local").says("b = 2").stdout,
        "2\n"
    );

    folder.write("debug.h", "oops");
    folder
        .run("judge a.c")
        .says("got 2")
        .says("the local build does not compile");
}

#[test]
fn the_verdict_is_that_of_the_sites_build() {
    if has(&["python"]) {
        let source = "import os\nprint(3 if os.getenv('LOCAL') else 4)";
        let folder = answering_3();
        folder.write("a.py", source).run("judge a.py").exits(1);
        folder
            .run("judge a.py --local")
            .exits(0)
            .says("local builds");
    }
}
