//! Gives any problem a description of its input: the one that it states, or a draft from its cases.

use std::borrow::Cow;

use anyhow::{Context as _, Result};

use super::Context;
use crate::driver::layout_of;
use crate::input::{self, Description, Draft, Example};
use crate::units::counted;
use crate::workspace::{Case, Cleaning, Problem};
use crate::{statement, text};

/// Small cases show the shape as well as large ones, and sooner.
const LARGEST_EXAMPLE: u64 = 32 << 10;
const MOST_EXAMPLES: usize = 12;
/// Later readings of the cases are too unlikely to be worth trying.
const MOST_DRAFTS: usize = 4;

/// For making new inputs, some of them from the samples. A draft is shown, with the place to keep it.
pub fn stated_or_drafted<'a>(
    cx: Context<'_>,
    problem: &'a Problem,
) -> Result<Cow<'a, Description>> {
    stated_or_fitting(cx, problem, &mut |_| true).map(Cow::Owned)
}

/// The same, with the likeliest draft that `fits`. If none does, that says nothing about the shape.
pub fn stated_or_fitting(
    cx: Context<'_>,
    problem: &Problem,
    fits: Fits<'_>,
) -> Result<Description> {
    let description = choose(cx, problem, fits)?;
    Ok(description.with_samples(samples(problem).iter().map(String::as_str)))
}

type Fits<'a> = &'a mut dyn FnMut(&Description) -> bool;

/// What `stress` saves is left out, so that its seed gives the same inputs afterwards.
fn samples(problem: &Problem) -> Vec<String> {
    let has_samples = problem.cases.iter().any(Case::is_sample);
    let is_given = |it: &&Case| it.is_sample() || !has_samples && !it.is_from_stress();
    let text = |case: &Case| {
        let (input, is_whole) = case.input.head(LARGEST_EXAMPLE, Cleaning::LineEnds).ok()?;
        let input = String::from_utf8(input).ok().filter(|_| is_whole)?;
        match problem.signature() {
            Some(signature) => signature.canonical_input(&input).ok(),
            None => Some(input),
        }
    };
    problem
        .cases
        .iter()
        .filter(is_given)
        .take(MOST_EXAMPLES)
        .filter_map(text)
        .collect()
}

fn choose(cx: Context<'_>, problem: &Problem, fits: Fits<'_>) -> Result<Description> {
    let file = file_for_description(problem);
    if let Some(whole) = with_omitted_rules(problem) {
        let omitted = Vec::from_iter(whole.text.lines().filter(|it| it.starts_with('?')));
        cx.notice(format!(
            "`input` in {file} leaves out these rules of the statement. \
             Add them to it or, if they do not matter, add the line `# checked`:\n{}",
            omitted.join("\n")
        ));
        return Ok(whole);
    }
    if let Some(stated) = problem.known_description() {
        return Ok(stated.clone());
    }
    let (id, cases) = (&problem.id, small_cases(problem));
    let draft = fitting_draft(problem, &cases, fits).with_context(|| {
        let drafted = if cases.is_empty() || problem.signature().is_some() { "" } else { ", and its cases have no shape in common" };
        format!("{id} has no input description{drafted}: add one to {file}, such as input = \"n in 1..100\"")
    })?;
    cx.notice(format!(
        "{id} has no input description, so this one is drafted from {}. Each `?` marks a guess.\n\
         To correct it, put it at the top of {file}:\n\n\
         input = '''\n{}'''\n",
        counted(cases.len(), "case"),
        draft.text
    ));
    Ok(draft.description)
}

/// Release 3019e16 imported LeetCode pages without the `?` lines for the rules that it could not
/// read. If the stated description is such an import, unedited, this is it with those lines.
fn with_omitted_rules(problem: &Problem) -> Option<Description> {
    let (stated, signature) = (problem.description.as_ref()?, problem.signature()?);
    let page = text::read(problem.statement.as_ref()?).ok()?;
    let untitled = page.strip_prefix("# ").and_then(|it| it.split_once('\n'));
    let samples = problem.cases.iter().filter(|case| case.is_sample());
    let inputs = Vec::from_iter(samples.filter_map(|case| {
        let input = case.input.read(Cleaning::LineEnds).ok()?;
        signature.canonical_input(str::from_utf8(&input).ok()?).ok()
    }));
    let statement = untitled.map_or(&*page, |(_, rest)| rest);
    let whole = statement::draft_description(signature, statement, &inputs, &mut Vec::new())?;
    let (omitted, kept): (Vec<_>, Vec<_>) =
        whole.lines().partition(|it| it.starts_with(['?', '#']));
    let is_unedited = !omitted.is_empty() && stated.text.lines().eq(kept);
    is_unedited.then(|| Description::parse(&whole, layout_of(signature)).ok())?
}

/// Where the user can state a description.
pub fn file_for_description(problem: &Problem) -> String {
    match problem.settings_file() {
        Ok(file) => file.to_string(),
        Err(_) => "a copy made by `arbiter import`".to_owned(),
    }
}

/// For splitting one case, whose input this is. There is none if two drafts would split it differently.
pub fn of_case<'a>(problem: &'a Problem, case: &Case, input: &str) -> Option<Cow<'a, Description>> {
    if let Some(stated) = &problem.description {
        return Some(with_omitted_rules(problem).map_or(Cow::Borrowed(stated), Cow::Owned));
    }
    let mut cases = small_cases(problem);
    let accepts = |it: &Draft| it.description.validate(input.as_bytes()).is_ok();
    let of_others = (input.len() as u64 > LARGEST_EXAMPLE).then(|| draft(problem, &cases));
    let found = of_others.flatten().filter(accepts).or_else(|| {
        cases.push((input.to_owned(), answer_lines(case)));
        // Some other case may be malformed.
        draft(problem, &cases).or_else(|| draft(problem, &cases[cases.len() - 1..]))
    });
    let found = found.filter(|it| !it.is_ambiguous)?;
    Some(Cow::Owned(found.description))
}

/// An input, and how many lines of its answer are not blank.
type Sample = (String, Option<usize>);

fn small_cases(problem: &Problem) -> Vec<Sample> {
    let mut cases = Vec::from_iter(problem.cases.iter().filter(|it| it.fault.is_none()));
    cases.sort_by_key(|it| !it.is_sample());
    let sample = |case: &Case| {
        let (input, is_whole) = case.input.head(LARGEST_EXAMPLE, Cleaning::LineEnds).ok()?;
        let input = String::from_utf8(input).ok()?;
        (is_whole && !input.trim().is_empty()).then(|| (input, answer_lines(case)))
    };
    let first = cases.into_iter().take(4 * MOST_EXAMPLES);
    first.filter_map(sample).take(MOST_EXAMPLES).collect()
}

/// `None` for an answer that says nothing: an empty one, or one too long to be worth counting.
fn answer_lines(case: &Case) -> Option<usize> {
    let answer = case.answer.as_ref()?;
    let (text, is_whole) = answer
        .head(LARGEST_EXAMPLE, Cleaning::TrailingBlanks)
        .ok()?;
    let lines = text.split(|&it| it == b'\n').filter(|it| !it.is_empty());
    Some(lines.count()).filter(|&lines| is_whole && lines > 0)
}

fn draft(problem: &Problem, cases: &[Sample]) -> Option<Draft> {
    fitting_draft(problem, cases, &mut |_| true)
}

fn fitting_draft(problem: &Problem, cases: &[Sample], fits: Fits<'_>) -> Option<Draft> {
    let examples = cases.iter().map(|(input, answer_lines)| Example {
        input,
        answer_lines: *answer_lines,
    });
    let is_text = problem.signature().is_none();
    let examples = Vec::from_iter(examples.filter(|_| is_text));
    let mut drafts = input::drafts(&examples).take(MOST_DRAFTS).peekable();
    let likeliest = drafts.peek()?.clone();
    Some(drafts.find(|it| fits(&it.description)).unwrap_or(likeliest))
}
