//! `arbiter add`

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};

use super::{Context, Session, Status};
use crate::build::Profile;
use crate::input::Size;
use crate::judge::{Judge, Jury, Runner, Trial};
use crate::report::{self, failure};
use crate::text::{self, visible};
use crate::units::counted;
use crate::verdict::Verdict;
use crate::workspace::{Case, Cleaning, Data, NewCase, Problem, write_atomically};

/// Add a test case
#[derive(clap::Args)]
#[command(after_help = "\
Without --answer, the reference solution writes the answer, and the other solutions that should
pass are run as a cross-check. If one disagrees, nothing is written.

Examples:
  arbiter add cses-queens corner --input board.txt
  arbiter add cses-queens --input board.txt --answer count.txt
  arbiter add leetcode-52                   Paste the input
  arbiter add cses-queens --fill            Answer every input that lacks an answer
  arbiter add cses-queens --generate 10     From the problem's input description")]
pub struct Args {
    /// The problem to add to
    problem: String,
    /// The case's name, such as `edge` or `large/2`; with --generate, the group [default: a number]
    name: Option<String>,
    /// The input, or - for stdin [default: stdin]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The answer [default: what the reference solution prints]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// Answer every input that lacks an answer
    #[arg(long, conflicts_with_all = ["name", "input", "answer", "generate"])]
    fill: bool,
    /// Generate this many edge, random and largest cases
    #[arg(long, value_name = "N", conflicts_with_all = ["input", "answer"], value_parser = clap::value_parser!(u16).range(1..=1000))]
    generate: Option<u16>,
    /// Replace a case of the same name, and keep an answer that other solutions disagree with
    #[arg(long)]
    force: bool,
}

/// A case on its way to the disk.
struct Pending {
    case: Case,
    /// `None` when the input is already in place.
    place: Option<NewCase>,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let session = context.session()?;
        let problem = super::select::problem(&session.workspace, self.problem.as_ref())?;
        problem.ensure_unsealed("its cases cannot change")?;
        let mut pending = match self.generate {
            Some(count) => generated(
                &problem,
                self.name.as_deref().unwrap_or("generated"),
                count.into(),
            )?,
            None if self.fill => unanswered(&problem),
            None => vec![self.given(&problem)?],
        };
        if pending.is_empty() {
            report::print("Every input has an answer.\n")?;
            return Ok(Status::Success);
        }
        for Pending { case, .. } in &pending {
            problem.validate(&case.input)?;
        }
        if self.answer.is_none() {
            answer(&session, &problem, &mut pending)?;
            if !cross_check(&session, &problem, &pending)? && !self.force {
                report::error(
                    "the solutions disagree, so nothing was written: give --answer, or --force to trust the reference",
                );
                return Ok(Status::Failure);
            }
        }
        pending
            .iter()
            .try_for_each(|pending| save(&problem, pending))?;
        Ok(Status::Success)
    }

    fn given(&self, problem: &Problem) -> Result<Pending> {
        let place = match &self.name {
            Some(name) => problem.place_case(name, self.force)?,
            None => problem.place_next_case("", &[])?,
        };
        let input = self.input.as_deref().unwrap_or(Path::new("-"));
        ensure!(
            input != "-" || self.answer.as_deref() != Some(input),
            "only one of the input and the answer can come from stdin"
        );
        let input = read(input, "input")?;
        ensure!(
            self.input.is_some() || !input.read(Cleaning::TrailingBlanks)?.is_empty(),
            "there is no input on stdin: give --input FILE"
        );
        let answer = self
            .answer
            .as_deref()
            .map(|file| read(file, "answer"))
            .transpose()?;
        Ok(Pending {
            case: Case::new(&place.name, input, answer),
            place: Some(place),
        })
    }
}

/// Reads at once whatever can be read only once: stdin, a pipe, `<(command)`.
fn read(file: &Path, what: &str) -> Result<Data> {
    if file.is_file() {
        return Ok(Data::File(file.to_owned()));
    }
    let mut bytes = Vec::new();
    if file == "-" {
        if io::stdin().is_terminal() {
            report::remark(format!(
                "Paste the {what}, then press Ctrl-D on a line of its own."
            ));
        }
        io::stdin()
            .read_to_end(&mut bytes)
            .context("cannot read stdin")?;
    } else {
        bytes = std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    }
    Ok(Data::from(&bytes[..]))
}

fn unanswered(problem: &Problem) -> Vec<Pending> {
    let cases = problem.cases.iter().filter(|case| case.answer.is_none());
    cases
        .map(|case| Pending {
            case: case.clone(),
            place: None,
        })
        .collect()
}

/// The smallest case, a largest one, and then edge, random and largest cases in turn, none a
/// repeat of a case that exists.
fn generated(problem: &Problem, group: &str, count: usize) -> Result<Vec<Pending>> {
    let description = problem.described()?;
    let fingerprint = |input: &Data| -> Result<u128> {
        Ok(xxhash_rust::xxh3::xxh3_128(
            &problem.as_fed(input)?.read(Cleaning::TrailingBlanks)?,
        ))
    };
    let mut known: std::collections::HashSet<_> = problem
        .cases
        .iter()
        .flat_map(|case| fingerprint(&case.input))
        .collect();
    let turns = [
        ("edge", Size::Edge),
        ("random", Size::UpTo(10)),
        ("edge", Size::Edge),
        ("random", Size::UpTo(1000)),
        ("largest", Size::Largest),
    ];
    let kinds = [("edge", Size::Smallest), ("largest", Size::Largest)]
        .into_iter()
        .chain(turns.into_iter().cycle());
    let mut pending: Vec<Pending> = Vec::new();
    for ((kind, size), seed) in kinds
        .zip(problem.cases.len() as u64 * 1000..)
        .take(20 * count + 100)
    {
        if pending.len() == count {
            break;
        }
        let input = Data::from(description.generate(seed, size)?.as_bytes());
        if known.insert(fingerprint(&input)?) {
            let taken: Vec<_> = pending.iter().map(|pending| &*pending.case.name).collect();
            let place = problem.place_next_case(&format!("{group}/{kind}-"), &taken)?;
            pending.push(Pending {
                case: Case::new(&place.name, input, None),
                place: Some(place),
            });
        }
    }
    ensure!(
        !pending.is_empty(),
        "the description gave no input that {} does not have already",
        problem.id
    );
    if pending.len() < count {
        report::notice(format!(
            "the description gave only {}",
            counted(pending.len(), "new input")
        ));
    }
    Ok(pending)
}

/// Has the reference answer each case. An interactor is its own judge, so its answers are empty.
fn answer(session: &Session<'_>, problem: &Problem, pending: &mut [Pending]) -> Result<()> {
    if problem.check.interactor.is_some() {
        pending
            .iter_mut()
            .for_each(|pending| pending.case.answer = Some(Data::from(&b""[..])));
        return Ok(());
    }
    let reference = problem.reference()?;
    let mut runner = Runner::new(&session.context.cancel);
    let program = session.builder.require(
        &mut runner.sandbox,
        problem.solution_order(&reference.source, Profile::Normal),
    )?;
    for Pending { case, .. } in pending {
        let mut output = Vec::new();
        let result = runner.produce(
            Trial::new(problem, &Jury::default(), &program),
            case,
            &mut output,
            None,
        )?;
        if result.verdict != Verdict::Ac {
            report::remark(
                result
                    .evidence
                    .as_deref()
                    .map(failure::evidence)
                    .unwrap_or_default()
                    .trim_end(),
            );
            bail!(
                "nothing was written, because the reference {} fails: {}",
                reference.name,
                failure::case_headline(&result)
            );
        }
        case.answer = Some(Data::from(&output[..]));
    }
    Ok(())
}

/// Whether every solution that should pass accepts the answers. The reference is run too: a
/// checker may turn down its output, or it may not print the same twice.
fn cross_check(session: &Session<'_>, problem: &Problem, pending: &[Pending]) -> Result<bool> {
    let mut trial = problem.clone();
    trial.cases = pending.iter().map(|pending| pending.case.clone()).collect();
    trial
        .solutions
        .retain(|solution| solution.expectation.should_pass());
    let mut terminal = report::Terminal::new(false);
    let report = Judge {
        partial: true,
        ..session.judge()
    }
    .run(&[trial], &mut |event| terminal.on(event))?;
    drop(terminal);
    for result in report.solutions().filter(|result| !result.ok) {
        match result.verdict {
            Verdict::Skip => {
                report::notice(format!("{} was not asked: {}", result.name, result.message))
            }
            _ => report::print(failure::account(result, false))?,
        }
    }
    if report.ok && report.judged().count() > 1 {
        report::print(format!(
            "{} agree.\n",
            counted(report.judged().count(), "solution")
        ))?;
    }
    // A solution that is too slow or crashes has a bug of its own, which the new case rightly shows.
    let casts_doubt = |verdict| matches!(verdict, Verdict::Wa | Verdict::Je);
    Ok(!report.solutions().any(|result| {
        casts_doubt(result.verdict) || result.cases.iter().any(|case| casts_doubt(case.verdict))
    }))
}

fn save(problem: &Problem, Pending { case, place }: &Pending) -> Result<()> {
    let answer = case
        .answer
        .as_ref()
        .context("the case has no answer")?
        .read(problem.cleaning())?;
    let written = match (place, &case.input) {
        (Some(place), input) => {
            place.write(&input.read(problem.cleaning())?, &answer)?;
            format!(
                "{} and {}",
                text::shown(&place.input),
                text::shown(&place.answer)
            )
        }
        (None, Data::File(input)) => {
            let path = input.with_extension("out");
            write_atomically(&path, &answer, false)?;
            text::shown(&path)
        }
        (None, Data::Bytes(_)) => bail!("{} has no file to put an answer beside", case.name),
    };
    report::print(format!("Wrote {}\n", visible(written)))
}
