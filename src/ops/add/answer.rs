//! Has the reference solution answer new cases, and the others check it.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::Pending;
use crate::event::Event;
use crate::judge::Prepared;
use crate::ops::{Context, reference};
use crate::text::{clipped, visible};
use crate::verdict::Verdict;
use crate::workspace::{Data, Plan};

/// Has the reference answer each case. An interactor is its own judge, so its answers are empty.
pub fn answer(cx: Context<'_>, plan: &Plan, pending: &mut [Pending]) -> Result<()> {
    let (problem, cases) = (&plan.problem, pending.iter_mut().map(|it| &mut it.case));
    if problem.is_interactive() {
        cases.for_each(|case| case.answer = Some(Data::from(&b""[..])));
        return Ok(());
    }
    let reference = problem.reference()?;
    reference::check(cx, plan, reference)?;
    let mut runner = cx.runner();
    let program = runner.require(problem.solution_build(&reference.source, plan.profile))?;
    let prepared = Prepared::new(problem, Arc::default(), program);
    for case in cases {
        let mut output = Vec::new();
        let result = prepared.produce(&mut runner, case, &mut output, None)?;
        if result.verdict != Verdict::Ac {
            cx.send(Event::Failed(result.failure(&problem.id, reference)));
            bail!(
                "nothing was written, because the reference {} fails: {}",
                reference.name,
                result.headline()
            );
        }
        let start = visible(output[..output.len().min(400)].trim_ascii());
        cx.send(Event::Answered {
            solution: reference.name.clone(),
            case: case.name.clone(),
            start: clipped(&start, 60).into_owned(),
        });
        case.answer = Some(Data::from(&output[..]));
    }
    Ok(())
}

/// Whether every solution that should pass accepts the answers. The reference is run too: a
/// checker may turn down its output, or it may not print the same twice.
pub fn cross_check(cx: Context<'_>, plan: &Plan, pending: &[Pending]) -> Result<bool> {
    let cases = pending.iter().map(|pending| pending.case.clone()).collect();
    let report = cx.judge().run(&[plan.clone().with_cases(cases)])?;
    for result in report.solutions().filter(|result| !result.ok) {
        match result.verdict {
            Verdict::Skip => {
                cx.notice(format!("{} was not asked: {}", result.name, result.message))
            }
            _ => cx.send(Event::Failed(result.failure(&plan.problem.id))),
        }
    }
    if let (true, solutions @ 2..) = (report.ok, report.judged().count()) {
        cx.send(Event::Agreed { solutions });
    }
    // A solution that is too slow or crashes has a bug of its own, which the new case rightly shows.
    let casts_doubt = |verdict| matches!(verdict, Verdict::Wa | Verdict::Je);
    Ok(!report.solutions().any(|result| {
        casts_doubt(result.verdict) || result.cases.iter().any(|case| casts_doubt(case.verdict))
    }))
}
