//! `arbiter judge --watch`: judges again whenever something that the verdict depends on is saved.
//!
//! It compares listings of the files rather than subscribing to events. That sees a save by
//! rename as it sees any other, and works on network and WSL file systems, which send no events.

use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use walkdir::WalkDir;

use super::{Context, Session, Status};
use crate::build::Profile;
use crate::cancel::Cancel;
use crate::judge::Report;
use crate::report;
use crate::report::style::FAINT;
use crate::workspace::{Checker, Problem, Settings, is_clutter};

const POLL: Duration = Duration::from_millis(60);

/// One round of `judge`, in its two steps.
pub trait Rejudge {
    fn select<'a>(&self, context: &'a Context) -> Result<(Session<'a>, Vec<Problem>)>;
    fn judge(&self, session: &Session<'_>, problems: &[Problem]) -> Result<Report>;
}

/// Ends only when interrupted, or if there is nothing to watch in the first place.
pub fn watch(context: &Context, command: &dyn Rejudge) -> Result<Status> {
    let (session, problems) = command.select(context)?;
    let mut watched = Watched::of(&session, &problems);
    let mut last_failure = None;
    loop {
        // The listing comes before the reading, so that no save can fall between the two.
        let listing = watched.list();
        let round = context.with_own_cancel();
        let selection = command.select(&round);
        if let Ok((session, problems)) = &selection {
            let now = Watched::of(session, problems);
            if now != watched {
                watched = now;
                continue;
            }
        }
        if std::io::stdout().is_terminal() {
            report::pass_through(b"\x1b[H\x1b[2J")?;
        }
        thread::scope(|scope| {
            scope.spawn(|| watched.cancel_on_change(&listing, &round.cancel));
            match selection.and_then(|(session, problems)| {
                judge_round(command, &session, problems, &mut last_failure)
            }) {
                _ if round.cancel.is_raised() => return,
                Ok(()) => {}
                Err(error) => report::error(format!("{error:#}")),
            }
            report::remark(format!(
                "{FAINT}Watching for changes. Ctrl-C stops.{FAINT:#}"
            ));
        });
        context.cancel.check()?;
    }
}

/// A solution's path and a case's name.
type LastFailure = Option<(String, String)>;

/// Tries the last failure by itself, and the rest only once that is mended.
fn judge_round(
    command: &dyn Rejudge,
    session: &Session<'_>,
    mut problems: Vec<Problem>,
    last: &mut LastFailure,
) -> Result<()> {
    if let Some((path, case)) = last {
        for problem in &mut problems {
            problem
                .solutions
                .sort_by_key(|solution| solution.path != *path);
            problem.cases.sort_by_key(|other| other.name != *case);
        }
        let is_last = |problem: &&Problem| {
            problem.solutions[0].path == *path
                && problem
                    .cases
                    .first()
                    .is_some_and(|first| first.name == *case)
        };
        if let Some(mut retry) = problems.iter().find(is_last).cloned() {
            retry.solutions.truncate(1);
            retry.cases.truncate(1);
            let retry = [retry];
            if !session.judge().run(&retry, &mut |_| {})?.ok && !command.judge(session, &retry)?.ok
            {
                report::remark(
                    "That is the last failure still. The rest is judged once it passes.",
                );
                return Ok(());
            }
        }
    }
    let report = command.judge(session, &problems)?;
    let mut failed = report
        .solutions()
        .filter(|result| !result.ok && result.should_pass());
    *last =
        failed.find_map(|result| Some((result.path.clone(), result.deciding_case()?.name.clone())));
    Ok(())
}

/// Files and folders, each with how deep to look.
#[derive(PartialEq)]
struct Watched(BTreeSet<(PathBuf, usize)>);

/// Each file's path, identity, size and time of change.
type Listing = Vec<(PathBuf, [i64; 4])>;

impl Watched {
    fn of(session: &Session<'_>, problems: &[Problem]) -> Self {
        let workspace = &session.workspace;
        let mut paths = vec![
            workspace
                .root()
                .unwrap_or(Path::new(""))
                .join(Settings::FILE),
        ];
        let mut shallow = Vec::new();
        for problem in problems {
            match &problem.address {
                Some(id) if workspace.has_problem(id) => paths.extend(
                    workspace
                        .folders(id)
                        .into_iter()
                        .flat_map(|it| it.into_array()),
                ),
                address => paths.extend(address.iter().map(PathBuf::from)),
            }
            // Tests beside the source share their folder with who knows what.
            let is_beside = problem
                .solutions
                .iter()
                .any(|solution| solution.source.path.parent() == Some(&problem.tests));
            if is_beside { &mut shallow } else { &mut paths }.push(problem.tests.clone());

            let checkers = match &problem.check.checker {
                Checker::Programs(sources) => &sources[..],
                Checker::Compare(_) => &[],
            };
            let solutions = problem.solutions.iter().map(|solution| &solution.source);
            for source in solutions.chain(checkers).chain(&problem.check.interactor) {
                paths.push(source.path.clone());
                let inputs = session
                    .builder
                    .inputs(problem.solution_build(source, Profile::Normal));
                paths.extend(inputs.into_iter().flatten().filter(|path| !path.is_dir()));
            }
        }
        let deep = paths.into_iter().map(|path| (path, usize::MAX));
        Self(
            deep.chain(shallow.into_iter().map(|path| (path, 1)))
                .collect(),
        )
    }

    fn list(&self) -> Listing {
        let mut listing = Vec::new();
        for (path, depth) in &self.0 {
            let walk = WalkDir::new(path)
                .max_depth(*depth)
                .follow_links(true)
                .sort_by_file_name()
                .into_iter();
            let entries = walk
                .filter_entry(|entry| entry.depth() == 0 || !is_clutter(entry.file_name()))
                .flatten();
            // Not everything beside a source counts: this command's own log might be there.
            let counts = |entry: &walkdir::DirEntry| {
                let name = entry.file_name().to_string_lossy().to_lowercase();
                let is_test = [".in", ".out", ".ans"]
                    .iter()
                    .any(|end| name.ends_with(end));
                *depth > 1 || is_test || name.contains("_input") || name.contains("_output")
            };
            for entry in entries.filter(|entry| entry.file_type().is_file() && counts(entry)) {
                if let Ok(file) = entry.metadata() {
                    listing.push((
                        entry.into_path(),
                        [
                            file.ino() as i64,
                            file.len() as i64,
                            file.mtime(),
                            file.mtime_nsec(),
                        ],
                    ));
                }
            }
        }
        listing
    }

    /// Returns when the files have changed and then held still, or the round is cancelled from outside.
    fn cancel_on_change(&self, listing: &Listing, round: &Cancel) {
        let look = || {
            let started = Instant::now();
            let listing = self.list();
            // A huge folder is looked at less often, to leave the machine to the solutions.
            thread::sleep(POLL.max(started.elapsed() * 5));
            listing
        };
        let mut seen = look();
        while seen == *listing {
            if round.is_raised() {
                return;
            }
            seen = look();
        }
        round.raise();
        for _ in 0..10 {
            let now = self.list();
            if std::mem::replace(&mut seen, now) == seen {
                return;
            }
            thread::sleep(POLL);
        }
    }
}
