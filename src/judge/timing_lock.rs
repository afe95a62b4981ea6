//! Keeps parallel work from changing a verdict: a result near the time limit is rerun alone.
//!
//! There is one lock for the process, since all its operations share one machine.

use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::results::CaseResult;
use crate::units::Time;

/// Sharing a machine can make a run this many times slower, but not more: a run that takes longer
/// than that is too slow alone as well.
pub const MOST_SLOWDOWN: f64 = 2.0;
/// A run that ends between this share of the limit and the most slowdown is in doubt.
const NEAR_THE_LIMIT: f64 = 0.9;

static TIMING_LOCK: RwLock<()> = RwLock::new(());

/// To be held during any heavy work, and never twice by one thread.
pub fn share() -> RwLockReadGuard<'static, ()> {
    TIMING_LOCK.read().unwrap()
}

/// Waits until no other heavy work is going on, and keeps any from starting.
pub fn alone() -> RwLockWriteGuard<'static, ()> {
    TIMING_LOCK.write().unwrap()
}

/// Whether other heavy work is going on just now.
pub fn is_held() -> bool {
    TIMING_LOCK.try_write().is_err()
}

/// Whether a run might have ended otherwise with the machine to itself.
pub fn is_in_doubt(result: &CaseResult, limit: Time) -> bool {
    (limit.times(NEAR_THE_LIMIT)..=limit.times(MOST_SLOWDOWN)).contains(&result.cpu)
}
