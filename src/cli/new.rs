//! `arbiter new`

use anyhow::Result;

use super::{App, Status, done};
use crate::ops::new::Request;
use crate::report::{Layout, problems};
use crate::units::{Bytes, Time};

/// Start a problem and a solution, or a solution in another language
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter new watermelon --lang cpp
  arbiter new two-sum --lang py --signature 'twoSum(nums: int[], target: int) -> int[]'

A file in templates/ with the language's extension replaces the built-in template.")]
pub struct Args {
    /// The problem's name
    id: String,
    /// The solution's language [default: `language` in arbiter.toml, or cpp]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
    /// Make it LeetCode style: the solution is this method, with no `main`
    #[arg(long)]
    signature: Option<String>,
    /// CPU time for a case: 2s, 500ms
    #[arg(long, value_name = "TIME")]
    time_limit: Option<Time>,
    /// Peak resident memory: 256MiB
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Bytes>,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Status> {
        let request = Request {
            id: self.id,
            language: self.lang,
            signature: self.signature,
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
        };
        done(problems::started(
            &app.run(Layout::Quiet, |cx| request.run(cx))?,
        ))
    }
}
