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
use crate::workspace::{Case, Problem};

/// The workspace's contests as they stand, with a notice if some of the record is lost.
pub fn open(cx: Context<'_>) -> Result<(Practice<'_>, History)> {
    let practice = Practice::of(cx.workspace())?;
    let history = practice.history()?;
    history.damage.iter().for_each(|damage| cx.notice(damage));
    Ok((practice, history))
}

/// As with a problem that came from a site's page: an acceptance would say little.
fn warn_of_only_samples(cx: Context<'_>, problem: &Problem) {
    if problem.cases.iter().all(Case::is_sample) {
        let id = &problem.id;
        cx.notice(format!(
            "{id} has only samples and no hidden cases, so a wrong solution may be accepted"
        ));
    }
}
