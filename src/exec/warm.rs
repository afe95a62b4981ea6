//! Runs a Python script many times without starting Python each time: one contained interpreter
//! compiles it, and forks for each run.
//!
//! This is only ever a short cut to an uneventful run. Whatever else happens gives `None`, and the
//! caller then uses a fresh process, so no failure and no timing comes from here.

use std::fs::File;
use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rustix::event::{PollFd, PollFlags};

use super::{Launch, Sandbox, idle, platform};
use crate::cancel::Cancel;

/// A request must fit in a pipe, so that writing it cannot block.
const LARGEST_INPUT: usize = 16_000;
/// An interpreter is replaced after this much work. That changes its seed for hashing strings.
const LIFETIME: Duration = Duration::from_secs(2);
/// Roughly what a run gains by not starting Python.
const SAVING: Duration = Duration::from_millis(20);

/// The warm interpreters of one worker.
pub struct Interpreters {
    scripts: Vec<Script>,
    cancel: Cancel,
}

struct Script {
    launch: Launch,
    server: Option<Server>,
    /// The time that may yet be lost on runs that must be repeated. It grows with each that is not.
    credit: Duration,
}

impl Interpreters {
    pub fn new(cancel: &Cancel) -> Self {
        Self {
            scripts: Vec::new(),
            cancel: cancel.clone(),
        }
    }

    pub fn can_run(&self, launch: &Launch) -> bool {
        launch.python_script().is_some()
    }

    /// The output of `launch`, if that runs a Python script, and it ended well and far within its
    /// limits. `argument` is a word that follows the launch's own.
    pub fn run(
        &mut self,
        launch: &Launch,
        argument: Option<&str>,
        input: &[u8],
    ) -> Option<Vec<u8>> {
        let position = launch
            .python_script()
            .filter(|_| input.len() <= LARGEST_INPUT)?;
        if self.scripts.iter().all(|it| it.launch != *launch) {
            self.scripts.push(Script {
                launch: launch.clone(),
                server: None,
                credit: Duration::from_secs(1),
            });
        }
        let mut scripts = self.scripts.iter_mut();
        let script = scripts.find(|it| it.launch == *launch && !it.credit.is_zero())?;

        let began = Instant::now();
        // The interpreter has one run's limits for all of its runs together.
        let lifetime = LIFETIME.min(launch.limits.time.0 / 2);
        let server = script.server.take().filter(|it| it.worked < lifetime);
        let server = server.map_or_else(|| Server::start(launch, position, &self.cancel), Ok);
        let output = server.ok().and_then(|mut server| {
            let output = server.ask(argument, input).ok()?;
            server.worked += began.elapsed();
            script.server = Some(server);
            output.filter(|output| output.len() as u64 <= launch.limits.output.0)
        });
        script.credit = match output {
            Some(_) => script.credit + SAVING,
            None => script.credit.saturating_sub(began.elapsed()),
        };
        output
    }
}

struct Server {
    requests: PipeWriter,
    replies: BufReader<Replies>,
    worked: Duration,
    /// Dropping it ends the interpreter.
    _sandbox: Sandbox,
}

impl Server {
    fn start(script: &Launch, position: usize, cancel: &Cancel) -> Result<Self> {
        let mut launch = script.clone();
        let words = [
            "-c".to_owned(),
            include_str!("warm.py").to_owned(),
            (script.limits.time.0 / 2).as_secs_f64().to_string(),
            (script.limits.memory.0 / 2).to_string(),
            platform::MAXRSS_UNIT.to_string(),
        ];
        launch
            .argv
            .splice(position..position, words.map(Into::into));
        let ((stdin, requests), (pipe, stdout)) = (io::pipe()?, io::pipe()?);
        let stderr = File::options().write(true).open("/dev/null")?;
        let mut sandbox = Sandbox::new(cancel);
        let stdio = [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()];
        sandbox.spawn(&launch, None, stdio)?.leave();
        Ok(Self {
            requests,
            replies: BufReader::new(Replies {
                pipe,
                timeout: script.limits.time.0,
                cancel: cancel.clone(),
            }),
            worked: Duration::ZERO,
            _sandbox: sandbox,
        })
    }

    /// An error means that the interpreter is of no more use.
    fn ask(&mut self, argument: Option<&str>, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let head = format!("{} {}\n", input.len(), argument.unwrap_or_default());
        self.requests
            .write_all(&[head.as_bytes(), input].concat())?;
        let mut line = String::new();
        ensure!(
            self.replies.read_line(&mut line)? > 0,
            "the interpreter has ended"
        );
        if line == "\n" {
            return Ok(None);
        }
        let mut output = vec![0; line.trim_end().parse()?];
        self.replies.read_exact(&mut output)?;
        Ok(Some(output))
    }
}

/// A pipe that is not waited on for ever.
struct Replies {
    pipe: PipeReader,
    timeout: Duration,
    cancel: Cancel,
}

impl Read for Replies {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let began = Instant::now();
        while !idle::is_ready_within(&mut [PollFd::new(&self.pipe, PollFlags::IN)], idle::PERIOD)? {
            if self.cancel.is_raised() || began.elapsed() > self.timeout {
                return Err(io::ErrorKind::TimedOut.into());
            }
        }
        self.pipe.read(buffer)
    }
}
