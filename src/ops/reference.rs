//! The solution whose output is taken for the answer.

use anyhow::{Result, bail, ensure};

use super::Context;
use crate::build::Profile;
use crate::text;
use crate::verdict::Verdict;
use crate::workspace::{Plan, Solution};

/// Fails unless a solution can be trusted to write answers. One that the problem names is taken on
/// trust; any other must not be a bare template, nor get an existing case wrong.
pub fn check(cx: Context<'_>, plan: &Plan, solution: &Solution) -> Result<()> {
    let (problem, name, source) = (&plan.problem, &solution.name, &solution.source);
    if problem.reference.as_ref() == Some(name) {
        return Ok(());
    }
    let template = cx
        .workspace()
        .template(&source.language, problem.signature());
    ensure!(
        template
            .ok()
            .is_none_or(|template| text::read(&source.path).ok() != Some(template)),
        "{name} is still the template, so it cannot write answers: solve the problem first, or give the answer"
    );
    let answered = problem.cases.iter().filter(|case| case.answer.is_some());
    let trial = Plan {
        profile: Profile::Normal,
        ..plan.clone()
    }
    .with_solutions(vec![solution.clone()])
    .with_cases(answered.cloned().collect());
    let report = cx.quiet().judge().run(&[trial])?;
    let mut cases = report.solutions().flat_map(|result| &result.cases);
    if let Some(case) = cases.find(|case| case.verdict == Verdict::Wa) {
        bail!(
            "{name} cannot be trusted to write answers: {}",
            case.headline()
        );
    }
    Ok(())
}
