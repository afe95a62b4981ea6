//! Reads a running program's output, and keeps the start and end of its stderr.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags};

use super::pipe::{CHUNK, Echo, Log, OutputPipe};
use super::sandbox::Running;
use super::{Execution, Launch, Sandbox, Stop, platform};

/// A running program. Reading it yields its stdout, which ends when the program does, even if
/// something it started still holds the pipe.
pub struct Capture<'a> {
    pub(super) running: Running<'a>,
    pub(super) stdout: OutputPipe,
    pub(super) stderr: OutputPipe,
    log: Log,
    echo: Option<Echo<'a>>,
    pub(super) written: u64,
    pub(super) output_limit: u64,
    pub(super) ended: Option<Execution>,
    /// The failure behind an error that [`Read`] could only report as an `io::Error`.
    failure: Option<anyhow::Error>,
}

pub struct Finished {
    pub execution: Execution,
    pub stderr: Vec<u8>,
}

impl Sandbox {
    /// Starts a program. `echo` is shown its stderr.
    pub fn start<'a>(
        &'a mut self,
        launch: &Launch,
        stdin: BorrowedFd<'_>,
        echo: Option<Echo<'a>>,
    ) -> Result<Capture<'a>> {
        let (stdout, stderr) = (self.fds.pipe()?, self.fds.pipe()?);
        let stdio = [stdin, stdout.write_end(), stderr.write_end()];
        Ok(Capture {
            running: self.spawn(launch, stdio)?,
            stdout,
            stderr,
            log: Log::default(),
            echo,
            written: 0,
            output_limit: launch.limits.output.0,
            ended: None,
            failure: None,
        })
    }

    /// Runs a program to its end, and also returns the start and end of its stdout.
    pub fn run(&mut self, launch: &Launch, stdin: BorrowedFd<'_>) -> Result<(Finished, Vec<u8>)> {
        let mut capture = self.start(launch, stdin, None)?;
        let mut stdout = Log::default();
        let copied = io::copy(&mut capture, &mut stdout);
        let finished = capture.finish()?;
        copied?;
        Ok((finished, stdout.into_bytes()))
    }
}

impl Capture<'_> {
    /// Waits for the end, discarding any output not yet read.
    pub fn finish(mut self) -> Result<Finished> {
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        while self.pump(&mut [0; 8 << 10])? > 0 {}
        while self.take_stderr()? {}
        let mut execution = self.ended.expect("output ends only after the program");
        if self.written > self.output_limit {
            execution.stopped = Some(Stop::Output);
        }
        let used = [self.stdout, self.stderr].map(OutputPipe::into_ends);
        self.running.fds.close_later(used.into_iter().flatten());
        Ok(Finished {
            execution,
            stderr: self.log.into_bytes(),
        })
    }

    fn pump(&mut self, buffer: &mut [u8]) -> Result<usize> {
        loop {
            let has_output = self.ended.is_some() || self.wait()?;
            if self.written > self.output_limit && self.ended.is_some() {
                return Ok(0);
            }
            if !has_output {
                continue;
            }
            match self.stdout.read(buffer)? {
                0 if self.ended.is_none() => {}
                count => return self.count(count).map(|()| count),
            }
        }
    }

    /// Sleeps until something happens, handles stderr and exit, and says if stdout has data.
    fn wait(&mut self) -> Result<bool> {
        let fds = [
            self.running.as_fd(),
            self.stdout.as_fd(),
            self.stderr.as_fd(),
        ];
        let mut fds = fds.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        self.running.wait_for(&mut fds)?;
        let [ended, has_output, has_errors] = fds.map(|fd| !fd.revents().is_empty());
        if has_errors {
            self.take_stderr()?;
        }
        if ended {
            self.ended = Some(self.running.reap()?);
        }
        Ok(has_output)
    }

    /// Logs some of what is on stderr now, and says if there was any.
    pub(super) fn take_stderr(&mut self) -> io::Result<bool> {
        let mut buffer = [0; 16 << 10];
        let count = self.stderr.read(&mut buffer)?;
        self.log.write_all(&buffer[..count])?;
        self.echo.inspect(|echo| echo(&buffer[..count]));
        Ok(count > 0)
    }

    fn count(&mut self, count: usize) -> Result<()> {
        let before = self.written;
        self.written += count as u64;
        let crosses = |mark| before <= mark && self.written > mark;
        if crosses(CHUNK as u64) {
            platform::enlarge_pipe(self.stdout.as_fd());
        }
        if crosses(self.output_limit) {
            self.running.kill()?;
        }
        Ok(())
    }
}

impl Read for Capture<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            return Ok(0);
        }
        self.pump(buffer).map_err(|failure| {
            self.failure = Some(failure);
            ErrorKind::Other.into()
        })
    }
}
