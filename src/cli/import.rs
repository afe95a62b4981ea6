//! `arbiter import`

use std::path::PathBuf;

use anyhow::Result;

use super::{App, Status};
use crate::ops::import::{Options, Source, import};
use crate::report::Layout;

/// Bring in a problem from a folder, a zip or Competitive Companion's JSON
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter import tests.zip --id weird-algorithm    From CSES, USACO or AtCoder
  arbiter import ../abc300_a --lang py             oj's test/, and a solution to start from
  arbiter import 'a-plus-b-7$linux.zip'            A Polygon package
  arbiter import nwerc2023/                        A Kattis package, or a whole contest's
  arbiter import ~/Downloads/cses/                 Every archive in a folder")]
pub struct Args {
    /// What to import. Its format is recognised, and `-` is stdin
    source: PathBuf,
    /// The problem's name [default: from the source]
    #[arg(long)]
    id: Option<String>,
    #[command(flatten)]
    flags: ImportFlags,
}

/// What `import` and `listen` share.
#[derive(clap::Args)]
pub struct ImportFlags {
    /// Also start a solution in this language [default: `language` in arbiter.toml, if set]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
    /// Replace the description and all the tests of a problem that exists. Your solutions stay
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(self, app: &App) -> Result<Status> {
        let options = self.flags.options();
        let mut stdin = std::io::stdin();
        let source = match self.source.to_str() {
            Some("-") => Source::Stream(&mut stdin),
            _ => Source::Path(&self.source),
        };
        app.run(Layout::Changes, |cx| {
            import(cx, source, self.id.as_deref(), &options)
        })?;
        Ok(Status::Success)
    }
}

impl ImportFlags {
    pub fn options(self) -> Options {
        Options {
            language: self.lang,
            force: self.force,
        }
    }
}
