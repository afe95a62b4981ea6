//! `arbiter practice`

mod start;
mod status;
mod submit;

use anyhow::Result;

use super::{Context, ListFormat, Status};
use crate::practice::{self, History, Practice, Stats};
use crate::{report, text};

/// Sit a timed virtual contest, and look back on earlier ones
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter practice start --duration 90m     On three problems that are due
  arbiter judge practice/1/A.cpp            The samples only
  arbiter practice submit A                 The hidden cases
  arbiter practice finish                   Every failure in full")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Start(start::Args),
    Submit(submit::Args),
    Status(status::Args),
    /// End the contest, and show each failure in full
    #[command(after_help = "\
Examples:
  arbiter practice finish")]
    Finish,
    /// Show attempts, times to solve, usual mistakes and the trend
    #[command(after_help = "\
Examples:
  arbiter practice history
  arbiter practice history --format json")]
    History {
        /// What to write to stdout
        #[arg(long, value_enum, default_value_t)]
        format: ListFormat,
    },
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let practice = Practice::of(&workspace)?;
        let history = practice.history()?;
        history.damage.iter().for_each(report::notice);
        match &self.command {
            Command::Start(args) => args.run(context, &workspace, &practice, &history)?,
            Command::Submit(args) => return args.run(context, &workspace, &practice, &history),
            Command::Status(args) => args.run(context, &practice, &history)?,
            Command::Finish => status::finish(context, &practice, &history)?,
            Command::History { format } => show_history(&history, *format)?,
        }
        Ok(Status::Success)
    }
}

fn show_history(history: &History, format: ListFormat) -> Result<()> {
    if let Err(none_yet) = history.contest(None) {
        report::notice(none_yet.to_string());
    }
    let stats = Stats::of(history);
    report::print(match format {
        ListFormat::Human => report::practice_history::page(&stats, practice::unix_ms()),
        ListFormat::Json => report::json(&stats)?,
    })
}

/// A command that the user can paste where they ran this one.
fn command(context: &Context, arguments: &[&str]) -> String {
    let mut words = context.command_words();
    words.extend(arguments.iter().map(|&word| word.to_owned()));
    text::command_line(&words)
}
