//! What a person sees while judging: a heading for each problem, then a row for each solution.

use std::fmt::Write;
use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::style::{self, BAD, FAINT, GOOD, STRONG, WARNING, padded, tick, widest};
use super::{failure, matrix, overview};
use crate::judge::{CaseResult, Event, ProblemResult, Report, SolutionResult, Standing};
use crate::text::{clipped, visible};
use crate::verdict::Verdict;
use crate::workspace::Problem;

/// A lone solution gets a row for each case, or past this many, for each of the first failures.
const CASE_ROWS: usize = 40;

/// Follows a run as it happens.
pub struct Terminal {
    bar: ProgressBar,
    /// Off when stdout is for another format, and only the progress bar is wanted.
    prints_rows: bool,
    draws_matrices: bool,
    /// Of the problem being judged.
    table: Option<Table>,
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
            draws_matrices: false,
            table: None,
        }
    }

    /// Numbers each problem's solutions, and follows them with its matrix.
    pub fn with_matrices(prints_rows: bool) -> Self {
        Self {
            draws_matrices: true,
            ..Self::new(prints_rows)
        }
    }

    pub fn on(&mut self, event: Event<'_>) {
        match event {
            Event::Planned { cases } => self.bar.set_length(cases as u64),
            Event::Progress { cases } => self.bar.inc(cases as u64),
            _ if !self.prints_rows => {}
            Event::Problem(problem) => {
                self.print(heading(problem) + "\n");
                let names = problem.solutions.iter().map(|solution| &*solution.name);
                self.table = Some(Table::new(names, problem.cases.len(), self.draws_matrices));
            }
            Event::Solution(problem, result) => {
                let Some(table) = &mut self.table else { return };
                let rows = table.add(result);
                let is_full = table.results.len() == problem.solutions.len();
                self.print(rows);
                if is_full {
                    self.close_table();
                }
            }
        }
    }

    /// Ends the last table, if failing fast cut it short.
    pub fn finish(mut self) {
        self.close_table();
    }

    fn close_table(&mut self) {
        if let Some(table) = self.table.take() {
            self.print(table.close());
        }
    }

    fn print(&self, text: String) {
        // If stdout has failed, printing the summary will fail too, and say so.
        _ = self.bar.suspend(|| super::print(text));
    }
}

/// All that `verify` would have printed, from its finished report.
pub fn replay(report: &Report) -> String {
    let mut text = String::new();
    for problem in &report.problems {
        let names = problem.solutions.iter().map(|result| &*result.name);
        let mut table = Table::new(names, problem.case_count, true);
        text += &(heading_of(problem) + "\n");
        text.extend(problem.solutions.iter().map(|result| table.add(result)));
        text += &table.close();
    }
    for result in report.solutions() {
        if overview::is_trouble(result) {
            text += &failure::account(result, report.problems.len() > 1);
            text += &failure::conclusion(result);
        }
    }
    text + &summary(report)
}

pub fn heading(problem: &Problem) -> String {
    let result = ProblemResult::new(problem);
    let limits = overview::limits_with(&result, problem.shown_time_limit());
    titled(&result, &limits)
}

fn heading_of(problem: &ProblemResult) -> String {
    titled(problem, &overview::limits(problem))
}

fn titled(problem: &ProblemResult, limits: &str) -> String {
    let title = problem
        .title
        .as_deref()
        .map(|title| format!("  {}", visible(title)));
    format!(
        "{STRONG}{}{STRONG:#}{}   {FAINT}{limits}{FAINT:#}\n",
        visible(&problem.id),
        title.unwrap_or_default(),
    )
}

/// One problem's rows, laid out before any result is known so that each is printed as it comes.
struct Table {
    solutions: usize,
    cases: usize,
    name_width: usize,
    has_matrix: bool,
    results: Vec<SolutionResult>,
}

impl Table {
    fn new<'a>(
        names: impl ExactSizeIterator<Item = &'a str>,
        cases: usize,
        has_matrix: bool,
    ) -> Self {
        Self {
            solutions: names.len(),
            name_width: widest(names.map(visible)),
            cases,
            has_matrix,
            results: Vec::new(),
        }
    }

    fn add(&mut self, result: &SolutionResult) -> String {
        self.results.push(result.clone());
        let row = solution_row(result, self.name_width, self.cases);
        if self.has_matrix {
            let digits = self.solutions.to_string().len();
            format!("  {FAINT}{:>digits$}{FAINT:#} {row}", self.results.len())
        } else if self.solutions == 1 {
            format!("{}  {row}", case_rows(result))
        } else {
            format!("  {row}")
        }
    }

    fn close(self) -> String {
        if self.has_matrix {
            format!("\n{}", matrix::text(&self.results))
        } else {
            "\n".to_owned()
        }
    }
}

fn case_rows(result: &SolutionResult) -> String {
    let is_shown =
        |case: &&CaseResult| result.cases.len() <= CASE_ROWS || case.verdict != Verdict::Ac;
    let shown: Vec<_> = result
        .cases
        .iter()
        .filter(is_shown)
        .take(CASE_ROWS)
        .collect();
    let width = widest(shown.iter().map(|case| visible(&case.name)));
    let mut rows: String = shown.iter().map(|case| case_row(case, width)).collect();
    rows.extend((!shown.is_empty()).then_some("\n"));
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
            "{WARNING}-{WARNING:#} {name}  {WARNING}SKIP{WARNING:#}  {}\n",
            result.message
        );
    }
    let colour = if result.ok { GOOD } else { BAD };
    let mut row = format!(
        "{} {name}  {colour}{:3}{colour:#}",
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
    format!("{}\n", row.trim_end())
}

/// Any warnings, then "2 passed, 1 failed in 0.4 s".
pub fn summary(report: &Report) -> String {
    let mut text = String::new();
    for result in report.solutions() {
        let name = visible(if report.problems.len() > 1 {
            &result.path
        } else {
            &result.name
        });
        for warning in &result.warnings {
            _ = writeln!(text, "{WARNING}warning:{WARNING:#} {name} is {warning}");
        }
    }
    text.extend((!text.is_empty()).then_some("\n"));

    let tally = |(standing, words)| {
        let colour = match standing {
            Standing::Passed | Standing::FailedAsExpected => GOOD,
            Standing::Failed | Standing::Unjudged => BAD,
            Standing::Skipped => WARNING,
        };
        format!("{colour}{words}{colour:#}")
    };
    let tallies: Vec<_> = overview::tallies(report).map(tally).collect();
    if tallies.is_empty() {
        text += overview::outcome(report);
    } else {
        _ = write!(text, "{} in {}", tallies.join(", "), report.wall);
    }
    text.extend(overview::options(report).map(|options| format!(" {FAINT}({options}){FAINT:#}")));
    text + "\n"
}
