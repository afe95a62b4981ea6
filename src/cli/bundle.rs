//! `arbiter bundle`

use std::path::PathBuf;

use anyhow::Result;

use super::{App, Status};
use crate::build::BuildFailure;
use crate::ops::{Selection, bundle};
use crate::report::{self, Layout};

/// Write the one file to submit, with your libraries inlined
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter bundle a.cpp > submit.cpp     With its headers and the AtCoder Library
  arbiter bundle src/bin/a.rs           With the modules that it uses of its path dependencies
  arbiter bundle a.py --lang pypy")]
pub struct Args {
    /// A file, after its problem if that has a signature [default: the file saved last]
    #[arg(value_name = "[PROBLEM] FILE", num_args = 0..=2)]
    targets: Vec<PathBuf>,
    /// Build it in this language, such as pypy
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Status> {
        let mut selection = Selection {
            targets: self.targets,
            ..Selection::default()
        };
        selection.overrides.language = self.lang;
        app.run_for(&selection, Layout::Quiet, |cx| {
            let bundled = bundle::selected(cx, &selection)?;
            match bundled.built() {
                Ok(_) => report::pass_through(bundled.text.as_bytes())?,
                Err(BuildFailure::Rejected(message)) => {
                    report::error(message);
                    return Ok(Status::Failure);
                }
                Err(unsupported) => return Err(unsupported.into()),
            }
            Ok(Status::Success)
        })
    }
}
