//! `arbiter practice status` and `finish`, which show the same thing once a contest is over.

use anyhow::Result;

use super::command;
use super::submit::settle_leftovers;
use crate::cli::judging::MOST_EXPLAINED;
use crate::cli::{Context, ListFormat};
use crate::judge::{self, Runner};
use crate::practice::{Contest, History, Practice, Submission};
use crate::report::{self, failure};
use crate::text;
use crate::verdict::Verdict;

/// Show the clock and the scoreboard and, once the contest is over, each failure in full
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter practice status
  arbiter practice status 3                 An earlier contest
  arbiter practice status --format json")]
pub struct Args {
    /// The contest's number [default: the latest]
    contest: Option<u32>,
    /// What to write to stdout
    #[arg(long, value_enum, default_value_t)]
    format: ListFormat,
}

impl Args {
    pub fn run(&self, context: &Context, practice: &Practice<'_>, history: &History) -> Result<()> {
        let number = history.contest(self.contest)?.number();
        settle_leftovers(context, practice, history, false);
        show(context, practice, number, self.format)
    }
}

pub fn finish(context: &Context, practice: &Practice<'_>, history: &History) -> Result<()> {
    let contest = history.contest(None)?;
    if contest.is_running {
        practice.finish(contest.number())?;
    }
    settle_leftovers(context, practice, &practice.history()?, true);
    show(context, practice, contest.number(), ListFormat::Human)
}

fn show(context: &Context, practice: &Practice<'_>, number: u32, format: ListFormat) -> Result<()> {
    context.cancel.check()?;
    let history = practice.history()?;
    let contest = history.contest(Some(number))?;
    if format == ListFormat::Json {
        let status = report::practice::as_json(practice, &history, contest);
        return report::print(report::json(&status)?);
    }
    report::print(report::practice::scoreboard(contest))?;
    if !contest.is_running {
        reveal(context, practice, &history, contest)?;
    }
    Ok(())
}

fn reveal(
    context: &Context,
    practice: &Practice<'_>,
    history: &History,
    contest: &Contest,
) -> Result<()> {
    let failures = (contest.submissions.iter())
        .filter_map(|submission| Some((submission, submission.outcome.as_ref()?)))
        .filter(|(_, outcome)| outcome.verdict != Verdict::Ac);
    let (withheld, shown): (Vec<_>, Vec<_>) =
        failures.partition(|(submission, _)| history.hides(&submission.entry.problem));
    for (index, &(submission, outcome)) in shown.iter().enumerate() {
        let source = text::shown(&practice.source(submission));
        report::print(report::practice::account(&source, outcome))?;
        // The last failures are the nearest to the code that is left to mend.
        let explains = shown.len() - index <= MOST_EXPLAINED;
        // Sources, tests and compilers may have gone since, and then the stored account has to do.
        let conclusion = conclusion(context, practice, submission, explains);
        context.cancel.check()?;
        report::print(conclusion.unwrap_or_default())?;
    }
    if !withheld.is_empty() {
        report::notice("failures on the running contest's problems are hidden until it ends");
    }

    let unsolved = contest.standings().filter(|it| it.solved.is_none());
    let upsolving: Vec<_> = unsolved
        .filter(|standing| !history.hides(standing.problem))
        .flat_map(|standing| {
            practice
                .files(contest, standing.problem)
                .unwrap_or_default()
        })
        .map(|file| ("upsolve", command(context, &["judge", &text::shown(&file)])))
        .collect();
    if !upsolving.is_empty() {
        report::print(format!("\n{}", report::practice::next_steps(&upsolving)))?;
    }
    Ok(())
}

/// The line at fault, if a debug build can find it, and the command that runs the case again.
fn conclusion(
    context: &Context,
    practice: &Practice<'_>,
    submission: &Submission,
    explains: bool,
) -> Option<String> {
    let outcome = submission.outcome.as_ref()?;
    let failed = outcome.case.as_ref().filter(|_| submission.is_rejected())?;
    let problem = practice.problem_for(submission).ok()?;
    let case = problem.cases.iter().find(|case| case.name == failed.name)?;
    let (session, solution) = (context.session().ok()?, &problem.solutions[0]);
    let mut text = String::new();
    if explains {
        let explanation = judge::explain(
            &session.builder,
            &mut Runner::new(&context.cancel),
            &problem,
            &solution.source,
            case,
            outcome.verdict,
        );
        text.extend(explanation.iter().flatten().map(failure::explanation));
    }
    let again = session.rerun_command(&problem, solution, &case.name, &[]);
    Some(text + &report::practice::next_steps(&[("again", again)]))
}
