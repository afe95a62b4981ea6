//! The solution whose output is taken for the answer.

use anyhow::{Result, bail, ensure};

use super::{Context, helper};
use crate::build::Profile;
use crate::results::CaseResult;
use crate::verdict::Verdict;
use crate::workspace::{Plan, Solution};

/// Fails unless a solution can be trusted to write answers. One that the problem names is taken on
/// trust; any other must not be a bare template, nor get an existing case wrong, nor be stopped
/// on one by LeetCode's sanitizers.
pub fn check(cx: Context<'_>, plan: &Plan, solution: &Solution) -> Result<()> {
    let (problem, name, source) = (&plan.problem, &solution.name, &solution.source);
    if problem.reference.as_ref() == Some(name) {
        return Ok(());
    }
    ensure!(
        !helper::is_template(cx, problem, &source.path),
        "{name} is still the template, so it cannot write answers: write its code first"
    );
    let answered = problem.cases.iter().filter(|case| case.answer.is_some());
    let mut trial = plan.clone().with_cases(answered.cloned().collect());
    (trial.solutions, trial.profile) = (vec![solution.clone()], Profile::Normal);
    let report = cx.quiet().judge().run(&[trial])?;
    let mut cases = report.solutions().flat_map(|result| &result.cases);
    let is_wrong = |case: &&CaseResult| {
        let on_site = (case.evidence.as_ref()).and_then(|it| it.site_failure.as_ref());
        case.verdict == Verdict::Wa || on_site.is_some_and(|it| it.is_sanitizer_report)
    };
    if let Some(case) = cases.find(is_wrong) {
        let why = case.headline();
        bail!("{name} cannot be trusted to write answers: {why}");
    }
    Ok(())
}
