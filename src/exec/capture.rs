//! Reads a running program's output, while keeping the ends of its stderr.

use std::io::{self, ErrorKind, PipeReader, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags};

use super::sandbox::Running;
use super::{Execution, Launch, Sandbox, Stop, platform};

/// The size of a pipe's buffer, and so of the most that one read returns.
pub(super) const CHUNK: usize = 64 << 10;

/// A running program. Reading it yields its stdout, which ends when the program does, even if
/// something it started still holds the pipe.
pub struct Capture<'a> {
    running: Running<'a>,
    stdout: Inlet,
    stderr: Inlet,
    log: Log,
    echo: Option<Echo<'a>>,
    written: u64,
    output_limit: u64,
    ended: Option<Execution>,
    /// The failure behind an error that [`Read`] could only report as an `io::Error`.
    failure: Option<anyhow::Error>,
}

/// Is shown a program's stderr as it comes.
pub type Echo<'a> = &'a dyn Fn(&[u8]);

pub struct Finished {
    pub execution: Execution,
    pub stderr: Vec<u8>,
}

impl Sandbox {
    /// Starts a program.
    pub fn start<'a>(
        &'a mut self,
        launch: &Launch,
        stdin: BorrowedFd<'_>,
        echo: Option<Echo<'a>>,
    ) -> Result<Capture<'a>> {
        let (stdout, stderr) = (self.stock.inlet()?, self.stock.inlet()?);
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

    /// Runs a program to its end, and returns the ends of its stdout too.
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
        let spent = [self.stdout, self.stderr].map(Inlet::into_ends);
        self.running.stock.retire(spent.into_iter().flatten());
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

    /// Sleeps until something happens, attends to all but stdout, and says if that has data.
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

    fn take_stderr(&mut self) -> io::Result<bool> {
        self.stderr.copy_to(&mut self.log, self.echo)
    }

    fn count(&mut self, count: usize) -> Result<()> {
        let before = self.written;
        self.written += count as u64;
        let crosses = |mark| before <= mark && self.written > mark;
        if crosses(CHUNK as u64) {
            platform::enlarge_pipe(self.stdout.as_fd());
        }
        if crosses(self.output_limit) {
            self.running.dismiss()?;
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

/// A pipe from a program to the judge. The judge holds the write end open too, so the pipe wakes
/// it for data alone, and the helper's report is the only sign of the end.
pub(super) struct Inlet {
    reader: PipeReader,
    writer: io::PipeWriter,
}

impl Inlet {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok(Self { reader, writer })
    }

    pub fn write_end(&self) -> BorrowedFd<'_> {
        self.writer.as_fd()
    }

    fn into_ends(self) -> [OwnedFd; 2] {
        [self.reader.into(), self.writer.into()]
    }

    /// Takes what is there now, which may be nothing.
    pub fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        match (&self.reader).read(buffer) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(0),
            result => result,
        }
    }

    /// Moves some of what is there now to `log`, and says if there was any.
    pub fn copy_to(&self, log: &mut Log, echo: Option<Echo<'_>>) -> io::Result<bool> {
        let mut buffer = [0; 16 << 10];
        let count = self.read(&mut buffer)?;
        log.write_all(&buffer[..count])?;
        echo.inspect(|echo| echo(&buffer[..count]));
        Ok(count > 0)
    }
}

impl AsFd for Inlet {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }
}

/// Keeps the start and the end of any amount of text: a report's cause may be at either.
#[derive(Default)]
pub struct Log {
    bytes: Vec<u8>,
    cut: bool,
}

impl Log {
    const KEPT: usize = 32 << 10;

    pub fn into_bytes(mut self) -> Vec<u8> {
        if self.cut {
            self.bytes.splice(Self::KEPT..Self::KEPT, "\n…\n".bytes());
        }
        self.bytes
    }
}

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() > 4 * Self::KEPT {
            self.bytes.drain(Self::KEPT..self.bytes.len() - Self::KEPT);
            self.cut = true;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
