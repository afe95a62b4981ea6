//! A problem that is about to be written: its settings, and where each file comes from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use crate::language::{Language, Source};
use crate::path::UserPath;
use crate::text;
use crate::units::{Bytes, Time};
use crate::verdict::Expectation;
use crate::workspace::{Cleaning, Data, Tree, is_clutter};

/// Files by their paths within one of a problem's three folders.
pub type Files = BTreeMap<PathBuf, Data>;

#[derive(Default)]
pub struct Draft {
    pub id: String,
    pub manifest: Manifest,
    /// The helpers are a whole Kattis package, which takes no `problem.toml`.
    pub(super) is_package: bool,
    /// It has nothing to say about the problem, so a description that exists stays.
    pub(super) is_only_tests: bool,
    /// What goes beside `problem.toml`.
    pub(super) helpers: Files,
    pub(super) solutions: Files,
    pub(super) tests: Files,
    /// The source's files that it has taken in, other than by copying them.
    pub(super) read: BTreeSet<UserPath>,
    pub notices: Vec<String>,
}

/// `problem.toml`
#[derive(Default, Serialize)]
pub struct Manifest {
    pub title: Option<String>,
    pub url: Option<String>,
    pub(super) time_limit: Option<String>,
    pub(super) memory_limit: Option<String>,
    pub(super) output_limit: Option<String>,
    pub(super) reference: Option<String>,
    pub signature: Option<String>,
    pub(super) input_file: Option<String>,
    pub(super) output_file: Option<String>,
    pub(super) trim_input: Option<bool>,
    pub(super) check: Option<CheckTable>,
}

#[derive(Default, Serialize)]
pub(super) struct CheckTable {
    pub mode: &'static str,
    pub program: Option<String>,
    pub interactor: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    pub time_limit: Option<String>,
}

impl Manifest {
    pub fn set_limits(&mut self, time: Option<Time>, memory: Option<Bytes>) {
        self.time_limit = time.map(written_time);
        self.memory_limit = memory.map(Bytes::exactly);
    }

    /// An empty name, `stdin` or `stdout` means the standard stream.
    pub(super) fn set_files(&mut self, input: &str, output: &str) -> Result<()> {
        let file = |name: &str| {
            if ["", "stdin", "stdout"].contains(&name) {
                return Ok(None);
            }
            ensure!(
                Path::new(name).file_name() == Some(name.as_ref()) && !name.contains('\0'),
                "it names the file {name:?} for input or output, which is not a plain file name"
            );
            Ok(Some(name.to_owned()))
        };
        (self.input_file, self.output_file) = (file(input)?, file(output)?);
        Ok(())
    }
}

pub(super) fn written_time(time: Time) -> String {
    format!("{}s", time.0.as_micros() as f64 / 1e6)
}

impl Draft {
    /// The id of a problem that nothing names.
    pub const UNNAMED: &str = "problem";

    pub fn new(id: String) -> Self {
        Self {
            id,
            ..Self::default()
        }
    }

    /// Refuses an id that is not one plain name.
    pub fn check_id(id: &str) -> Result<()> {
        let is_odd = |c: char| c.is_control() || "/\\".contains(c);
        let is_plain = !id.contains(is_odd) && !id.starts_with('-') && !is_clutter(id.as_ref());
        ensure!(
            is_plain && (1..=200).contains(&id.len()) && id.trim() == id,
            "{id:?} cannot name a problem: use a plain name such as `{}`",
            slug(id)
        );
        Ok(())
    }

    /// Every file of the source that it has made use of.
    pub(super) fn sources(&self) -> BTreeSet<UserPath> {
        let files = [&self.helpers, &self.solutions, &self.tests];
        let copied = files.into_iter().flatten().filter_map(|file| match file {
            (_, Data::File(path)) => Some(path),
            (_, Data::Bytes(_)) => None,
        });
        copied.chain(&self.read).cloned().collect()
    }

    /// The text of a small file of the source, if there is one.
    pub(super) fn take_in(
        &mut self,
        tree: &Tree,
        name: impl AsRef<Path>,
    ) -> Result<Option<String>> {
        self.read.insert(tree.path(&name)?);
        tree.text(name)
    }

    pub(super) fn add_case(&mut self, name: &str, input: Data, answer: Option<Data>) -> Result<()> {
        let earlier = self.tests.insert(format!("{name}.in").into(), input);
        ensure!(earlier.is_none(), "two of its cases are called {name}");
        self.tests
            .extend(answer.map(|answer| (format!("{name}.out").into(), answer)));
        Ok(())
    }

    pub fn set_statement(&mut self, text: &str) {
        self.helpers
            .insert("statement.md".into(), text.as_bytes().into());
    }

    /// Adds a solution of the jury's, with a comment that says how it should fare.
    pub(super) fn add_solution(
        &mut self,
        name: &str,
        source: &Source,
        expectation: &Expectation,
    ) -> Result<()> {
        let code = Data::File(source.path.clone()).read(Cleaning::None)?;
        let code = text::decode(&code).with_context(|| format!("cannot read {name}"))?;
        let code = annotated(&code, &source.language, expectation);
        let earlier = self.solutions.insert(name.into(), code[..].into());
        ensure!(earlier.is_none(), "two of its solutions are called {name}");
        self.read.insert(source.path.clone());
        Ok(())
    }

    /// Copies the headers among `files` to `folder` among the solutions.
    pub(super) fn add_solution_headers(&mut self, folder: &Path, files: Vec<UserPath>) {
        self.solutions.extend(headers(folder, files));
    }
}

/// The C and C++ headers among `files`, each under its own name in `folder`.
pub(super) fn headers(
    folder: &Path,
    files: Vec<UserPath>,
) -> impl Iterator<Item = (PathBuf, Data)> {
    files.into_iter().filter_map(move |file| {
        let is_header = ["h", "hh", "hpp"].contains(&file.extension()?.to_str()?);
        let name = folder.join(file.file_name()?);
        (is_header && file.is_file()).then_some((name, Data::File(file)))
    })
}

/// An id made of a title: its letters and digits, in any script, and nothing that means something
/// to a path or a shell.
pub fn slug(title: &str) -> String {
    const LONGEST: usize = 40;
    let title = title.to_lowercase().replace(['\'', '’'], "");
    let words = title.split(|c: char| !c.is_alphanumeric() && c != '_');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let slug: String = words.join("-").chars().take(LONGEST).collect();
    match slug.trim_end_matches('-') {
        "" => Draft::UNNAMED.to_owned(),
        slug => slug.to_owned(),
    }
}

/// Puts the `expect:` comment first, but for the lines that only work where they are.
fn annotated(code: &[u8], language: &Language, expectation: &Expectation) -> Vec<u8> {
    let mut lines: Vec<_> = code.split_inclusive(|&byte| byte == b'\n').collect();
    let has_shebang = code.starts_with(b"#!");
    if language.name == "pypy" {
        // Only this line tells a PyPy program from a CPython one.
        lines.splice(..usize::from(has_shebang), [&b"#!/usr/bin/env pypy3\n"[..]]);
    }
    let is_pinned = |line: &&&[u8]| {
        let declares_encoding = memchr::memmem::find(line, b"coding").is_some();
        let is_comment = line.starts_with(b"#") && line.ends_with(b"\n");
        is_comment && (line.starts_with(b"#!") || declares_encoding)
    };
    let pinned = lines.iter().take(2).take_while(is_pinned).count();
    let (open, close) = match language.extension() {
        "py" | "rb" | "pl" | "sh" | "jl" | "r" | "nim" | "cr" | "ex" => ("#", ""),
        "hs" | "lua" | "adb" => ("--", ""),
        "lisp" | "cl" | "clj" | "scm" | "rkt" => (";", ""),
        "ml" => ("(*", " *)"),
        _ => ("//", ""),
    };
    let comment = format!("{open} expect: {expectation}{close}\n");
    lines.insert(pinned, comment.as_bytes());
    lines.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_title_makes_a_plain_id() {
        for (title, id) in [
            ("A. Gwen's Gift", "a-gwens-gift"),
            ("../../etc/passwd", "etc-passwd"),
            ("--force $(x)\n\0", "force-x"),
            ("B. Ферзи", "b-ферзи"),
            ("..", "problem"),
            (&"𐐨".repeat(500), &"𐐨".repeat(40)),
        ] {
            assert_eq!(slug(title), id);
            Draft::check_id(id).unwrap();
        }
    }

    #[test]
    fn the_comment_leaves_a_shebang_and_an_encoding_in_place() {
        let annotate = |name: &str, extension: &str, code: &str| {
            let language = Language {
                name: name.to_owned(),
                extensions: vec![extension.to_owned()],
                ..Language::default()
            };
            let code = annotated(code.as_bytes(), &language, &"WA".parse().unwrap());
            String::from_utf8(code).unwrap()
        };
        assert_eq!(
            annotate("c", "c", "#include <a.h>"),
            "// expect: WA\n#include <a.h>"
        );
        assert_eq!(
            annotate("python", "py", "#!python3\n# coding: latin-1\nx\n"),
            "#!python3\n# coding: latin-1\n# expect: WA\nx\n"
        );
        for code in ["#!python3\nx\n", "x\n"] {
            assert_eq!(
                annotate("pypy", "py", code),
                "#!/usr/bin/env pypy3\n# expect: WA\nx\n"
            );
        }
    }
}
