//! Finds the time limit of a package that states none, by running the jury's solutions.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

use super::{Event, Judge, Listener};
use crate::units::Time;
use crate::verdict::Verdict;
use crate::workspace::{Data, Problem, TimeLimitRule, write_atomically};

/// A solution that needs longer for one case is taken to be stuck.
const LONGEST_RUN: Time = Time::seconds(30);

impl Judge<'_> {
    /// The slowest run of the timed solutions and whose it was, or `None` if none of them ran
    /// well. It is remembered, so that the limit is instant and steady from then on.
    pub fn slowest_run(
        &self,
        problem: &Problem,
        timing: &TimeLimitRule,
        listener: Listener<'_>,
    ) -> Result<Option<(Time, String)>> {
        let note = self.note_for(problem, timing);
        if let Ok(Ok(known)) = fs::read(&note).map(|json| serde_json::from_slice(&json)) {
            return Ok(Some(known));
        }
        let judge = Self {
            fail_fast: true,
            ..*self
        };
        let mut problem = problem.clone();
        problem.limits.time = LONGEST_RUN;
        let mut slowest = None;
        let mut is_complete = true;
        for solution in &timing.solutions {
            problem.solutions = vec![solution.clone()];
            let problems = std::slice::from_ref(&problem);
            let report = judge.run(problems, &mut |event: Event<'_>| listener(event))?;
            for result in report.solutions() {
                is_complete &= !matches!(result.verdict, Verdict::Skip | Verdict::Je);
                slowest = slowest.max(result.ok.then(|| (result.cpu, result.name.clone())));
            }
        }
        if let Some(slowest) = slowest.as_ref().filter(|_| is_complete) {
            // Without the note, it is only measured again.
            _ = write_atomically(&note, &serde_json::to_vec(slowest)?, true);
        }
        Ok(slowest)
    }

    /// Its name changes with any of the solutions or inputs, or with how they are run.
    fn note_for(&self, problem: &Problem, timing: &TimeLimitRule) -> PathBuf {
        let inputs = problem.cases.iter().filter_map(|case| match &case.input {
            Data::File(path) => Some(path.as_path()),
            Data::Bytes(_) => None,
        });
        let sources = timing.solutions.iter().map(|solution| &solution.source);
        let paths = sources.clone().map(|source| &*source.path).chain(inputs);
        let stamps: Vec<_> = paths
            .flat_map(WalkDir::new::<&Path>)
            .flatten()
            .filter_map(|entry| Some((entry.path().metadata().ok()?, entry.into_path())))
            .map(|(file, path)| (path, file.len(), file.mtime(), file.mtime_nsec()))
            .collect();
        let languages: Vec<_> = sources
            .map(|source| format!("{:?}{:?}", source.language.compile, source.language.run))
            .collect();
        self.builder.note(&("slowest run", stamps, languages))
    }
}
