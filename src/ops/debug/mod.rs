//! Starts gdb, lldb or pdb in the terminal, on a [`DebugLaunch`].

mod editor;
mod launch;

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, Result, bail};
use tempfile::TempDir;

pub use self::launch::Debuggee;
use self::launch::{DebugLaunch, Kind, Stop};
use crate::language::Family;
use crate::os;

/// The function in which a panic starts to unwind. Nothing after it raises a signal.
const RUST_PANIC: &str = "rust_panic";

pub struct Debugger {
    command: Command,
    debuggee: Debuggee,
    _own_folder: TempDir,
}

impl Debugger {
    pub fn of(debuggee: Debuggee) -> Result<Self> {
        let own_folder = tempfile::tempdir()?;
        let command = if debuggee.launch.kind == Kind::Python {
            pdb(&debuggee)?
        } else if let Some(path) = os::find_program("gdb") {
            gdb(os::command(path)?, &debuggee, own_folder.path())?
        } else if let Some(path) = os::find_program("lldb") {
            lldb(os::command(path)?, &debuggee)?
        } else {
            bail!("there is no debugger: install gdb or lldb");
        };
        Ok(Self {
            command,
            debuggee,
            _own_folder: own_folder,
        })
    }

    /// Takes over the terminal until the user quits.
    pub fn open(mut self) -> Result<()> {
        let Debuggee {
            folder, program, ..
        } = self.debuggee;
        let _relay = folder.relay_stderr(move |bytes| {
            _ = io::stderr().write_all(program.localise(bytes).as_bytes());
        })?;
        self.command.status().context("cannot start the debugger")?;
        Ok(())
    }
}

impl Debuggee {
    /// The command that runs a native program in the sandbox, on its input.
    fn starter(&self) -> Result<Vec<OsString>> {
        self.folder
            .command(self.sandboxed.clone(), Some(&self.launch.input))
    }

    /// The commands that make gdb run it so, and show the user's files.
    fn gdb_setup(&self) -> Result<Vec<String>> {
        let mut lines = (self.folder).gdb_commands(self.sandboxed.clone(), &self.launch.input)?;
        // Or else a breakpoint is not found by the name of the user's file.
        lines.push("set basenames-may-differ on".to_owned());
        for (copy, original) in &self.launch.copies {
            // The program has each name from the build's folder, with or without a dot.
            let name = copy.strip_prefix(self.program.folder())?;
            for name in [copy, &Path::new(".").join(name), name] {
                lines.push(format!(
                    "set substitute-path {} {}",
                    quoted(name),
                    quoted(original)
                ));
            }
        }
        // gdb 16 does not know it by its last name alone.
        lines.extend((self.can_panic()).then(|| format!("break std::panicking::{RUST_PANIC}")));
        Ok(lines)
    }

    fn lldb_setup(&self) -> Vec<String> {
        let mut lines = vec!["settings set target.process.stop-on-exec false".to_owned()];
        lines.extend(self.launch.copies.iter().map(|(copy, original)| {
            format!(
                "settings append target.source-map {} {}",
                quoted(copy),
                quoted(original)
            )
        }));
        lines.extend(
            self.can_panic()
                .then(|| format!("breakpoint set --name {RUST_PANIC}")),
        );
        lines
    }

    fn can_panic(&self) -> bool {
        self.program.language().toolchain() == Family::Rust
    }
}

fn gdb(mut command: Command, debuggee: &Debuggee, own_folder: &Path) -> Result<Command> {
    let DebugLaunch {
        program,
        source,
        stop,
        ..
    } = &debuggee.launch;
    // gdb prints the name of the file that it reads, so it gets a copy that is named after the source.
    let mut named = own_folder.join(source.file_stem().unwrap_or_default());
    named.as_mut_os_string().push(std::env::consts::EXE_SUFFIX);
    fs::copy(program, &named)?;
    let mut lines = debuggee.gdb_setup()?;
    lines.extend(match stop {
        Stop::Crash => [
            vec!["run".into(), "backtrace".into()],
            select_user_frame(&debuggee.launch, own_folder)?,
        ]
        .concat(),
        Stop::Line(line) => vec![
            format!("tbreak -source {} -line {line}", quoted(source)),
            "run".into(),
        ],
        Stop::Entry => vec!["start".into()],
    });
    // In a panel of a few rows, gdb would stop to page its own backtrace. The C library's lines only
    // distract. The last makes it show the user's names.
    let settings = [
        "pagination off",
        "debug-file-directory",
        "filename-display absolute",
    ];
    command.arg("-q");
    command.args(
        settings
            .iter()
            .flat_map(|it| ["-iex".into(), format!("set {it}")]),
    );
    // The cache may have moved since the sources' folder was written into the program.
    command.arg("-d").arg(debuggee.program.folder());
    command
        .args(lines.iter().flat_map(|line| ["-ex", line]))
        .arg(named);
    Ok(command)
}

/// gdb's commands that go up to the innermost call in the user's files.
fn select_user_frame(launch: &DebugLaunch, own_folder: &Path) -> Result<Vec<String>> {
    let script = own_folder.join("user_frame.py");
    let files = serde_json::to_string(&Vec::from_iter(launch.copies.iter().map(|it| &it.1)))?;
    let function = include_str!("user_frame.py");
    fs::write(&script, format!("{function}find_user_frame({files})\n"))?;
    // `-s` keeps a gdb with no Python quiet.
    Ok(vec![
        "set $user_frame = 0".into(),
        format!("frame apply level 0 -q -s source {}", script.display()),
        "frame level $user_frame".into(),
    ])
}

fn lldb(mut command: Command, debuggee: &Debuggee) -> Result<Command> {
    let DebugLaunch { source, stop, .. } = &debuggee.launch;
    // Its own formats would name the program and the copies in the cache.
    let frame = "{${function.name}}{ at ${line.file.basename}:${line.number}}";
    let mut lines = vec![
        format!("settings set frame-format \"#${{frame.index}} {frame}\\n\""),
        r#"settings set thread-stop-format "${thread.stop-reason}\n""#.to_owned(),
        r#"settings set thread-format "thread ${thread.index}\n""#.to_owned(),
    ];
    lines.extend(debuggee.lldb_setup());
    lines.extend(match stop {
        Stop::Crash => None,
        Stop::Line(line) => Some(format!(
            "breakpoint set --file {} --line {line}",
            quoted(source)
        )),
        Stop::Entry => Some("breakpoint set --name main".into()),
    });
    lines.extend(["run".into(), "bt".into()]);
    command.arg("--source-quietly");
    command.args(lines.iter().flat_map(|line| ["-o", line]));
    command.arg("--").args(debuggee.starter()?);
    Ok(command)
}

/// pdb is a part of the program, so it is in the sandbox too, and needs the terminal as its stdin.
fn pdb(debuggee: &Debuggee) -> Result<Command> {
    let (launch, script) = (&debuggee.launch, debuggee.folder.script());
    fs::write(&script, include_str!("debugger.py"))?;
    let mut sandboxed = debuggee.sandboxed.clone();
    let at = sandboxed
        .argv
        .iter()
        .position(|it| launch.program == Path::new(it));
    let at = at.expect("the program is a word of its command");
    (sandboxed.argv).splice(
        at..at,
        [script.into(), serde_json::to_string(launch)?.into()],
    );
    let words = debuggee.folder.command(sandboxed, None)?;
    let mut command = os::command(&words[0])?;
    command.args(&words[1..]);
    Ok(command)
}

/// As one word of a debugger's command.
fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
