//! `arbiter practice start`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::command;
use crate::cli::{Context, select, show};
use crate::language::Language;
use crate::practice::{Handout, History, MOST_PROBLEMS, Practice, Span};
use crate::units::counted;
use crate::workspace::{Problem, Workspace};
use crate::{report, text};

const USUAL_COUNT: usize = 3;

/// Start a contest, with statements and blank templates in a new folder
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter practice start                    Three problems: unsolved, or longest untried
  arbiter practice start --count 5 --duration 3h
  arbiter practice start cses-queens leetcode-51 --lang python")]
pub struct Args {
    /// The contest's problems [default: those unsolved, or longest untried]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// How many problems to pick [default: 3]
    #[arg(long, value_name = "N", conflicts_with = "problems")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=MOST_PROBLEMS as i64))]
    count: Option<u8>,
    /// How long the contest lasts: 90m, 2.5h
    #[arg(long, value_name = "TIME", default_value = "2h")]
    duration: Span,
    /// The templates' language [default: the workspace's]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
}

impl Args {
    pub fn run(
        &self,
        context: &Context,
        workspace: &Workspace,
        practice: &Practice<'_>,
        history: &History,
    ) -> Result<()> {
        history.ensure_idle()?;
        let language = match &self.lang {
            Some(name) => workspace.languages.named(name)?,
            None => workspace.default_language()?,
        };
        let prepare = |problem: Problem| Ok((handout(workspace, language, &problem)?, problem));
        let chosen = if self.problems.is_empty() {
            let candidates = practice.candidates(history)?;
            self.pick(&candidates, |id| prepare(workspace.problem(id)?))?
        } else {
            let named = self.named(workspace)?.into_iter();
            named.map(prepare).collect::<Result<_>>()?
        };
        let (handouts, problems): (Vec<_>, Vec<_>) = chosen.into_iter().unzip();
        let (number, files) = practice.start(&handouts, language.extension(), self.duration)?;

        let first = text::shown(&files[0]);
        let next_steps = [
            ("samples", command(context, &["judge", &first])),
            ("submit", command(context, &["practice", "submit", "A"])),
            ("clock", command(context, &["practice", "status"])),
        ];
        let opening = report::practice::opening(number, self.duration, &problems, &files);
        report::print(opening + &report::practice::next_steps(&next_steps))
    }

    fn named(&self, workspace: &Workspace) -> Result<Vec<Problem>> {
        ensure!(
            self.problems.len() <= MOST_PROBLEMS,
            "a contest has at most {MOST_PROBLEMS} problems"
        );
        let mut problems: Vec<Problem> = Vec::new();
        for target in &self.problems {
            let problem = select::problem(workspace, target)?;
            let is_new = problems.iter().all(|other| other.id != problem.id);
            ensure!(is_new, "{} is named twice", problem.id);
            problems.push(problem);
        }
        Ok(problems)
    }

    /// The first candidates that can be prepared.
    fn pick<T>(
        &self,
        candidates: &[String],
        prepare: impl Fn(&str) -> Result<T>,
    ) -> Result<Vec<T>> {
        let wanted = self.count.map_or(USUAL_COUNT, usize::from);
        let usable = candidates.iter().filter_map(|id| {
            prepare(id)
                .inspect_err(|error| report::notice(format!("{id} is passed over: {error:#}")))
                .ok()
        });
        let picked: Vec<_> = usable.take(wanted).collect();
        ensure!(
            !picked.is_empty(),
            "there is no problem to practise on: bring some in with `arbiter import SOURCE`"
        );
        if self.count.is_some() && picked.len() < wanted {
            let found = counted(picked.len(), "problem");
            report::notice(format!("only {found} could be picked, not {wanted}"));
        }
        Ok(picked)
    }
}

fn handout(workspace: &Workspace, language: &Language, problem: &Problem) -> Result<Handout> {
    ensure!(
        problem.package.is_none(),
        "{} is a Kattis package, judged in place: a contest needs a copy made by `arbiter import`",
        problem.id
    );
    ensure!(
        !problem.cases.is_empty(),
        "{} has no cases to judge a submission on: add some with `arbiter add`",
        problem.id
    );
    Ok(Handout {
        problem: problem.id.clone(),
        statement: anstream::adapter::strip_str(&show::page(problem)?).to_string(),
        template: workspace.template(language, problem.signature.as_ref())?,
    })
}
