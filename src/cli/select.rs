//! Works out from the arguments which problems, solutions and cases are meant.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::Session;
use crate::units::{Bytes, Time};
use crate::workspace::{Case, CheckFlags, Problem, Solution, Workspace, is_package, package_of};
use crate::{practice, report, text};

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Limits (in place of the problem's own)")]
pub struct LimitFlags {
    /// CPU time for a case: 2s, 500ms
    #[arg(long, value_name = "TIME")]
    pub time_limit: Option<Time>,
    /// Peak resident memory: 256MiB
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Bytes>,
    /// Size of the output: 64MiB
    #[arg(long, value_name = "SIZE")]
    output_limit: Option<Bytes>,
}

impl LimitFlags {
    pub fn apply(&self, problem: &mut Problem) {
        problem.timing.take_if(|_| self.time_limit.is_some());
        problem.limits = problem
            .limits
            .with(self.time_limit, self.memory_limit, self.output_limit);
    }

    /// The flags that would set the same limits again.
    pub fn as_words(&self) -> Vec<String> {
        let size = |size: Bytes| match size.0 % Bytes::mib(1).0 {
            0 => format!("{}MiB", size.as_mib()),
            _ => format!("{}B", size.0),
        };
        let flags = [
            (
                "--time-limit",
                self.time_limit
                    .map(|time| format!("{}ms", time.as_millis())),
            ),
            ("--memory-limit", self.memory_limit.map(size)),
            ("--output-limit", self.output_limit.map(size)),
        ];
        flags
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.to_owned(), value?]))
            .flatten()
            .collect()
    }
}

/// What `judge` and `run` take in place of a problem's own settings.
#[derive(Clone, Default, clap::Args)]
pub struct Setup {
    /// Take the cases from this folder
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    #[command(flatten)]
    pub limits: LimitFlags,
    #[command(flatten)]
    check: CheckFlags,
}

impl Setup {
    /// The problems and solutions that `PROBLEM [FILE…]` or `FILE…` stands for.
    pub fn select(&self, session: &Session<'_>, targets: &[PathBuf]) -> Result<Vec<Problem>> {
        let workspace = &session.workspace;
        let mut problems = match targets {
            [] if is_package(Path::new(".")) => {
                vec![with_solutions(
                    workspace,
                    workspace.package(Path::new("."))?,
                    &[],
                )?]
            }
            [] => match workspace.problem_of(Path::new(".")) {
                Some(id) => vec![with_solutions(
                    workspace,
                    problem(workspace, id.as_ref())?,
                    &[],
                )?],
                None => bail!(
                    "name a problem or a source file to judge: `arbiter list` shows the problems"
                ),
            },
            [first, ..] if names_a_file(workspace, first) => {
                self.select_files(workspace, targets)?
            }
            [first, files @ ..] => vec![with_solutions(
                workspace,
                problem(workspace, first)?,
                files,
            )?],
        };
        for problem in &mut problems {
            problem.notices.drain(..).for_each(report::notice);
            self.limits.apply(problem);
            session.settle_time_limit(problem)?;
            if let Some(tests) = &self.tests {
                practice::guard_tests(workspace, tests)?;
                problem.use_tests(tests)?;
            }
            self.check.apply(&mut problem.check, &workspace.languages)?;
            problem.notices.drain(..).for_each(report::notice);
        }
        Ok(problems)
    }

    /// The problem, with the one solution, that `[PROBLEM] FILE` stands for.
    pub fn select_one(&self, session: &Session<'_>, targets: &[PathBuf]) -> Result<Problem> {
        match <[Problem; 1]>::try_from(self.select(session, targets)?) {
            Ok([problem]) if problem.solutions.len() == 1 => Ok(problem),
            _ => bail!("name one source file: FILE, or PROBLEM FILE"),
        }
    }

    fn select_files(&self, workspace: &Workspace, files: &[PathBuf]) -> Result<Vec<Problem>> {
        let mut problems: Vec<Problem> = Vec::new();
        for file in files {
            let mut solution = Solution::load(workspace, file)?;
            let id = practice::problem_of(workspace, file)?.or(workspace.problem_of(file));
            let problem = match (id, package_of(file)) {
                (Some(id), _) => problem(workspace, id.as_ref())?,
                (None, Some(package)) => problem(workspace, &package)?,
                (None, None) => workspace.loose_problem(file, self.tests.is_none())?,
            };
            if problem.package.is_some() {
                solution = self::solution(workspace, &problem, file)?;
            }
            let is_same =
                |known: &&mut Problem| known.id == problem.id && known.tests == problem.tests;
            match problems.iter_mut().find(is_same) {
                Some(known) => known.solutions.push(solution),
                None => problems.push(Problem {
                    solutions: vec![solution],
                    ..problem
                }),
            }
        }
        Ok(problems)
    }

    /// The flags that would bring about the same set-up again.
    pub fn as_words(&self) -> Vec<String> {
        let tests = self
            .tests
            .iter()
            .flat_map(|tests| ["--tests".to_owned(), text::shown(tests)]);
        tests
            .chain(self.limits.as_words())
            .chain(self.check.as_words())
            .collect()
    }
}

fn names_a_file(workspace: &Workspace, target: &Path) -> bool {
    let is_source =
        target.is_file() || !target.exists() && workspace.languages.of_file(target).is_some();
    is_source && !workspace.has_problem(&target.to_string_lossy())
}

/// The problem that an argument names, with all its cases and solutions unless it is in a contest.
pub fn problem(workspace: &Workspace, target: &Path) -> Result<Problem> {
    let problem = workspace.problem(&target.to_string_lossy())?;
    Ok(practice::seal(workspace, problem))
}

/// Narrows a problem to the named files or, if there are none, to the solutions that should pass.
pub fn with_solutions(
    workspace: &Workspace,
    mut problem: Problem,
    files: &[PathBuf],
) -> Result<Problem> {
    if files.is_empty() && problem.is_sealed {
        let own = practice::files_for(workspace, &problem)?;
        return with_solutions(workspace, problem, &own);
    }
    if files.is_empty() {
        problem
            .solutions
            .retain(|solution| solution.expectation.should_pass());
        ensure!(
            !problem.solutions.is_empty() || problem.package.is_none(),
            "{} has no accepted submission that can be run: name a file to judge",
            problem.id
        );
        ensure!(
            !problem.solutions.is_empty(),
            "{0} has no solution that should pass: put one in solutions/{0}, or name a file to judge",
            problem.id
        );
    } else {
        problem.solutions = files
            .iter()
            .map(|file| solution(workspace, &problem, file))
            .collect::<Result<_>>()?;
    }
    Ok(problem)
}

/// A file by its path, or one of the problem's solutions by its name.
pub fn solution(workspace: &Workspace, problem: &Problem, file: &Path) -> Result<Solution> {
    let is_meant = |solution: &&Solution| match file.canonicalize() {
        Ok(file) => solution
            .source
            .path
            .canonicalize()
            .is_ok_and(|own| own == file),
        Err(_) => Path::new(&solution.name) == file,
    };
    match problem.solutions.iter().find(is_meant) {
        Some(solution) => Ok(solution.clone()),
        None if file.exists() => Solution::load(workspace, file),
        None => {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let nearest = text::did_you_mean(
                &name,
                problem.solutions.iter().map(|solution| &*solution.name),
            );
            bail!("{} does not exist.{nearest}", file.display())
        }
    }
}

/// Keeps the cases that match any pattern, and the problems that have some. No pattern keeps all.
pub fn narrow_cases(problems: &mut Vec<Problem>, patterns: &[String]) -> Result<()> {
    for pattern in patterns {
        let cases = || problems.iter().flat_map(|problem| &problem.cases);
        if !cases().any(|case| case.matches(pattern)) {
            let nearest = text::did_you_mean(pattern, cases().map(|case| &*case.name));
            bail!("no case matches `{pattern}`.{nearest}");
        }
    }
    if !patterns.is_empty() {
        let is_wanted = |case: &Case| patterns.iter().any(|pattern| case.matches(pattern));
        problems
            .iter_mut()
            .for_each(|problem| problem.cases.retain(is_wanted));
        problems.retain(|problem| !problem.cases.is_empty());
    }
    Ok(())
}
