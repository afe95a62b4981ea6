//! `arbiter run`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context as _, Result, bail, ensure};

use super::select::{self, Setup};
use super::{Context, Session, Status, paste};
use crate::build::{self, BuildFailure, Profile, Program};
use crate::judge::{self, CaseResult, Jury, Prepared, Runner};
use crate::report::{self, failure, style};
use crate::text;
use crate::verdict::Verdict;
use crate::workspace::{Case, Data, Problem};

/// Run a solution once, with its output passed through
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  arbiter run solutions/cses-queens/bitmask.rs --case sample
  arbiter run cses-queens mine.cpp --case sample --debug     In gdb or lldb
  arbiter run a.cpp < input.txt")]
pub struct Args {
    /// A file, after its problem if the path does not tell
    #[arg(value_name = "[PROBLEM] FILE", required = true, num_args = 1..=2)]
    targets: Vec<PathBuf>,
    /// Feed it this case, and check the output [default: read stdin]
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Open a debug build in gdb or lldb
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    setup: Setup,
}

impl Args {
    pub fn run(&self, context: &Context) -> Result<Status> {
        let session = context.session_for(Some(&self.targets[0]))?;
        let problem = self.problem(&session)?;
        let source = &problem.solutions[0].source;
        let mut runner = Runner::new(&context.cancel);
        let profile = if self.debug {
            Profile::Debug
        } else {
            Profile::Normal
        };
        let program = match session
            .builder
            .build(&mut runner.sandbox, problem.solution_build(source, profile))?
        {
            Ok(program) => program,
            Err(BuildFailure::Rejected(message)) => {
                report::remark(text::visible_lines(message));
                return Ok(Status::Failure);
            }
            Err(unsupported) => bail!(unsupported.naming(&text::shown(&source.path))),
        };
        let case = match &self.case {
            Some(_) => problem.cases[0].clone(),
            None => case_from_stdin(context, &problem)?,
        };
        if self.debug {
            context.lend_terminal();
            return debug(&problem, &program, &case);
        }

        let jury = Jury::build(&session.builder, &mut runner.sandbox, &problem)??;
        let trial = Prepared::new(&problem, &jury, &program);
        let result = if problem.check.interactor.is_some() {
            runner.judge(trial, &case)?
        } else {
            run_aloud(&mut runner, trial, &case)?
        };
        report::remark(verdict_line(&result, &case, &problem));
        if result.verdict == Verdict::Ac {
            return Ok(Status::Success);
        }
        let mut account = result
            .evidence
            .as_deref()
            .map(failure::evidence)
            .unwrap_or_default();
        let explanation = judge::explain(
            &session.builder,
            &mut runner,
            &problem,
            source,
            &case,
            result.verdict,
        )?;
        account.extend(explanation.as_ref().map(failure::explanation));
        if !account.is_empty() {
            report::remark(account.trim_end());
        }
        Ok(if result.verdict == Verdict::Je {
            Status::Trouble
        } else {
            Status::Failure
        })
    }

    /// With one solution and, if one was named, one case.
    fn problem(&self, session: &Session<'_>) -> Result<Problem> {
        let mut problems = vec![self.setup.select_one(session, &self.targets)?];
        select::narrow_cases(&mut problems, self.case.as_slice())?;
        let mut problem = problems.remove(0);
        if let Some(name) = &self.case {
            if problem.cases.iter().any(|case| case.name == *name) {
                problem.cases.retain(|case| case.name == *name);
            }
            if let [first, second, ..] = &problem.cases[..] {
                bail!(
                    "`{name}` matches several cases, such as {} and {}: name one",
                    first.name,
                    second.name
                );
            }
        }
        Ok(problem)
    }
}

fn case_from_stdin(context: &Context, problem: &Problem) -> Result<Case> {
    let what = match problem.check.interactor {
        Some(_) => "the interactor's input",
        None => "the input",
    };
    let input = paste::read(what, &context.cancel)?;
    Ok(Case::new("stdin", Data::from(&input[..]), None))
}

/// Copies to stdout and keeps a copy. A reader that has seen enough does not end the run.
struct Echo(Option<Vec<u8>>);

impl Write for Echo {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        report::pass_through(bytes)?;
        self.0
            .as_mut()
            .map_or(Ok(bytes.len()), |kept| kept.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn run_aloud(runner: &mut Runner, trial: Prepared<'_>, case: &Case) -> Result<CaseResult> {
    if let Some(fault) = &case.fault {
        bail!("{fault}");
    }
    let show_stderr = |bytes: &[u8]| {
        let localised = str::from_utf8(bytes)
            .is_ok()
            .then(|| trial.program.localise(bytes));
        _ = io::stderr().write_all(localised.as_ref().map_or(bytes, String::as_bytes));
    };
    let mut echo = Echo(case.answer.is_some().then(Vec::new));
    let mut result = runner.produce(trial, case, &mut echo, Some(&show_stderr))?;
    result.evidence = None;
    if let (Verdict::Ac, Some(output)) = (result.verdict, echo.0) {
        let checked = runner.check(trial, case, &output)?;
        (result.verdict, result.message, result.evidence) =
            (checked.verdict, checked.message, checked.evidence);
    }
    Ok(result)
}

fn verdict_line(result: &CaseResult, case: &Case, problem: &Problem) -> String {
    let is_checked = case.answer.is_some() || problem.check.interactor.is_some();
    let colour = style::of_verdict(result.verdict);
    let verdict = match result.verdict {
        Verdict::Ac if !is_checked => "ran, with no answer to check".to_owned(),
        verdict => format!("{colour}{verdict}{colour:#}"),
    };
    format!(
        "{verdict}  {}  {}  {}",
        result.cpu, result.memory, result.message
    )
    .trim_end()
    .to_owned()
}

/// The debugger is the user's own tool on their own program, and runs outside containment.
fn debug(problem: &Problem, program: &Program, case: &Case) -> Result<Status> {
    let language = &program.language().name;
    ensure!(
        program.profile() == Profile::Debug,
        "--debug is for compiled languages with `debug_flags`, which {language} lacks"
    );
    ensure!(
        problem.check.interactor.is_none(),
        "--debug cannot run an interactor"
    );
    let folder = tempfile::tempdir()?;
    let mut stdin = std::fs::File::create(folder.path().join("stdin"))?;
    if let Some(name) = &problem.input_file {
        stdin = std::fs::File::create(folder.path().join(name))?;
    }
    problem
        .as_fed(&case.input)?
        .copy_to(&mut stdin, problem.cleaning())?;

    let mut command = match (build::on_path("gdb"), build::on_path("lldb")) {
        (Some(gdb), _) => {
            let mut command = Command::new(gdb);
            command.args([
                "-q",
                "-ex",
                "set args < stdin",
                "-ex",
                "run",
                "-ex",
                "backtrace",
            ]);
            command
        }
        (_, Some(lldb)) => {
            let mut command = Command::new(lldb);
            command.args([
                "-o",
                "settings set target.input-path stdin",
                "-o",
                "run",
                "-o",
                "bt",
            ]);
            command
        }
        _ => bail!("--debug needs a debugger: install gdb or lldb"),
    };
    let launch = program.launch(problem.limits);
    // A sanitizer's report then ends in a signal, at which the debugger stops.
    let sanitizers =
        ["ASAN_OPTIONS", "UBSAN_OPTIONS"].map(|name| (name, "abort_on_error=1:detect_leaks=0"));
    command
        .arg(&launch.argv[0])
        .envs(launch.env)
        .envs(sanitizers)
        .current_dir(folder.path());
    command.status().context("cannot start the debugger")?;
    Ok(Status::Success)
}
