//! The one loader: from what the user named to plans. It applies a running contest's hiding, the
//! overrides and a measured time limit, and sends the notices.

mod by_file;
mod find;
mod plan;
mod scan;
mod selected;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

pub use self::find::is_target;
pub(super) use self::scan::is_to_scan;
pub use self::selected::solution;

use self::find::names_only_files;
use self::scan::Scan;
use super::{Context, time_limit};
use crate::build::Profile;
use crate::event::Outline;
use crate::language::Source;
use crate::left_out::LeftOut;
use crate::path::UserPath;
use crate::units::Limits;
use crate::verdict::Expectation;
use crate::workspace::{
    Catalogue, Entry, Origin, Overrides, Plan, Problem, Solution, has_settings,
};
use crate::{practice, trust};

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

/// One reading of a selection.
struct Loader<'a> {
    cx: Context<'a>,
    selection: &'a Selection,
    purpose: Purpose,
    catalogue: Catalogue<'a>,
}

impl Selection {
    fn loader<'a>(&'a self, cx: Context<'a>, purpose: Purpose) -> Loader<'a> {
        Loader {
            cx,
            selection: self,
            purpose,
            catalogue: Catalogue::of(cx.workspace()),
        }
    }

    pub fn load(&self, cx: Context<'_>, purpose: Purpose) -> Result<Vec<Plan>> {
        let loader = self.loader(cx, purpose);
        let plans = loader.find()?.into_iter().map(|it| loader.plan(it));
        self.narrow_cases(plans.collect::<Result<_>>()?)
    }

    /// Like [`Self::load`], but one problem of several that cannot be loaded costs only itself.
    pub fn load_each(
        &self,
        cx: Context<'_>,
        purpose: Purpose,
    ) -> Result<(Vec<Plan>, Vec<LeftOut>)> {
        let mut loader = self.loader(cx, purpose);
        let targets = loader.problems_to_verify()?.unwrap_or_default();
        if targets.len() < 2 && !self.targets.iter().any(|it| is_to_scan(cx, it)) {
            return Ok((self.load(cx, purpose)?, Vec::new()));
        }
        loader.catalogue.is_for_every_source = true;
        let mut scan = Scan::new(&loader);
        for target in &targets {
            scan.add_target(target, targets.len() == 1)?;
        }
        let ((all, mut left_out), mut plans) = (scan.finish(), Vec::new());
        for selected in all {
            let id = selected.problem.id.clone();
            let plan = loader.plan(selected);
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
pub fn problem(cx: Context<'_>, target: &str) -> Result<Arc<Problem>> {
    let selection = Selection {
        targets: Vec::from_iter((!target.is_empty()).then(|| target.into())),
        ..Selection::default()
    };
    let loader = selection.loader(cx, Purpose::Judge);
    match target.is_empty() || names_only_files(cx, &selection.targets) {
        true => Ok(Arc::new(loader.find()?.remove(0).problem)),
        false => loader.describe(target).map(Arc::new),
    }
}

/// The user's solutions of a problem. In a running contest, they are in the contest's folder.
pub fn files_to_work_on(cx: Context<'_>, problem: &Problem) -> Result<Vec<UserPath>> {
    let own = problem.solutions.iter().map(|it| it.source.path.clone());
    match problem.is_in_contest {
        true => practice::files_for(cx.workspace(), problem),
        false => Ok(own.collect()),
    }
}

impl Loader<'_> {
    fn describe(&self, name: &str) -> Result<Problem> {
        let entry = self.catalogue.entry(name)?;
        let mut problem = self.by_entry(&entry)?.problem;
        if let (Entry::Lone { solutions, .. }, false) = (entry, problem.is_in_contest) {
            let own = (solutions.iter()).map(|it| solution(self.cx, &problem, it, None));
            problem.solutions = own.collect::<Result<_>>()?;
        }
        Ok(problem)
    }
}

/// The catalogue's problems, and whether all could be read. One that cannot costs only itself.
pub fn outlines(cx: Context<'_>) -> Result<(Vec<Outline>, bool)> {
    let (selection, workspace) = (Selection::default(), cx.workspace());
    let loader = selection.loader(cx, Purpose::Judge);
    let ids = loader.catalogue.ids()?;
    let problems = (ids.iter()).flat_map(|id| loader.describe(id).inspect_err(|it| cx.error(it)));
    let mut outlines = Vec::from_iter(problems.map(|problem| Outline::of(&problem)));
    let is_whole = outlines.len() == ids.len();

    // A folder of solutions has its problems wherever a source has tests.
    if workspace.problem_ids()?.is_empty() && !trust::holds_home(workspace.home()) {
        let mut scan = Scan::new(&loader);
        scan.add_folder(workspace.home())?;
        for mut selected in scan.finish().0 {
            if let Origin::Lone(source) = &selected.problem.origin
                && (source.folder() == *workspace.home() || !has_settings(&source.folder()))
                && selected.problem.address.is_none()
            {
                selected.problem.solutions = selected.named;
                outlines.push(Outline::of(&selected.problem));
            }
        }
    }
    if outlines.is_empty() && is_whole {
        workspace.root()?;
        cx.notice(
            "there are no problems yet: start one with `arbiter new ID` or `arbiter import SOURCE`",
        );
    }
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
    let catalogue = Catalogue::of(cx.workspace());
    let mut problem = catalogue.problem(&catalogue.entry(id)?, &mut Vec::new())?;
    (problem.limits.time, problem.timed_runs) = time_limit::measure(cx, &problem)?;
    problem.unmeasured = None;
    // The problem's own cases must have answers. One that `stress` kept often has none.
    let needs_answers = !problem.is_interactive();
    (problem.cases).retain(|it| !(needs_answers && it.is_from_stress() && it.answer.is_none()));
    Ok(Plan::new(problem, vec![solution], Profile::Normal))
}

/// A package's cases under other limits, for the runs that measure its time limit.
pub(super) fn package_under(cx: Context<'_>, folder: &UserPath, limits: Limits) -> Result<Plan> {
    let entry = Entry::Package(folder.clone());
    let mut problem = Catalogue::of(cx.workspace()).problem(&entry, &mut Vec::new())?;
    problem.limits = limits;
    Ok(Plan::new(problem, Vec::new(), Profile::Normal))
}
