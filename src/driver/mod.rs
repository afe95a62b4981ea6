//! LeetCode-style solutions: a method with no `main`, described by a signature.
//!
//! [`wrap`] surrounds such a solution with a driver that reads the arguments as JSON, makes the
//! call and prints the result as JSON. Only the call is generated. Reading and printing live in
//! `runtime/`, as ordinary source files of each language. Nothing here touches a file or a process.

mod cpp;
mod input;
mod java;
mod parse;
mod python;
mod rust;
mod signature;

use serde::Deserialize;

pub use signature::Signature;

/// A language that has a driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    Rust,
    Cpp,
    Python,
    Java,
}

/// A solution and its driver: a whole program.
#[derive(Debug)]
pub struct Wrapped {
    /// Name and text of each file. They all go into one folder.
    pub files: Vec<(String, String)>,
    /// The file for the compiler or interpreter. `javac` takes every file, and this one's stem is
    /// the main class.
    pub entry: String,
    /// The file that holds the user's text, each line at its own number.
    pub user_file: String,
}

impl Wrapped {
    fn new(entry: &str, user_file: &str, files: Vec<(&str, String)>) -> Self {
        let owned = |(name, text): (&str, String)| (name.to_owned(), text);
        Self {
            files: files.into_iter().map(owned).collect(),
            entry: entry.to_owned(),
            user_file: user_file.to_owned(),
        }
    }
}

/// Makes a program of `source`. It expects what [`Signature::canonical_input`] returns.
pub fn wrap(dialect: Dialect, signature: &Signature, source: &str) -> Wrapped {
    let source = source.trim_start_matches('\u{feff}');
    match dialect {
        Dialect::Rust => rust::wrap(signature, source),
        Dialect::Cpp => cpp::wrap(signature, source),
        Dialect::Python => python::wrap(signature, source),
        Dialect::Java => java::wrap(signature, source),
    }
}

/// What the site's editor starts with.
pub fn stub(dialect: Dialect, signature: &Signature) -> String {
    match dialect {
        Dialect::Rust => rust::stub(signature),
        Dialect::Cpp => cpp::stub(signature),
        Dialect::Python => python::stub(signature),
        Dialect::Java => java::stub(signature),
    }
}

fn join(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(separator)
}

/// Lines of generated code, `depth` levels in.
fn indent(lines: impl IntoIterator<Item = String>, depth: usize) -> String {
    let margin = "    ".repeat(depth);
    let indented = |line| format!("{margin}{line}\n");
    lines.into_iter().map(indented).collect()
}

/// A parameter's name in a stub: `from` is fine in a signature, but not in Python.
fn unreserved(name: &str, keywords: &str) -> String {
    if keywords.split_whitespace().any(|keyword| keyword == name) {
        format!("{name}_")
    } else {
        name.to_owned()
    }
}

/// A comment that shows each node type in the signature, since the solution cannot see them.
fn node_comment(signature: &Signature, marker: &str, list: &str, tree: &str) -> String {
    use signature::Type::{ListNode, TreeNode};
    [(ListNode, list), (TreeNode, tree)]
        .iter()
        .filter(|(node, _)| signature.mentions(node))
        .map(|(_, definition)| format!("{marker} Provided: {definition}\n"))
        .collect()
}

#[cfg(test)]
mod tests;
