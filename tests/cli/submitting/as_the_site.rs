//! What is handed over has passed as the site would build it, and is what the site accepts.

use super::*;

const ATCODER: &str = "https://atcoder.jp/contests/abc1/tasks/abc1_a";

impl Desk {
    fn write(&self, name: &str, text: impl AsRef<[u8]>) -> &Self {
        self.folder.write(&format!("solutions/sum/{name}"), text);
        self
    }

    fn run(&self, verb: &str, rest: &str) -> Outcome {
        Outcome::of(&mut self.command(&format!("{verb} solutions/sum/{rest}")))
    }

    /// It passes `judge`, and is not handed over.
    #[track_caller]
    fn passes_only_here(&self, arguments: &str) -> Outcome {
        self.run("judge", arguments).exits(0);
        let refused = self.run("submit --paste", arguments);
        assert!(
            refused.code != Some(0) && !self.has("clipboard"),
            "{arguments}"
        );
        refused
    }
}

fn c_printing(head: &str, value: &str) -> String {
    format!("#include <stdio.h>\n{head}\nint main(void) {{ printf(\"%d\", {value}); }}\n")
}

fn c_printing_3_if(condition: &str) -> String {
    let head = format!("#if {condition}\n#define N 3\n#else\n#define N 0\n#endif");
    c_printing(&head, "N")
}

#[test]
fn every_case_counts_and_one_with_no_answer_only_if_it_crashes() {
    if !has(&["python"]) {
        return;
    }
    let desk = Desk::new(ATCODER);
    desk.folder.case("sum/stress-1", "2 2\n", "4\n");
    desk.run("submit", "a.py").exits(1).says("stress-1");

    desk.write("a.py", "print(sum(map(int, input().split())))");
    desk.folder.write("testdata/sum/mine.in", "x\n");
    desk.run("submit", "a.py").exits(1).says("ValueError");
    assert!(!desk.has("clipboard"));
    desk.folder.write("testdata/sum/mine.in", "5 5\n");
    desk.run("submit", "a.py")
        .exits(0)
        .says("does not stop a submission")
        .says("on the clipboard");
}

#[test]
fn no_local_flag_or_header_is_in_reach() {
    if !has(&["c"]) {
        return;
    }
    let desk = Desk::new(ATCODER);
    desk.write("debug.h", "").folder.write("lib/mine.h", "");
    for (settings, condition, flags) in [
        ("", "defined LOCAL", "--local"),
        ("", "__has_include(\"debug.h\")", ""),
        ("flags = '-DMINE'", "defined MINE", ""),
        (
            "compile = 'cc -DMINE -o {exe} {sources}'",
            "defined MINE",
            "",
        ),
        ("include_dirs = ['lib']", "__has_include(<mine.h>)", ""),
        ("env = { CPATH = 'lib' }", "__has_include(<mine.h>)", ""),
    ] {
        (desk.folder).write("arbiter.toml", format!("[languages.c]\n{settings}"));
        desk.write("a.c", c_printing_3_if(condition));
        let refused = desk.passes_only_here(&format!("a.c {flags}"));
        refused.says("expected 3, got 0");
    }
    desk.folder.write("arbiter.toml", "");
    let with_variable = |verb: &str| {
        let mut command = desk.command(&format!("{verb} solutions/sum/a.c"));
        Outcome::of(command.env("CPATH", desk.folder.path("lib")))
    };
    with_variable("judge").exits(0);
    with_variable("submit").exits(1);
}

#[test]
fn a_practice_submission_has_no_local_flag_either() {
    if !has(&["c"]) {
        return;
    }
    let folder = Desk::new(ATCODER).folder;
    folder.write("arbiter.toml", "[languages.c]\nflags = '-DMINE'");
    folder.run("practice start sum --lang c").exits(0);
    folder.write("practice/1/A.c", c_printing_3_if("defined MINE"));
    folder.run("judge practice/1/A.c").exits(0);
    folder
        .run("practice submit A")
        .exits(1)
        .says("wrong answer");
}

#[test]
#[ignore = "every language or compiler: .ci/run runs it"]
fn no_module_or_class_beside_the_source_is_in_reach() {
    let desk = Desk::new(ATCODER);
    if has(&["python"]) {
        desk.write("b.py", "print(__import__('ad' + 'd').three) # add.py");
        desk.folder.write("lib/add.py", "three = 3");
        let settings = "[languages.python]\ninclude_dirs = ['lib']";
        desk.folder.write("arbiter.toml", settings);
        desk.passes_only_here("b.py").says("No module named");
    }
    if has(&["java"]) {
        desk.write("Lib.java", "class Lib { static int three = 3; }");
        let main = "public static void main(String[] a) { System.out.print(Lib.three); }";
        desk.write("Main.java", format!("public class Main {{ {main} }}"));
        desk.passes_only_here("Main.java")
            .says("cannot find symbol");
    }
    if has(&["javascript"]) {
        desk.write("lib.js", "exports.three = 3");
        desk.write("a.js", "console.log(require('./lib').three)");
        desk.passes_only_here("a.js").says("module \"./lib\"");
        desk.run("bundle", "a.js").exits(2).says("module \"./lib\"");
        desk.write("a.js", "// require('./lib')\nrequire('fs'); console.log(3)");
        desk.run("bundle", "a.js").exits(0);
    }
    if has(&["typescript"]) {
        desk.write("a.ts", "import { three } from './lib';\nconsole.log(three)");
        desk.run("bundle", "a.ts").exits(2).says("module \"./lib\"");
    }
}

#[test]
fn an_error_names_the_users_file() {
    let desk = Desk::new(ATCODER);
    desk.write("a.rs", "fn main() { oops }");
    (desk.run("submit", "a.rs").exits(1)).says("solutions/sum/a.rs:1");
}

#[test]
fn a_source_may_include_itself() {
    if !has(&["c"]) {
        return;
    }
    let desk = Desk::new(ATCODER);
    desk.write("one.h", "#pragma once\nint one = 1;");
    let main = c_printing("#include __FILE__", "three()");
    let rest = "int three(void) { return one + 2; }";
    desk.write(
        "a.c",
        format!("#include \"one.h\"\n#ifndef AGAIN\n#define AGAIN\n{main}#else\n{rest}\n#endif\n"),
    );
    desk.run("submit", "a.c").exits(0);
    assert!(desk.folder.read("clipboard").contains("#include __FILE__"));
}

#[test]
fn the_sites_own_macros_are_defined() {
    if !has(&["c"]) {
        return;
    }
    for (url, condition) in [
        (
            "https://open.kattis.com/problems/sum",
            "defined ONLINE_JUDGE",
        ),
        (ATCODER, "!defined ATCODER"),
    ] {
        let desk = Desk::new(url);
        desk.write("a.c", c_printing_3_if(condition));
        for verb in ["judge", "submit --paste"] {
            desk.run(verb, "a.c").exits(1).says("expected 3, got 0");
        }
    }
}

#[test]
fn hacker_cup_is_said_to_want_the_output_too() {
    let desk =
        Desk::new("https://www.facebook.com/codingcompetitions/hacker-cup/1/round-1/problems/A");
    desk.write("a.rs", SUM);
    let advice = "`arbiter run solutions/sum/a.rs --solve FILE` writes it";
    desk.run("submit", "a.rs").exits(0).says(advice);
}

#[test]
#[ignore = "every language or compiler: .ci/run runs it"]
fn kotlin_and_csharp_go_to_the_extension() {
    let kotlin = "\nfun main() = println(3)\n";
    let csharp = "class A { static void Main() { System.Console.Write(3); } }\n";
    for (language, file, head, code, id) in [
        ("kotlin", "a.kt", "package round.one", kotlin, 99),
        ("csharp", "a.cs", "", csharp, 96),
    ] {
        if has(&[language]) {
            let mut desk = Desk::new(CODEFORCES);
            desk.write(file, format!("{head}{code}"));
            let _listen = desk.listen();
            let submit = format!("submit solutions/sum/{file}");
            let (outcome, jobs) = desk.run_with_extensions(&submit, FROM_EXTENSION);
            outcome.exits(0);
            assert_eq!(jobs[0]["languageId"], id);
            assert_eq!(jobs[0]["sourceCode"], code);
        }
    }
}

#[test]
fn java_gets_a_class_main_and_no_package_for_atcoder() {
    if !has(&["java"]) {
        return;
    }
    let desk = Desk::new(ATCODER);
    let main = "public static void main(String[] a) { System.out.print(\"Add\".length()); }";
    desk.write(
        "Add.java",
        format!("package a.b;\npublic class Add {{ {main} }}"),
    );
    desk.run("submit", "Add.java").exits(0);

    let site = Folder::new();
    site.write("Main.java", desk.folder.read("clipboard"));
    let run = Outcome::of(&mut shell("javac Main.java; java Main", site.root()));
    assert_eq!(run.exits(0).stdout, "3");
}

#[test]
fn what_codeforces_would_not_take_never_goes_to_the_extension() {
    if !has(&["python"]) {
        return;
    }
    let large = format!("print(3) # {}", "x".repeat(64 << 10));
    let desk = Desk::new(CODEFORCES);
    desk.write("a.py", &large);
    desk.passes_only_here("a.py").says("takes at most 64");
    desk.write("b.py", "import numpy as np\nprint(3)");
    desk.run("submit", "b.py").exits(2).says("it uses numpy");
    desk.write("c.c", c_printing("#include <gmp.h>", "3"));
    desk.run("submit", "c.c").exits(2).says("it uses <gmp.h>");

    let (forced, jobs) = desk.submit_to_extensions("--force", FROM_EXTENSION);
    forced.exits(0).never_says("has taken");
    assert_eq!(
        (jobs, desk.folder.read("clipboard")),
        (vec![], large.clone())
    );

    let desk = Desk::new(ATCODER);
    desk.write("a.py", large).run("submit", "a.py").exits(0);
}

#[test]
fn old_cpp_is_judged_in_the_standard_that_the_extension_chooses() {
    if !has(&["cpp"]) {
        return;
    }
    let desk = Desk::new(CODEFORCES);
    let submit = |value| {
        desk.write("a.cpp", c_printing("// std: c++17", value));
        desk.run_with_extensions("submit solutions/sum/a.cpp", FROM_EXTENSION)
    };
    let (refused, jobs) = submit("__cplusplus == 201703 ? 3 : 0");
    refused.exits(1).says("-std=gnu++20");
    assert_eq!(jobs, [] as [Value; 0]);
    assert_eq!(submit("3").1[0]["languageId"], 89);
}

#[test]
fn on_cses_the_user_chooses_between_cpython_and_pypy() {
    if !has(&["python"]) {
        return;
    }
    let desk = Desk::new("https://cses.fi/problemset/task/1624");
    let (outcome, jobs) = desk.submit_to_extensions("", FROM_EXTENSION);
    outcome.exits(0).says("cannot choose python");
    assert_eq!(jobs, [] as [Value; 0]);
    let page = "https://cses.fi/problemset/submit/1624/\n";
    assert_eq!(desk.folder.read("opened"), page);
}

#[test]
fn each_clipboard_program_gets_the_text_as_it_reads_it() {
    let source = "fn main() { print!(\"3\") } // é";
    let utf16 = Vec::from_iter(source.encode_utf16().flat_map(u16::to_le_bytes));
    let typed = format!("--type text/plain{source}").into_bytes();
    for (program, expected) in [("wl-copy", typed), ("clip.exe", utf16)] {
        let desk = Desk::new(ATCODER);
        for other in ["pbcopy", "wl-copy", "xclip", "xsel"] {
            desk.install(other, "exit 1");
        }
        let clipboard = desk.folder.path("clipboard");
        let script = format!("(printf %s \"$*\"; cat) > '{}'", clipboard.display());
        desk.install(program, &script);
        desk.write("a.rs", source).run("submit", "a.rs").exits(0);
        assert_eq!(std::fs::read(clipboard).unwrap(), expected, "{program}");
    }
}
