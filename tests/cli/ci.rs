//! `verify` as CI uses it: the matrix, reports, annotations, shards and `--changed`.

mod actions;
mod changed;
mod folders;
mod matrix;
mod reports;
mod shards;
mod workflow;

use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

/// Text that means something to XML, HTML, Markdown and GitHub's runner.
const TRICKY: &str = "::error::x ##[error]x <script>&]]>```|";

/// `sum` with a right solution, and a wrong one that only the case `single` lets pass.
fn suite() -> Folder {
    let folder = Folder::with_sum();
    folder.case("sum/single", "7\n", "7\n");
    folder.write("solutions/sum/right.rs", SUM);
    folder.write("solutions/sum/wrong.rs", expecting("WA", ECHO));
    folder
}

fn expecting(verdict: &str, source: &str) -> String {
    format!("// expect: {verdict}\n{source}")
}

/// Adds a solution in a language whose toolchain no machine has.
fn add_unrunnable(folder: &Folder, name: &str) {
    let language = "[languages.nope]\nextensions = [\"nope\"]\nrun = \"no-such-runner {source}\"\n";
    folder.write("arbiter.toml", language).write(name, "");
}

/// Each line, with its blanks squeezed.
fn squeezed(text: &str) -> Vec<String> {
    let squeeze = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
    text.lines().map(squeeze).collect()
}

fn paths(outcome: &Outcome) -> Vec<String> {
    let path = |solution: &Value| solution["path"].as_str().unwrap().replace("solutions/", "");
    outcome.solutions().iter().map(path).collect()
}
