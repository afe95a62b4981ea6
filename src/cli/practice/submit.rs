//! `arbiter practice submit`

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};

use crate::cli::{Context, Status};
use crate::judge::Event;
use crate::practice::{self, Contest, History, Practice, Submission};
use crate::report::{self, Terminal};
use crate::text;
use crate::verdict::Verdict;
use crate::workspace::Workspace;

/// Judge a file on the hidden cases, and tell only the verdict and the case's number
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter practice submit A                 The contest's file for problem A
  arbiter practice submit practice/1/A.cpp
  arbiter practice submit B other.py        A file from anywhere")]
pub struct Args {
    /// A problem's letter or id, a file, or both
    #[arg(value_name = "PROBLEM|FILE", required = true, num_args = 1..=2)]
    targets: Vec<PathBuf>,
}

impl Args {
    pub fn run(
        &self,
        context: &Context,
        workspace: &Workspace,
        practice: &Practice<'_>,
        history: &History,
    ) -> Result<Status> {
        let contest = history.contest(None)?;
        let (problem, file) = self.resolve(workspace, practice, contest)?;
        let receipt = practice.accept(contest.number(), &problem, &file)?;
        let number = receipt.submission.entry.submission;
        if receipt.is_repeat {
            report::notice(format!(
                "this is the same as submission {number}, and does not count again"
            ));
        }
        let judged = settle(context, practice, &receipt.submission, true)?
            .context("the submission was not judged")?;
        settle_leftovers(context, practice, &practice.history()?, false);

        let history = practice.history()?;
        let contest = history.contest(Some(contest.number()))?;
        report::print(report::practice::receipt(contest, &judged))?;
        Ok(match judged.verdict() {
            Some(Verdict::Ac) => Status::Success,
            Some(Verdict::Je | Verdict::Skip) | None => Status::Trouble,
            Some(_) => Status::Failure,
        })
    }

    fn resolve(
        &self,
        workspace: &Workspace,
        practice: &Practice<'_>,
        contest: &Contest,
    ) -> Result<(String, PathBuf)> {
        let first = &self.targets[0];
        let name = first.to_string_lossy();
        match (contest.problem_named(&name), self.targets.get(1)) {
            (Some(problem), Some(file)) => Ok((problem.to_owned(), file.clone())),
            (Some(problem), None) => match &practice.files(contest, problem)?[..] {
                [file] => Ok((problem.to_owned(), file.clone())),
                [] => bail!("the contest's folder has no file for {name}: name one after it"),
                files => {
                    let files: Vec<_> = files.iter().map(|file| text::shown(file)).collect();
                    bail!("name the file to submit: {}", files.join(" or "))
                }
            },
            (None, None) if first.is_file() => {
                Ok((problem_of(workspace, contest, first)?, first.clone()))
            }
            (None, None) if first.extension().is_some() => bail!("{name} does not exist"),
            (None, _) => {
                let problems = contest.problems();
                let problems: Vec<_> = problems.map(|(at, id)| format!("{at} ({id})")).collect();
                bail!(
                    "contest {} has no problem `{name}`: it has {}",
                    contest.number(),
                    problems.join(", ")
                )
            }
        }
    }
}

/// By the folder that the file is in or, failing that, by its name.
fn problem_of(workspace: &Workspace, contest: &Contest, file: &Path) -> Result<String> {
    practice::problem_of(workspace, file)?
        .or_else(|| workspace.problem_of(file))
        .or_else(|| contest.problem_of_file(file).map(str::to_owned))
        .with_context(|| {
            let file = text::shown(file);
            format!("name the problem that {file} is for: `arbiter practice submit A FILE`")
        })
}

fn settle(
    context: &Context,
    practice: &Practice<'_>,
    submission: &Submission,
    waits: bool,
) -> Result<Option<Submission>> {
    let attempt = || {
        let session = context.session()?;
        let mut progress = Terminal::new(false);
        let listener = &mut |event: Event<'_>| progress.on(event);
        practice.settle(submission, waits, session.judge(), listener)
    };
    attempt().inspect_err(|_| {
        report::notice(format!(
            "submission {} is kept, and `arbiter practice status` will judge it",
            submission.entry.submission
        ));
    })
}

/// Judges the submissions whose own command was cut short. One that still cannot be judged stays
/// pending, and stands in the way of nothing.
pub fn settle_leftovers(
    context: &Context,
    practice: &Practice<'_>,
    history: &History,
    waits: bool,
) {
    let submissions = history.contests.iter().flat_map(|it| &it.submissions);
    for submission in submissions.filter(|submission| submission.outcome.is_none()) {
        match settle(context, practice, submission, waits) {
            Ok(None) => {}
            Ok(Some(judged)) => report::notice(format!(
                "submission {} was left pending, and is now judged: {}",
                judged.entry.submission,
                report::practice::verdict_in_words(&judged)
            )),
            Err(_) if context.cancel.is_raised() => return,
            Err(error) => report::notice(format!("{error:#}")),
        }
    }
}
