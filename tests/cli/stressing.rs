//! `stress`.

mod caveats;
mod references;
mod slower;
mod unsure;

use crate::support::*;

fn shrunk(problem: &str) -> serde_json::Value {
    let solutions = repository()
        .join("tests/fixtures/classics/solutions")
        .join(problem);
    let mut names = std::fs::read_dir(solutions)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let bug = names.find(|name| name.starts_with("bug.")).unwrap();
    let arguments = format!("stress {problem} {bug} --seed 1 --runs 2000 --no-save --format json");
    Outcome::of(&mut in_fixture("classics", &arguments))
        .exits(1)
        .json()
}

#[test]
#[ignore = "slow: .ci/run runs it"]
fn planted_bugs_are_found_and_shrunk_to_a_minimal_input() {
    if !has(&["c", "python"]) {
        return;
    }
    for (problem, verdict, minimal) in [
        ("array-sum", "WA", "3\n147483648 1000000000 1000000000\n"),
        ("brackets", "RE", ")\n"),
        ("case-maximum", "WA", "2\n1\n2\n1\n1\n"),
        ("components", "WA", "3 3\n1 2\n1 3\n2 3\n"),
        ("distinct-values", "WA", "1\n3\n1 2 1\n"),
        ("house-robber", "WA", "[1,0,0,1]\n"),
        ("longest-increasing", "WA", "2\n1 1\n"),
        ("max-subarray", "WA", "1\n-1\n"),
        ("range-sums", "WA", "2 1\n1 1\n2 2\n"),
        ("repetitions", "WA", "AA\n"),
        ("shortest-path", "WA", "3 3\n1 2 1\n1 3 3\n2 3 1\n"),
        ("tree-diameter", "WA", "3\n1 2\n1 3\n"),
    ] {
        let found = shrunk(problem);
        assert_eq!(
            (&found["found"], &found["verdict"]),
            (&true.into(), &verdict.into()),
            "{problem}"
        );
        assert_eq!(found["input"], minimal, "{problem}");
    }
    assert_eq!(
        shrunk("queens")["input"]
            .as_str()
            .unwrap()
            .matches('*')
            .count(),
        1
    );
}

/// Each step towards the smallest input takes a second, and there are far more than 20 of them.
#[test]
#[ignore = "slow: .ci/run runs it"]
fn shrinking_keeps_to_its_time_when_every_smaller_input_fails() {
    if !has(&["python"]) {
        return;
    }
    let folder = Folder::new();
    let source = "import time\nn = int(input())\ntime.sleep(n > 1000)\nprint(int(n > 1000))";
    folder.write("a.py", source).write("brute.py", "print(0)");
    folder.write("gen.py", "print(10**18)");
    folder.write("a.problem.toml", "time_limit = 20\ninput = 'n in 1..1e18'");
    let found = folder.run("stress a.py --generator gen.py --no-save --format json");
    let input = found.exits(1).json()["input"].as_str().unwrap().to_owned();
    assert!(input.trim().parse::<u64>().unwrap() > 1_000_000, "{input}");
}

/// Under the real limit, the steps to the smallest input would take over a minute.
#[test]
#[ignore = "slow: .ci/run runs it"]
fn an_endless_loop_is_shrunk_under_a_shorter_limit() {
    let source = "#include <stdio.h>
int main(void) {
    volatile long long n = 0;
    while (scanf(\"%lld\", (long long *)&n) == 1 || n >= 123456789012) {}
}";
    let folder = Folder::new();
    folder.write("a.c", source).write("gen.py", "print(10**18)");
    folder.write("a.problem.toml", "time_limit = 2\ninput = 'n in 1..1e18'");
    if has(&["c", "python"]) {
        let found = folder.run("stress a.c --generator gen.py --no-save --format json");
        assert_eq!(found.exits(1).json()["input"], "123456789012\n");
    }
}

const WRONG_FROM_7: &str = "fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let sum: i64 = text.split_whitespace().map(|word| word.parse::<i64>().unwrap().min(6)).sum();
    println!(\"{sum}\");
}";

fn described() -> Folder {
    let folder = Folder::with_sum();
    folder.write(
        "problems/sum/problem.toml",
        "reference = 'right.rs'\ninput = 'a in 0..2e9, b in a..2e9'",
    );
    folder
        .write("solutions/sum/right.rs", SUM)
        .write("mine.rs", WRONG_FROM_7);
    folder
}

#[test]
fn the_failure_becomes_a_case_once() {
    let folder = described();
    folder
        .run("stress sum mine.rs")
        .exits(1)
        .says("expected 7, got 6")
        .says("again: arbiter run sum mine.rs --case stress-1");
    assert_eq!(
        folder.read("testdata/sum/stress-1.in") + &folder.read("testdata/sum/stress-1.out"),
        "0 7\n7\n"
    );
    folder
        .run("stress sum mine.rs")
        .exits(1)
        .says("this is the case stress-1 already");
    folder.run("judge sum mine.rs --case stress-1").exits(1);
}

#[test]
fn a_seed_gives_the_same_run_on_any_number_of_workers() {
    let folder = described();
    let run = |jobs| {
        folder
            .run(&format!(
                "stress sum mine.rs --seed 7 --no-save --format json -j {jobs}"
            ))
            .json()
    };
    let alone = run(1);
    assert_eq!(alone, run(4));
    assert_eq!((&alone["version"], &alone["seed"]), (&1.into(), &7.into()));
    assert_eq!(folder.files("testdata").len(), 4);
}

#[test]
fn a_right_solution_passes_and_a_failing_reference_is_named() {
    let folder = described();
    folder
        .write("mine.rs", SUM)
        .run("stress sum mine.rs --runs 50")
        .exits(0)
        .says("passed 50 inputs against right.rs");
    folder.write("broken.rs", "fn main() { std::process::exit(3) }");
    folder
        .run("stress sum mine.rs --against broken.rs")
        .exits(2)
        .says("the reference broken.rs itself fails");
    folder
        .write("problems/sum/problem.toml", "")
        .run("stress sum mine.rs --runs 3")
        .exits(0)
        .says("drafted from 2 cases");
    std::fs::remove_dir_all(folder.path("testdata")).unwrap();
    folder
        .run("stress sum mine.rs")
        .exits(2)
        .says("--generator");
}

#[test]
fn a_generator_and_a_brute_force_need_no_workspace() {
    let folder = Folder::new();
    let generator =
        "fn main() { println!(\"{}\", std::env::args().skip(1).collect::<Vec<_>>().join(\" \")); }";
    folder
        .write("a.rs", WRONG_FROM_7)
        .write("brute.rs", SUM)
        .write("gen.rs", generator);
    folder
        .run("stress a.rs --against brute.rs --generator 'gen.rs 1' --seed 2")
        .exits(1)
        .says("after 6 inputs");
    assert_eq!(folder.read("stress-1.in"), "1 7\n");
}

#[test]
fn a_checker_judges_where_many_outputs_are_right() {
    Outcome::of(&mut in_repository(
        "stress queens-place wrong_zero_based.rs --no-save --seed 1",
    ))
    .exits(1)
    .says("│ 1\n");
    Outcome::of(&mut in_repository(
        "stress queens-place min_conflicts.rs --runs 30 --no-save --seed 1",
    ))
    .exits(0);
    let folder = described();
    std::fs::remove_file(folder.path("solutions/sum/right.rs")).unwrap();
    let checker = "fn main() {
        let read = |index| std::fs::read_to_string(std::env::args().nth(index).unwrap()).unwrap();
        let sum = |text: String| text.split_whitespace().map(|word| word.parse::<i64>().unwrap()).sum::<i64>();
        std::process::exit(i32::from(sum(read(1)) != sum(read(2))));
    }";
    folder
        .write("check.rs", checker)
        .run("stress sum mine.rs --checker check.rs --no-save")
        .exits(1)
        .says("against the checker")
        .says("│ 0 7");
}

#[test]
fn a_checker_that_needs_the_answer_is_no_oracle() {
    let folder = described();
    std::fs::remove_file(folder.path("solutions/sum/right.rs")).unwrap();
    let checker = "fn main() {
        let read = |index| std::fs::read(std::env::args().nth(index).unwrap()).unwrap();
        std::process::exit(i32::from(read(2) != read(3)));
    }";
    folder
        .write("check.rs", checker)
        .run("stress sum mine.rs --checker check.rs")
        .exits(2)
        .says("needs an answer");
}

/// Counts the pairs of equal numbers. `COUNT` is the type of the count, and `FROM` where it looks.
fn pairs(count: &str, from: &str) -> String {
    format!(
        "#include <stdio.h>
int a[200000], seen[200001];
int main(void) {{
    int n = 0; {count} pairs = 0;
    if (scanf(\"%d\", &n) != 1) return 1;
    for (int i = 0; i < n && scanf(\"%d\", a + i) == 1; i++) {{
        for (volatile int j = {from}; j < i; j++) {{}}
        pairs += seen[a[i]]++;
    }}
    printf(\"%lld\\n\", (long long)pairs);
}}
"
    )
}

fn lone_pairs() -> Folder {
    let folder = Folder::new();
    let settings = "time_limit = '500ms'\ninput = \"n in 1..2e5\\na[n] in 1..n\"";
    folder.write("problem.toml", settings);
    folder
}

#[test]
fn a_slow_solution_is_caught_with_or_without_something_to_compare_against() {
    let folder = lone_pairs();
    folder
        .write("a.c", pairs("long long", "0"))
        .write("fast.c", pairs("long long", "i"));
    let alone = folder
        .run("stress a.c --runs 5 --no-save --format json")
        .exits(1)
        .json();
    assert_eq!(
        (&alone["verdict"], &alone["scaling"]["size"]),
        (&"TLE".into(), &"n = 200,000".into())
    );
    assert!(alone["scaling"]["curve"].as_array().unwrap().len() > 3);
    folder
        .run("stress a.c --runs 5 --no-save --against fast.c")
        .exits(1)
        .says("time limit exceeded");
    // The slow one cannot answer the largest inputs, and the pass says so.
    let passed = folder
        .run("stress fast.c --runs 5 --against a.c")
        .exits(0)
        .says("compared up to n = ");
    passed
        .never_says("compared up to n = 200,000")
        .says("largest (n = 200,000");
}

#[test]
fn an_overflow_that_needs_the_largest_input_is_found_alone_and_can_be_run_again() {
    let folder = lone_pairs();
    folder.write("a.c", pairs("int", "i")).write(
        "problem.toml",
        "input = \"n in 70000..70000\\na[n] in 1..1\"",
    );
    let found = folder
        .run("stress a.c --runs 1")
        .exits(1)
        .says("a.c:8: cause: signed integer overflow");
    let again = found.stdout.split("again: ").nth(1).unwrap();
    Outcome::of(&mut shell(again, folder.root()))
        .exits(1)
        .says("signed integer overflow");
    folder
        .write("a.c", pairs("long long", "i"))
        .run("stress a.c --runs 1")
        .exits(0)
        .says("no output was checked");
}

#[test]
fn a_generator_and_a_brute_force_beside_the_file_are_found() {
    let folder = Folder::new();
    folder
        .write("a.rs", WRONG_FROM_7)
        .write("b.rs", SUM)
        .write("brute.rs", SUM);
    folder.write("gen.rs", "fn main() { println!(\"1 1\"); }");
    folder
        .run("stress a.rs --runs 8")
        .exits(2)
        .says("gen.rs made only 1 distinct input");
    folder
        .write("a_gen.rs", "fn main() { println!(\"7 7\"); }")
        .run("stress a.rs")
        .exits(1)
        .says("against brute.rs");
    assert_eq!(
        folder.run("judge a.rs --format json").case_verdicts(),
        "a-stress-1 WA"
    );
}
