//! The input description: a few lines that stand in for a validator, a generator and a shrinker.
//!
//! `parse` turns the text into `rules`. An input is a tree of values shaped like those rules:
//! `read` builds one from text and checks it on the way, `generate` makes one, `shrink` edits
//! one, and `write` turns it back into text. Whatever is generated or shrunk goes through `read`
//! before anyone sees it, so `read` alone defines what is valid. `draft` goes the other way, from
//! inputs to a description. The language is in docs/input.md.

mod binary_tree;
mod bounds;
mod calls;
mod columns;
mod draft;
mod expr;
mod feasible;
mod generate;
mod graph;
mod long;
mod parse;
mod prime;
mod read;
mod repair;
mod rules;
mod shrink;
mod split;
mod state;
mod structure;
#[cfg(test)]
mod tests;
mod value;
mod write;

use std::fmt;
use std::ops::{ControlFlow, Range};

pub use draft::{Draft, Example, briefly, drafts};
use generate::Plan;
pub use generate::{Mix, Shape};
use read::Guesses;
use rules::{Rules, Value};
pub use split::SubTests;

use arbiter_base::units::grouped;

/// How the values of an input are written down.
#[derive(Clone, Debug)]
pub enum Layout {
    /// Tokens on lines, as on standard input.
    Text,
    /// One JSON value a line for each parameter of a signature.
    Json { parameters: Vec<String> },
    /// A design class's two lines: the names of the calls, and the arguments of each.
    Calls {
        constructor: Call,
        methods: Vec<Call>,
    },
}

/// The name of a constructor or a method, and those of its parameters.
pub type Call = (String, Vec<String>);

/// What kind of input to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// Everything at its lower bound.
    Smallest,
    /// Lengths and counts as large as the bounds allow.
    Largest,
    /// Lengths and counts at most about this. Values are mostly as small, but sometimes at their
    /// bounds, so that overflows are found.
    UpTo(u64),
    /// The same with only small values, for a program whose time grows with them.
    SmallValues(u64),
    /// Boundary values and degenerate shapes, varied by the seed, small to moderate in size.
    Edge,
}

/// The size of an input in the statement's words. It displays as `n = 200,000`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Measure {
    pub name: String,
    pub value: u64,
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.name, grouped(self.value))
    }
}

/// One of the largest inputs, or a smaller one of the same shape.
#[derive(Clone, Debug)]
pub struct Large {
    pub text: String,
    /// `None` if nothing in the description has a size, as with a fixed board.
    pub size: Option<Measure>,
}

/// A mistake in a description.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    pub message: String,
    /// The bytes of the description that are at fault.
    pub span: Range<usize>,
}

/// The first place where an input breaks its description.
#[derive(Clone, Debug, thiserror::Error)]
#[error("line {line}: {problem} (rule: `{rule}`)")]
pub struct Violation {
    line: usize,
    problem: String,
    rule: String,
}

/// No input was found that meets the description.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot generate an input that meets `{rule}`: {problem}; check the bounds it depends on")]
pub struct GenerateError {
    problem: String,
    rule: String,
}

/// A parsed description of a problem's input.
#[derive(Clone, Debug)]
pub struct Description {
    pub text: String,
    rules: Rules,
    samples: Vec<Vec<Value>>,
}

impl Description {
    /// Parses a description, refusing one whose smallest input is absurdly large.
    pub fn parse(text: &str, layout: Layout) -> Result<Self, ParseError> {
        let (rules, text) = (parse::parse(text, layout)?, text.to_owned());
        Ok(Self {
            text,
            rules,
            samples: Vec::new(),
        })
    }

    /// Lets some generated inputs be small changes to these. Long or invalid ones are left out.
    pub fn with_samples<'a>(mut self, inputs: impl IntoIterator<Item = &'a str>) -> Self {
        const LONGEST: usize = 1000;
        let read = |input: &str| read::read(&self.rules, input.as_bytes(), Guesses::Hold, true);
        let short = inputs.into_iter().filter(|it| it.len() <= LONGEST);
        self.samples = short.flat_map(read).map(|it| it.values).collect();
        self
    }

    /// Checks LF text. Line structure matters; runs of blanks and trailing blank lines do not.
    /// What is marked as a guess is not checked.
    pub fn validate(&self, input: &[u8]) -> Result<(), Violation> {
        read::validate(&self.rules, input, Guesses::Ignore)
    }

    /// Whether the statement may not allow what is generated: a bound is a guess, or a rule is only in words.
    pub fn has_guesses(&self) -> bool {
        self.has_guessed_bounds() || self.rules.has_rules_in_words
    }

    pub fn has_guessed_bounds(&self) -> bool {
        self.rules.has_guesses
    }

    /// The tests of a valid input, if the description is a count and then that many tests.
    pub fn sub_tests<'a>(&self, input: &'a [u8]) -> Option<SubTests<'a>> {
        SubTests::find(&self.rules, input)
    }

    /// A valid input, always the same one for the same seed, size and samples.
    pub fn generate(&self, seed: u64, size: Size) -> Result<String, GenerateError> {
        generate::generate(&self.rules, &self.samples, seed, size)
    }

    /// The shapes that make a difference to this input. The first has random values.
    pub fn shapes(&self) -> Vec<Shape> {
        Plan::new(&self.rules, Shape::Random.into()).shapes()
    }

    /// A mix that is like this one. `None` if no part of the input can have another shape.
    pub fn varied(&self, mix: &Mix, seed: u64) -> Option<Mix> {
        Plan::new(&self.rules, mix.clone()).varied(seed)
    }

    pub fn name_of(&self, mix: &Mix) -> String {
        mix.name(&self.rules)
    }

    /// A valid input of those shapes, with its sizes at `fraction` (0 to 1) of their limits.
    pub fn largest(&self, mix: &Mix, fraction: f64, seed: u64) -> Result<Large, GenerateError> {
        let plan = Plan::new(&self.rules, mix.clone());
        let text = generate::largest(&plan, fraction, seed)?;
        let size = self.measure_by(&plan, text.as_bytes());
        Ok(Large { text, size })
    }

    /// The size of a valid input; of its largest test, if it has several.
    pub fn measure(&self, input: &[u8]) -> Option<Measure> {
        self.measure_by(&Plan::new(&self.rules, Shape::Random.into()), input)
    }

    fn measure_by(&self, plan: &Plan<'_>, input: &[u8]) -> Option<Measure> {
        let var = plan.main()?;
        let reading = read::read(&self.rules, input, Guesses::Ignore, false).ok()?;
        Some(Measure {
            name: self.rules.name_of(var),
            value: reading.greatest[var]?.try_into().ok()?,
        })
    }

    /// The smallest input found for which `still_fails` holds.
    ///
    /// Every candidate is valid and is offered once. `Break` ends the search with the best so far.
    /// An input that is not valid comes back unchanged.
    pub fn shrink(
        &self,
        input: &str,
        still_fails: &mut dyn FnMut(&str) -> ControlFlow<(), bool>,
    ) -> String {
        shrink::shrink(&self.rules, input, still_fails)
    }
}
