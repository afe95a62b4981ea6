//! What a problem's address implies, and the habits of contestants on each site.

use serde_json::json;

use crate::import::task;
use crate::support::*;

const ATCODER: &str = "https://atcoder.jp/contests/abc1/tasks/abc1_a";
const CODEFORCES: &str = "https://codeforces.com/contest/4/problem/A";

/// Judges `code` as a solution to the problem at `url`, whose answer is 1.
fn judge(url: &str, arguments: &str, code: &str) -> Outcome {
    let (folder, file) = (Folder::new(), arguments.split(' ').next().unwrap());
    let comment = if file.ends_with(".py") { "#" } else { "//" };
    folder.write("a.in", "1\n").write("a.out", "1\n");
    folder.write(file, format!("{comment} problem: {url}\n{code}"));
    folder.run(&format!("judge {arguments} --time-limit 20s"))
}

#[test]
fn rust_is_told_its_site_but_not_in_a_local_build() {
    let code =
        r#"fn main() { println!("{}", cfg!(ONLINE_JUDGE) as u8 + 2 * cfg!(atcoder) as u8) }"#;
    judge(CODEFORCES, "a.rs", code).exits(0);
    judge(ATCODER, "a.rs", code).says("expected 1, got 2");
    judge(CODEFORCES, "a.rs --local", code).says("expected 1, got 0");
}

#[test]
fn atcoder_has_its_own_constexpr_limits() {
    if !has(&["cpp"]) {
        return;
    }
    let using = |value: &str| {
        format!(
            "#include <cstdio>
            constexpr int deep(int n) {{ return n ? deep(n - 1) : 1; }}
            constexpr int slow() {{
                int sum = 0;
                for (int i = 0; i < 600; i++) for (int j = 0; j < 600; j++) sum += j & 1;
                return sum > 0;
            }}
            int main() {{ constexpr int value = {value}; printf(\"%d\", value); }}"
        )
    };
    judge(ATCODER, "a.cpp", &using("deep(800)")).exits(0);
    judge(CODEFORCES, "a.cpp", &using("deep(800)"))
        .exits(1)
        .says("compile error");
    judge(ATCODER, "a.cpp", &using("slow()"))
        .exits(1)
        .says("limit");
}

#[test]
fn python_is_run_as_on_atcoder() {
    if !has(&["python"]) {
        return;
    }
    let making = |module: &str| {
        format!(
            "import sys\nif sys.argv[-1] == 'ONLINE_JUDGE':\n    import {module}\n    \
             print('one = 1', file=open('built.py', 'w'), flush=True)\n\
             from built import one\ninput()\nprint(one)\n"
        )
    };
    judge(ATCODER, "a.py", &making("os")).exits(0);
    judge(CODEFORCES, "a.py", &making("os"))
        .exits(1)
        .says("No module named 'built'");
    judge(ATCODER, "a.py", &making("absent_compiler"))
        .says("SKIP")
        .says("AtCoder first runs it with the argument ONLINE_JUDGE")
        .says("absent_compiler");
    judge(ATCODER, "a.py", "print(str(10 ** 5000)[0])").exits(0);
}

#[test]
fn hacker_cup_is_judged_on_stdout_and_one_step_writes_the_file_to_upload() {
    let folder = Folder::new();
    let url = "https://www.facebook.com/codingcompetitions/hacker-cup/1/round-1/problems/A";
    let mut task = task("A: Sum", url);
    task["input"] = json!({"type": "regex", "pattern": "sum_.*input[.]txt"});
    task["output"] = json!({"type": "file", "fileName": "sum_output.txt"});
    folder
        .write("arbiter.toml", "")
        .write("task.json", task.to_string());
    folder
        .run("import task.json --id sum")
        .exits(0)
        .says("--solve FILE");
    folder.write("solutions/sum/a.rs", SUM);
    folder.run("judge sum").exits(0);

    // No program keeps to these.
    let limits = "time_limit = '1ms'\nmemory_limit = '1MiB'\noutput_limit = '1B'";
    folder.write("problems/sum/problem.toml", limits);
    let solve = |input: &str| {
        folder.write("downloads/sum_input.txt", input);
        folder.run("run solutions/sum/a.rs --solve downloads/sum_input.txt")
    };
    solve(&"1\r\n".repeat(500_000))
        .exits(0)
        .says("wrote downloads/sum_upload.txt");
    assert_eq!(folder.read("downloads/sum_upload.txt"), "500000\n");
    solve("x")
        .exits(1)
        .says("a.rs:3")
        .says("was not written, and still has the output of an earlier run");
    folder.write("solutions/sum/a.rs", ECHO);
    solve("\n").exits(2).says("it printed nothing");
    assert_eq!(folder.read("downloads/sum_upload.txt"), "500000\n");
}

#[test]
fn a_compiled_checker_is_asked_for_its_source() {
    let folder = Folder::with_sum();
    folder.write("a.rs", SUM);
    let outcome = Outcome::of(folder.command("judge sum a.rs --checker").arg(ARBITER));
    outcome
        .exits(2)
        .says("is a compiled program: give its source");
}

#[test]
fn a_source_saved_last_in_a_language_that_is_lacking_is_named() {
    let folder = Folder::new();
    let why = "b.rb is in no known language: add one to arbiter.toml";
    folder.write("b.rb", "puts 1");
    folder.run("judge").exits(2).says(why);

    folder
        .write("a.in", "1 2\n")
        .write("a.out", "3\n")
        .write("a.rs", SUM);
    let save_at = |name: &str, seconds| {
        let file = std::fs::File::open(folder.path(name)).unwrap();
        let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds);
        file.set_modified(time).unwrap();
    };
    save_at("b.rb", 2);
    folder.run("judge").exits(0).never_says(why);
    save_at("a.rs", 1);
    folder.run("judge").exits(0).says(why);
}

#[test]
fn a_compiler_from_conda_is_told_its_prefix() {
    let (folder, conda) = (Folder::with_sum(), Folder::new());
    conda
        .write("conda-meta/history", "")
        .write("share/three", "echo 3");
    conda.write(
        "bin/toyc",
        "#!/bin/sh\ncp \"$CONDA_PREFIX/share/three\" \"$1\"",
    );
    let toy = "[languages.toy]\nextensions = ['toy']\ncompile = 'toyc {exe}'\nrun = 'sh {exe}'";
    folder.write("arbiter.toml", toy).write("a.toy", "");
    let bin = conda.path("bin").display().to_string();
    let script =
        format!("chmod +x {bin}/toyc; PATH={bin}:$PATH arbiter judge sum a.toy --case sample");
    Outcome::of(&mut shell(&script, folder.root())).exits(0);
}

#[test]
fn a_leetcode_value_that_cannot_be_read_is_named() {
    let folder = Folder::with_sum();
    let page =
        "Return the first 1.\n\nExample 1:\nInput: bits = [0,0,1,...], start = 0\nOutput: 2\n";
    let code = "class Solution:\n    def first(self, bits: list[int], start: int) -> int:\n        return 2\n";
    folder.write("page.txt", page).write("s.py", code);
    let outcome = folder.run("import page.txt --solution s.py --id p");
    outcome
        .exits(2)
        .says("cannot be read, in `bits = [0,0,1,...]");
}
