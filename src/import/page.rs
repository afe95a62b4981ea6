//! Makes a draft of a page of Codeforces, AtCoder, CSES or Kattis.

use anyhow::Result;

use super::Draft;
use super::draft::{CheckTable, slug};
use crate::statement::{SitePage, Statement};
use crate::units::counted;

impl Draft {
    /// `other_inputs` are samples that came another way. The notices say what was read.
    pub fn of_page(page: &SitePage, other_inputs: &[String]) -> Result<Self> {
        let statement = &page.statement;
        let title = statement.title.as_deref();
        let mut draft = Self::new(title.map_or(Self::UNNAMED.to_owned(), slug));
        let manifest = &mut draft.manifest;
        manifest.title.clone_from(&statement.title);
        manifest.set_limits(statement.time_limit, statement.memory_limit);
        manifest.use_statement = Some(false);
        manifest.input = statement.marked_description(other_inputs);
        let check = CheckTable {
            tolerance: statement.tolerance,
            ignore_case: statement.ignores_case.then_some(true),
            several_answers: statement.several_answers.as_ref().map(|_| true),
            ..CheckTable::default()
        };
        manifest.check = statement.has_output_rules().then_some(check);
        for (sample, number) in statement.cases().iter().zip(1..) {
            let (input, answer) = (sample.input.as_bytes(), sample.answer.as_bytes());
            draft.add_case(
                &format!("sample-{number}"),
                input.into(),
                Some(answer.into()),
            )?;
        }
        draft.set_statement(&page.text);
        draft.notices = account(statement, draft.manifest.input.as_deref());
        Ok(draft)
    }
}

/// What was read, what is guessed, and what is kept in words.
fn account(statement: &Statement, description: Option<&str>) -> Vec<String> {
    let read = [
        Some(counted(statement.cases().len(), "sample")),
        statement.time_limit.map(|it| it.to_string()),
        statement.memory_limit.map(|it| it.to_string()),
        statement
            .tolerance
            .map(|it| format!("a tolerance of {it:e}")),
        (statement.ignores_case).then(|| "any letter case".to_owned()),
        description.map(|_| "the input's format".to_owned()),
    ];
    let read = Vec::from_iter(read.into_iter().flatten()).join(", ");
    let mut lines = vec![format!("read from the page: {read}")];
    lines.extend(statement.notices.iter().cloned());
    let limits = [
        ("time", statement.time_limit.is_none()),
        ("memory", statement.memory_limit.is_none()),
    ];
    let missing = Vec::from_iter(limits.iter().filter(|it| it.1).map(|it| it.0)).join(" or ");
    lines.extend((!missing.is_empty()).then(|| format!("the page gives no {missing} limit")));
    lines.extend(statement.several_answers.iter().map(|sentence| {
        format!("several answers are right, so a difference is unsure: \"{sentence}\"")
    }));
    if statement.is_interactive {
        lines.push("it is interactive, so its samples are not cases".to_owned());
    } else if description.is_none() {
        lines.push("the input's format was not understood, so stress will guess it".to_owned());
    }
    for line in description.unwrap_or_default().lines().map(str::trim) {
        match line.strip_prefix('?') {
            Some(rule) => lines.push(format!(
                "a rule in words, which nothing checks: {}",
                rule.trim()
            )),
            None if line.contains('?') => lines.push(format!("guessed, at each `?`: {line}")),
            None => {}
        }
    }
    lines
}
