//! `arbiter list`

use anyhow::Result;
use serde_json::json;

use super::{Context, ListFormat, Status, select};
use crate::report;
use crate::report::style::{FAINT, STRONG, padded, widest};
use crate::text::visible;
use crate::units::counted;
use crate::workspace::Problem;

/// List the workspace's problems
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter list
  arbiter list --format json")]
pub struct Args {
    /// What to write to stdout
    #[arg(long, value_enum, default_value_t)]
    format: ListFormat,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let mut status = Status::Success;
        let mut problems = Vec::new();
        for id in workspace.problem_ids()? {
            match select::problem(&workspace, id.as_ref()) {
                Ok(problem) => problems.push(problem),
                Err(error) => {
                    report::error(format!("{error:#}"));
                    status = Status::Trouble;
                }
            }
        }
        if problems.is_empty() && status == Status::Success {
            report::notice(
                "there are no problems yet: start one with `arbiter new ID` or `arbiter import SOURCE`",
            );
        }
        report::print(match self.format {
            ListFormat::Human => table(&problems),
            ListFormat::Json => report::json(
                &json!({ "version": 1, "problems": Vec::from_iter(problems.iter().map(describe)) }),
            )?,
        })?;
        Ok(status)
    }
}

pub(super) fn describe(problem: &Problem) -> serde_json::Value {
    let solutions = problem.solutions.iter().map(|solution| {
        json!({
            "path": solution.path,
            "language": solution.source.language.name,
            "expected": solution.expectation.to_string(),
        })
    });
    json!({
        "id": problem.id,
        "title": problem.title,
        "url": problem.url,
        "time_limit_ms": problem.timing.is_none().then(|| problem.limits.time.as_millis()),
        "memory_limit_kib": problem.limits.memory.as_kib(),
        "cases": Vec::from_iter(problem.cases.iter().map(|case| &case.name)),
        "solutions": Vec::from_iter(solutions),
    })
}

fn table(problems: &[Problem]) -> String {
    let title = |problem: &Problem| visible(problem.title.as_deref().unwrap_or_default());
    let id_width = widest(problems.iter().map(|problem| visible(&problem.id)));
    let title_width = widest(problems.iter().map(title));
    let row = |problem: &Problem| {
        format!(
            "{STRONG}{}{STRONG:#}  {}  {FAINT}{} · {} · {} · {}{FAINT:#}\n",
            padded(&visible(&problem.id), id_width),
            padded(&title(problem), title_width),
            problem.shown_time_limit(),
            problem.limits.memory,
            counted(problem.cases.len(), "case"),
            counted(problem.solutions.len(), "solution"),
        )
    };
    problems.iter().map(row).collect()
}
