//! What to debug and where to stop, as plain data that serves any debugger.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use serde::Serialize;

use crate::build::Program;
use crate::exec::{Debugged, Launch};
use crate::judge::Prepared;
use crate::language::Family;
use crate::ops::run::Run;
use crate::ops::{Context, Selection, Stdin};
use crate::text;
use crate::verdict::Verdict;
use crate::workspace::{Case, Problem};

/// With these, a sanitizer's report ends in a signal, at which the debugger stops.
const SANITIZER_OPTIONS: &str = "abort_on_error=1:detect_leaks=0:detect_stack_use_after_return=0";

#[derive(Serialize)]
pub struct DebugLaunch {
    pub kind: Kind,
    /// The executable, or the script.
    pub program: PathBuf,
    /// The file for its stdin.
    pub input: PathBuf,
    pub working_folder: PathBuf,
    /// The user's file.
    pub source: PathBuf,
    pub stop: Stop,
    /// The program was built from copies. Each is here with the user's file.
    pub copies: Vec<(PathBuf, PathBuf)>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Native,
    Python,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    /// It crashes on this input, so it runs until then.
    Crash,
    /// In the function that starts at this line of the source: `main`, or the one a driver calls.
    Line(usize),
    /// As the program starts.
    Entry,
}

/// A [`DebugLaunch`], whose files are there while this lives.
pub struct Debuggee {
    pub launch: DebugLaunch,
    /// How the sandbox runs it.
    pub(super) sandboxed: Launch,
    pub(super) folder: Debugged,
    pub(super) program: Program,
}

impl Debuggee {
    /// `None` if the solution does not compile.
    pub fn prepare(
        cx: Context<'_>,
        selection: &Selection,
        stdin: &dyn Stdin,
    ) -> Result<Option<Self>> {
        let (runner, profile) = (
            &mut cx.runner(),
            selection.overrides.profile.with_debug(true),
        );
        let Some(ready) = Run::prepare(cx, runner, selection, stdin, profile)? else {
            return Ok(None);
        };
        let (problem, program) = (&ready.plan.problem, &ready.prepared.program);
        let language = program.language();
        let kind = match language.family {
            Family::Python => Kind::Python,
            _ => Kind::Native,
        };
        ensure!(
            kind == Kind::Python || program.profile().is_debug(),
            "there is no debugger for {}: only for C, C++, Rust, Python, and languages with `debug_flags`",
            language.name
        );
        ensure!(
            !problem.is_interactive(),
            "the debugger cannot run an interactor"
        );
        let case = ready.case()?;
        ensure!(
            case.args.is_empty(),
            "the debugger cannot pass a case's arguments"
        );
        let folder = Debugged::new()?;
        write_input(&ready.prepared, &case, &folder)?;

        let mut sandboxed = program.launch(problem.limits);
        let sanitizers = ["ASAN_OPTIONS", "UBSAN_OPTIONS"];
        (sandboxed.env).extend(sanitizers.map(|name| (name.into(), SANITIZER_OPTIONS.into())));
        let mut words = sandboxed.argv.iter().map(PathBuf::from);
        let built = words.find(|it| it.starts_with(program.folder()));
        let source = ready.plan.solutions[0].source.path.real()?;
        let text = text::read(&source).unwrap_or_default();
        let mut launch = DebugLaunch {
            kind,
            program: built
                .context("the debugger needs a `run` command with `{exe}` or `{source}`")?,
            input: folder.input(),
            working_folder: folder.work(),
            source: source.to_path_buf(),
            stop: first_line(problem, language.family, &text).map_or(Stop::Entry, Stop::Line),
            copies: program.copies(),
        };
        // Whoever debugs an endless loop should not wait for the debug build's longer limit.
        let mut prepared = ready.prepared;
        prepared.limits.time = problem.limits.time;
        if prepared.answer(runner, &case, &mut io::sink())?.verdict == Verdict::Re {
            launch.stop = Stop::Crash;
        }
        Ok(Some(Self {
            launch,
            sandboxed,
            folder,
            program: prepared.program,
        }))
    }
}

fn write_input(prepared: &Prepared, case: &Case, folder: &Debugged) -> Result<()> {
    let problem = &prepared.problem;
    for (name, bytes) in problem.working_files(case, prepared.program.language())? {
        let path = folder.work().join(name);
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        fs::write(path, bytes)?;
    }
    let mut input = File::create(folder.input())?;
    if let [Some(name), _] = problem.flow.files() {
        input = File::create(folder.work().join(name))?;
    }
    let fed = problem.as_fed(&case.input)?;
    let translated = problem.exchange(&fed)?.map(|it| it.input.as_bytes().into());
    (translated.unwrap_or(fed)).copy_to(&mut input, problem.cleaning())?;
    Ok(())
}

/// Where `text` defines `main`, or the method that a driver calls. A script has neither.
fn first_line(problem: &Problem, family: Family, text: &str) -> Option<usize> {
    // Rust spells a method's name in another way.
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let name = match problem.signature() {
        Some(signature) => plain(signature.first_method()?),
        None if family.rules().is_script => return None,
        None => "main".to_owned(),
    };
    let tokens = family.tokens(text);
    let named = tokens
        .windows(2)
        .filter(|it| it[1].text == "(" && plain(it[0].text) == name);
    let start = named.min_by_key(|it| it[0].depth)?[0].start;
    Some(text[..start].matches('\n').count() + 1)
}
