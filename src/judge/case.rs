//! Runs one solution on one case.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::AsFd;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::evidence::{self, PREVIEW_BYTES, Recorder};
use super::jury::{CheckerInput, Jury};
use super::ruling::{self, Ruling};
use super::{CaseResult, Evidence};
use crate::build::{Profile, Program};
use crate::cancel::Cancel;
use crate::compare::{self, Comparison};
use crate::exec::{self, Echo, Execution, Finished, Launch, Sandbox, Stop, memory_file};
use crate::text;
use crate::units::{Bytes, Limits, Time};
use crate::verdict::Verdict;
use crate::workspace::{Case, Checker, Data, Problem, Protocol, kattis_comparison};

/// A built solution, and what it is judged by.
#[derive(Clone, Copy)]
pub struct Prepared<'a> {
    pub problem: &'a Problem,
    pub jury: &'a Jury,
    pub program: &'a Program,
    /// The solution is stopped at this multiple of the time limit, and is too slow from 1 on.
    pub allowance: f64,
}

impl<'a> Prepared<'a> {
    pub fn new(problem: &'a Problem, jury: &'a Jury, program: &'a Program) -> Self {
        Self {
            problem,
            jury,
            program,
            allowance: 1.0,
        }
    }

    /// The problem's limits, widened for what a debug build's checks cost.
    pub fn limits(&self) -> Limits {
        let limits = self.problem.limits;
        match self.program.profile() {
            Profile::Normal => limits,
            Profile::Debug => Limits {
                time: limits.time.times(5.0),
                memory: Bytes(2 * limits.memory.0 + Bytes::mib(512).0),
                ..limits
            },
        }
    }

    fn launch(&self) -> Arc<Launch> {
        let limits = self.limits();
        self.program.shared_launch(
            limits,
            limits.time.times(self.allowance),
            self.problem.limits.memory,
        )
    }

    fn conduct(&self, run: &Finished) -> Option<Ruling> {
        ruling::on_run(run, &self.limits(), self.program.language())
    }
}

/// A verdict on an output, and what was seen on the way to it.
struct Finding(Ruling, Evidence);

impl From<Ruling> for Finding {
    fn from(ruling: Ruling) -> Self {
        Self(ruling, Evidence::default())
    }
}

/// One worker's means of running things: a sandbox for solutions and builds, and one for the jury.
pub struct Runner {
    pub sandbox: Sandbox,
    jury: Sandbox,
}

impl Runner {
    pub fn new(cancel: &Cancel) -> Self {
        Self {
            sandbox: Sandbox::new(cancel),
            jury: Sandbox::new(cancel),
        }
    }

    pub fn judge(&mut self, trial: Prepared<'_>, case: &Case) -> Result<CaseResult> {
        self.judge_with_stderr(trial, case)
            .map(|(result, _)| result)
    }

    /// Also returns the solution's stderr, with the user's own paths in it.
    pub fn judge_with_stderr(
        &mut self,
        trial: Prepared<'_>,
        case: &Case,
    ) -> Result<(CaseResult, String)> {
        let input = match usable_input(trial.problem, case) {
            Ok(input) => input,
            Err(fault) => {
                return Ok((
                    CaseResult::new(&case.name, Verdict::Je, text::visible(fault), None),
                    String::new(),
                ));
            }
        };
        let files = CheckerInput {
            problem: trial.problem,
            case,
            input: &input,
        };
        let (run, finding) = match &trial.jury.interactor {
            Some(interactor) => self.interact(trial, files, interactor)?,
            None => self.run_batch(trial, files)?,
        };
        conclude(trial, case, &run, finding)
    }

    /// Runs a solution for its output, which is copied to `out`. Nothing checks that output, so
    /// AC means only that the run went well.
    pub fn produce(
        &mut self,
        trial: Prepared<'_>,
        case: &Case,
        out: &mut dyn Write,
        echo: Option<Echo<'_>>,
    ) -> Result<CaseResult> {
        let input = trial.problem.as_fed(&case.input)?;
        let (run, copied) = execute(&mut self.sandbox, trial, &input, echo, |output| {
            Ok(io::copy(output, out)?)
        })?;
        let ruling = trial.conduct(&run).unwrap_or_else(|| {
            copied.map_or_else(|| unwritten(trial.problem), |_| Ruling::accepted())
        });
        conclude(trial, case, &run, ruling.into()).map(|(result, _)| result)
    }

    /// Judges an output that is already at hand. The result has no times.
    pub fn check(&mut self, trial: Prepared<'_>, case: &Case, output: &[u8]) -> Result<CaseResult> {
        let input = trial.problem.as_fed(&case.input)?;
        let mut file = memory_file()?;
        file.write_all(output)?;
        let files = CheckerInput {
            problem: trial.problem,
            case,
            input: &input,
        };
        let Finding(ruling, evidence) = self.check_file(trial, files, file)?;
        Ok(CaseResult {
            evidence: (!ruling.is_accepted()).then(|| Box::new(evidence)),
            ..CaseResult::new(&case.name, ruling.verdict, ruling.message, None)
        })
    }

    fn run_batch(
        &mut self,
        trial: Prepared<'_>,
        files: CheckerInput<'_>,
    ) -> Result<(Finished, Finding)> {
        let sandbox = &mut self.sandbox;
        let (run, finding) = if let Checker::Compare(rules) = &trial.problem.check.checker {
            execute(sandbox, trial, files.input, None, |output| {
                compare(rules, files, output)
            })?
        } else {
            let (run, stored) = execute(sandbox, trial, files.input, None, |output| {
                let mut file = memory_file()?;
                io::copy(output, &mut file).context("cannot keep the output for the checker")?;
                Ok(file)
            })?;
            let stored = stored.filter(|_| trial.conduct(&run).is_none());
            let finding = stored
                .map(|file| self.check_file(trial, files, file))
                .transpose()?;
            (run, finding)
        };
        let finding = match (trial.conduct(&run), finding) {
            (_, Some(finding)) if finding.0.verdict == Verdict::Je => finding,
            (Some(conduct), _) => conduct.into(),
            (None, finding) => finding.unwrap_or_else(|| unwritten(trial.problem).into()),
        };
        Ok((run, finding))
    }

    fn check_file(
        &mut self,
        trial: Prepared<'_>,
        files: CheckerInput<'_>,
        mut output: File,
    ) -> Result<Finding> {
        output.rewind()?;
        if let Checker::Compare(rules) = &trial.problem.check.checker {
            return compare(rules, files, &mut output);
        }
        for checker in &trial.jury.checkers {
            let ruling = files.check(&mut self.jury, checker, &mut output)?;
            if !ruling.is_accepted() {
                let mut head = Vec::new();
                output.rewind()?;
                let is_whole =
                    (output.take(PREVIEW_BYTES).read_to_end(&mut head)? as u64) < PREVIEW_BYTES;
                let output = evidence::first_lines(&head, is_whole);
                return Ok(Finding(
                    ruling,
                    Evidence {
                        output,
                        ..Evidence::default()
                    },
                ));
            }
        }
        Ok(Ruling::accepted().into())
    }

    fn interact(
        &mut self,
        trial: Prepared<'_>,
        files: CheckerInput<'_>,
        interactor: &Program,
    ) -> Result<(Finished, Finding)> {
        let launch = trial.launch();
        let mut jury_launch = files.prepare(&mut self.jury, interactor)?;
        // The interactor may rightly wait for as long as the solution runs, however busy the machine.
        jury_launch.wall_limit = Time(jury_launch.wall_limit.0 + launch.wall_limit.0 * 2);
        let protocol = trial.problem.check.protocol;
        let satisfied = |end: &Execution| end.exit == ruling::accepting_exit(protocol);
        let dialogue = exec::converse(
            (&mut self.sandbox, &*launch),
            (&mut self.jury, &jury_launch),
            satisfied,
            None,
        )?;

        let verdict = files.rule("interactor", &self.jury, interactor, &dialogue.interactor);
        let ruling = ruling::on_dialogue(
            trial.conduct(&dialogue.solution),
            verdict,
            dialogue.ended_first,
        );
        let mut finding = Finding::from(ruling);
        if finding.0.is_accepted() && protocol == Protocol::Testlib {
            let record = CheckerInput::interactors_record(&self.jury)?;
            finding = self.check_file(trial, files, record)?;
        }
        if finding.0.verdict == Verdict::Tle
            && dialogue.solution.execution.stopped == Some(Stop::Idle)
        {
            finding
                .0
                .message
                .push_str(" Both sides wait: did you forget to flush?");
        }
        finding.1.transcript = evidence::transcript_lines(&dialogue.transcript);
        Ok((dialogue.solution, finding))
    }
}

/// The input as the solution receives it, or what is wrong with the case.
fn usable_input(problem: &Problem, case: &Case) -> Result<Data, String> {
    if let Some(fault) = &case.fault {
        return Err(fault.clone());
    }
    let is_compared = matches!(problem.check.checker, Checker::Compare(_));
    if case.answer.is_none() && (is_compared || problem.check.interactor.is_none()) {
        return Err(match &case.input {
            Data::File(input) if problem.address.is_none() => {
                format!(
                    "the answer is missing: write {}",
                    text::shown(&input.with_extension("ans"))
                )
            }
            Data::File(input) => format!(
                "the answer is missing: write {}, or let `arbiter add PROBLEM --fill` do it",
                text::shown(&input.with_extension("out"))
            ),
            Data::Bytes(_) => "the answer is missing: fill in the expected output".to_owned(),
        });
    }
    problem
        .as_fed(&case.input)
        .map_err(|error| format!("{error:#}"))
}

/// Runs the solution on `input` and hands its output to `consume`: while it runs, if that is
/// stdout. Gives `None` if the output should have been a file, and there is none.
fn execute<T>(
    sandbox: &mut Sandbox,
    trial: Prepared<'_>,
    input: &Data,
    echo: Option<Echo<'_>>,
    consume: impl FnOnce(&mut dyn Read) -> Result<T>,
) -> Result<(Finished, Option<T>)> {
    let problem = trial.problem;
    let mut stdin = sandbox.next_stdin()?;
    match &problem.input_file {
        Some(name) => input.copy_to(
            &mut sandbox.next_scratch()?.create(name)?,
            problem.cleaning(),
        )?,
        None => input.copy_to(&mut stdin, problem.cleaning())?,
    }
    stdin.rewind()?;
    let mut capture = sandbox.start(&trial.launch(), stdin.as_fd(), echo)?;
    let Some(name) = &problem.output_file else {
        let consumed = consume(&mut capture);
        let run = capture.finish()?;
        sandbox.retire(stdin);
        return Ok((run, Some(consumed?)));
    };
    let run = capture.finish()?;
    let file = sandbox
        .last_scratch()
        .and_then(|scratch| scratch.open(name));
    Ok((run, file.map(|mut file| consume(&mut file)).transpose()?))
}

fn unwritten(problem: &Problem) -> Ruling {
    let name = text::visible(problem.output_file.as_deref().unwrap_or_default());
    Ruling::new(
        Verdict::Wa,
        format!("the output goes in the file {name}, which was not written"),
    )
}

fn compare(rules: &Comparison, files: CheckerInput<'_>, output: &mut dyn Read) -> Result<Finding> {
    let CheckerInput { problem, case, .. } = files;
    let answer = case
        .answer
        .as_ref()
        .context("a compared case has an answer")?;
    let rules = case.args.as_deref().map_or(Ok(*rules), kattis_comparison)?;
    let mut output = Recorder::new(output);
    let difference = match rules.compare(answer.open(problem.cleaning())?, &mut output) {
        Ok(None) => return Ok(Ruling::accepted().into()),
        Ok(Some(difference)) => difference,
        Err(error) => {
            let fault = text::visible(format!("cannot use {}: {error}", answer.shown()));
            return Ok(Ruling::new(Verdict::Je, fault).into());
        }
    };
    let mut hint = compare::modulo_hint(&difference);
    // Kattis's validator has flags of its own, and not the settings that a diagnosis names.
    if hint.is_none()
        && problem.check.protocol != Protocol::Kattis
        && let Some(output) = output.into_whole()?
    {
        let (answer, is_whole) = answer.head(Recorder::<File>::LIMIT, problem.cleaning())?;
        hint = is_whole
            .then(|| compare::diagnose(&rules, &answer, &output))
            .flatten();
    }
    let evidence = Evidence {
        diff: difference.diff(),
        hint,
        ..Evidence::default()
    };
    Ok(Finding(
        Ruling::new(Verdict::Wa, difference.message),
        evidence,
    ))
}

fn conclude(
    trial: Prepared<'_>,
    case: &Case,
    run: &Finished,
    finding: Finding,
) -> Result<(CaseResult, String)> {
    let Finding(Ruling { verdict, message }, evidence) = finding;
    let mut result = CaseResult::new(&case.name, verdict, message, Some(&run.execution));
    if verdict == Verdict::Ac {
        return Ok((result, String::new()));
    }
    let stderr = trial.program.localise(&run.stderr);
    let (input, is_whole) = case.input.head(PREVIEW_BYTES, trial.problem.cleaning())?;
    result.evidence = Some(Box::new(Evidence {
        input: evidence::first_lines(&input, is_whole),
        stderr: evidence::last_lines(stderr.as_bytes()),
        ..evidence
    }));
    Ok((result, stderr))
}
