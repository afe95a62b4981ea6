//! Keeps parallel work from changing a verdict: a result near the time limit is rerun alone.

use std::sync::{RwLock, RwLockReadGuard};

use anyhow::Result;

use super::{CaseResult, Prepared, Runner};
use crate::verdict::Verdict;
use crate::workspace::Case;

/// Sharing a machine can make a run this many times slower, but not more: a run that takes longer
/// than that is too slow alone as well.
const ALLOWANCE: f64 = 2.0;
/// A run that ends between this share of the limit and the allowance is in doubt.
const NEAR_THE_LIMIT: f64 = 0.9;

/// Workers that share the machine.
pub struct Crowd {
    workers: usize,
    machine: RwLock<()>,
}

impl Crowd {
    pub fn new(workers: usize) -> Self {
        Self {
            workers,
            machine: RwLock::default(),
        }
    }

    /// To be held during any other heavy work, such as a build.
    pub fn share(&self) -> RwLockReadGuard<'_, ()> {
        self.machine.read().unwrap()
    }

    /// Gives the verdict that the case would have had with the machine to itself.
    pub fn judge(
        &self,
        runner: &mut Runner,
        trial: Prepared<'_>,
        case: &Case,
    ) -> Result<CaseResult> {
        if self.workers > 1 {
            let _shared = self.share();
            let result = runner.judge(
                Prepared {
                    allowance: ALLOWANCE,
                    ..trial
                },
                case,
            )?;
            if !self.is_in_doubt(&result, trial) {
                return Ok(result);
            }
        }
        let _alone = self.machine.write().unwrap();
        runner.judge(trial, case)
    }

    fn is_in_doubt(&self, result: &CaseResult, trial: Prepared<'_>) -> bool {
        let limit = trial.limits().time;
        let is_near = (limit.times(NEAR_THE_LIMIT)..=limit.times(ALLOWANCE)).contains(&result.cpu);
        // With more workers than cores, a starved run cannot be told from an idle one.
        let may_have_starved = || {
            result.cpu < limit
                && result.wall > limit
                && std::thread::available_parallelism()
                    .is_ok_and(|cores| self.workers > cores.get())
        };
        match result.verdict {
            Verdict::Tle | Verdict::Je => is_near || may_have_starved(),
            _ => is_near,
        }
    }
}
