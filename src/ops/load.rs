//! The one loader: from what the user named to plans. It applies a running contest's hiding, the
//! overrides and a measured time limit, and sends the notices.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};

use super::scan::Scan;
use super::{Context, tie, time_limit};
use crate::build::Profile;
use crate::event::Outline;
use crate::language::Source;
use crate::left_out::{LeftOut, Work};
use crate::path::UserPath;
use crate::units::counted;
use crate::verdict::Expectation;
use crate::workspace::{Case, Catalogue, Markers, Overrides, Plan, Problem, Solution, is_package};
use crate::{practice, text};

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

/// A problem, the files named for it, and what its reader had to say.
pub(super) struct Found {
    pub problem: Problem,
    pub named: Vec<Solution>,
    /// Its own solutions are wanted even if files are named.
    pub has_own_solutions: bool,
    /// Those of the named files, which the problem has been given.
    pub markers: Markers,
    /// What to do about a marker of theirs that matches nothing.
    pub unmatched: Option<String>,
    pub notices: Vec<String>,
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

    /// The problems named, or else the workspace's. `None` if files are named.
    fn problems_to_verify(&self, cx: Context<'_>) -> Result<Option<Vec<String>>> {
        let name = |target: &PathBuf| target.to_string_lossy().into_owned();
        Ok(match &self.targets[..] {
            [] if is_package(&cx.workspace().base) => Some(vec![".".to_owned()]),
            [] => Some(cx.workspace().problem_ids()?),
            [first, ..] if names_a_file(cx, first) => None,
            problems => Some(problems.iter().map(name).collect()),
        })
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

    fn find(&self, cx: Context<'_>, purpose: Purpose) -> Result<Vec<Found>> {
        let (workspace, here) = (cx.workspace(), &cx.workspace().base);
        if let Purpose::Verify { .. } = purpose
            && let Some(problems) = self.problems_to_verify(cx)?
        {
            return problems.iter().map(|it| Found::new(cx, it)).collect();
        }
        let by_path = |target: &PathBuf| Found::new(cx, &target.to_string_lossy());
        match &self.targets[..] {
            [] if is_package(here) => Ok(vec![Found::new(cx, ".")?]),
            [] => match workspace.problem_of(here) {
                Some(id) => Ok(vec![Found::new(cx, &id)?]),
                None => {
                    let file = workspace.saved_last().context("name a problem or a source file to judge: `arbiter list` shows the problems")?;
                    cx.notice(format!("{file} was saved last"));
                    Self {
                        targets: vec![file.to_path_buf()],
                        ..self.clone()
                    }
                    .find_by_files(cx)
                }
            },
            [first, ..] if names_a_file(cx, first) => self.find_by_files(cx),
            [first, files @ ..] => {
                let mut found = by_path(first)?;
                if let [file] = files {
                    tie::apply_markers(cx, &mut found.problem, &cx.path(file))?;
                }
                for file in files {
                    found.named.push(solution(
                        cx,
                        &found.problem,
                        file,
                        self.overrides.language.as_deref(),
                    )?);
                }
                Ok(vec![found])
            }
        }
    }

    fn find_by_files(&self, cx: Context<'_>) -> Result<Vec<Found>> {
        let catalogue = Catalogue::of(cx.workspace());
        let mut all: Vec<Found> = Vec::new();
        for target in &self.targets {
            let file = cx.path(target);
            ensure!(file.exists(), "{file} does not exist");
            let search = self.overrides.tests.is_none();
            let mut found = tie::problem_of(cx, &catalogue, &file, search)?;
            let solution = solution(
                cx,
                &found.problem,
                target,
                self.overrides.language.as_deref(),
            )?;
            let is_same = |known: &&mut Found| {
                known.is_like(&found) || !search && known.problem.id == found.problem.id
            };
            match all.iter_mut().find(is_same) {
                Some(known) => known.named.push(solution),
                None => {
                    found.named.push(solution);
                    all.push(found);
                }
            }
        }
        Ok(all)
    }

    fn plan(&self, cx: Context<'_>, found: Found, purpose: Purpose) -> Result<Plan> {
        let Found {
            mut problem,
            mut named,
            has_own_solutions,
            mut notices,
            ..
        } = found;
        let overrides = &self.overrides;
        let mut left_out = std::mem::take(&mut problem.left_out);
        if has_own_solutions || named.is_empty() {
            if let Some(why) = problem
                .unreadable_solutions
                .first()
                .filter(|_| !problem.is_in_contest)
            {
                bail!("{why}");
            }
            named.splice(
                ..0,
                self.usual_solutions(cx, &problem, purpose, &mut left_out)?,
            );
        } else {
            left_out.retain(|it| it.kind != Work::Solution);
        }
        left_out.retain(|it| match it.kind {
            Work::Rule => {
                let is_its = |solution: &Solution| solution.name == it.what;
                named.iter().any(is_its) || !problem.solutions.iter().any(is_its)
            }
            Work::Cases => overrides.tests.is_none(),
            Work::Problem | Work::Solution => true,
        });
        if problem.is_in_contest {
            // The others name cases and solutions.
            left_out = vec![hidden_by_contest(purpose)];
        }
        let mut left_out = Vec::from_iter(left_out.into_iter().map(|it| it.of(&problem.id)));
        // These have no report to say it in. A contest has its own notice.
        if matches!(purpose, Purpose::Rank | Purpose::Add) && !problem.is_in_contest {
            notices.extend(left_out.drain(..).map(|it| format!("left out: {it}")));
        }
        notices.drain(..).for_each(|notice| cx.notice(notice));
        if let ([only], None) = (&named[..], &overrides.tests) {
            practice::add_own_cases(cx.workspace(), &mut problem, &only.source.path)?;
        }
        overrides.apply_limits(&mut problem);
        match purpose {
            Purpose::Add if overrides.tests.is_none() => problem.ensure_changeable()?,
            Purpose::Verify { is_sharded: true } => ensure!(
                problem.unmeasured.is_none(),
                "{} states no time limit, and shards would each measure their own: \
                 write one in its .timelimit, or give --time-limit",
                problem.id
            ),
            _ => {}
        }
        time_limit::measure(cx, &mut problem)?;
        if overrides.change_runs() {
            problem.timed_runs.clear();
        }
        if let Some(tests) = &overrides.tests {
            practice::guard_tests(cx.workspace(), tests)?;
            problem.use_tests(cx.workspace(), tests, &mut notices)?;
        }
        overrides.apply_check(&mut problem, cx.workspace())?;
        overrides.apply_files(&mut problem)?;
        if problem.is_interactive()
            && problem.cases.is_empty()
            && !problem.is_in_contest
            && purpose != Purpose::Add
        {
            notices.push(format!(
                "{} has no cases, so its interactor is run once with an empty input",
                problem.id
            ));
            problem
                .cases
                .push(Case::new("empty", b""[..].into(), Some(b""[..].into())));
        }
        notices.drain(..).for_each(|notice| cx.notice(notice));
        Ok(Plan {
            left_out,
            ..Plan::new(problem, named, overrides.profile)
        })
    }

    fn usual_solutions(
        &self,
        cx: Context<'_>,
        problem: &Problem,
        purpose: Purpose,
        left_out: &mut Vec<LeftOut>,
    ) -> Result<Vec<Solution>> {
        let (id, language) = (&problem.id, self.overrides.language.as_deref());
        let mut solutions = problem.solutions.clone();
        solutions.retain(|Solution { expectation, .. }| match purpose {
            Purpose::Judge | Purpose::Add => expectation.should_pass(),
            Purpose::Rank => expectation.is_right_if_slow(),
            Purpose::Verify { .. } => true,
        });
        if problem.is_in_contest && purpose == Purpose::Judge {
            let files = practice::files_for(cx.workspace(), problem)?;
            solutions = files
                .iter()
                .map(|file| solution(cx, problem, file, None))
                .collect::<Result<_>>()?;
        }
        if let Some(name) = language {
            let (language, count) = (cx.workspace().languages.named(name)?, solutions.len());
            solutions.retain(|it| {
                language.owns(&it.source.path) || it.source.language.name == language.name
            });
            solutions
                .iter_mut()
                .for_each(|it| it.source.language = Arc::clone(language));
            if let others @ 1.. = count - solutions.len() {
                let what = format!("{others} of {count} solutions");
                let reason = format!("not in {}", language.name);
                left_out.push(LeftOut::new(Work::Solution, what, reason).excused());
            }
        }
        match purpose {
            _ if !solutions.is_empty() => Ok(solutions),
            Purpose::Verify { .. } | Purpose::Add => Ok(solutions),
            _ if language.is_some() => bail!(
                "{id} has no solution in {} to run: name a file",
                language.unwrap_or_default()
            ),
            Purpose::Rank if problem.is_in_contest => {
                bail!("{id} is in a running contest, so name the files to rank")
            }
            Purpose::Rank => bail!("{id} has no solutions to rank"),
            Purpose::Judge if problem.is_package() => {
                bail!("{id} has no accepted submission that can be run: name a file to judge")
            }
            Purpose::Judge => bail!(
                "{id} has no solution that should pass: put one in solutions/{id}, or name a file to judge"
            ),
        }
    }

    /// Keeps the cases that match any pattern, and the plans that have some.
    fn narrow_cases(&self, plans: Vec<Plan>) -> Result<Vec<Plan>> {
        if self.cases.is_empty() || plans.is_empty() {
            return Ok(plans);
        }
        for pattern in &self.cases {
            let cases = || plans.iter().flat_map(|plan| &plan.cases);
            if !cases().any(|case| case.matches(pattern)) {
                let nearest = text::did_you_mean(pattern, cases().map(|case| &*case.name));
                bail!("no case matches `{pattern}`.{nearest}");
            }
        }
        let is_wanted = |case: &&Case| self.cases.iter().any(|pattern| case.matches(pattern));
        let narrow = |mut plan: Plan| {
            let cases: Vec<_> = plan.cases.iter().filter(is_wanted).cloned().collect();
            // Whoever names the cases knows that there may be others.
            for lacking in plan.left_out.iter_mut().filter(|it| it.kind == Work::Cases) {
                lacking.excused = true;
            }
            if let others @ 1.. = plan.cases.len() - cases.len() {
                let what = format!("{others} of {}", counted(plan.cases.len(), "case"));
                let others = LeftOut::new(Work::Cases, what, "not chosen by --case");
                plan.left_out.push(others.of(&plan.problem.id).excused());
            }
            (!cases.is_empty()).then(|| plan.with_cases(cases))
        };
        Ok(plans.into_iter().filter_map(narrow).collect())
    }
}

/// A contestant means to judge on the samples. Nobody means to verify on them.
fn hidden_by_contest(purpose: Purpose) -> LeftOut {
    match purpose {
        Purpose::Verify { .. } => LeftOut::new(
            Work::Problem,
            "everything",
            "its cases and solutions are hidden until the contest is over: \
             `arbiter practice finish` ends it",
        ),
        _ => LeftOut::new(Work::Cases, "all but the samples", "a contest is running").excused(),
    }
}

/// Whether a folder has any sign of a problem, in whatever format or state.
fn may_be_problem(cx: Context<'_>, path: &UserPath) -> bool {
    const SIGNS: [&str; 5] = [
        "problem.yaml",
        "problem.toml",
        "problem.xml",
        "submissions",
        "data/secret",
    ];
    let may_have = |name: &&str| path.join(name).try_exists().unwrap_or(true);
    cx.workspace().problem_of(path).is_some() || path.is_dir() && SIGNS.iter().any(may_have)
}

impl Found {
    pub fn new(cx: Context<'_>, target: &str) -> Result<Self> {
        let mut notices = Vec::new();
        let mut problem = cx.workspace().problem(target, &mut notices)?;
        practice::hide(cx.workspace(), &mut problem, &mut notices);
        Ok(Self::of(problem, notices))
    }

    pub fn of(problem: Problem, notices: Vec<String>) -> Self {
        Self {
            problem,
            named: Vec::new(),
            has_own_solutions: false,
            markers: Markers::default(),
            unmatched: None,
            notices,
        }
    }

    pub fn with_own_solutions(self) -> Self {
        Self {
            has_own_solutions: true,
            ..self
        }
    }

    /// Whether the files of both are judged on the same cases, in the same way.
    pub fn is_like(&self, other: &Self) -> bool {
        let (own, others) = (&self.problem, &other.problem);
        (&own.id, &own.tests) == (&others.id, &others.tests)
            && self.markers.has_same_settings(&other.markers)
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

/// A file by its path, or one of the problem's solutions by its name, in `language` if one is given.
pub fn solution(
    cx: Context<'_>,
    problem: &Problem,
    given: &Path,
    language: Option<&str>,
) -> Result<Solution> {
    let (workspace, file) = (cx.workspace(), cx.path(given));
    let real = file.canonicalize().ok();
    let is_meant = |solution: &&Solution| match &real {
        Some(real) => solution
            .source
            .path
            .canonicalize()
            .is_ok_and(|own| own == *real),
        None => Path::new(&solution.name) == given,
    };
    let language = language.map(|name| workspace.languages.named(name).cloned());
    match (
        problem.solutions.iter().find(is_meant).cloned(),
        language.transpose()?,
    ) {
        (Some(mut own), language) => {
            own.source.language = language.unwrap_or(own.source.language);
            Ok(own)
        }
        (None, _) if real.is_none() => {
            let names = problem.solutions.iter().map(|solution| &*solution.name);
            bail!(
                "{} does not exist.{}",
                given.display(),
                text::did_you_mean(&file.name(), names)
            )
        }
        (None, Some(language)) => Solution::load(
            workspace,
            Source {
                path: file,
                language,
            },
        ),
        (None, None) => Solution::load(workspace, Source::new(&file, &workspace.languages)?),
    }
}

/// Whether an argument can only be a problem or a source file, and not the name of a case.
pub fn is_target(cx: Context<'_>, target: &Path) -> bool {
    cx.workspace().has_problem(&target.to_string_lossy())
        || names_a_file(cx, target)
        || cx.path(target).is_dir()
}

fn names_a_file(cx: Context<'_>, target: &Path) -> bool {
    let (workspace, file) = (cx.workspace(), cx.path(target));
    let is_source =
        file.is_file() || !file.exists() && workspace.languages.of_file(&file).is_some();
    // A problem's own folders stand for the problem, whatever they hold.
    let is_program = || {
        let inside = workspace
            .relative(&file)
            .map(|inside| inside.iter().count());
        file.is_dir()
            && !is_package(&file)
            && !(workspace.problem_of(&file).is_some() && inside == Some(2))
            && Source::of_folder(&file, &workspace.languages).is_some()
    };
    (is_source || is_program()) && !workspace.has_problem(&target.to_string_lossy())
}
