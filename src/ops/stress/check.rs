//! The automatic check: a short search that saves nothing, and ends in one line.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::finding::{crash_in, crash_in_words};
use super::setup::BriefReference;
use super::standing::FindingNote;
use super::tester::Tester;
use super::{Request, Stress, setup};
use crate::finding::{Caveat, CheckOutcome, Finding};
use crate::judge::Runner;
use crate::ops::Context;
use crate::results::{Doubt, StressOutcome, StressResult};
use crate::units::{Time, counted};
use crate::workspace::{Overrides, Plan};

/// With the same seed at each save, a finding goes away only when its bug does.
const SEED: u64 = 1;
const RUNS: u64 = 500;
const BUDGET: Time = Time::seconds(3);
/// For the cases, when there is nothing else to run.
const TIME_FOR_CASES: Duration = Duration::from_secs(10);

/// `on_finding` hears of a failure at once, and again as more is known. The result of the search
/// comes only with a failing input.
pub fn check(
    cx: Context<'_>,
    plan: &Plan,
    overrides: &Overrides,
    on_finding: &(dyn Fn(&Finding) + Sync),
) -> Result<(Finding, Option<StressResult>)> {
    let started = Instant::now();
    let workers = cx.session.workers().div_ceil(2);
    let mut runners = Runner::team(&cx.session.builder, cx.cancel, workers);
    let (runner, mut note) = (&mut runners[0], FindingNote::of(cx, plan));

    let BriefReference {
        reference,
        comparing,
        unused,
    } = setup::brief_reference(cx, runner, plan)?;
    let tester = Tester::build(cx, runner, plan, reference.as_ref(), comparing)?;

    if !setup::has_inputs(cx, plan, reference.is_some())? {
        note.add_sources(&tester, None);
        return Ok((check_cases(cx, runner, plan, &tester, &note)?, None));
    }
    let request = Request {
        seed: Some(SEED),
        runs: Some(RUNS),
        budget: Some(BUDGET),
        no_save: true,
        is_automatic: true,
        ..Request::default()
    };
    let inputs = setup::inputs(cx.quiet(), runner, plan, &request, reference.as_ref())?;
    note.add_sources(&tester, Some(&inputs));
    let mut stress = Stress {
        cx,
        request: &request,
        overrides,
        plan,
        reference,
        inputs,
        tester,
        note,
        on_finding: Some(on_finding),
        started,
    };
    let (result, finding) = stress.run(&mut runners)?;
    let mut finding = finding.unwrap_or_else(|| stress.summary(&result));
    if let Some(reference) = unused.filter(|_| finding.outcome == CheckOutcome::NothingFound) {
        let line = format!(
            "{} ({} fails the cases, and was not used)",
            finding.line, reference.name
        );
        finding = finding.outcome.saying(line);
    }
    Ok((
        finding,
        Some(result).filter(|it| it.failure.input.is_some()),
    ))
}

fn check_cases(
    cx: Context<'_>,
    runner: &mut Runner,
    plan: &Plan,
    tester: &Tester,
    note: &FindingNote,
) -> Result<Finding> {
    let count = tester.try_cases(runner, TIME_FOR_CASES)?;
    if let Some(failure) = tester.debug.held_back() {
        let explanation = crash_in(runner, plan, failure)?;
        let when = format!("on case {}", failure.case.name);
        let crash = crash_in_words(plan, failure, explanation.as_ref(), &when);
        let line = format!("{crash}, {}", Caveat::RightOutput.clause());
        let finding = CheckOutcome::Unsure.saying(line);
        note.keep(&finding);
        return Ok(finding);
    }
    let checked = match count {
        0 => "only the cases were checked".to_owned(),
        _ => format!(
            "no overflow on {}, and nothing else checked",
            counted(count, "case")
        ),
    };
    let line = match plan.problem.statement {
        Some(_) => checked + ": describe the input to try more, as the page's was not understood",
        None => checked + ": paste the problem's page to try more inputs",
    };
    let standing = note.after_pass(cx);
    Ok(standing.unwrap_or_else(|| CheckOutcome::NothingFound.saying(line)))
}

impl Stress<'_> {
    /// What was and was not checked, if the solution failed on nothing.
    fn summary(&self, result: &StressResult) -> Finding {
        if let StressOutcome::Unsure(doubt) = &result.conclusion.outcome
            && !matches!(doubt, Doubt::UnusedReference { .. })
        {
            return CheckOutcome::Unsure.saying(&result.conclusion.line);
        }
        let time = match &result.scaling {
            Some(it) if it.is_guessed => format!("{} at a guessed largest input", it.cpu),
            Some(it) => format!("{} at the largest input", it.cpu),
            None if self.inputs.generator().is_some() => {
                "speed not checked, as the inputs are the generator's".to_owned()
            }
            None => "the largest input not tried".to_owned(),
        };
        let overflow = match self.tester.debug.is_partial() {
            true => "; overflow not fully checked",
            false => "",
        };
        let answers = self.agreement(result.runs);
        CheckOutcome::NothingFound.saying(format!("no crash, {time}{overflow}; {answers}"))
    }
}
