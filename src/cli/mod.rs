//! The command line: one file for each command, and the exit code.

mod add;
mod bench;
mod changed;
mod clean;
mod completions;
mod doctor;
mod import;
mod init;
mod inputs;
mod judge;
mod judging;
mod list;
mod listen;
mod merge;
mod new;
mod output;
mod paste;
mod practice;
mod run;
mod select;
mod session;
mod shard;
mod show;
mod stress;
mod verify;
mod watch;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context as _, Result};
use clap::{ColorChoice, Parser, Subcommand};
use signal_hook::consts::SIGINT;
use signal_hook::iterator::Signals;

use self::session::{Context, Session};
use crate::cancel::Cancel;
use crate::report;

/// A competitive-programming judge: right verdicts, at once, and a way to the bug
#[derive(Parser)]
#[command(name = "arbiter", version, after_help = EXAMPLES)]
struct Cli {
    /// Work as if started in this folder
    #[arg(
        short = 'C',
        value_name = "DIR",
        global = true,
        help_heading = "Everywhere"
    )]
    directory: Option<PathBuf>,
    /// How many builds and cases run at once [default: the number of cores]
    #[arg(
        short,
        long,
        value_name = "N",
        global = true,
        help_heading = "Everywhere"
    )]
    jobs: Option<NonZeroUsize>,
    /// When to use colour
    #[arg(
        long,
        value_name = "WHEN",
        global = true,
        default_value = "auto",
        help_heading = "Everywhere"
    )]
    color: ColorChoice,
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  arbiter judge cses-queens      Judge a problem's solutions
  arbiter judge a.cpp            Judge a file on the tests near it, with no set-up
  arbiter verify                 Hold every solution to its expectation

Exit codes: 0 all as expected, 1 a solution was not, 2 nothing could be judged, 130 interrupted";

#[derive(Subcommand)]
enum Command {
    Judge(judge::Args),
    Verify(verify::Args),
    Merge(merge::Args),
    List(list::Args),
    Show(show::Args),
    Run(run::Args),
    Add(add::Args),
    Stress(stress::Args),
    Bench(bench::Args),
    Practice(practice::Args),
    Init(init::Args),
    New(new::Args),
    Import(import::Args),
    Listen(listen::Args),
    Doctor(doctor::Args),
    Clean(clean::Args),
    Completions(completions::Args),
}

/// How a command ended, which is the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    /// A solution did not end as expected.
    Failure = 1,
    /// Bad usage or configuration, a judge error, or nothing was judged.
    Trouble = 2,
    Interrupted = 130,
}

/// The formats of commands that list things.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum ListFormat {
    #[default]
    Human,
    Json,
}

pub fn main() -> ExitCode {
    let cancel = Cancel::default();
    let status = match dispatch(Cli::parse(), &cancel) {
        _ if cancel.is_raised() => Status::Interrupted,
        Ok(status) => status,
        Err(error) => {
            report::error(format!("{error:#}"));
            Status::Trouble
        }
    };
    ExitCode::from(status as u8)
}

fn dispatch(cli: Cli, cancel: &Cancel) -> Result<Status> {
    match cli.color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    if let Some(directory) = &cli.directory {
        std::env::set_current_dir(directory)
            .with_context(|| format!("cannot enter {}", directory.display()))?;
    }
    let context = Context::new(cancel, cli.jobs, cli.directory);
    cancel_on_interrupt(context.clone())?;
    match cli.command {
        Command::Judge(args) => args.run(&context),
        Command::Verify(args) => args.run(&context),
        Command::Merge(args) => args.run(),
        Command::List(args) => args.run(&context),
        Command::Show(args) => args.run(&context),
        Command::Run(args) => args.run(&context),
        Command::Add(args) => args.run(&context),
        Command::Stress(args) => args.run(&context),
        Command::Bench(args) => args.run(&context),
        Command::Practice(args) => args.run(&context),
        Command::Init(args) => args.run(),
        Command::New(args) => args.run(&context),
        Command::Import(args) => args.run(&context),
        Command::Listen(args) => args.run(&context),
        Command::Doctor(args) => args.run(&context),
        Command::Clean(args) => args.run(),
        Command::Completions(args) => args.run(),
    }
}

/// On Ctrl-C, work in progress gets a moment to wind up. A command that is blocked, reading a
/// paste perhaps, has nothing to wind up and is ended from here.
fn cancel_on_interrupt(context: Context) -> Result<()> {
    const GRACE: Duration = Duration::from_millis(700);
    let mut signals = Signals::new([SIGINT])?;
    std::thread::spawn(move || {
        signals.forever().find(|_| !context.has_lent_terminal());
        context.cancel.raise();
        std::thread::sleep(GRACE);
        std::process::exit(Status::Interrupted as i32);
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use clap::CommandFactory;

    /// Clap checks for clashes only with debug assertions on, and the dev profile has them off.
    fn check(command: &clap::Command) {
        let name = command.get_name();
        let help = command.get_after_help().map(ToString::to_string);
        assert!(
            help.is_some_and(|help| help.contains("Examples:")),
            "{name} has no examples"
        );
        let mut seen = HashSet::new();
        for argument in command.get_arguments() {
            let long = argument.get_long().map(|long| format!("--{long}"));
            let short = argument.get_short().map(|short| format!("-{short}"));
            for word in [argument.get_id().to_string()]
                .into_iter()
                .chain(long)
                .chain(short)
            {
                assert!(seen.insert(word.clone()), "{name} has {word} twice");
            }
        }
        command
            .get_subcommands()
            .filter(|sub| sub.get_name() != "help")
            .for_each(check);
    }

    #[test]
    fn every_command_has_examples_and_no_clashing_arguments() {
        let mut command = super::Cli::command();
        command.build();
        check(&command);
    }
}
