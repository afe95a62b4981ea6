//! What rests on a guess is neither a pass nor a failure.

use serde_json::json;

use super::pairs;
use crate::support::*;

const DOUBLES: &str = "print(2 * int(input()))";
const SEED: &str = "import sys\nprint(sys.argv[-1])";

/// With stderr and stdout together, as a terminal shows them.
#[track_caller]
fn unsure(folder: &Folder, arguments: &str, first_line: &str) -> Outcome {
    let files = folder.files("");
    let command = format!("arbiter stress {arguments} 2>&1");
    let outcome = Outcome::of(&mut shell(&command, folder.root())).exits(2);
    assert_eq!(outcome.stdout.lines().next(), Some(first_line));
    assert_eq!(folder.files(""), files);
    outcome
}

#[test]
fn a_failure_on_a_guessed_input_is_shown_and_saved_only_on_request() {
    if !has(&["python"]) {
        return;
    }
    let folder = Folder::new();
    let needs_even_n = "n = int(input())\na = input().split()\nprint(a[n + n % 2 - 1])";
    folder
        .write("a.py", needs_even_n)
        .write("a.in", "4\n3 9 5 7\n")
        .write("a.out", "7\n");
    let line = "? runtime error if the statement allows this input";
    folder
        .run("stress a.py --save-last")
        .exits(2)
        .says("no guessed input");
    unsure(&folder, "a.py --seed 1", line)
        .says("│ 1\n    │ 1\n")
        .says("a.py:3: cause: IndexError")
        .says("`input` in a.problem.toml")
        .says("arbiter stress a.py --save-last");

    // A new search would find nothing in this solution.
    folder
        .write("a.py", "")
        .run("stress a.py --save-last")
        .exits(0);
    assert_eq!(folder.read("stress-1.in"), "1\n1\n");
    std::fs::remove_file(folder.path("stress-1.in")).unwrap();
    folder.write("a.py", needs_even_n);

    let result = folder.run("stress a.py --format json").exits(2).json();
    assert_eq!(
        (&result["outcome"], &result["found"], &result["saved"]),
        (&json!("unsure"), &json!(false), &json!(null))
    );
    assert_eq!(
        result["reason"],
        json!({"kind": "guessed_input", "verdict": "RE", "file": "a.problem.toml"})
    );
    let events = folder.run("stress a.py --format ndjson").exits(2).stdout;
    let events = Vec::from_iter(
        events
            .lines()
            .flat_map(serde_json::from_str::<serde_json::Value>),
    );
    let searched = events.iter().find(|it| it["event"] == "searched").unwrap();
    assert_eq!(searched["conclusion"], line[2..]);
    assert_eq!(events.last().unwrap()["ok"], false);

    // Following the advice gives a sure outcome, either way.
    let stated = |condition| format!("input = '''\nn in 1..10{condition}\na[n] in 1..9\n'''");
    folder.write("a.problem.toml", stated(", n % 2 = 0"));
    folder.run("stress a.py --runs 20").exits(0);
    folder.write("a.problem.toml", stated("\n? n is even"));
    let rule = "? runtime error if this input follows the statement's rule: n is even";
    unsure(&folder, "a.py", rule);
    folder.write("a.problem.toml", stated(""));
    folder.run("stress a.py --no-save").exits(1);

    folder.write("a.problem.toml", "");
    folder
        .run("stress a.py --seed 1 --save")
        .exits(2)
        .says("saved:");
    // It is now one of the user's own cases.
    folder.run("stress a.py --seed 1").exits(1).says("already");
}

#[test]
fn a_limit_at_a_guessed_size_says_which_size() {
    if !has(&["c"]) {
        return;
    }
    let folder = Folder::new();
    folder
        .write("a.c", pairs("long long", "0"))
        .write("a.in", "5\n1 2 3 4 5\n")
        .write("a.out", "0\n");
    let arguments = "a.c --runs 5 --time-limit 300ms";
    unsure(&folder, arguments, "? too slow if n reaches 200,000").says("a guess");
}

#[test]
fn a_generator_that_prints_nothing_or_hardly_varies_gives_no_pass() {
    if !has(&["python"]) {
        return;
    }
    let folder = Folder::new();
    folder.write("a.py", DOUBLES).write("brute.py", DOUBLES);
    folder.write("gen.py", "print(1, file=open('data.in', 'w'))");
    let line = "? nothing was tested: gen.py prints nothing";
    unsure(&folder, "a.py --runs 20", line).says("stdout");

    // As with a seed from the clock, each input comes many times in a row.
    folder.write("gen.py", "import sys\nprint(int(sys.argv[-1]) // 4)");
    let line = "? too little was tested: gen.py made only 12 distinct inputs";
    unsure(&folder, "a.py --runs 48 --seed 0 -j 1", line).says("random.seed(sys.argv[-1])");
    folder.write("gen.py", "import sys\nprint(int(sys.argv[-1]) % 3)");
    let line = "? too little was tested: gen.py made only 3 distinct inputs";
    unsure(&folder, "a.py --runs 12", line);

    folder.write("gen.py", "import sys\nprint(int(sys.argv[-1]) % 12)");
    folder.run("stress a.py --runs 48 -j 1").exits(0);
}

fn in_thread(body: &str) -> String {
    format!("import threading\ndef main():\n    {body}\nthreading.Thread(target=main).start()")
}

#[test]
fn a_reference_that_crashes_in_a_thread_gives_no_answer() {
    if !has(&["python"]) {
        return;
    }
    let folder = Folder::new();
    let crashes_on_3 = in_thread("print([0, 2, 4][int(input())])");
    folder
        .write("gen.py", SEED)
        .write("brute.py", &crashes_on_3);
    // The second prints nothing too, and so agrees with the crashed reference.
    for solution in [DOUBLES, &crashes_on_3] {
        folder.write("a.py", solution);
        let line = "? the reference brute.py itself fails on this input";
        unsure(&folder, "a.py --seed 0 --runs 9", line).says("IndexError");
    }
    folder
        .write("gen.py", in_thread("print(1); 1 / 0"))
        .run("stress a.py --runs 9")
        .exits(2)
        .says("the generator fails on seed")
        .says("ZeroDivisionError");
}

#[test]
fn add_takes_no_answer_from_a_crashed_thread() {
    let folder = Folder::with_sum();
    let crashes = "fn main() { _ = std::thread::spawn(|| panic!(\"too deep\")).join(); }";
    folder.write("solutions/sum/main.rs", crashes).write(
        "problems/sum/problem.toml",
        "reference = 'main.rs'\ninput = 'a b in 0..1e9'",
    );
    let files = folder.files("testdata");
    (folder.run("add sum --generate 1").exits(2)).says("a thread crashed");
    assert_eq!(folder.files("testdata"), files);
}

#[test]
fn a_file_that_is_named_like_a_reference_is_suggested() {
    if !has(&["python"]) {
        return;
    }
    for name in ["correct.py", "std.py", "slow.py", "a__Good.py"] {
        let folder = Folder::new();
        folder.write("a.py", "print(0)").write("gen.py", SEED);
        folder.write("b__Good.py", DOUBLES);
        folder.run("stress a.py --runs 2").exits(0);
        folder.write(name, DOUBLES);
        let line =
            format!("? no output was checked: {name} may be a brute force, but was not used");
        unsure(&folder, "a.py --runs 2", &line).says(&format!("--against {name}"));
        folder
            .run(&format!("stress a.py --against {name}"))
            .exits(1);
    }
}

#[test]
fn large_inputs_that_the_reference_cannot_answer_leave_the_small_ones_alone() {
    let folder = Folder::new();
    let reads = "let n = std::io::read_to_string(std::io::stdin()).unwrap().split_whitespace().count() - 1;";
    let main = |body| format!("fn main() {{ {reads} {body} }}");
    let settings = "time_limit = '500ms'\ninput = \"n in 1..1000\\na[n] in 1..9\"";
    folder
        .write("problem.toml", settings)
        .write("a.rs", main("println!(\"{}\", n == 8);"))
        .write(
            "brute.rs",
            main("while n > 12 { std::hint::black_box(n); } println!(\"false\");"),
        );
    let result = folder.run("stress a.rs --seed 1 --runs 400 --no-save --format json");
    assert_eq!(result.exits(1).json()["input"], "8\n1 1 1 1 1 1 1 1\n");
}

#[test]
fn an_imported_description_that_omits_a_rule_of_the_statement_is_a_guess() {
    if !has(&["python"]) {
        return;
    }
    let statement = "Halve n.\n\nExample 1:\n\nInput: n = 4\nOutput: 2\n\nConstraints:\n\n1 <= n <= 50\nn is even.\n";
    let settings = |extra| {
        format!("signature = \"half(n: int) -> int\"\ninput = \"\"\"\nn in 1..50\n{extra}\"\"\"\n")
    };
    let solution = |body| format!("class Solution:\n    def half(self, n):\n        return {body}");
    let folder = Folder::new();
    folder
        .write("arbiter.toml", "")
        .write("problems/p/statement.md", statement)
        .write("problems/p/problem.toml", settings(""))
        .write("solutions/p/a.py", solution("n // 2"))
        .write("solutions/p/b.py", solution("(n + 1) // 2"))
        .case("testdata/p/sample/1", "4\n", "2\n");
    let arguments = "solutions/p/b.py --against solutions/p/a.py --seed 1";
    let line = "? wrong answer if this input follows the statement's rule: n is even.";
    unsure(&folder, arguments, line).says("n is even.");

    folder
        .write("problems/p/problem.toml", settings("# checked\n"))
        .run(&format!("stress {arguments}"))
        .exits(1);
}
