//! `verify --shard K/N`: deals the solutions out like cards, so that each shard gets its share of
//! every problem, the slow ones included.

use std::collections::BTreeSet;
use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Result;
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

use super::inputs::Inputs;
use crate::judge::Shard;
use crate::workspace::{Problem, is_clutter};

/// `K/N`.
#[derive(Clone, Copy)]
pub struct Part {
    index: usize,
    count: usize,
}

impl FromStr for Part {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let part = text.split_once('/').and_then(|(index, count)| {
            Some(Self {
                index: index.trim().parse().ok()?,
                count: count.trim().parse().ok()?,
            })
        });
        part.filter(|part| (1..=part.count).contains(&part.index))
            .ok_or("write K/N with K from 1 to N, such as 2/4")
    }
}

impl Part {
    /// Keeps this part's solutions, and the problems that have some.
    pub fn keep_own(self, problems: &mut Vec<Problem>, inputs: &Inputs<'_>) -> Result<Shard> {
        let shard = Shard {
            index: self.index,
            count: self.count,
            solutions: problems.iter().map(|problem| problem.solutions.len()).sum(),
            fingerprint: fingerprint(problems, inputs)?,
        };
        let mut turns = (1..=self.count).cycle();
        problems.retain_mut(|problem| {
            problem
                .solutions
                .retain(|_| turns.next() == Some(self.index));
            !problem.solutions.is_empty()
        });
        Ok(shard)
    }
}

/// Covers what is to be judged and what it is judged by, but not where the workspace lies.
fn fingerprint(problems: &[Problem], inputs: &Inputs<'_>) -> Result<String> {
    let mut hasher = Xxh3::new();
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    let mut files = BTreeSet::new();
    for problem in problems {
        let limits = problem.limits;
        (&problem.id, limits.time.0, limits.memory.0, limits.output.0).hash(&mut hasher);
        for case in &problem.cases {
            case.name.hash(&mut hasher);
        }
        for solution in &problem.solutions {
            solution.path.hash(&mut hasher);
            files.extend(inputs.of_solution(problem, solution)?);
        }
        files.extend(inputs.of_problem(problem)?);
        files.extend(
            inputs
                .folders(problem)?
                .iter()
                .flat_map(|folder| below(folder)),
        );
    }
    let root = inputs.workspace().root()?;
    let mut buffer = vec![0; 64 << 10];
    for path in files.iter().filter(|path| path.is_file()) {
        // A file that cannot be read is a judge error in the shard that needs it.
        if let (Ok(name), Ok(mut file)) = (path.strip_prefix(root), File::open(path)) {
            name.to_string_lossy().hash(&mut hasher);
            while let Ok(count @ 1..) = file.read(&mut buffer) {
                hasher.update(&buffer[..count]);
            }
        }
    }
    Ok(format!("{:016x}", hasher.finish()))
}

fn below(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let walk = WalkDir::new(folder).follow_links(true).into_iter();
    walk.filter_entry(|entry| !is_clutter(entry.file_name()))
        .flatten()
        .map(walkdir::DirEntry::into_path)
}
