//! `arbiter completions`

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Status};
use crate::report;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter completions bash > ~/.local/share/bash-completion/completions/arbiter
  arbiter completions zsh > ~/.zfunc/_arbiter
  arbiter completions fish > ~/.config/fish/completions/arbiter.fish")]
pub struct Args {
    /// The shell to complete in
    shell: Shell,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "arbiter", &mut script);
        report::print(String::from_utf8(script)?)?;
        Ok(Status::Success)
    }
}
