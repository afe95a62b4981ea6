//! Looks for an input on which a solution fails, shrinks it, and keeps it as a test.

mod inputs;
mod largest;
mod probe;
mod search;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow, bail, ensure};

use self::inputs::InputStream;
use self::largest::Largest;
use self::probe::{Probe, Tried};
use self::search::{Search, Stress};
use super::failure::{Failures, rerun_command};
use super::{Context, Selection, describe, load, reference};
use crate::build::Profile;
use crate::event::{Event, Summary};
use crate::exec::ForkServers;
use crate::input::Description;
use crate::judge::{Jury, Prepared, Runner};
use crate::language::Source;
use crate::path::UserPath;
use crate::results::StressResult;
use crate::units::{Bytes, Time, counted};
use crate::verdict::Verdict;
use crate::workspace::{Aide, Checker, NewCase, Overrides, Plan, Problem, Solution};

const DEFAULT_BUDGET: Time = Time::seconds(10);

/// So many small inputs come before the largest, since a small failure is the more useful. Edge
/// cases come next, and can be large enough to hold up a slow solution.
const SMALL_FIRST: u64 = 50;
/// Fewer do if they take this long, as they may when each of many tests clears a huge array.
const SMALL_FIRST_TIME: Duration = Duration::from_secs(2);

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
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
        let started = Instant::now();
        let mut runners = Runner::team(&cx.session.builder, cx.cancel, cx.session.workers());
        ForkServers::share_cores(runners.iter_mut().map(|runner| &mut runner.warm));
        let description = OnceCell::new();
        let inputs = match self.generator(cx, &plan)? {
            Some((source, arguments)) => InputStream::generated(
                runners[0].require(problem.jury_build(&source))?,
                arguments,
                seed,
            ),
            None => {
                let found = describe::stated_or_drafted(cx, problem)
                    .context("stress needs inputs, from a description or from --generator")?;
                InputStream::described(description.get_or_init(|| found), seed)
            }
        };
        let description = description.get().map(|it| &**it);
        let probe = probe(cx, &mut runners[0], &plan, reference.as_ref())?;
        let stress = Stress { cx, probe, inputs };

        let budget = self
            .budget
            .or(self.runs.is_none().then_some(DEFAULT_BUDGET));
        let deadline = budget.map(|budget| Instant::now() + budget.0);
        let pause = deadline
            .into_iter()
            .chain([Instant::now() + SMALL_FIRST_TIME])
            .min();
        let (search, most_runs) = (Search::new(&stress.inputs), self.runs.unwrap_or(u64::MAX));
        let mut search = stress.search(&mut runners, search, most_runs.min(SMALL_FIRST), pause)?;
        // An input that is too slow may be an endless loop, or the start of a steep curve.
        let is_slow = |it: &Tried| it.result.verdict == Verdict::Tle && !it.of_reference;
        let largest = description
            .filter(|_| search.failure.as_ref().is_none_or(|(_, it)| is_slow(it)))
            .map(|description| {
                Largest {
                    cx,
                    probe: &stress.probe,
                    description,
                    is_guessed: description.has_guesses(),
                    seed,
                }
                .run(&mut cx.runner())
            });
        let (mut scaling, mut failure, mut compared) = (None, None, None);
        if let Some(found) = largest.transpose()? {
            if found.is_excused {
                stress.inputs.keep_small();
            }
            (scaling, failure, compared) = (Some(found.scaling), found.failure, found.compared);
        }
        if failure.is_none() && search.failure.is_none() {
            search = stress.search(&mut runners, search, most_runs, deadline)?;
        }

        let against = match (&reference, &stress.probe) {
            (Some(reference), _) => &reference.name,
            (None, Probe { debug: Some(_), .. }) => "the debug build and the limits",
            (None, Probe { is_alone: true, .. }) => "the limits",
            (None, _) => "the checker",
        };
        if search.too_slow > 0 {
            let inputs = counted(search.too_slow as usize, "input");
            cx.notice(format!(
                "{against} was too slow for {inputs}, so later ones were kept smaller"
            ));
        }
        let runs = search.runs() + u64::from(search.failure.is_none() && failure.is_some());
        let distinct = search.distinct();
        let failure = search.failure.map(|(_, failure)| failure).or(failure);
        // After a failure, how many others had passed is down to the workers' pace.
        let found = failure.is_some();
        let distinct = if found { 0 } else { distinct };
        if failure.is_none() && description.is_none() && distinct == 1 && runs > 1 {
            cx.notice(format!(
                "all {runs} were the same input: seed the generator with its last argument"
            ));
        }
        let largest_compared = (!found && !stress.probe.is_alone).then(|| {
            size_of(
                &compared.unwrap_or(search.longest),
                problem.description.as_ref().or(description),
            )
        });
        cx.send(Event::Searched {
            solution: solution.name.clone(),
            against: against.to_owned(),
            found,
            runs,
            distinct,
            largest_compared: largest_compared.clone(),
            seed,
            wall: Time(started.elapsed()),
        });
        // Where something else failed, the times are beside the point.
        let is_of_limits =
            |it: &Tried| is_slow(it) || it.shape.is_some() && it.result.verdict == Verdict::Mle;
        let is_steep = scaling.as_ref().is_some_and(|it| it.growth.is_some());
        if let Some(scaling) = scaling
            .as_ref()
            .filter(|_| failure.as_ref().is_none_or(is_of_limits))
        {
            cx.send(Event::Scaled(scaling.clone()));
        }
        let mut result = StressResult {
            version: 1,
            seed,
            runs,
            distinct,
            largest_compared,
            scaling,
            ..StressResult::default()
        };
        if let Some(failure) = failure {
            // It would shrink to an input that is only just too slow, a poor test.
            let failure = match is_slow(&failure) && is_steep {
                true => failure,
                false => shrunk(&stress, &mut runners[0], failure, description)?,
            };
            cx.send(Event::Shrunk {
                input: failure.input.clone(),
            });
            let culprit = reference.as_ref().filter(|_| failure.of_reference);
            result = self.tell(cx, &plan, culprit.unwrap_or(solution), failure, result)?;
        }
        cx.send(Event::Finished {
            ok: !found,
            summary: Summary::Stressed(result.clone().into()),
        });
        Ok(result)
    }

    /// With its arguments: the one named or, where there is no description, the one beside the file.
    fn generator(&self, cx: Context<'_>, plan: &Plan) -> Result<Option<(Source, Vec<String>)>> {
        let (file, arguments) = match &self.generator {
            Some(command) => {
                let words = shlex::split(command)
                    .filter(|words| !words.is_empty() && !cx.path(command).exists());
                let mut words = words.unwrap_or_else(|| vec![command.clone()]);
                (Some(cx.path(words.remove(0))), words)
            }
            None if plan.problem.description.is_some() => return Ok(None),
            None => (aide(cx, plan, Aide::Generator, "--generator")?, Vec::new()),
        };
        let source = file.map(|file| Source::new(&file, &cx.workspace().languages));
        Ok(source.transpose()?.map(|source| (source, arguments)))
    }

    /// The solution whose output is the answer, if there is one.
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
        let is_other = |other: &&Solution| {
            other.path != plan.solutions[0].path
                && Aide::of(&other.source.path).is_none_or(|it| it.0 == Aide::BruteForce)
        };
        let mut accepted = problem
            .solutions
            .iter()
            .filter(|it| it.expectation.should_pass());
        let named = problem.reference().ok().filter(is_other);
        let only = match accepted.clone().filter(is_other).collect::<Vec<_>>()[..] {
            [only] => Some(only),
            // The file is the reference itself, and any other will do to hold it against.
            [first, ..] if problem.reference().is_ok() => Some(first),
            _ => None,
        };
        let chosen = match named.or(only) {
            Some(chosen) => chosen.clone(),
            None if matches!(problem.check.checker, Checker::Programs(_)) => return Ok(None),
            None => match aide(cx, plan, Aide::BruteForce, "--against")? {
                Some(file) => load::solution(cx, problem, &file, None)?,
                None => {
                    // Comparing with nothing would pass for the comparison that was meant.
                    let is_meant = problem.reference.is_some() && problem.reference().is_err()
                        || accepted.any(|it| is_other(&it));
                    ensure!(
                        !is_meant || problem.is_in_contest,
                        "it is not clear what to compare with: give --against FILE, or set `reference` in problem.toml"
                    );
                    return Ok(None);
                }
            },
        };
        reference::check(cx, plan, &chosen).map(|()| Some(chosen))
    }

    fn tell(
        &self,
        cx: Context<'_>,
        plan: &Plan,
        culprit: &Solution,
        failure: Tried,
        search: StressResult,
    ) -> Result<StressResult> {
        let Tried {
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
    fn save(&self, cx: Context<'_>, plan: &Plan, failure: &Tried) -> Result<String> {
        let (problem, input) = (&plan.problem, failure.input.as_bytes());
        let known = problem.case_with_input(input);
        let (case, written) = match known {
            Some(known) => (known.name.clone(), Vec::new()),
            None => {
                let place = place_for_failure(cx, plan)?;
                let answer = failure.case.answer.as_ref();
                let answer = answer.map(|it| it.read(problem.cleaning())).transpose()?;
                let written = place.write(input, answer.as_deref())?;
                (place.name, written)
            }
        };
        let mut overrides = self.selection.overrides.clone();
        if failure.is_sanitized {
            overrides = Overrides {
                profile: overrides.profile.with_debug(true),
                ..overrides
            };
        }
        let rerun = Some(rerun_command(
            cx,
            plan,
            &plan.solutions[0],
            &case,
            &overrides,
        ));
        cx.send(Event::Saved {
            case: case.clone(),
            written,
            rerun,
        });
        Ok(case)
    }
}

fn probe(
    cx: Context<'_>,
    runner: &mut Runner,
    plan: &Plan,
    reference: Option<&Solution>,
) -> Result<Probe> {
    let (problem, source) = (&plan.problem, &plan.solutions[0].source);
    let program = runner.require(problem.solution_build(source, plan.profile))?;
    let trusted = reference
        .map(|it| runner.require(problem.solution_build(&it.source, Profile::Normal)))
        .transpose()?;
    let jury = Jury::build(runner, problem)??;
    let is_alone =
        reference.is_none() && problem.check.programs().is_empty() && !problem.is_interactive();
    let mut debug = None;
    if is_alone && !program.profile().is_debug() && !source.language.debug_flags.is_empty() {
        // Its slowness proves nothing, so it gets twice the time limit rather than five times.
        let mut hurried = Problem::clone(problem);
        hurried.limits.time = hurried.limits.time.times(0.4);
        match runner.build(problem.solution_build(source, plan.profile.with_debug(true)))? {
            Ok(program) => debug = Some(Prepared::new(&hurried.into(), Arc::clone(&jury), program)),
            Err(_) => {
                cx.notice("there is no debug build, so overflow and undefined behaviour go unseen")
            }
        }
    }
    let probe = Probe {
        reference: trusted.map(|program| Prepared::new(problem, Arc::clone(&jury), program)),
        solution: Prepared::new(problem, jury, program),
        is_alone,
        debug,
    };
    probe.check_jury(runner).map(|()| probe)
}

/// `stress-N`, with the source's name before it where other solutions share the folder.
fn place_for_failure(cx: Context<'_>, plan: &Plan) -> Result<NewCase> {
    let (mut problem, source) = (
        Problem::clone(&plan.problem),
        &plan.solutions[0].source.path,
    );
    let sources = cx.workspace().sources_in(&source.folder())?;
    if problem.tests == source.folder()
        && sources
            .iter()
            .all(|it| it == source || Aide::of(it).is_some())
    {
        problem.case_prefix.clear();
    }
    problem.place_next_case("stress-", &[])
}

/// The one generator or brute force beside the solution. `flag` names one outright.
fn aide(cx: Context<'_>, plan: &Plan, aide: Aide, flag: &str) -> Result<Option<UserPath>> {
    match &cx.workspace().aides(&plan.solutions[0].source.path, aide)?[..] {
        [one, other, ..] => bail!("both {one} and {other} could be meant: name one with {flag}"),
        found => Ok(found.first().cloned()),
    }
}

/// A generator's input is shrunk by the problem's description, or by a draft.
fn shrunk(
    stress: &Stress<'_>,
    runner: &mut Runner,
    failure: Tried,
    made_by: Option<&Description>,
) -> Result<Tried> {
    let (problem, original) = (&stress.probe.solution.problem, failure.input.clone());
    let description = made_by
        .map(Cow::Borrowed)
        .or_else(|| describe::of_case(problem, &failure.case, &original));
    let failure = stress.shrink(runner, failure, description.as_deref())?;
    let is_invented = made_by.is_some() || failure.input != original;
    if is_invented && description.is_some_and(|it| it.has_guesses()) {
        stress
            .cx
            .notice("some bounds are guesses, so check that the statement allows this input");
    }
    Ok(failure)
}

/// In the statement's words, if a description knows them.
fn size_of(input: &str, description: Option<&Description>) -> String {
    let measure = description.and_then(|it| it.measure(input.as_bytes()));
    measure.map_or_else(
        || format!("{} of input", Bytes(input.len() as u64)),
        |it| it.to_string(),
    )
}
