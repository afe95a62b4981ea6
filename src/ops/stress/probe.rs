//! Tries the solution on one input.

use anyhow::{Result, ensure};

use crate::judge::{Prepared, Runner};
use crate::results::CaseResult;
use crate::verdict::Verdict;
use crate::workspace::{Case, Data};

pub struct Counterexample {
    pub input: String,
    pub case: Case,
    pub result: CaseResult,
    /// `result` is the reference's, and the solution was not judged.
    pub of_reference: bool,
}

impl Counterexample {
    pub(super) fn is_slow_reference(&self) -> bool {
        self.of_reference && matches!(self.result.verdict, Verdict::Tle | Verdict::Mle)
    }

    /// The same program fails with the same verdict and, if it crashes, with the same signal.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        (self.of_reference, self.result.verdict) == (other.of_reference, other.result.verdict)
            && (self.result.verdict != Verdict::Re || self.result.message == other.result.message)
    }
}

pub struct Probe {
    pub solution: Prepared,
    /// Its output is the answer. With none, the checker or the interactor judges alone.
    pub reference: Option<Prepared>,
}

impl Probe {
    /// With no reference, the checker is given empty answers. This makes sure that it accepts a
    /// right output all the same: one that needs the answer would make every verdict meaningless.
    pub fn check_jury(&self, runner: &mut Runner) -> Result<()> {
        let problem = &self.solution.problem;
        let known = problem
            .cases
            .iter()
            .find_map(|case| Some((case, case.answer.as_ref()?)));
        if let (None, false, Some((case, answer))) =
            (&self.reference, problem.is_interactive(), known)
        {
            let blank = Case::new(&case.name, case.input.clone(), Some(Data::from(&b""[..])));
            let result = self
                .solution
                .check(runner, &blank, &answer.read(problem.cleaning())?)?;
            ensure!(
                result.verdict == Verdict::Ac,
                "the checker needs an answer to judge by: give --against FILE, or set `reference` in problem.toml"
            );
        }
        Ok(())
    }

    pub fn run(&self, runner: &mut Runner, input: &str) -> Result<Option<Counterexample>> {
        let mut case = Case::new("this input", input.as_bytes().into(), None);
        let mut answer = Vec::new();
        let answering = self
            .reference
            .as_ref()
            .map(|it| it.produce(runner, &case, &mut answer, None));
        case.answer = Some(Data::from(&answer[..]));
        let (result, of_reference) = match answering.transpose()? {
            Some(failed) if failed.verdict != Verdict::Ac => (failed, true),
            _ => (self.solution.judge(runner, &case)?, false),
        };
        Ok((result.verdict != Verdict::Ac).then(|| Counterexample {
            input: input.to_owned(),
            case,
            result,
            of_reference,
        }))
    }
}
