//! What a person sees while judging: a heading for each problem, then a row for each solution.

use std::fmt::Write;
use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::style::{self, BAD, FAINT, GOOD, STRONG, WARNING, padded, tick, widest};
use crate::judge::{CaseResult, Event, Report, SolutionResult};
use crate::text::{clipped, visible};
use crate::units::counted;
use crate::verdict::Verdict;
use crate::workspace::Problem;

/// A lone solution gets a row for each case, or past this many, for each of the first failures.
const CASE_ROWS: usize = 40;

/// Follows a run as it happens.
pub struct Terminal {
    bar: ProgressBar,
    /// Off when stdout is for another format, and only the progress bar is wanted.
    prints_rows: bool,
}

/// A bar on stderr if that is a terminal, which goes away when dropped.
pub fn progress_bar(template: &str) -> ProgressBar {
    if !std::io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::new(0)
        .with_style(style.progress_chars("━╸ "))
        .with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
}

impl Terminal {
    pub fn new(prints_rows: bool) -> Self {
        Self {
            bar: progress_bar("  {spinner} {bar:30} {pos}/{len} cases"),
            prints_rows,
        }
    }

    pub fn on(&mut self, event: Event<'_>) {
        match event {
            Event::Planned { cases } => self.bar.set_length(cases as u64),
            Event::Progress { cases } => self.bar.inc(cases as u64),
            Event::Problem(problem) => self.print(|| format!("{}\n", heading(problem))),
            Event::Solution(problem, result) => self.print(|| rows(problem, result)),
        }
    }

    fn print(&self, text: impl FnOnce() -> String) {
        if self.prints_rows {
            // If stdout has failed, printing the summary will fail too, and say so.
            _ = self.bar.suspend(|| super::print(text()));
        }
    }
}

pub fn heading(problem: &Problem) -> String {
    let title = problem
        .title
        .as_deref()
        .map(|title| format!("  {}", visible(title)));
    format!(
        "{STRONG}{}{STRONG:#}{}   {FAINT}{} · {} · {}{FAINT:#}\n",
        visible(&problem.id),
        title.unwrap_or_default(),
        problem.limits.time,
        problem.limits.memory,
        counted(problem.cases.len(), "case"),
    )
}

fn rows(problem: &Problem, result: &SolutionResult) -> String {
    let mut rows = String::new();
    if problem.solutions.len() == 1 {
        let is_shown =
            |case: &&CaseResult| result.cases.len() <= CASE_ROWS || case.verdict != Verdict::Ac;
        let shown: Vec<_> = result
            .cases
            .iter()
            .filter(is_shown)
            .take(CASE_ROWS)
            .collect();
        let width = widest(shown.iter().map(|case| visible(&case.name)));
        rows.extend(shown.iter().map(|case| case_row(case, width)));
        rows.extend((!shown.is_empty()).then_some("\n"));
    }
    let width = widest(
        problem
            .solutions
            .iter()
            .map(|solution| visible(&solution.name)),
    );
    rows.push_str(&solution_row(result, width, problem.cases.len()));
    if problem
        .solutions
        .last()
        .is_some_and(|last| last.path == result.path)
    {
        rows.push('\n');
    }
    rows
}

fn case_row(case: &CaseResult, width: usize) -> String {
    let colour = style::of_verdict(case.verdict);
    let row = format!(
        "  {} {}  {colour}{:3}{colour:#}  {:>7}  {:>8}  {}",
        tick(case.verdict == Verdict::Ac),
        padded(&visible(&case.name), width),
        case.verdict,
        case.cpu,
        case.memory,
        clipped(&case.message, 60),
    );
    format!("{}\n", row.trim_end())
}

fn solution_row(result: &SolutionResult, width: usize, cases: usize) -> String {
    let name = padded(&visible(&result.name), width);
    if result.verdict == Verdict::Skip {
        return format!(
            "  {WARNING}-{WARNING:#} {name}  {WARNING}SKIP{WARNING:#}  {}\n",
            result.message
        );
    }
    let colour = if result.ok { GOOD } else { BAD };
    let mut row = format!(
        "  {} {name}  {colour}{:3}{colour:#}",
        tick(result.ok),
        result.verdict
    );
    if !result.cases.is_empty() {
        let digits = cases.to_string().len();
        _ = write!(
            row,
            " {:>digits$}/{cases}  {:>7}  {:>8}",
            result.passed_cases(),
            result.cpu,
            result.memory
        );
    }
    if !result.should_pass() {
        _ = write!(
            row,
            "  {FAINT}expect: {}{FAINT:#}",
            visible(&result.expected)
        );
    }
    row + "\n"
}

/// "2 passed, 1 failed in 0.4 s".
pub fn summary(report: &Report) -> String {
    let count = |test: fn(&SolutionResult) -> bool| {
        report.solutions().filter(|&result| test(result)).count()
    };
    let tallies = [
        (
            GOOD,
            "passed",
            count(|result| result.ok && result.verdict == Verdict::Ac),
        ),
        (
            GOOD,
            "failed as expected",
            count(|result| result.ok && result.verdict != Verdict::Ac),
        ),
        (
            BAD,
            "failed",
            count(|result| !result.ok && !matches!(result.verdict, Verdict::Skip | Verdict::Je)),
        ),
        (
            BAD,
            "could not be judged",
            count(|result| result.verdict == Verdict::Je),
        ),
        (
            WARNING,
            "skipped",
            count(|result| result.verdict == Verdict::Skip),
        ),
    ];
    let tallies = tallies.into_iter().filter(|&(_, _, count)| count > 0);
    let tallies: Vec<_> = tallies
        .map(|(colour, what, count)| format!("{colour}{count} {what}{colour:#}"))
        .collect();
    format!("{} in {}\n", tallies.join(", "), report.wall)
}
