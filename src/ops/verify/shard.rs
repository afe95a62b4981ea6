//! `verify --shard K/N`: deals the solutions out like cards, so that each shard gets its share of
//! every problem, the slow ones included.

use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::Read;
use std::str::FromStr;

use anyhow::Result;
use xxhash_rust::xxh3::Xxh3;

use crate::ops::Session;
use crate::results::Shard;
use crate::workspace::{Inputs, Plan};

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
    /// This part, of a run of all of `plans` under the overrides `flags`.
    pub(super) fn describe(
        self,
        session: &Session,
        plans: &[Plan],
        flags: &[String],
    ) -> Result<Shard> {
        Ok(Shard {
            index: self.index,
            count: self.count,
            solutions: plans.iter().map(|plan| plan.solutions.len()).sum(),
            fingerprint: fingerprint(session, plans, flags)?,
        })
    }

    pub(super) fn keep_own(self, plans: Vec<Plan>) -> Vec<Plan> {
        let mut turns = (1..=self.count).cycle();
        let deal = |plan: Plan| {
            let own = plan
                .solutions
                .iter()
                .filter(|_| turns.next() == Some(self.index))
                .cloned()
                .collect();
            plan.with_solutions(own)
        };
        plans.into_iter().map(deal).collect()
    }
}

/// Covers what is to be judged and what it is judged by, but not where the workspace lies.
fn fingerprint(session: &Session, plans: &[Plan], flags: &[String]) -> Result<String> {
    let mut hasher = Xxh3::new();
    (env!("CARGO_PKG_VERSION"), flags).hash(&mut hasher);
    for Plan {
        problem,
        cases,
        solutions,
        ..
    } in plans.iter().filter(|plan| !plan.solutions.is_empty())
    {
        let limits = problem.limits;
        (&problem.id, limits.time.0, limits.memory.0, limits.output.0).hash(&mut hasher);
        cases.iter().for_each(|case| case.name.hash(&mut hasher));
        solutions
            .iter()
            .for_each(|it| (&it.path, &it.source.language.name).hash(&mut hasher));
    }
    let workspace = &session.workspace;
    let root = workspace.root().unwrap_or(&workspace.base);
    let mut buffer = vec![0; 64 << 10];
    for (path, _) in &Inputs::of(workspace, &session.builder, plans)?.stamps() {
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
