//! Timed virtual contests.

mod review;
mod start;
mod submit;

use anyhow::Result;

pub use review::{catch_up, finish, review};
pub use start::{Opening, Start};
pub use submit::submit;

use super::Context;
use crate::practice::{History, Practice};

/// The workspace's contests as they stand, with a notice if some of the record is lost.
pub fn open(cx: Context<'_>) -> Result<(Practice<'_>, History)> {
    let practice = Practice::of(cx.workspace())?;
    let history = practice.history()?;
    history.damage.iter().for_each(|damage| cx.notice(damage));
    Ok((practice, history))
}
