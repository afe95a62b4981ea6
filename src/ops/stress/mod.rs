//! Looks for an input on which a solution fails, shrinks it, and keeps it as a test.

mod inputs;
mod probe;
mod search;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context as _, Result, anyhow, bail, ensure};

use self::inputs::InputStream;
use self::probe::{Counterexample, Probe};
use self::search::Stress;
use super::failure::{Failures, rerun_command};
use super::{Context, Selection, load, reference};
use crate::build::Profile;
use crate::event::{Event, Summary};
use crate::judge::{Jury, Prepared};
use crate::language::Source;
use crate::results::StressResult;
use crate::units::{Time, counted};
use crate::verdict::Verdict;
use crate::workspace::{Checker, Plan, Solution};

const DEFAULT_BUDGET: Time = Time::seconds(10);

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Of one file.
    pub selection: Selection,
    /// The solution to trust, in place of the reference.
    pub against: Option<PathBuf>,
    /// A file, or a file and then its arguments.
    pub generator: Option<String>,
    pub seed: Option<u64>,
    pub budget: Option<Time>,
    pub runs: Option<u64>,
    /// Keep the failing input as a test.
    pub saves: bool,
}

impl Request {
    pub fn run(&self, cx: Context<'_>) -> Result<StressResult> {
        let plan = self.selection.load_one(cx)?;
        let (problem, solution) = (&plan.problem, &plan.solutions[0]);
        let reference = self.reference(cx, &plan)?;
        let generator = self
            .generator
            .as_deref()
            .map(|command| generator(cx, command))
            .transpose()?;
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));

        let mut runner = cx.runner();
        let program = runner.require(problem.solution_build(&solution.source, plan.profile))?;
        let trusted = reference
            .as_ref()
            .map(|it| runner.require(problem.solution_build(&it.source, Profile::Normal)))
            .transpose()?;
        let inputs = match generator {
            Some((source, arguments)) => InputStream::generated(
                runner.require(problem.jury_build(&source))?,
                arguments,
                seed,
            ),
            None => InputStream::described(
                problem
                    .described()
                    .context("stress needs inputs, from a description or from --generator")?,
                seed,
            ),
        };
        let jury = Jury::build(&mut runner, problem)??;
        let probe = Probe {
            reference: trusted.map(|program| Prepared::new(problem, Arc::clone(&jury), program)),
            solution: Prepared::new(problem, jury, program),
        };
        probe.check_jury(&mut runner)?;
        let stress = Stress { cx, probe, inputs };

        let started = Instant::now();
        let budget = self
            .budget
            .or(self.runs.is_none().then_some(DEFAULT_BUDGET));
        let search = stress.search(self.runs.unwrap_or(u64::MAX), budget)?;
        let against = reference.as_ref().map_or("the checker", |it| &it.name);
        if search.too_slow > 0 {
            let inputs = counted(search.too_slow as usize, "input");
            cx.notice(format!(
                "{against} was too slow for {inputs}, so later ones were kept smaller"
            ));
        }
        let (runs, found) = (search.runs(), search.failure.is_some());
        cx.send(Event::Searched {
            solution: solution.name.clone(),
            against: against.to_owned(),
            found,
            runs,
            seed,
            wall: Time(started.elapsed()),
        });
        let mut result = StressResult {
            version: 1,
            seed,
            runs,
            ..StressResult::default()
        };
        if let Some((_, failure)) = search.failure {
            let failure = stress.shrink(&mut runner, failure)?;
            cx.send(Event::Shrunk {
                input: failure.input.clone(),
            });
            let culprit = reference.as_ref().filter(|_| failure.of_reference);
            result = self.tell(cx, &plan, culprit.unwrap_or(solution), failure, result)?;
        }
        cx.send(Event::Finished {
            ok: !found,
            summary: Summary::Stressed(result.clone()),
        });
        Ok(result)
    }

    /// The solution whose output is the answer, or none if the jury can do without.
    fn reference(&self, cx: Context<'_>, plan: &Plan) -> Result<Option<Solution>> {
        let problem = &plan.problem;
        if problem.is_interactive() {
            ensure!(
                self.against.is_none(),
                "the interactor judges this problem, so --against has no part"
            );
            return Ok(None);
        }
        if let Some(file) = &self.against {
            return load::solution(cx, problem, file, None).map(Some);
        }
        let is_other = |other: &&Solution| other.path != plan.solutions[0].path;
        let accepted = problem
            .solutions
            .iter()
            .filter(|it| it.expectation.should_pass());
        let named = problem.reference().ok().filter(is_other);
        let only = match accepted.filter(is_other).collect::<Vec<_>>()[..] {
            [only] => Some(only),
            // The file is the reference itself, and any other will do to hold it against.
            [first, ..] if problem.reference().is_ok() => Some(first),
            _ => None,
        };
        match named.or(only) {
            Some(chosen) => reference::check(cx, plan, chosen).map(|()| Some(chosen.clone())),
            None if matches!(problem.check.checker, Checker::Programs(_)) => Ok(None),
            None if problem.is_in_contest => {
                bail!("a running contest sets the reference aside: give --against FILE")
            }
            None => bail!(
                "there is nothing to compare with: give --against FILE, or set `reference` in problem.toml"
            ),
        }
    }

    fn tell(
        &self,
        cx: Context<'_>,
        plan: &Plan,
        culprit: &Solution,
        failure: Counterexample,
        search: StressResult,
    ) -> Result<StressResult> {
        let Counterexample {
            result,
            case,
            of_reference,
            ..
        } = &failure;
        let cause = Failures::new(cx, None).tell(
            result.failure(&plan.problem.id, culprit),
            Some((plan, culprit, case)),
        )?;
        let found = !of_reference && result.verdict != Verdict::Je;
        let (mut message, mut saved) = (result.message.clone(), None);
        if !found {
            let who = match of_reference {
                true => format!("the reference {}", culprit.name),
                false => "the checker".to_owned(),
            };
            message = format!("{who} itself fails: {message}");
            cx.error(&anyhow!(
                "{who} itself fails, so this input says nothing about the solution"
            ));
        } else if self.saves && plan.problem.ensure_changeable().is_ok() {
            saved = Some(self.save(cx, plan, &failure)?);
        }
        Ok(StressResult {
            found,
            verdict: Some(if found { result.verdict } else { Verdict::Je }),
            message,
            evidence: result.evidence.clone(),
            explanation: cause.explanation,
            saved,
            input: Some(failure.input),
            ..search
        })
    }

    /// Returns the name of the case that holds the input, which may have been there all along.
    fn save(&self, cx: Context<'_>, plan: &Plan, failure: &Counterexample) -> Result<String> {
        let (problem, input) = (&plan.problem, failure.input.as_bytes());
        let known = problem.cases.iter().find(|case| {
            let head = case
                .input
                .head(2 * input.len() as u64 + 8, problem.cleaning());
            head.is_ok_and(|(head, is_whole)| is_whole && head == input)
        });
        let (case, written) = match known {
            Some(known) => (known.name.clone(), Vec::new()),
            None => {
                let answer = failure
                    .case
                    .answer
                    .as_ref()
                    .context("a probed case has an answer")?;
                let place = problem.place_next_case("stress-", &[])?;
                place.write(input, &answer.read(problem.cleaning())?)?;
                (
                    place.name,
                    vec![place.input.to_string(), place.answer.to_string()],
                )
            }
        };
        let rerun = Some(rerun_command(
            cx,
            plan,
            &plan.solutions[0],
            &case,
            &self.selection.overrides,
        ));
        cx.send(Event::Saved {
            case: case.clone(),
            written,
            rerun,
        });
        Ok(case)
    }
}

fn generator(cx: Context<'_>, command: &str) -> Result<(Source, Vec<String>)> {
    let words =
        shlex::split(command).filter(|words| !words.is_empty() && !cx.path(command).exists());
    let mut words = words.unwrap_or_else(|| vec![command.to_owned()]);
    Ok((
        Source::new(&cx.path(words.remove(0)), &cx.workspace().languages)?,
        words,
    ))
}
