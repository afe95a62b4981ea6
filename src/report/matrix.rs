//! Which case catches which solution, at a size that can be read however many cases there are.

use std::collections::HashMap;
use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::overview;
use super::style::{BAD, FAINT, WARNING, padded, widest};
use crate::results::{CaseResult, SolutionResult};
use crate::text::visible;
use crate::units::counted;
use crate::verdict::Verdict;

const WIDTH: usize = 80;
const CORNER: &str = "solution";
const NAME_WIDTH: usize = 28;
/// With more cases than this, a text matrix folds those that are alike.
const LINES: usize = 30;

/// The cases of one problem. A solution's results are in their order, but may stop short.
pub struct Matrix<'a> {
    pub lines: Vec<Line<'a>>,
    /// The cases that no line stands for.
    pub omitted: usize,
}

/// One case, standing for any others on which every solution ends the same.
pub struct Line<'a> {
    pub name: &'a str,
    pub alike: usize,
    index: usize,
}

impl<'a> Matrix<'a> {
    /// Has a line for each case, if there are at most `room`. It never omits a case that decides a
    /// verdict, even to stay within `room`.
    pub fn new(results: &'a [SolutionResult], room: usize) -> Self {
        let longest = results
            .iter()
            .map(|result| &result.cases[..])
            .max_by_key(|cases| cases.len());
        let cases = longest.unwrap_or_default();
        let mut lines: Vec<Line<'_>> = Vec::new();
        let mut line_of_endings = HashMap::new();
        for (index, case) in cases.iter().enumerate() {
            let ending = |result: &SolutionResult| {
                result.cases.get(index).map(|case| (case.verdict, case.ok))
            };
            let endings: Vec<_> = results.iter().map(ending).collect();
            let line = *line_of_endings.entry(endings).or_insert(lines.len());
            match lines.get_mut(line).filter(|_| cases.len() > room) {
                Some(line) => line.alike += 1,
                None => lines.push(Line {
                    name: &case.name,
                    alike: 0,
                    index,
                }),
            }
        }

        let decides = |line: &Line<'_>| {
            results
                .iter()
                .any(|result| result.deciding_case == Some(line.index))
        };
        lines.sort_by_cached_key(|line| !decides(line));
        lines.truncate(room.max(lines.partition_point(decides)));
        lines.sort_by_key(|line| line.index);
        let shown: usize = lines.iter().map(|line| 1 + line.alike).sum();
        Self {
            omitted: cases.len() - shown,
            lines,
        }
    }

    /// What a reader must know about folded and omitted cases, if there are any.
    pub fn footnote(&self) -> Option<String> {
        let is_folded = self.lines.iter().any(|line| line.alike > 0);
        let notes = [
            is_folded.then(|| "+N: more cases that end the same".to_owned()),
            (self.omitted > 0).then(|| format!("{} not shown", counted(self.omitted, "case"))),
        ];
        let notes: Vec<_> = notes.into_iter().flatten().collect();
        (!notes.is_empty()).then(|| notes.join("; "))
    }
}

impl Line<'_> {
    pub fn cell<'r>(&self, result: &'r SolutionResult) -> Option<&'r CaseResult> {
        result.cases.get(self.index)
    }

    /// " +12", or nothing.
    pub fn suffix(&self) -> String {
        match self.alike {
            0 => String::new(),
            alike => format!(" +{alike}"),
        }
    }

    /// Within [`NAME_WIDTH`]. A long name loses its start, since names differ most at their ends.
    fn label(&self) -> String {
        let label = visible(self.name) + &self.suffix();
        if label.width() <= NAME_WIDTH {
            return label;
        }
        let mut endings = label.char_indices().map(|(at, _)| &label[at..]);
        format!(
            "…{}",
            endings
                .find(|end| end.width() < NAME_WIDTH)
                .unwrap_or_default()
        )
    }
}

/// For a terminal: a line for each case, and a column for each solution under its number. It is
/// empty if every case passed. Columns that do not fit go to another block below.
pub fn text(results: &[SolutionResult]) -> String {
    let is_caught = |result: &SolutionResult| result.cases.iter().any(|it| it.verdict.is_failure());
    if !results.iter().any(is_caught) {
        return String::new();
    }
    let matrix = Matrix::new(results, LINES);
    let labels: Vec<_> = matrix.lines.iter().map(Line::label).collect();
    let label_width = widest(&labels).max(CORNER.len());
    let marks = results.iter().flat_map(|result| &result.cases).map(mark);
    let cell_width = 1 + widest(marks).max(results.len().to_string().len());
    let per_block = ((WIDTH - 5 - label_width) / cell_width).max(1);

    let mut columns: Vec<_> = (1..)
        .zip(results)
        .filter(|(_, result)| !result.cases.is_empty())
        .collect();
    if columns.len() > per_block {
        columns.retain(|(_, result)| is_caught(result) || !result.ok);
    }
    let mut blocks = Vec::new();
    for columns in columns.chunks(per_block) {
        let mut block = format!("    {FAINT}{CORNER:>label_width$} ");
        block.extend(
            columns
                .iter()
                .map(|(number, _)| format!("{number:>cell_width$}")),
        );
        _ = writeln!(block, "{FAINT:#}");
        for (line, label) in matrix.lines.iter().zip(&labels) {
            _ = write!(block, "    {} ", padded(label, label_width));
            block.extend(
                columns
                    .iter()
                    .map(|(_, result)| cell(line.cell(result), cell_width)),
            );
            block.push('\n');
        }
        blocks.push(block);
    }

    let has_surprises = results
        .iter()
        .flat_map(|result| &result.cases)
        .any(|case| !case.ok);
    let notes = [
        has_surprises.then(|| "!: not as expected".to_owned()),
        (results.iter().find_map(overview::not_run)).map(|_| "-: not run".to_owned()),
        matrix.footnote(),
    ];
    let mut text = blocks.join("\n");
    text.extend(
        notes
            .into_iter()
            .flatten()
            .map(|note| format!("    {FAINT}{note}{FAINT:#}\n")),
    );
    text + "\n"
}

fn mark(case: &CaseResult) -> String {
    match case.verdict {
        Verdict::Ac if case.ok => "·".to_owned(),
        Verdict::Skip => "-".to_owned(),
        verdict if case.ok => verdict.to_string(),
        verdict => format!("!{verdict}"),
    }
}

fn cell(case: Option<&CaseResult>, width: usize) -> String {
    let colour = match case {
        Some(case) if !case.ok => BAD,
        Some(case) if case.verdict.is_failure() => WARNING,
        _ => FAINT,
    };
    let mark = case.map_or("-".to_owned(), mark);
    format!("{colour}{mark:>width$}{colour:#}")
}
