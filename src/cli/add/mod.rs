//! `arbiter add`

mod answer;
mod generate;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail, ensure};

use self::answer::{answer, cross_check};
use self::generate::generated;
use super::{Context, Session, Status, paste};
use crate::report;
use crate::text::{self, visible};
use crate::workspace::{Case, Checker, Cleaning, Data, NewCase, Problem, write_atomically};

/// Add a test case
#[derive(clap::Args)]
#[command(after_help = "\
Without --answer, the reference solution writes the answer, and the other solutions that should
pass are run as a cross-check. If one disagrees, nothing is written.

Examples:
  arbiter add cses-queens corner --input board.txt
  arbiter add cses-queens --input board.txt --answer count.txt
  arbiter add leetcode-52                   Paste the input, or a whole LeetCode example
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
    /// The answer, or - for stdin [default: what the reference solution prints]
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
            None => vec![self.given(&session, &problem)?],
        };
        if pending.is_empty() {
            report::print("Every input has an answer.\n")?;
            return Ok(Status::Success);
        }
        for Pending { case, .. } in &pending {
            problem.validate(&case.input)?;
        }
        if pending.iter().any(|pending| pending.case.answer.is_none()) {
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

    fn given(&self, session: &Session<'_>, problem: &Problem) -> Result<Pending> {
        let place = match &self.name {
            Some(name) => problem.place_case(name, self.force)?,
            None => problem.place_next_case("", &[])?,
        };
        let stdin = Path::new("-");
        let input_file = self.input.as_deref().unwrap_or(stdin);
        let is_pasted = input_file == stdin && paste::is_at_terminal();
        ensure!(
            is_pasted || input_file != stdin || self.answer.as_deref() != Some(stdin),
            "only one of the input and the answer can come from a pipe"
        );
        let mut input = read(session, input_file, "the input")?;
        ensure!(
            self.input.is_some() || !input.read(Cleaning::TrailingBlanks)?.is_empty(),
            "there is no input on stdin: give --input FILE"
        );
        let mut answer = self
            .answer
            .as_deref()
            .map(|file| read(session, file, "the answer"))
            .transpose()?;
        if problem.signature.is_some() {
            let (arguments, output) = split_example(&input)?;
            let labelled = answer
                .as_ref()
                .map(split_example)
                .transpose()?
                .and_then(|(_, output)| output);
            (input, answer) = (arguments, labelled.or(answer).or(output));
        }
        // A sample usually comes with its answer, and a solution not named the reference may be wrong.
        if answer.is_none()
            && is_pasted
            && problem.reference.is_none()
            && problem.check.interactor.is_none()
        {
            let pasted = paste::read(
                "the answer (or nothing, to have a solution write it)",
                &session.context.cancel,
            )?;
            answer = (!pasted.trim_ascii().is_empty()).then(|| Data::from(&pasted[..]));
        }
        if let (Some(answer), Checker::Compare(rules)) = (&answer, &problem.check.checker) {
            let compared = rules.compare(answer.open(problem.cleaning())?, &b""[..]);
            compared
                .map_err(|why| anyhow!("cannot use {} as the answer: {why}", answer.shown()))?;
        }
        Ok(Pending {
            case: Case::new(&place.name, input, answer),
            place: Some(place),
        })
    }
}

/// Reads at once whatever can be read only once: stdin, a pipe, `<(command)`.
fn read(session: &Session<'_>, file: &Path, what: &str) -> Result<Data> {
    let bytes = if file == Path::new("-") {
        paste::read(what, &session.context.cancel)?
    } else if file.is_file() {
        return Ok(Data::File(file.to_owned()));
    } else {
        std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?
    };
    Ok(Data::from(&bytes[..]))
}

/// Parts an example, as LeetCode prints it, into what comes before `Output:` and what after.
fn split_example(example: &Data) -> Result<(Data, Option<Data>)> {
    let text = format!(
        "\n{}",
        String::from_utf8_lossy(&example.read(Cleaning::LineEnds)?)
    );
    let Some((input, rest)) = text.split_once("\nOutput") else {
        return Ok((example.clone(), None));
    };
    let output = rest
        .split("\nExplanation")
        .next()
        .unwrap_or(rest)
        .trim_start_matches(':');
    Ok((
        input.trim().as_bytes().into(),
        Some(output.trim().as_bytes().into()),
    ))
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
