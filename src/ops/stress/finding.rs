//! Puts a failure in one line, and tells of it as soon as it is known.

use anyhow::Result;

use super::tester::{Comparing, Trial};
use super::{Stress, keep_slow_version};
use crate::exec::Stop;
use crate::finding::{Caveat, CheckOutcome, Finding};
use crate::judge::{self, Runner, Symptom};
use crate::results::{CaseResult, Crash, Doubt, Explanation, StressOutcome};
use crate::scaling::{Scaling, roughly};
use crate::text::clipped;
use crate::units::counted;
use crate::verdict::Verdict;
use crate::workspace::Plan;

impl Stress<'_> {
    /// Before it is known by how much the limit is passed.
    pub(super) fn announce_time_out(&self, failure: &Trial) {
        let is_first = self.tester.comparing != Comparing::WithSlowVersion;
        if is_first && failure.result.stopped != Some(Stop::Idle) {
            // Later versions then only have nothing to be compared with.
            _ = keep_slow_version(self.cx, self.plan, || {
                self.note.sources.are_current(self.cx)
            });
        }
        let (limit, size) = (self.tester.solution.limits.time, self.size("at", failure));
        let line = format!("may be too slow: over {limit} {size}");
        self.tell(&CheckOutcome::Unsure.saying(line));
    }

    /// Before the input is shrunk.
    pub(super) fn announce(
        &self,
        runner: &mut Runner,
        failure: &Trial,
        scaling: Option<&Scaling>,
    ) -> Result<()> {
        // The reference's debug build must be heard first.
        let can_be_undefined = (self.reference.iter())
            .any(|it| failure.caveat.is_none() && !it.source.language.debug_flags.is_empty());
        if self.is_automatic() && !(can_be_undefined && failure.result.verdict == Verdict::Wa) {
            let explanation = crash_in(runner, self.plan, failure)?;
            let finding = self.finding(failure, explanation.as_ref(), scaling);
            finding.inspect(|it| self.tell(it));
        }
        Ok(())
    }

    fn tell(&self, finding: &Finding) {
        if let Some(on_finding) = self.on_finding {
            self.note.keep(finding);
            on_finding(finding);
        }
    }

    /// `None` if it is not the solution that fails.
    pub(super) fn finding(
        &self,
        failure: &Trial,
        explanation: Option<&Explanation>,
        scaling: Option<&Scaling>,
    ) -> Option<Finding> {
        let (limit, at) = (self.tester.solution.limits.time, self.size("at", failure));
        let (when, cpu) = (self.size("when", failure), failure.result.cpu);
        let estimate = scaling.and_then(|it| it.estimate.filter(|_| failure.is_largest));
        let estimate = estimate.filter(|&it| it > 2.0 * limit.0.as_secs_f64());
        let mut line = match (failure.result.verdict, estimate, &self.reference) {
            _ if failure.of_reference => return None,
            (Verdict::Je, ..) => return None,
            (Verdict::Tle, ..) if failure.result.stopped == Some(Stop::Idle) => {
                format!("waits for ever {when}")
            }
            (Verdict::Tle, ..) if failure.caveat == Some(Caveat::NearLimit) => {
                format!("too slow: {cpu} of {limit} {at}")
            }
            (Verdict::Tle, Some(it), _) => format!("too slow: about {} {at}", roughly(it)),
            (Verdict::Tle, ..) => format!("too slow: over {limit} {at}"),
            (Verdict::Re, ..) => crash_in_words(self.plan, failure, explanation, &when),
            (Verdict::Wa | Verdict::Unsure, _, Some(other)) => {
                format!("differs from {} {when}", other.name)
            }
            (verdict, ..) => format!("{} {when}", verdict.in_words()),
        };
        line.extend(failure.caveat.map(|it| format!(", {}", it.clause())));
        Some(match self.outcome_of(failure, false) {
            StressOutcome::Failed => CheckOutcome::Failed.saying(line),
            _ if failure.caveat.is_some() => CheckOutcome::Unsure.saying(line),
            StressOutcome::Unsure(Doubt::RulesInWords { rules, .. }) => {
                let rules = rules.join(" ");
                let rules = clipped(&rules, 120);
                CheckOutcome::Unsure
                    .saying(format!("{line}, if that input follows the rule: {rules}"))
            }
            StressOutcome::Unsure(Doubt::UnusedRules { .. }) => {
                CheckOutcome::Unsure.saying(line + ", but the statement may accept both")
            }
            _ => CheckOutcome::Unsure.saying(line + ", if the statement allows that input"),
        })
    }

    /// Such as "when n = 200,000".
    fn size(&self, word: &str, failure: &Trial) -> String {
        let description = self.inputs.bounds();
        match description.and_then(|it| it.measure(failure.input.as_bytes())) {
            _ if failure.case.name != CaseResult::UNSAVED => {
                format!("on case {}", failure.case.name)
            }
            Some(measure) => format!("{word} {measure}"),
            None => "on a generated input".to_owned(),
        }
    }

    /// What so many inputs that passed say about the answers.
    pub(super) fn agreement(&self, runs: u64) -> String {
        let inputs = counted(runs as usize, "input");
        match &self.reference {
            _ if runs == 0 || !self.tester.checks_output => "answers not checked".to_owned(),
            Some(reference) => format!("agrees with {} on {inputs}", reference.name),
            None => format!("the checker accepts its output on {inputs}"),
        }
    }
}

/// The cause, if the solution has crashed.
pub fn crash_in(runner: &mut Runner, plan: &Plan, run: &Trial) -> Result<Option<Explanation>> {
    let (problem, source) = (&plan.problem, &plan.solutions[0].source);
    match run.result.verdict == Verdict::Re && !run.of_reference {
        true => judge::explain(
            runner,
            problem,
            source,
            &run.case,
            Symptom::Crash,
            plan.profile,
        ),
        false => Ok(None),
    }
}

/// `when` says on which input.
pub fn crash_in_words(
    plan: &Plan,
    failure: &Trial,
    explanation: Option<&Explanation>,
    when: &str,
) -> String {
    let explanation = explanation.filter(|it| !it.is_warning);
    let place = match explanation.and_then(|it| it.file.as_ref().zip(it.line)) {
        Some((file, line)) if *file == plan.solutions[0].source.path.to_string() => {
            format!(" at line {line}")
        }
        Some((file, line)) => format!(" at {file}:{line}"),
        None => String::new(),
    };
    let cause = explanation.map_or(&failure.result.message, |it| &it.cause);
    let cause = clipped(cause, 60);
    match (failure.result.crash, failure.is_sanitized) {
        (Some(Crash::IntegerOverflow), _) => format!("overflows{place} {when}"),
        (_, true) => format!("undefined behaviour{place} {when} ({cause})"),
        (_, false) => format!("crashes{place} {when} ({cause})"),
    }
}
