//! Sets up gdb or lldb on a debug build and one input.

use std::fs::File;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use tempfile::TempDir;

use super::Context;
use super::run::{Ready, Request};
use crate::{build, exec};

/// Each with the option that gives it a command, and the commands.
const DEBUGGERS: [(&str, &str, [&str; 3]); 2] = [
    ("gdb", "-ex", ["set args < stdin", "run", "backtrace"]),
    (
        "lldb",
        "-o",
        ["settings set target.input-path stdin", "run", "bt"],
    ),
];

/// The user's own tool on their own program, so it runs outside containment.
pub struct Debugger {
    command: Command,
    _ready: Ready,
    _folder: TempDir,
}

impl Debugger {
    /// `None` if the solution does not compile.
    pub fn prepare(cx: Context<'_>, request: &Request<'_>) -> Result<Option<Self>> {
        let profile = request.selection.overrides.profile.with_debug(true);
        let Some(ready) = request.prepare(cx, &mut cx.runner(), profile)? else {
            return Ok(None);
        };
        let (problem, program) = (&ready.plan.problem, &ready.program);
        let language = &program.language().name;
        ensure!(
            program.profile().is_debug(),
            "--debug is for compiled languages with `debug_flags`, which {language} lacks"
        );
        ensure!(
            !problem.is_interactive(),
            "--debug cannot run an interactor"
        );
        let case = ready
            .case
            .clone()
            .map_or_else(|| request.case_from_stdin(&ready.plan), Ok)?;
        let folder = tempfile::tempdir()?;
        ensure!(
            case.args.is_empty(),
            "--debug cannot pass a case's arguments"
        );
        for (name, bytes) in problem.working_files(&case, program.language())? {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(&path))?;
            std::fs::write(path, bytes)?;
        }
        let mut stdin = File::create(folder.path().join("stdin"))?;
        if let [Some(name), _] = problem.flow.files() {
            stdin = File::create(folder.path().join(name))?;
        }
        let fed = problem.as_fed(&case.input)?;
        let translated = problem.exchange(&fed)?.map(|it| it.input.as_bytes().into());
        (translated.unwrap_or(fed)).copy_to(&mut stdin, problem.cleaning())?;

        let find = |(name, option, script)| {
            Some((
                build::on_path(name, &cx.workspace().base)?,
                name,
                option,
                script,
            ))
        };
        let (path, name, option, script) = (DEBUGGERS.into_iter().find_map(find))
            .context("--debug needs a debugger: install gdb or lldb")?;
        let launch = program.launch(problem.limits);
        // A sanitizer's report then ends in a signal, at which the debugger stops.
        let sanitizers = ["ASAN_OPTIONS", "UBSAN_OPTIONS"].map(|name| {
            (
                name,
                "abort_on_error=1:detect_leaks=0:detect_stack_use_after_return=0",
            )
        });
        // The program inherits the debugger's stack limit, and must have the one that it is judged with.
        let stack = launch.stack.min(exec::largest_stack()).as_kib();
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", r#"ulimit -S -s "$0"; exec "$@""#, &stack.to_string()])
            .arg(path)
            // In a panel of a few rows, gdb would stop to page its own backtrace.
            .args(if name == "gdb" {
                &["-q", "-iex", "set pagination off"][..]
            } else {
                &[]
            })
            // The cache may have moved since the sources' folder was written into the program.
            .args(
                ["-d".as_ref(), program.folder()]
                    .iter()
                    .filter(|_| name == "gdb"),
            )
            .args(script.iter().flat_map(|line| [option, line]))
            .arg(&launch.argv[0])
            .envs(launch.env)
            .envs(sanitizers)
            .current_dir(folder.path());
        Ok(Some(Self {
            command,
            _ready: ready,
            _folder: folder,
        }))
    }

    /// Takes over the terminal until the user quits.
    pub fn open(mut self) -> Result<()> {
        self.command.status().context("cannot start the debugger")?;
        Ok(())
    }
}
