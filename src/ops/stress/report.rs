//! Decides the outcome, sends it and then the failure, and saves the case.

use anyhow::Result;

use super::save::{remember, save};
use super::search::Findings;
use super::tester::{Comparing, Trial};
use super::{Stress, setup};
use crate::event::{Event, Summary};
use crate::finding::Caveat;
use crate::ops::describe;
use crate::ops::failure::Failures;
use crate::results::{Conclusion, Doubt, FailingInput, StressOutcome, StressResult};
use crate::text::visible;
use crate::units::{Bytes, Time, counted};
use crate::verdict::Verdict;

impl Stress<'_> {
    pub(super) fn report(&self, findings: Findings) -> Result<StressResult> {
        let (cx, solution, against) = (self.cx, &self.plan.solutions[0].name, self.against());
        let outcome = match &findings.failure {
            Some(failure) => self.outcome_of(failure, findings.is_due_to_size),
            None => (findings.doubt.clone().or(self.unused_reference()?))
                .map_or(StressOutcome::Passed, StressOutcome::Unsure),
        };
        let found = matches!(outcome, StressOutcome::Failed);
        let mut conclusion = Conclusion::new(outcome, solution, against, findings.runs);
        if findings.failure.is_some() && !found {
            conclusion.rules = self.rules_in_words();
        }
        if let (StressOutcome::Passed, Comparing::WithSlowVersion) =
            (&conclusion.outcome, self.tester.comparing)
        {
            conclusion.line = visible(format!("{solution} {}", self.agreement(findings.runs)));
        }
        let largest_compared = findings.largest_compared.map(|it| self.size_of(&it));
        cx.send(Event::Searched {
            conclusion: conclusion.clone(),
            solution: solution.clone(),
            against: against.to_owned(),
            found,
            runs: findings.runs,
            distinct: findings.distinct,
            largest_compared: largest_compared.clone(),
            seed: self.inputs.seed,
            wall: Time(self.started.elapsed()),
        });
        if findings.too_slow > 0 {
            let inputs = counted(findings.too_slow as usize, "input");
            cx.notice(format!(
                "{against} was too slow for {inputs}, so later ones were kept smaller"
            ));
        }
        // Times do not help with a failure of another kind.
        let shows_times = (findings.failure.as_ref()).is_none_or(|it| {
            it.is_too_slow() || it.is_largest && it.result.verdict == Verdict::Mle
        });
        if let Some(scaling) = findings.scaling.clone().filter(|_| shows_times) {
            cx.send(Event::Scaled(scaling));
        }
        let failure = match findings.failure {
            Some(failure) => FailingInput {
                smaller_input: findings.smaller_input,
                ..self.report_failure(failure, &conclusion.outcome)?
            },
            None => FailingInput::default(),
        };
        let result = StressResult {
            version: 1,
            conclusion,
            found,
            seed: self.inputs.seed,
            runs: findings.runs,
            distinct: findings.distinct,
            largest_compared,
            scaling: findings.scaling,
            failure,
        };
        cx.send(Event::Finished {
            ok: matches!(result.conclusion.outcome, StressOutcome::Passed),
            summary: Summary::Stressed(result.clone().into()),
        });
        Ok(result)
    }

    /// What said whether a run was right.
    fn against(&self) -> &str {
        match &self.reference {
            Some(reference) => &reference.name,
            None if self.tester.checks_output => "the checker",
            None if self.tester.debug.prepared().is_some() => "the debug build and the limits",
            None => "the limits",
        }
    }

    pub(super) fn outcome_of(&self, failure: &Trial, is_due_to_size: bool) -> StressOutcome {
        let (problem, verdict) = (&self.plan.problem, failure.result.verdict);
        let input = failure.input.as_bytes();
        let guessed = self.inputs.description().filter(|it| it.has_guesses());
        let may_pass = |caveat| Doubt::MayPass { verdict, caveat };
        StressOutcome::Unsure(match (&self.reference, guessed) {
            (Some(reference), _) if failure.of_reference => Doubt::ReferenceFails {
                reference: reference.name.clone(),
            },
            _ if verdict == Verdict::Je => Doubt::CheckerFails,
            _ if failure.caveat == Some(Caveat::SlowVersion) => may_pass(Caveat::SlowVersion),
            _ if verdict == Verdict::Unsure => Doubt::SeveralAnswers,
            _ if verdict == Verdict::Wa && problem.ignores_output_rules() => Doubt::UnusedRules {
                file: describe::file_for_description(problem),
            },
            (_, Some(description)) if problem.case_with_input(input).is_none() => {
                let file = describe::file_for_description(problem);
                let is_size_guessed = is_due_to_size && description.has_guessed_bounds();
                match description.measure(input).filter(|_| is_size_guessed) {
                    Some(measure) => Doubt::GuessedSize {
                        verdict,
                        name: measure.name,
                        size: measure.value,
                        file,
                    },
                    None if !description.has_guessed_bounds() => Doubt::RulesInWords {
                        verdict,
                        rules: self.rules_in_words(),
                        file,
                    },
                    None => Doubt::GuessedInput { verdict, file },
                }
            }
            _ => match failure.caveat {
                Some(caveat) => may_pass(caveat),
                None => return StressOutcome::Failed,
            },
        })
    }

    /// The statement's sentences that the inputs may break.
    fn rules_in_words(&self) -> Vec<String> {
        let lines = self
            .inputs
            .description()
            .into_iter()
            .flat_map(|it| it.text.lines());
        let rules = lines.filter_map(|line| line.trim().strip_prefix('?'));
        rules.map(|rule| visible(rule.trim())).collect()
    }

    fn unused_reference(&self) -> Result<Option<Doubt>> {
        if self.tester.checks_output {
            return Ok(None);
        }
        let file = setup::likely_reference(self.cx, self.plan)?;
        Ok(file.map(|file| Doubt::UnusedReference {
            file: file.to_string(),
        }))
    }

    /// In the statement's words, if a description knows them.
    fn size_of(&self, input: &str) -> String {
        let description = (self.plan.problem.description.as_ref()).or(self.inputs.bounds());
        match description.and_then(|it| it.measure(input.as_bytes())) {
            Some(measure) => measure.to_string(),
            None => format!("{} of input", Bytes(input.len() as u64)),
        }
    }

    fn report_failure(&self, failure: Trial, outcome: &StressOutcome) -> Result<FailingInput> {
        let (plan, result) = (self.plan, &failure.result);
        let reference = self.reference.as_ref().filter(|_| failure.of_reference);
        let program = reference.unwrap_or(&plan.solutions[0]);
        self.cx.send(Event::Shrunk {
            input: failure.input.clone(),
        });
        let cause = Failures::new(self.cx, None).report(
            result.failure(&plan.problem.id, program),
            Some((plan, program, &failure.case)),
        )?;
        let mut overrides = self.overrides.clone();
        if failure.is_sanitized {
            overrides.profile = overrides.profile.with_debug(true);
        }
        let (cx, case, is_guess) = (self.cx, &failure.case, outcome.is_guess());
        let (mut saved, mut keep) = (None, None);
        match outcome {
            _ if plan.problem.ensure_changeable().is_err() => {}
            StressOutcome::Failed if self.request.no_save => {}
            StressOutcome::Failed => saved = Some(save(cx, plan, case, &overrides)?),
            _ if is_guess && self.request.save => saved = Some(save(cx, plan, case, &overrides)?),
            _ if is_guess => keep = remember(cx, plan, case, &overrides).ok(),
            _ => {}
        }
        Ok(FailingInput {
            verdict: Some(reference.map_or(result.verdict, |_| Verdict::Je)),
            message: result.message.clone(),
            evidence: result.evidence.clone(),
            explanation: cause.explanation,
            saved,
            keep,
            case: Some(failure.case),
            input: Some(failure.input),
            smaller_input: None,
        })
    }
}
