//! Packages whose tests are made by their own programs.

use serde_json::json;

use super::{POLYGON, polygon, workspace};
use crate::support::{Folder, has};

const GENERATOR: &str = r#"#include <cstdio>
#include "random.h"
#include "../params.h"
int main(int, char **argv) { std::printf("%s %lld\n", argv[1], MOST + BIAS); }"#;
const CHECKER: &str = r#"#include <cstdio>
#include "params.h"
long long number(char *file) { long long n = -1; std::fscanf(std::fopen(file, "r"), "%lld", &n); return n; }
int main(int, char **argv) { return number(argv[2]) != number(argv[3]) || number(argv[3]) > 2 * MOST; }"#;
const MAIN: &str = r#"#include <cstdio>
long long add(long long, long long);
int main() { long long a, b; std::scanf("%lld %lld", &a, &b); std::printf("%lld\n", add(a, b)); }"#;
const ADD: &str = "long long add(long long a, long long b) { return a + b; }";
const INFO: &str = "title = 'A + B'
timelimit = 9.0
tests = [{ name = 'example.in', number = 1 }, { name = 'random.cpp', number = 1 }]
solutions = [{ name = 'f.cpp', function = true }, { name = 'three.py', expect = 'WA' }]
params = { MOST = 1_000 }";

fn library_checker() -> Folder {
    let hashes = json!({
        "example_00.in": "f251ddc12234e0da8d3b778bd0f7463fb477f16f47757f5617dc8b4ff4d4f14a",
        "example_00.out": "1121cfccd5913f0a63fec40a6ffd44ea64f9dc135c66634ba001d10bcf4302a2",
        "random_00.in": "b8f322e7309f38a9e8decc7ad13d79576c16f1169d8d6f27ab903d23f55d99df",
        "random_00.out": "83c02ac2d48c863dab2ccf6870455aadfc2cec073b8db269b517c879d76aa6d9",
    });
    let folder = workspace();
    for (name, text) in [
        ("info.toml", INFO),
        ("hash.json", &hashes.to_string()),
        (
            "task.md",
            "@{lang.en}\nTo @{param.MOST}\n@{lang.ja}\nまで\n@{lang.end}",
        ),
        ("checker.cpp", CHECKER),
        ("verifier.cpp", ""),
        ("gen/example_00.in", "1 2\n"),
        ("gen/random.cpp", GENERATOR),
        ("grader/grader.cpp", MAIN),
        ("sol/f.cpp", ADD),
        ("sol/three.py", "print(3)"),
        (
            "sol/correct.cpp",
            "#include \"f.cpp\"\n#include \"../grader/grader.cpp\"",
        ),
    ] {
        folder.write(&format!("lc/sample/a_plus_b/{name}"), text);
    }
    folder.write("lc/common/random.h", "#define BIAS 0");
    folder
}

#[test]
fn library_checkers_tests_are_made_and_held_to_their_hashes() {
    if !has(&["cpp", "python"]) {
        return;
    }
    let folder = library_checker();
    folder.write("lc/common/random.h", "#define BIAS 1");
    let before = folder.files("");
    let import = || folder.run("import lc/sample/a_plus_b");
    import()
        .exits(2)
        .says("random_00.in: it is not the judge's test");
    assert_eq!(folder.files(""), before);

    folder.write("lc/common/random.h", "#define BIAS 0");
    (import().exits(0))
        .says("9 s · 1 GiB · 2 cases")
        .says("not imported: verifier.cpp\n");
    assert_eq!(folder.read("testdata/a_plus_b/random_00.out"), "1000\n");
    assert_eq!(folder.read("problems/a_plus_b/statement.md"), "To 1000\n");
    let manifest = folder.read("problems/a_plus_b/problem.toml");
    assert!(manifest.contains("https://judge.yosupo.jp/problem/a_plus_b"));
    std::fs::remove_dir_all(folder.path("lc")).unwrap();
    let verified = folder.run("verify --format json").exits(0);
    assert_eq!(verified.verdicts(), "correct.cpp AC, f.cpp AC, three.py WA");
}

/// One test is written, one is printed, and two come from one command.
fn standard_package(generator: &str) -> Folder {
    let tests = r#"<tests><test sample="true"/><test cmd="gen 5 7"/>
        <test cmd="gen files" from-file="3"/><test cmd="gen files" from-file="4"/></tests>
        </testset></judging><files><executables>
        <executable><source path="files/gen.py" type="python.3"/></executable>
        </executables></files>"#;
    let (start, end) = (
        POLYGON.find("<tests>").unwrap(),
        POLYGON.find("<assets>").unwrap(),
    );
    let xml = [&POLYGON[..start], tests, &POLYGON[end..]].concat();
    let folder = polygon(&xml.replace("<test-count>2", "<test-count>4"));
    for name in ["01.a", "02", "02.a"] {
        std::fs::remove_file(folder.path(&format!("p/tests/{name}"))).unwrap();
    }
    folder.write("p/files/gen.py", generator);
    folder
}

#[test]
fn a_standard_polygon_package_is_completed() {
    if !has(&["python"]) {
        return;
    }
    let folder = standard_package(
        "import sys\nprint(*sys.argv[1:])\nfor n in '34': print(n, n, file=open(n, 'w'))",
    );
    folder.run("import p").exits(0).says("4 cases");
    let answers = ["sample/01", "02", "03", "04"];
    let answers = answers.map(|name| folder.read(&format!("testdata/a-plus-b/{name}.out")));
    assert_eq!(answers, ["3\n", "12\n", "6\n", "8\n"]);
    folder.run("verify").exits(0);
}

#[test]
fn tests_that_cannot_be_made_leave_nothing() {
    if !has(&["python"]) {
        return;
    }
    for (generator, complaint) in [
        ("raise SystemExit('no luck')", "exit code 1: no luck"),
        ("print(1, 2)", "`gen.py files`: it wrote no file 3"),
        ("print(", "generators/gen.py does not compile"),
        (
            "print('x')\nfor n in '34': print(n, file=open(n, 'w'))",
            "the main solution gets RE on case 02",
        ),
    ] {
        let folder = standard_package(generator);
        let before = folder.files("");
        let outcome = folder.run("import p").exits(2);
        outcome.says(complaint).never_says(".import-");
        assert_eq!(folder.files(""), before);
    }
}

#[test]
fn a_polygon_solution_keeps_its_standard() {
    let old = r#"<source path="solutions/old.cpp" type="cpp.g++14"/>"#;
    let main = r#"<source path="solutions/sum.py" type="python.3"/>"#;
    let folder = polygon(&POLYGON.replace(main, old));
    let code = "#include <iostream>\nusing namespace std;\nint data, size;\n\
                int main() { cin >> data >> size; cout << data + size << '\\n'; }";
    folder.write("p/solutions/old.cpp", code);
    folder.run("import p").exits(0);
    if has(&["cpp", "python"]) {
        folder.run("judge solutions/a-plus-b/old.cpp").exits(0);
    }
}
