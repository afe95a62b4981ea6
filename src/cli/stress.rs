//! `arbiter stress`

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context as _, Result, bail, ensure};
use serde::Serialize;

use super::select::{self, Setup};
use super::{Context, ListFormat, Session, Status};
use crate::build::Profile;
use crate::judge::{self, Evidence, Explanation, Jury, Runner};
use crate::language::Source;
use crate::report::style::{FAINT, STRONG, tick};
use crate::report::{self, failure};
use crate::stress::{Failure, Inputs, Oracle, Search, Stress};
use crate::text::{self, visible};
use crate::units::{Time, counted};
use crate::verdict::Verdict;
use crate::workspace::{Checker, Problem, Solution};

const DEFAULT_BUDGET: Time = Time::seconds(10);

/// Find an input on which a solution fails, and shrink it
#[derive(clap::Args)]
#[command(after_help = "\
Inputs come from the problem's `input` description, and answers from its reference solution.

Examples:
  arbiter stress cses-queens mine.cpp
  arbiter stress cses-queens mine.cpp --seed 7 --no-save
  arbiter stress a.cpp --against brute.py --generator gen.py     No workspace needed
  arbiter stress a.cpp --against brute.py --generator 'gen.cpp -n 5'")]
pub struct Args {
    /// A file, after its problem if the path does not tell
    #[arg(value_name = "[PROBLEM] FILE", required = true, num_args = 1..=2)]
    targets: Vec<PathBuf>,
    /// The solution to trust, such as a brute force [default: the reference, else the checker]
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// A program that prints an input; its last argument is a seed
    #[arg(long, value_name = "PROGRAM")]
    generator: Option<String>,
    /// Makes the run repeatable [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Give up after this long [default: 10s, or none with --runs]
    #[arg(long, value_name = "TIME")]
    budget: Option<Time>,
    /// Give up after this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Do not keep the failing input as a test
    #[arg(long)]
    no_save: bool,
    /// What to write to stdout
    #[arg(long, value_enum, default_value_t)]
    format: ListFormat,
    #[command(flatten)]
    setup: Setup,
}

/// The JSON of `stress`.
#[derive(Default, Serialize)]
struct Findings {
    version: u32,
    /// The solution fails on `input`.
    found: bool,
    seed: u64,
    runs: u64,
    verdict: Option<Verdict>,
    input: Option<String>,
    message: String,
    evidence: Option<Box<Evidence>>,
    explanation: Option<Explanation>,
    /// The name of the case that holds the input.
    saved: Option<String>,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let session = context.session_for(Some(&self.targets[0]))?;
        let problem = self.setup.select_one(&session, &self.targets)?;
        let solution = &problem.solutions[0];
        let reference = self.reference(&session, &problem)?;
        let generator = self
            .generator
            .as_deref()
            .map(|command| generator(&session, command))
            .transpose()?;
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));

        let mut runner = Runner::new(&context.cancel);
        let mut build = |order| session.builder.require(&mut runner.sandbox, order);
        let program = build(problem.solution_build(&solution.source, Profile::Normal))?;
        let trusted = reference
            .as_ref()
            .map(|it| build(problem.solution_build(&it.source, Profile::Normal)))
            .transpose()?;
        let generating = generator
            .as_ref()
            .map(|(source, _)| build(problem.jury_build(source)))
            .transpose()?;
        let stress = Stress {
            problem: &problem,
            jury: &Jury::build(&session.builder, &mut runner.sandbox, &problem)??,
            solution: &program,
            oracle: trusted.as_ref().map_or(Oracle::Jury, Oracle::Reference),
            inputs: match generating.as_ref().zip(generator.as_ref()) {
                Some((program, (_, arguments))) => Inputs::generated(program, arguments, seed),
                None => Inputs::described(
                    problem
                        .described()
                        .context("stress needs inputs, from a description or from --generator")?,
                    seed,
                ),
            },
            workers: context.workers(),
            cancel: &context.cancel,
            most_runs: self.runs.unwrap_or(u64::MAX),
            budget: self
                .budget
                .or(self.runs.is_none().then_some(DEFAULT_BUDGET)),
        };

        stress.check_oracle()?;
        let started = Instant::now();
        let bar = report::progress_bar("  {spinner} {pos} inputs, {per_sec:0} ({elapsed})");
        let Search {
            runs,
            too_slow,
            failure,
        } = stress.search(&|| bar.inc(1))?;
        drop(bar);
        let oracle = reference
            .as_ref()
            .map_or("the checker", |reference| &reference.name);
        if too_slow > 0 {
            report::notice(format!(
                "{oracle} was too slow for {}, so later ones were kept smaller",
                counted(too_slow as usize, "input")
            ));
        }
        let tally = format!(
            "{} against {} in {}, seed {seed}",
            counted(runs as usize, "input"),
            visible(oracle),
            Time(started.elapsed())
        );
        let mut findings = Findings {
            version: 1,
            seed,
            runs,
            ..Findings::default()
        };
        let status = match failure {
            None => {
                self.say(format!(
                    "{} {} passed {tally}\n",
                    tick(true),
                    visible(&solution.name)
                ))?;
                Status::Success
            }
            Some(failure) => {
                self.say(format!("{} a failure after {tally}\n", tick(false)))?;
                let bar = report::progress_bar("  {spinner} shrinking: {pos} tried");
                let failure = stress.shrink(failure, &|| bar.inc(1))?;
                drop(bar);
                let culprit = reference
                    .as_ref()
                    .filter(|_| failure.of_reference)
                    .unwrap_or(solution);
                self.tell(&session, &problem, culprit, failure, &mut findings)?
            }
        };
        if self.format == ListFormat::Json {
            report::print(report::json(&findings)?)?;
        }
        Ok(status)
    }

    /// The solution whose output is the answer, or none if the jury can do without.
    fn reference(&self, session: &Session<'_>, problem: &Problem) -> Result<Option<Solution>> {
        if problem.check.interactor.is_some() {
            ensure!(
                self.against.is_none(),
                "the interactor judges this problem, so --against has no part"
            );
            return Ok(None);
        }
        let address = problem.address.as_ref().map(Path::new);
        let whole = address
            .map(|address| select::problem(&session.workspace, address))
            .transpose()?
            .unwrap_or_default();
        if let Some(file) = &self.against {
            return select::solution(&session.workspace, &whole, file).map(Some);
        }
        let is_other = |other: &&Solution| other.path != problem.solutions[0].path;
        let accepted = whole
            .solutions
            .iter()
            .filter(|other| other.expectation.should_pass());
        let named = whole.reference().ok().filter(is_other);
        let only = match accepted.filter(is_other).collect::<Vec<_>>()[..] {
            [only] => Some(only),
            // The file is the reference itself, and any other will do to hold it against.
            [first, ..] if whole.reference().is_ok() => Some(first),
            _ => None,
        };
        match named.or(only) {
            Some(reference) => session
                .vouch_for(&whole, reference)
                .map(|()| Some(reference.clone())),
            None if matches!(problem.check.checker, Checker::Programs(_)) => Ok(None),
            None if problem.is_sealed => {
                bail!("a running contest sets the reference aside: give --against FILE")
            }
            None => bail!(
                "there is nothing to compare with: give --against FILE, or set `reference` in problem.toml"
            ),
        }
    }

    fn tell(
        &self,
        session: &Session<'_>,
        problem: &Problem,
        culprit: &Solution,
        failure: Failure,
        findings: &mut Findings,
    ) -> Result<Status> {
        let Failure {
            input,
            case,
            result,
            of_reference,
        } = failure;
        let mut account = format!(
            "\n{STRONG}{}:{STRONG:#} {}\n",
            visible(&culprit.name),
            failure::case_headline(&result)
        );
        account.extend(result.evidence.as_deref().map(failure::evidence));
        self.say(account)?;
        let mut runner = Runner::new(&session.context.cancel);
        findings.explanation = judge::explain(
            &session.builder,
            &mut runner,
            problem,
            &culprit.source,
            &case,
            result.verdict,
        )?;
        self.say(
            findings
                .explanation
                .as_ref()
                .map(failure::explanation)
                .unwrap_or_default(),
        )?;

        findings.found = !of_reference && result.verdict != Verdict::Je;
        findings.verdict = Some(if findings.found {
            result.verdict
        } else {
            Verdict::Je
        });
        (findings.message, findings.evidence) = (result.message, result.evidence);
        if !findings.found {
            let who = if of_reference {
                format!("the reference {}", culprit.name)
            } else {
                "the checker".to_owned()
            };
            findings.message = format!("{who} itself fails: {}", findings.message);
            report::error(format!(
                "{who} itself fails, so this input says nothing about the solution"
            ));
        } else if !self.no_save && !problem.is_sealed && takes_new_cases(session, problem) {
            let answer = case
                .answer
                .as_ref()
                .context("a probed case has an answer")?
                .read(problem.cleaning())?;
            let name = self.save(problem, &input, &answer)?;
            let command = session.rerun_command(problem, culprit, &name, &self.setup.as_words());
            self.say(format!("  {FAINT}again:{FAINT:#} {command}\n"))?;
            findings.saved = Some(name);
        }
        findings.input = Some(input);
        Ok(if findings.found {
            Status::Failure
        } else {
            Status::Trouble
        })
    }

    fn save(&self, problem: &Problem, input: &str, answer: &[u8]) -> Result<String> {
        let is_same = |head: (Vec<u8>, bool)| head.1 && head.0 == input.as_bytes();
        let mut cases = problem.cases.iter();
        if let Some(known) = cases.find(|case| {
            case.input
                .head(2 * input.len() as u64 + 8, problem.cleaning())
                .is_ok_and(is_same)
        }) {
            self.say(format!(
                "  {FAINT}known:{FAINT:#} this is the case {} already\n",
                visible(&known.name)
            ))?;
            return Ok(known.name.clone());
        }
        let place = problem.place_next_case("stress-", &[])?;
        place.write(input.as_bytes(), answer)?;
        self.say(format!(
            "  {FAINT}saved:{FAINT:#} {}\n",
            visible(text::shown(&place.input))
        ))?;
        Ok(place.name)
    }

    fn say(&self, text: String) -> Result<()> {
        if self.format == ListFormat::Human {
            report::print(text)
        } else {
            Ok(())
        }
    }
}

/// A package is judged in place and never changed, and cph's file is cph's.
fn takes_new_cases(session: &Session<'_>, problem: &Problem) -> bool {
    problem
        .address
        .as_ref()
        .map_or(problem.tests.is_dir(), |id| {
            session.workspace.has_problem(id) && problem.package.is_none()
        })
}

/// A file, or a file and then its arguments.
fn generator(session: &Session<'_>, command: &str) -> Result<(Source, Vec<String>)> {
    let words = shlex::split(command).filter(|_| !Path::new(command).exists());
    let mut words = words
        .filter(|words| !words.is_empty())
        .unwrap_or_else(|| vec![command.to_owned()]);
    Ok((
        Source::new(Path::new(&words.remove(0)), &session.workspace.languages)?,
        words,
    ))
}
