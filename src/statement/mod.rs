//! Reads a problem's page: its limits, its samples, how its output is checked, and its input.
//!
//! A page is Markdown with TeX, or what a browser copies of Codeforces, AtCoder, CSES or Kattis.
//! `sections` takes it apart, `copied` puts back the formulas that a copy has flattened, and
//! `sentences` gives the text one plain form. `output` and `input/` read that form. Nothing here
//! is learnt or looked up, so a page always gives the same result.

mod alphabet;
mod copied;
mod input;
mod leetcode;
mod output;
mod page;
mod samples;
mod sections;
mod sentences;
mod several_answers;
#[cfg(test)]
mod tests;

use anyhow::{Result, ensure};
use regex_lite::{Captures, Regex};

use self::input::InputText;
pub use self::leetcode::{LeetCodePage, draft_description};
pub use self::page::{Page, SitePage};
use self::sections::Sections;
use self::sentences::Sentences;
use crate::units::{Bytes, Time};

pub struct Statement {
    pub title: Option<String>,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Bytes>,
    pub samples: Vec<Sample>,
    /// The absolute or relative error that is allowed.
    pub tolerance: Option<f64>,
    pub ignores_case: bool,
    /// The sentence that says that more than one output is right.
    pub several_answers: Option<String>,
    pub is_interactive: bool,
    /// What could not be read.
    pub notices: Vec<String>,
    sections: Sections,
    sentences: Sentences,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    pub input: String,
    pub answer: String,
}

impl Statement {
    pub const LARGEST: Bytes = Bytes::mib(1);

    pub fn parse(text: &str) -> Result<Self> {
        ensure!(
            text.len() as u64 <= Self::LARGEST.0,
            "it is over {}, the limit for a page",
            Self::LARGEST
        );
        let sections = Sections::of(text);
        let is_interactive = output::is_interactive(&sections);
        ensure!(
            is_interactive || !sections.input.is_empty() && !sections.output.is_empty(),
            "it is not a problem's page in English, with sections called Input and Output"
        );
        let sentences = Sentences::of(&sections);
        let (rules, mut notices) = (output::Rules::of(&sections, &sentences), Vec::new());
        let samples = samples::read(&sections, &sentences).unwrap_or_else(|why| {
            notices.push(why.to_owned());
            Vec::new()
        });
        Ok(Self {
            title: sections.title(),
            time_limit: sections.limit("time"),
            memory_limit: sections.limit("memory"),
            samples,
            tolerance: rules.tolerance,
            ignores_case: rules.ignores_case,
            several_answers: rules.several_answers,
            is_interactive,
            notices,
            sections,
            sentences,
        })
    }

    /// An input description that all of `inputs` fit, or `None` if the page's format is not
    /// understood. A bound that the page does not give is marked with `?`, and a sentence that the
    /// description cannot say follows it as a rule in words.
    pub fn describe(&self, inputs: &[&str]) -> Option<String> {
        let is_possible = !self.is_interactive && !inputs.is_empty();
        is_possible.then(|| InputText::of(&self.sections, &self.sentences).describe(inputs))?
    }
}

/// In a pattern, `MATH` stands for a formula, and captures what is between its dollar signs.
fn pattern(text: &str) -> Regex {
    Regex::new(&text.replace("MATH", r"\$([^$]+)\$")).expect("the pattern is valid")
}

/// The texts of the groups that took part in a match.
fn groups<'h>(found: &Captures<'h>) -> impl Iterator<Item = &'h str> {
    found.iter().skip(1).flatten().map(|it| it.as_str())
}

/// A pattern that is compiled when it is first used.
macro_rules! regex {
    ($text:expr) => {{
        static REGEX: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| crate::statement::pattern($text));
        &*REGEX
    }};
}
use regex;

/// Replacements that are made one after another.
struct Rewrites(Vec<(Regex, &'static str)>);

impl Rewrites {
    fn new(table: &[(&str, &'static str)]) -> Self {
        Self(Vec::from_iter(
            table.iter().map(|&(from, to)| (pattern(from), to)),
        ))
    }

    fn apply(&self, text: &str) -> String {
        let rewrite =
            |text: String, (from, to): &(Regex, &str)| from.replace_all(&text, *to).into();
        self.0.iter().fold(text.to_owned(), rewrite)
    }

    /// For replacements that nest, such as fractions in fractions.
    fn apply_nested(&self, text: &str) -> String {
        const DEEPEST: usize = 6;
        let mut text = text.to_owned();
        for _ in 0..DEEPEST {
            let rewritten = self.apply(&text);
            if std::mem::replace(&mut text, rewritten) == text {
                break;
            }
        }
        text
    }
}
