//! From evidence to verdict. Pure: every rule of precedence and blame is here.

#[cfg(test)]
mod tests;

use crate::exec::{Execution, Exit, Finished, Speaker, Stop};
use crate::language::Language;
use crate::text;
use crate::units::Limits;
use crate::verdict::Verdict;
use crate::workspace::Protocol;

#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: String,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: message.into(),
        }
    }

    pub fn accepted() -> Self {
        Self::new(Verdict::Ac, "")
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Ac
    }
}

/// What is wrong with how a solution ran, whatever it printed. Limits come before signals, since
/// a program that passes a limit is killed by a signal.
pub fn on_run(run: &Finished, limits: &Limits, language: &Language) -> Option<Ruling> {
    let Execution {
        exit, stopped, cpu, ..
    } = run.execution;
    let exceeded = |verdict, stop: Stop| Ruling::new(verdict, stop.describe(limits));
    let failed = exit != Exit::Code(0);
    Some(match stopped {
        Some(stop @ (Stop::Memory | Stop::Stack)) => exceeded(Verdict::Mle, stop),
        _ if failed && language.reports_out_of_memory(&run.stderr) => Ruling::new(
            Verdict::Mle,
            format!("the heap is exhausted, with {} allowed", limits.memory),
        ),
        Some(stop @ (Stop::Output | Stop::Scratch)) => exceeded(Verdict::Ole, stop),
        _ if cpu > limits.time => exceeded(Verdict::Tle, Stop::Cpu),
        Some(stop @ (Stop::Cpu | Stop::Idle)) => exceeded(Verdict::Tle, stop),
        Some(stop @ (Stop::Tasks | Stop::Killed)) => exceeded(Verdict::Re, stop),
        None if failed => Ruling::new(Verdict::Re, exit.to_string()),
        None => return None,
    })
}

/// How a checker or an interactor ended, and what it had to say.
pub struct CheckerRun<'a> {
    pub role: &'a str,
    pub protocol: Protocol,
    pub run: &'a Finished,
    pub limits: &'a Limits,
    pub language: &'a Language,
    /// Kattis's `judgemessage.txt`.
    pub feedback: &'a [u8],
}

pub fn accepting_exit(protocol: Protocol) -> Exit {
    Exit::Code(match protocol {
        Protocol::Testlib => 0,
        Protocol::Kattis => 42,
    })
}

pub fn on_checker(checker: &CheckerRun<'_>) -> Ruling {
    let CheckerRun {
        role,
        protocol,
        run,
        ..
    } = *checker;
    let stderr = run.stderr.trim_ascii();
    let text = match checker.feedback.trim_ascii() {
        b"" => stderr,
        feedback => feedback,
    };
    let said = one_line(text);
    let judge_error = |what: String| {
        let colon = if said.is_empty() { "" } else { ": " };
        Ruling::new(Verdict::Je, format!("the {role} {what}{colon}{said}"))
    };
    let rejected = || match said
        .strip_prefix("wrong answer")
        .unwrap_or(&said)
        .trim_start_matches([':', ' '])
    {
        "" => Ruling::new(Verdict::Wa, format!("rejected by the {role}")),
        why => Ruling::new(Verdict::Wa, why),
    };
    if let Some(stop) = run.execution.stopped {
        return judge_error(format!(
            "did not finish ({})",
            stop.describe(checker.limits)
        ));
    }
    let exit = run.execution.exit;
    let has_line = |start: &str| {
        stderr
            .split(|&byte| byte == b'\n')
            .any(|line| line.starts_with(start.as_bytes()))
    };
    match (protocol, exit) {
        (Protocol::Kattis, Exit::Code(42)) => Ruling::accepted(),
        (Protocol::Kattis, Exit::Code(43)) => rejected(),
        (Protocol::Kattis, _) => judge_error(format!("ended with {exit}, not 42 or 43")),
        // Partial credit can exit with any code, 0 included.
        _ if has_line("partially correct") || exit == Exit::Code(7) => {
            judge_error("gave a partial score, and scoring is not supported".to_owned())
        }
        (_, Exit::Code(0)) => Ruling::accepted(),
        // An uncaught exception exits with 1 or 2 as well.
        (_, Exit::Code(1 | 2 | 4 | 8))
            if has_line("wrong ") || !checker.language.reports_crash(&run.stderr) =>
        {
            rejected()
        }
        (_, Exit::Code(3)) => judge_error("found fault with the test".to_owned()),
        _ => judge_error(format!("crashed with {exit}")),
    }
}

/// Rules on an interactive run, given [`on_run`] of the solution and [`on_checker`] of the
/// interactor. A rejection that came first wins, since it may have caused the solution's failure.
pub fn on_dialogue(
    run_failure: Option<Ruling>,
    interactor: Ruling,
    ended_first: Speaker,
) -> Ruling {
    match (interactor.verdict, run_failure) {
        (Verdict::Je, _) | (_, None) => interactor,
        (Verdict::Wa, _) if ended_first == Speaker::Interactor => interactor,
        (_, Some(run_failure)) => run_failure,
    }
}

fn one_line(text: &[u8]) -> String {
    let lines = text
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii)
        .filter(|line| !line.is_empty());
    let lines: Vec<_> = lines.take(20).map(text::visible).collect();
    text::clipped(&lines.join(" / "), 400).into_owned()
}
