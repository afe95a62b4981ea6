//! Problems that are not being judged: the list, one's page, and what has just been made.

use std::fmt::Write;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::overview;
use super::style::{FAINT, STRONG, padded, widest};
use super::terminal::heading;
use crate::event::{Imported, Outline};
use crate::ops::init::Initialised;
use crate::ops::new::Started;
use crate::text::{self, visible, visible_lines};
use crate::units::{Points, counted};
use crate::workspace::{Data, Group, Problem, Scoring};

/// A sample longer than this is cut.
const SAMPLE_BYTES: u64 = 4096;

#[derive(Serialize)]
struct Sample {
    name: String,
    input: String,
    answer: Option<String>,
}

pub fn table(problems: &[Outline]) -> String {
    let title = |problem: &Outline| visible(problem.title.as_deref().unwrap_or_default());
    let id_width = widest(problems.iter().map(|problem| visible(&problem.id)));
    let title_width = widest(problems.iter().map(title));
    let row = |problem: &Outline| {
        format!(
            "{STRONG}{}{STRONG:#}  {}  {FAINT}{} · {}{FAINT:#}\n",
            padded(&visible(&problem.id), id_width),
            padded(&title(problem), title_width),
            overview::limits_of(problem),
            counted(problem.solutions.len(), "solution"),
        )
    };
    problems.iter().map(row).collect()
}

pub fn page_as_json(problem: &Problem) -> Result<String> {
    let mut json = json!(Outline::of(problem));
    json["version"] = 1.into();
    json["statement"] = statement(problem)?.into();
    json["samples"] = json!(samples(problem)?);
    super::json(&json)
}

/// Without colours, for a file.
pub fn plain_page(problem: &Problem) -> Result<String> {
    Ok(anstream::adapter::strip_str(&page(problem)?).to_string())
}

fn statement(problem: &Problem) -> Result<Option<String>> {
    problem.statement.as_ref().map(text::read).transpose()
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
        .filter(|case| case.is_sample() && !problem.is_interactive());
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

/// "small 30, large 70 (needs small)".
fn subtasks(scoring: &Scoring) -> String {
    let describe = |group: &Group| {
        let points = group.max_score.map(|most| Points(most).to_string());
        let words = format!("{} {}", group.name, points.as_deref().unwrap_or("any"));
        match &group.needs[..] {
            [] => words,
            needs => format!("{words} (needs {})", needs.join(" and ")),
        }
    };
    Vec::from_iter(scoring.subtasks().map(describe)).join(", ")
}

pub fn page(problem: &Problem) -> Result<String> {
    let mut page = heading(&Outline::of(problem));
    let [input_file, output_file] = problem.flow.files().map(|name| name.map(str::to_owned));
    let facts = [
        ("url", problem.url.clone()),
        ("signature", problem.signature().map(ToString::to_string)),
        ("input file", input_file),
        ("output file", output_file),
        ("points", problem.scoring.as_ref().map(subtasks)),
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

pub fn imported(imported: &Imported) -> String {
    let (mut text, folder) = (heading(&imported.problem), visible(&imported.folder));
    let solutions = imported.problem.solutions.len();
    let count = counted(solutions, "solution");
    _ = match (solutions, &imported.starter) {
        (0, Some(_)) => Ok(()),
        (0, None) => writeln!(text, "  {FAINT}your solution goes in{FAINT:#} {folder}"),
        _ if imported.is_package => writeln!(text, "  {count}, and yours go in {folder}"),
        _ => writeln!(text, "  {count} in {folder}"),
    };
    let edit = imported.starter.iter().map(|file| ("edit", visible(file)));
    text + &super::style::labelled(&Vec::from_iter(
        edit.chain([("next", imported.next.clone())]),
    ))
}

pub fn started(Started { made, next }: &Started) -> String {
    let made = made
        .iter()
        .map(|file| format!("{FAINT}made{FAINT:#} {}\n", visible(file.to_string())));
    format!("{}{FAINT}next:{FAINT:#} {next}\n", String::from_iter(made))
}

pub fn initialised(done: &Initialised) -> String {
    let mut text = String::new();
    for (path, existed) in &done.parts {
        let verb = if *existed { "kept" } else { "made" };
        let slash = if path.is_dir() { "/" } else { "" };
        _ = writeln!(
            text,
            "{FAINT}{verb}{FAINT:#} {}{slash}",
            visible(path.to_string())
        );
    }
    let next = [
        ("new ID", "Start a problem"),
        ("import SOURCE", "Bring in tests or a package"),
        ("listen", "Receive problems from Competitive Companion"),
        ("init --github", "Verify every push with GitHub Actions"),
    ];
    _ = writeln!(text, "\n{STRONG}Next, in the workspace:{STRONG:#}");
    for (command, purpose) in &next[..next.len() - usize::from(done.has_workflow)] {
        _ = writeln!(text, "  arbiter {command:15} {FAINT}{purpose}{FAINT:#}");
    }
    text
}
