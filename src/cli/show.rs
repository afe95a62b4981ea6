//! `arbiter show`

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::{Context, ListFormat, Status, list, select};
use crate::report;
use crate::report::style::{FAINT, STRONG};
use crate::text::{self, visible, visible_lines};
use crate::workspace::{Data, Problem};

/// A sample longer than this is cut.
const SAMPLE_BYTES: u64 = 4096;

/// Show a problem's statement, limits and samples
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter show cses-queens")]
pub struct Args {
    /// The problem to show
    problem: PathBuf,
    /// What to write to stdout
    #[arg(long, value_enum, default_value_t)]
    format: ListFormat,
}

#[derive(Serialize)]
struct Sample {
    name: String,
    input: String,
    answer: Option<String>,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let problem = select::problem(&context.workspace()?, &self.problem)?;
        report::print(match self.format {
            ListFormat::Human => page(&problem)?,
            ListFormat::Json => {
                let mut json = list::describe(&problem);
                json["version"] = 1.into();
                json["statement"] = statement(&problem)?.into();
                json["samples"] = serde_json::to_value(samples(&problem)?)?;
                report::json(&json)?
            }
        })?;
        Ok(Status::Success)
    }
}

fn statement(problem: &Problem) -> Result<Option<String>> {
    problem.statement.as_deref().map(text::read).transpose()
}

fn samples(problem: &Problem) -> Result<Vec<Sample>> {
    let read = |data: &Data| -> Result<String> {
        let (head, is_whole) = data.head(SAMPLE_BYTES, problem.cleaning())?;
        Ok(String::from_utf8_lossy(&head).into_owned() + if is_whole { "" } else { "…\n" })
    };
    // An interactor's files are its secret, not what a solution reads and writes.
    let samples = problem
        .cases
        .iter()
        .filter(|case| case.is_sample() && problem.check.interactor.is_none());
    samples
        .map(|case| {
            Ok(Sample {
                name: case.name.clone(),
                input: read(&case.input)?,
                answer: case.answer.as_ref().map(read).transpose()?,
            })
        })
        .collect()
}

pub(super) fn page(problem: &Problem) -> Result<String> {
    let mut page = report::heading(problem);
    let facts = [
        ("url", problem.url.clone()),
        (
            "signature",
            problem.signature.as_ref().map(ToString::to_string),
        ),
        ("input file", problem.input_file.clone()),
        ("output file", problem.output_file.clone()),
    ];
    for (label, fact) in facts {
        page.extend(fact.map(|fact| format!("{FAINT}{label}:{FAINT:#} {}\n", visible(fact))));
    }
    page.extend(
        statement(problem)?.map(|statement| format!("\n{}\n", visible_lines(statement.trim()))),
    );
    for sample in samples(problem)? {
        writeln!(page, "\n{STRONG}{}{STRONG:#}", visible(&sample.name))?;
        for (label, text) in [
            ("input", Some(&sample.input)),
            ("answer", sample.answer.as_ref()),
        ] {
            page.extend(
                text.map(|text| format!("{FAINT}{label}{FAINT:#}\n{}", visible_lines(text))),
            );
        }
    }
    Ok(page)
}
