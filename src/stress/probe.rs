//! Tries the solution on one input.

use anyhow::Result;

use crate::build::Program;
use crate::judge::{CaseResult, Crowd, Prepared, Runner};
use crate::verdict::Verdict;
use crate::workspace::{Case, Data};

/// What says whether an output is right.
#[derive(Clone, Copy)]
pub enum Oracle<'a> {
    /// A solution whose output is the answer.
    Reference(&'a Program),
    /// The problem's checker or interactor alone.
    Jury,
}

pub struct Failure {
    pub input: String,
    pub case: Case,
    pub result: CaseResult,
    /// `result` is the reference's, and the solution was not judged.
    pub of_reference: bool,
}

impl Failure {
    pub(super) fn is_slow_reference(&self) -> bool {
        self.of_reference && matches!(self.result.verdict, Verdict::Tle | Verdict::Mle)
    }

    /// The same program fails with the same verdict and, if it crashes, with the same signal.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        (self.of_reference, self.result.verdict) == (other.of_reference, other.result.verdict)
            && (self.result.verdict != Verdict::Re || self.result.message == other.result.message)
    }
}

pub(super) enum Outcome {
    Passed,
    Failed(Box<Failure>),
}

pub(super) struct Probe<'a> {
    pub trial: Prepared<'a>,
    pub oracle: Oracle<'a>,
    pub crowd: &'a Crowd,
}

impl Probe<'_> {
    pub fn run(&self, runner: &mut Runner, input: &str) -> Result<Outcome> {
        let mut case = Case::new(
            "this input",
            input.as_bytes().into(),
            Some(Data::from(&b""[..])),
        );
        let (result, of_reference) = match self.oracle {
            Oracle::Reference(program) => match self.answer(
                runner,
                Prepared {
                    program,
                    ..self.trial
                },
                &mut case,
            )? {
                Some(failed) => (failed, true),
                None => (self.crowd.judge(runner, self.trial, &case)?, false),
            },
            Oracle::Jury => (self.crowd.judge(runner, self.trial, &case)?, false),
        };
        Ok(match result.verdict {
            Verdict::Ac => Outcome::Passed,
            _ => Outcome::Failed(Box::new(Failure {
                input: input.to_owned(),
                case,
                result,
                of_reference,
            })),
        })
    }

    /// Makes a program's output the case's answer. Returns its result if it fails instead.
    fn answer(
        &self,
        runner: &mut Runner,
        trial: Prepared<'_>,
        case: &mut Case,
    ) -> Result<Option<CaseResult>> {
        let _shared = self.crowd.share();
        let mut output = Vec::new();
        let result = runner.produce(trial, case, &mut output, None)?;
        case.answer = Some(Data::from(&output[..]));
        Ok((result.verdict != Verdict::Ac).then_some(result))
    }
}
