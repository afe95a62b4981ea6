//! Finds the solutions in a problem's folder.

use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::{Problem, Solution, Workspace, is_clutter};
use crate::language::{Source, is_made_by_tools};
use crate::left_out::{LeftOut, Work};
use crate::path::UserPath;
use crate::text;

const NEVER_SOLUTIONS: [&str; 15] = [
    "", "h", "hpp", "hh", "md", "txt", "in", "out", "ans", "o", "exe", "class", "pyc", "bak",
    "orig",
];

impl Workspace {
    /// Adds them to the problem. One that cannot be read stands only in its own way.
    pub(super) fn read_solutions(&self, problem: &mut Problem, folder: &UserPath) -> Result<()> {
        if !folder.is_present()? {
            return Ok(());
        }
        let mut solutions = Vec::new();
        let walk = WalkDir::new(folder)
            .min_depth(1)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        let mut walk = walk.filter_entry(|entry| !is_clutter(entry.file_name()));
        while let Some(entry) = walk.next() {
            let solution = entry
                .with_context(|| format!("cannot list {folder}"))
                .and_then(|entry| {
                    let path = folder.join(entry.path());
                    let extension = path.extension().unwrap_or_default();
                    let name = path.strip_prefix(folder)?.to_string_lossy().into_owned();
                    if entry.file_type().is_dir() {
                        // Any other folder only groups the solutions in it.
                        let Some((source, 2..)) = Source::of_folder(&path, &self.languages) else {
                            if is_made_by_tools(&path) {
                                walk.skip_current_dir();
                            }
                            return Ok(None);
                        };
                        walk.skip_current_dir();
                        return Ok(Some(Solution {
                            name,
                            ..Solution::load(self, source)?
                        }));
                    }
                    if !entry.file_type().is_file() {
                        return Ok(None);
                    }
                    if self.languages.of_file(&path).is_none() {
                        if !NEVER_SOLUTIONS.iter().any(|never| extension == *never) {
                            let unknown =
                                LeftOut::new(Work::Solution, name, "it is in no known language");
                            problem
                                .left_out
                                .push(unknown.excused_if(!looks_like_source(&path)));
                        }
                        return Ok(None);
                    }
                    let solution = Solution::load(self, Source::new(&path, &self.languages)?)?;
                    Ok(Some(Solution { name, ..solution }))
                });
            match solution {
                Ok(solution) => solutions.extend(solution),
                Err(error) => problem.unreadable_solutions.push(format!("{error:#}")),
            }
        }
        solutions
            .sort_by(|a, b| text::natural_order(&a.name.to_lowercase(), &b.name.to_lowercase()));
        problem.solutions.extend(solutions);
        Ok(())
    }
}

/// Whether a file in none of our languages is a program all the same, and so should be judged.
pub(super) fn looks_like_source(path: &Path) -> bool {
    const EXTENSIONS: &str = "ada adb bas clj cob cr cs d dart erl ex f90 fs hs jl kt lisp lua m \
        ml nim odin pas php pl py2 py3 r rb rkt scala scm sml swift ts vb zig";
    let extension = path.extension().unwrap_or_default();
    (EXTENSIONS.split(' ')).any(|known| extension.eq_ignore_ascii_case(known))
}
