//! Makes an input description from a page.
//!
//! The layout comes from a `format_block` or from `prose`. Each sentence becomes a claim with some
//! facts, `rules` gives those to the layout's fields, and `write` writes the description. Every
//! sample must fit it. A sentence that is not understood, or that a sample breaks, is kept word
//! for word as a rule in words, which makes every failure on a generated input unsure.

mod chains;
mod claims;
mod comparisons;
mod cursor;
mod distinct;
mod facts;
mod format_block;
mod graph_words;
mod items;
mod kinds;
mod layout;
mod leftover;
mod legend;
mod meanings;
mod members;
mod phrases;
mod prose;
mod ranges;
mod reading;
mod rules;
mod structure;
mod subjects;
mod term;
mod wordings;
mod write;

use std::collections::BTreeSet;

use self::claims::{Claim, Place};
use self::layout::{Field, Layout};
use self::meanings::Meanings;
use self::rules::{Rules, Wording};
use super::regex;
use super::sections::Sections;
use super::sentences::{self, Sentences};
use crate::input::{self, Description, Size};
use crate::text;

/// Real pages have about ten that matter. The search for a wrong one is quadratic.
const MOST_CLAIMS: usize = 60;

pub struct InputText {
    /// The likeliest first.
    layouts: Vec<Layout>,
    /// Its layouts are different guesses. Those of a format block all mean the same lines.
    is_prose: bool,
    /// Each is one guess at a length that the words leave out, in all its readings.
    widened: Vec<Vec<Layout>>,
    /// For a layout that only the samples show.
    bounded: Vec<Field>,
    claims: Vec<Claim>,
    wording: Wording,
}

impl InputText {
    pub fn of(sections: &Sections, sentences: &Sentences) -> Self {
        let Sentences {
            legend,
            constraints,
            input,
            output,
        } = sentences;
        let has_block = regex!(r"(?i)following formats?\b|format below").is_match(&sections.input)
            && input.iter().any(|it| format_block::is_line(it));
        let mut layouts = match has_block {
            true => format_block::layouts(input, legend),
            false => Vec::new(),
        };
        let is_prose = layouts.is_empty() && !sections.input.contains("Standard Input");
        let mut widened = Vec::new();
        if is_prose {
            prose::Layouts {
                said: layouts,
                widened,
            } = prose::layouts(input, legend);
        }
        let of_input = input
            .iter()
            .enumerate()
            .filter(|(_, it)| is_prose || !format_block::is_line(it));
        let meanings = Meanings::of(input, legend);
        let mut claims =
            Vec::from_iter(of_input.flat_map(|(at, it)| Claim::of_input(it, at, &meanings)));
        claims::doubt_totals(&mut claims);
        claims.extend(
            constraints
                .iter()
                .map(|it| Claim::explained(it, Place::Constraints, &meanings)),
        );
        claims.extend(
            legend
                .iter()
                .flat_map(|it| Claim::of_legend(it, !is_prose, &meanings)),
        );
        if is_prose {
            claims.extend(
                output
                    .iter()
                    .filter_map(|it| Claim::of_output(it, &meanings)),
            );
        }
        let kinds = BTreeSet::from_iter(claims.iter().flat_map(|it| &it.kinds));
        if let Some(column) = claims.iter().find_map(|it| it.kind_column.as_ref()) {
            let both = |it: Layout| it.with_kinds(column, &kinds).into_iter().chain([it]);
            layouts = layouts.into_iter().flat_map(both).collect();
        }
        let bounded = prose::search::fields(if is_prose { input } else { &[] });
        let digits = Vec::from_iter(input.iter().map(|it| members::digits_in(it)));
        let text = [&legend[..], input, constraints].concat().join(" ");
        let letters = regex!(r"[\u{e000}-\u{e07f}]+").find_iter(&text);
        Self {
            layouts,
            is_prose,
            widened,
            bounded,
            claims: claims::without_restatements(claims),
            wording: Wording {
                words: text.to_lowercase(),
                digits,
                listed_letters: input
                    .iter()
                    .flat_map(|it| members::capitals_in(it))
                    .collect(),
                joins_all: legend.iter().any(|it| graph_words::joins_all(it)),
                quoted_letters: BTreeSet::from_iter(
                    letters
                        .map(|it| sentences::unquote(it.as_str()))
                        .filter(|it| it.len() == 1),
                ),
            },
        }
    }

    /// How many of these lines are the input, where its answer follows with no mark.
    pub fn lines_of_input(&self, lines: &[&str]) -> Option<usize> {
        let mut layouts = self.layouts.iter().filter(|it| !it.is_shortened);
        layouts.find_map(|layout| {
            let count = layout.clone().follow(lines)?;
            self.fitted(layout, &[&lines.get(..count)?.join("\n")])
                .map(|_| count)
        })
    }

    /// The layout with what the inputs show of it, if they all have it.
    fn fitted(&self, layout: &Layout, inputs: &[&str]) -> Option<Layout> {
        let mut layout = layout.clone();
        for input in inputs {
            let lines = Vec::from_iter(input.trim_end().lines());
            layout.follow(&lines).filter(|&it| it >= lines.len())?;
        }
        fits(
            &write::description(&Rules::new(&layout, &self.wording)),
            inputs,
        )
        .map(|_| layout)
    }

    pub fn describe(&self, inputs: &[&str]) -> Option<String> {
        let fitting = self.layouts.iter().filter_map(|it| self.fitted(it, inputs));
        let fitting = fitting.take(if self.is_prose { 1 } else { usize::MAX });
        let searched = std::iter::once_with(|| self.describe_as(&self.searched(inputs)?, inputs));
        let searched = searched.flatten().filter(|it| !it.has_guessed_bounds());
        let mut fitting = fitting.peekable();
        let widened = fitting.peek().is_none().then(|| self.widened(inputs));
        let mut first = None;
        for description in (fitting.chain(widened.flatten()))
            .filter_map(|it| self.describe_as(&it, inputs))
            .chain(searched)
        {
            if !description.has_guesses() {
                return Some(description.text);
            }
            first.get_or_insert(description.text);
        }
        first
    }

    /// The layout of the names that have bounds, if the inputs allow only one.
    fn searched(&self, inputs: &[&str]) -> Option<Layout> {
        let layouts = prose::search::layouts(&self.bounded, inputs);
        only(layouts.iter().filter_map(|it| self.fitted(it, inputs)))
    }

    fn widened(&self, inputs: &[&str]) -> Option<Layout> {
        let fitted = |all: &Vec<Layout>| all.iter().find_map(|it| self.fitted(it, inputs));
        only(self.widened.iter().filter_map(fitted))
    }

    fn describe_as(&self, layout: &Layout, inputs: &[&str]) -> Option<Description> {
        let claims = self.claims.get(..MOST_CLAIMS).unwrap_or(&self.claims);
        let attempt = |is_used: &dyn Fn(usize) -> bool| {
            let mut rules = Rules::new(layout, &self.wording);
            let understood = rules.learn(claims, is_used);
            let text = write::description(&rules);
            let description = fits(&text, inputs)?;
            let is_possible = |size| description.generate(0, size).is_ok();
            is_possible(Size::UpTo(8)).then_some((text, understood))
        };
        let all_but = |wrong: usize| attempt(&|it| it != wrong);
        let (mut text, understood) = (all_but(usize::MAX)
            .or_else(|| (0..claims.len()).rev().find_map(all_but)))
        .or_else(|| {
            let mut used = Vec::new();
            for next in 0..claims.len() {
                if attempt(&|it| it == next || used.contains(&it)).is_some() {
                    used.push(next);
                }
            }
            attempt(&|it| used.contains(&it))
        })?;

        let left = self
            .claims
            .iter()
            .enumerate()
            .filter(|(at, _)| understood.get(*at) != Some(&true));
        let mut shown = BTreeSet::new();
        let left = left.filter(|it| shown.insert(&it.1.sentence));
        for (count, (_, claim)) in left.take(12).enumerate() {
            if count == 0 {
                text += "# From the statement. Write each rule above, or delete it:\n";
            }
            text += &format!(
                "? {}\n",
                text::clipped(&text::visible(sentences::readable(&claim.sentence)), 300)
            );
        }
        fits(&text, inputs)
    }
}

fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|_| all.next().is_none())
}

fn fits(text: &str, inputs: &[&str]) -> Option<Description> {
    let description = Description::parse(text, input::Layout::Text).ok()?;
    inputs
        .iter()
        .all(|it| description.validate(it.as_bytes()).is_ok())
        .then_some(description)
}
