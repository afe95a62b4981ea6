//! Has the reference solution answer new cases, and the others check it.

use anyhow::{Result, bail};

use super::Pending;
use crate::build::Profile;
use crate::cli::Session;
use crate::judge::{Judge, Jury, Prepared, Runner};
use crate::report::{self, failure};
use crate::text::{clipped, visible};
use crate::units::counted;
use crate::verdict::Verdict;
use crate::workspace::{Data, Problem};

/// Has the reference answer each case. An interactor is its own judge, so its answers are empty.
pub fn answer(session: &Session<'_>, problem: &Problem, pending: &mut [Pending]) -> Result<()> {
    if problem.check.interactor.is_some() {
        pending
            .iter_mut()
            .for_each(|pending| pending.case.answer = Some(Data::from(&b""[..])));
        return Ok(());
    }
    let reference = problem.reference()?;
    session.vouch_for(problem, reference)?;
    let mut runner = Runner::new(&session.context.cancel);
    let program = session.builder.require(
        &mut runner.sandbox,
        problem.solution_build(&reference.source, Profile::Normal),
    )?;
    for Pending { case, .. } in pending {
        let mut output = Vec::new();
        let result = runner.produce(
            Prepared::new(problem, &Jury::default(), &program),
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
        let start = visible(output[..output.len().min(400)].trim_ascii());
        let start = if start.is_empty() {
            "nothing at all".into()
        } else {
            clipped(&start, 60)
        };
        report::print(format!(
            "{} answers {}: {start}\n",
            visible(&reference.name),
            visible(&case.name)
        ))?;
        case.answer = Some(Data::from(&output[..]));
    }
    Ok(())
}

/// Whether every solution that should pass accepts the answers. The reference is run too: a
/// checker may turn down its output, or it may not print the same twice.
pub fn cross_check(session: &Session<'_>, problem: &Problem, pending: &[Pending]) -> Result<bool> {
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
