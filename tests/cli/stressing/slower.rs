//! Inputs that are slow only in a mix of shapes.

use crate::support::*;

/// The result for a program that does `fault` on the inputs that meet a `condition`.
fn stressed(input: &str, condition: &str, fault: &str) -> serde_json::Value {
    let source = format!(
        "#include <stdio.h>
int main(void) {{
    int n = 0;
    if (scanf(\"%d\", &n) != 1) return 1;
    if ({condition}) {{ {fault} }}
}}
"
    );
    Folder::new()
        .write(
            "problem.toml",
            format!("time_limit = '300ms'\ninput = \"{input}\""),
        )
        .write("a.c", source)
        .run("stress a.c --seed 1 --runs 30 --no-save --format json")
        .exits(1)
        .json()
}

const SPIN: &str = "for (volatile unsigned i = 0;; i++) {}";

#[test]
fn a_program_that_is_slow_only_on_an_odd_size_is_caught_and_the_shape_says_so() {
    let found = stressed("n in 1..3000\\na[n] in 1..9", "n > 2990 && n % 2", SPIN);
    let scaling = &found["scaling"];
    assert_eq!(found["verdict"], "TLE");
    assert_eq!(scaling["size"], "n = 2,999");
    assert!(
        scaling["worst_shape"]
            .as_str()
            .unwrap()
            .contains("n: prime")
    );
}

#[test]
fn a_crash_on_a_smaller_mix_counts_though_the_largest_passes() {
    let between = "n > 1000 && n < 90000 && n % 2";
    let found = stressed("n in 1..1e5\\na[n] in 1..1e9", between, "return 3;");
    assert_eq!(found["verdict"], "RE");
}

#[test]
fn the_chart_of_times_ends_at_its_first_time_out() {
    let found = stressed("n in 1..1e9", "n < 1000000000", SPIN);
    let curve = found["scaling"]["curve"].as_array().unwrap();
    assert_eq!(
        curve.iter().filter(|it| it["is_stopped"] == true).count(),
        1
    );
}
