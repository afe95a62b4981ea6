//! Makes a failing input as small as it can be while it fails in the same way.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Stress;
use super::search::{Findings, PROGRESS_STEP};
use super::tester::Trial;
use crate::event::{Activity, Event};
use crate::finding::Caveat;
use crate::input::{Description, Size};
use crate::judge::{Prepared, Runner};
use crate::ops::describe;
use crate::units::Time;

/// After this long, the smallest input so far is the result.
const BUDGET: Duration = Duration::from_secs(20);
const AUTOMATIC_BUDGET: Duration = Duration::from_secs(5);
/// While a time-out is shrunk, a run gets this much more than it needs to start.
const BRIEF_TIME: Duration = Duration::from_millis(100);

impl Stress<'_> {
    /// A generator's input is shrunk by the problem's description, or by a draft.
    pub(super) fn shrink(&self, runner: &mut Runner, findings: &mut Findings) -> Result<()> {
        let Some(failure) = (findings.failure.as_mut()).filter(|_| !findings.is_due_to_size) else {
            return Ok(());
        };
        // Only on this input is the output known to be right.
        if failure.caveat == Some(Caveat::RightOutput) {
            return Ok(());
        }
        let made_by = self.inputs.description();
        let description = (made_by.map(Cow::Borrowed))
            .or_else(|| describe::of_case(&self.plan.problem, &failure.case, &failure.input));
        if let Some(description) = description {
            let smaller = match failure.is_too_slow() {
                true => self.smallest_time_out(runner, failure, &description)?,
                false => self.smallest_failure(runner, failure, &description)?,
            };
            // The generator's own input is certain, and must not be replaced by a guess.
            if made_by.is_none() && description.has_guesses() && !self.request.save {
                findings.smaller_input = Some(smaller.input).filter(|it| *it != failure.input);
            } else {
                *failure = smaller;
            }
        }
        self.tester.add_hint_if_random(runner, failure)
    }

    /// An endless loop shows as well under a much shorter limit. If what is left then passes under
    /// the real one, the solution is only slow, and the input stays as it is.
    fn smallest_time_out(
        &self,
        runner: &mut Runner,
        failure: &Trial,
        description: &Description,
    ) -> Result<Trial> {
        let least = description.generate(self.inputs.seed, Size::Smallest)?;
        let start_up = self.tester.unchecked(runner, &least)?.result.cpu;
        let (plan, source) = (self.plan, &self.plan.solutions[0].source);
        let mut brief = runner.prepare(&plan.problem, source, plan.profile)??;
        brief.limits.time = brief.limits.time.min(Time(2 * start_up.0 + BRIEF_TIME));
        let smaller = self.smallest(failure, description, |candidate| {
            Trial::unchecked(&brief, Prepared::judge, runner, candidate).map(Some)
        })?;
        if smaller.input == failure.input {
            return Ok(failure.clone());
        }
        let answered = self.confirmed(runner, &smaller.input, failure)?;
        Ok(answered.unwrap_or_else(|| failure.clone()))
    }

    fn smallest_failure(
        &self,
        runner: &mut Runner,
        failure: &Trial,
        description: &Description,
    ) -> Result<Trial> {
        let (tester, is_sanitized) = (&self.tester, failure.is_sanitized);
        // A reference that could not answer the input would be too slow for most smaller ones too.
        let skips_reference = !failure.is_checked() && tester.checks_output && !is_sanitized;
        let smaller = self.smallest(failure, description, |candidate| match skips_reference {
            _ if is_sanitized => tester.debug.run(Prepared::judge_warm, runner, candidate),
            true => tester.unchecked(runner, candidate).map(Some),
            false => tester.failure_on(runner, candidate),
        })?;
        // What is left may be small enough for the reference.
        let answered = skips_reference.then(|| self.confirmed(runner, &smaller.input, failure));
        Ok(answered.transpose()?.flatten().unwrap_or(smaller))
    }

    /// The usual trial of an input, if that fails in the same way.
    fn confirmed(&self, runner: &mut Runner, input: &str, like: &Trial) -> Result<Option<Trial>> {
        let trial = self.tester.failure_on(runner, input)?;
        let caveat = like.caveat;
        Ok(trial
            .filter(|it| it.is_like(like))
            .map(|it| Trial { caveat, ..it }))
    }

    fn smallest(
        &self,
        failure: &Trial,
        description: &Description,
        mut try_on: impl FnMut(&str) -> Result<Option<Trial>>,
    ) -> Result<Trial> {
        let (mut failure, caveat) = (failure.clone(), failure.caveat);
        let budget = if self.is_automatic() {
            AUTOMATIC_BUDGET
        } else {
            BUDGET
        };
        let deadline = Instant::now() + budget;
        let (mut runs, mut error) = (0, None);
        // The shrinker moves to every candidate that fails, so the last of those is its result.
        description.shrink(&failure.input.clone(), &mut |candidate| {
            if Instant::now() > deadline {
                return ControlFlow::Break(());
            }
            if runs % PROGRESS_STEP == 0 {
                self.cx.send(Event::Progress(Activity::Shrinking { runs }));
            }
            runs += 1;
            match try_on(candidate) {
                Ok(Some(smaller)) if smaller.is_like(&failure) => {
                    failure = Trial { caveat, ..smaller };
                    ControlFlow::Continue(true)
                }
                Ok(_) => ControlFlow::Continue(false),
                Err(why) => {
                    error = Some(why);
                    ControlFlow::Break(())
                }
            }
        });
        error.map_or(Ok(failure), Err)
    }
}
