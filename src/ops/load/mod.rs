//! The one loader: from what the user named to plans. It applies a running contest's hiding, the
//! overrides and a measured time limit, and sends the notices.

mod find;
mod found;
mod plan;
mod scan;
mod tie;

use std::path::PathBuf;

use anyhow::{Result, bail};

pub use self::find::is_target;
pub use self::found::solution;
pub(super) use self::scan::Scan;

use self::find::{may_be_problem, names_a_file};
use self::found::Found;
use super::{Context, time_limit};
use crate::build::Profile;
use crate::event::Outline;
use crate::language::Source;
use crate::left_out::LeftOut;
use crate::path::UserPath;
use crate::verdict::Expectation;
use crate::workspace::{Overrides, Plan, Problem, Solution};

#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// `PROBLEM [FILE…]` or `FILE…`, as typed. To verify, `PROBLEM|DIR…` in place of the first.
    pub targets: Vec<PathBuf>,
    /// Names, groups or globs. With none, every case is wanted.
    pub cases: Vec<String>,
    pub overrides: Overrides,
}

/// What the plans are for, which decides the solutions of a problem that is named alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Those that should pass, of which there must be some.
    Judge,
    /// Those that are right, if slow.
    Rank,
    /// All. Shards would each measure their own time limit, so they need one stated.
    Verify { is_sharded: bool },
    /// Those that should pass, to check new cases with.
    Add,
}

impl Selection {
    pub fn load(&self, cx: Context<'_>, purpose: Purpose) -> Result<Vec<Plan>> {
        let found = self.find(cx, purpose)?.into_iter();
        let plans = found.map(|found| self.plan(cx, found, purpose));
        self.narrow_cases(plans.collect::<Result<_>>()?)
    }

    /// Like [`Self::load`], but one problem of several that cannot be loaded costs only itself.
    pub fn load_each(
        &self,
        cx: Context<'_>,
        purpose: Purpose,
    ) -> Result<(Vec<Plan>, Vec<LeftOut>)> {
        let targets = self.problems_to_verify(cx)?.unwrap_or_default();
        let is_folder = |target: &String| !self.targets.is_empty() && Scan::suits(cx, target);
        if targets.len() < 2 && !targets.iter().any(is_folder) {
            return Ok((self.load(cx, purpose)?, Vec::new()));
        }
        let mut scan = Scan::new(cx, self);
        for target in &targets {
            let (path, name) = (cx.path(target), target.trim_end_matches('/'));
            let is_known = cx.workspace().has_problem(name);
            if is_folder(target) && scan.add_folder(&path)? {
                continue;
            }
            match Found::new(cx, target) {
                Ok(found) => scan.add(found.with_own_solutions()),
                // A slip of the keyboard is better heard of now than after the run.
                Err(error) if targets.len() < 2 || !is_known && !path.exists() => {
                    return Err(error);
                }
                Err(_) if !is_known && !may_be_problem(cx, &path) => {
                    let other = LeftOut::problem(name, "it is no problem's folder");
                    scan.left_out.push(other.excused());
                }
                Err(error) => scan
                    .left_out
                    .push(LeftOut::problem(name, format!("{error:#}"))),
            }
        }
        let ((found, mut left_out), mut plans) = (scan.finish(), Vec::new());
        for found in found {
            let id = found.problem.id.clone();
            let plan = self.plan(cx, found, purpose);
            cx.cancel.check()?;
            match plan {
                Ok(plan) => plans.push(plan),
                Err(error) => left_out.push(LeftOut::problem(id, format!("{error:#}"))),
            }
        }
        Ok((self.narrow_cases(plans)?, left_out))
    }

    /// The plan of the one solution that `[PROBLEM] FILE` stands for.
    pub fn load_one(&self, cx: Context<'_>) -> Result<Plan> {
        match <[Plan; 1]>::try_from(self.load(cx, Purpose::Judge)?) {
            Ok([plan]) if plan.solutions.len() == 1 => Ok(plan),
            // In a problem's folder, with no file named.
            Ok([plan]) if self.targets.is_empty() => {
                let saved = |it: &&Solution| it.source.path.saved_at();
                let last = Vec::from_iter(plan.solutions.iter().max_by_key(saved).cloned());
                cx.notice(format!("{} was saved last", last[0].source.path));
                Ok(plan.with_solutions(last))
            }
            _ => bail!("name one source file: FILE, or PROBLEM FILE"),
        }
    }
}

/// A problem to be told about, not judged: nothing is measured, and there are no notices. With
/// no target, it is the one that `judge` would take.
pub fn problem(cx: Context<'_>, target: &str) -> Result<Problem> {
    if target.is_empty() || names_a_file(cx, target.as_ref()) {
        let targets = Vec::from_iter((!target.is_empty()).then(|| target.into()));
        return Ok(Selection {
            targets,
            ..Selection::default()
        }
        .find(cx, Purpose::Judge)?
        .remove(0)
        .problem);
    }
    Ok(Found::new(cx, target)?.problem)
}

/// The workspace's problems, and whether all could be read. One that cannot costs only itself.
pub fn outlines(cx: Context<'_>) -> Result<(Vec<Outline>, bool)> {
    let ids = cx.workspace().problem_ids()?;
    if ids.is_empty() {
        cx.notice(
            "there are no problems yet: start one with `arbiter new ID` or `arbiter import SOURCE`",
        );
    }
    let problems = (ids.iter()).flat_map(|id| problem(cx, id).inspect_err(|error| cx.error(error)));
    let outlines: Vec<_> = problems.map(|problem| Outline::of(&problem)).collect();
    let is_whole = outlines.len() == ids.len();
    Ok((outlines, is_whole))
}

/// The plan of a contest's submission. It has every case, and no notice gives one away.
pub fn submission(cx: Context<'_>, id: &str, file: &UserPath) -> Result<Plan> {
    let solution = Solution {
        name: file.name(),
        path: file.to_string(),
        source: Source::new(file, &cx.workspace().languages)?,
        // An `expect:` comment has no say in a contest.
        expectation: Expectation::default(),
    };
    let mut problem = cx.workspace().problem(id, &mut Vec::new())?;
    time_limit::measure(cx, &mut problem)?;
    Ok(Plan::new(problem, vec![solution], Profile::Normal))
}
