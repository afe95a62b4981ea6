//! Tries the solution on one input.

use anyhow::{Result, ensure};

use crate::input::Shape;
use crate::judge::{Prepared, Runner};
use crate::results::CaseResult;
use crate::verdict::Verdict;
use crate::workspace::{Case, Data};

/// An input, and what came of it.
pub struct Tried {
    pub input: String,
    pub case: Case,
    pub result: CaseResult,
    /// `result` is the reference's, and the solution was not judged.
    pub of_reference: bool,
    /// Something said whether the output was right.
    pub is_checked: bool,
    /// `result` is the debug build's.
    pub is_sanitized: bool,
    /// Of one of the largest inputs.
    pub shape: Option<Shape>,
}

impl Tried {
    fn new(input: &str, case: Case, result: CaseResult) -> Self {
        Self {
            input: input.to_owned(),
            is_checked: case.answer.is_some(),
            case,
            result,
            of_reference: false,
            is_sanitized: false,
            shape: None,
        }
    }

    /// A debug build is slower and has larger frames, so its other failures prove nothing.
    pub fn is_undefined_behaviour(&self) -> bool {
        let mut stderr = self.result.evidence.iter().flat_map(|it| &it.stderr);
        self.result.verdict == Verdict::Re
            && !stderr
                .any(|line| line.contains("stack-overflow") || line.contains("stack overflow"))
    }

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
    /// Its output is the answer.
    pub reference: Option<Prepared>,
    /// There is no reference, checker or interactor, so only how a run ends can be wrong.
    pub is_alone: bool,
    /// The solution's debug build, if it is alone and has one.
    pub debug: Option<Prepared>,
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
        if let (None, false, Some((case, answer))) = (
            &self.reference,
            problem.is_interactive() || self.is_alone,
            known,
        ) {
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

    /// Gives the input back only if it fails.
    pub fn run(&self, runner: &mut Runner, input: &str) -> Result<Option<Tried>> {
        let on_debug_build = self
            .debug
            .as_ref()
            .map(|_| self.sanitized(Prepared::judge_warm, runner, input));
        let tried = match on_debug_build.transpose()? {
            Some(tried)
                if tried.result.verdict == Verdict::Ac || tried.is_undefined_behaviour() =>
            {
                tried
            }
            _ if self.is_alone => {
                without_answer(&self.solution, Prepared::judge_warm, runner, input)?
            }
            _ => self.checked_warm(runner, input)?,
        };
        Ok((tried.result.verdict != Verdict::Ac).then_some(tried))
    }

    /// On the normal build. An input that the reference cannot answer can still be too slow.
    pub fn try_large(
        &self,
        runner: &mut Runner,
        input: &str,
        asks_reference: bool,
    ) -> Result<Tried> {
        let checked = (asks_reference && !self.is_alone)
            .then(|| self.checked(Prepared::judge, runner, input));
        match checked.transpose()? {
            Some(tried) if !tried.of_reference => Ok(tried),
            _ => self.unchecked(runner, input),
        }
    }

    /// A failure stands only if a fresh process gives the same answer as the warm reference did.
    fn checked_warm(&self, runner: &mut Runner, input: &str) -> Result<Tried> {
        let mut case = Case::new(NAME, input.as_bytes().into(), None);
        if let Some(reference) = &self.reference
            && let Some(answer) = reference.produce_warm(runner, &case)?
        {
            case.answer = Some(Data::from(&answer[..]));
            let result = self.solution.judge_warm(runner, &case)?;
            let mut fresh = Vec::new();
            if result.verdict == Verdict::Ac
                || reference.produce(runner, &case, &mut fresh, None)?.verdict == Verdict::Ac
                    && fresh == answer
            {
                return Ok(Tried::new(input, case, result));
            }
        }
        self.checked(Prepared::judge_warm, runner, input)
    }

    fn checked(&self, judge: Judging, runner: &mut Runner, input: &str) -> Result<Tried> {
        let mut case = Case::new(NAME, input.as_bytes().into(), None);
        let mut answer = Vec::new();
        let answering =
            (self.reference.as_ref()).map(|it| it.produce(runner, &case, &mut answer, None));
        case.answer = Some(Data::from(&answer[..]));
        let (result, of_reference) = match answering.transpose()? {
            Some(failed) if failed.verdict != Verdict::Ac => (failed, true),
            _ => (judge(&self.solution, runner, &case)?, false),
        };
        Ok(Tried {
            of_reference,
            ..Tried::new(input, case, result)
        })
    }

    /// AC means only that the run went well.
    pub fn unchecked(&self, runner: &mut Runner, input: &str) -> Result<Tried> {
        without_answer(&self.solution, Prepared::judge, runner, input)
    }

    pub fn on_debug_build(&self, runner: &mut Runner, input: &str) -> Result<Tried> {
        self.sanitized(Prepared::judge, runner, input)
    }

    fn sanitized(&self, judge: Judging, runner: &mut Runner, input: &str) -> Result<Tried> {
        let tried = without_answer(
            self.debug.as_ref().unwrap_or(&self.solution),
            judge,
            runner,
            input,
        )?;
        Ok(Tried {
            is_sanitized: self.debug.is_some(),
            ..tried
        })
    }
}

/// What a report calls an input that is not a case yet.
const NAME: &str = "this input";

/// With times, or warm and perhaps without.
type Judging = fn(&Prepared, &mut Runner, &Case) -> Result<CaseResult>;

fn without_answer(
    prepared: &Prepared,
    judge: Judging,
    runner: &mut Runner,
    input: &str,
) -> Result<Tried> {
    let case = Case::new(NAME, input.as_bytes().into(), None);
    let mut result = judge(prepared, runner, &case)?;
    if result.is_unanswered {
        result.verdict = Verdict::Ac;
    }
    Ok(Tried::new(input, case, result))
}
