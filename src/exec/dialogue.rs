//! Two programs talking through the judge, which relays and records what they say.
//!
//! A program sees the end of its input only after the other has been reaped, and its writes never
//! fail. So one's exit is recorded before it can cause the other's, and their order is reliable.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Write};
use std::os::fd::AsFd;

use anyhow::Result;
use rustix::event::{PollFd, PollFlags};

use super::capture::Capture;
use super::pipe::{CHUNK, Echo};
use super::{Execution, Finished, Launch, Sandbox};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    Solution,
    Interactor,
}

pub struct Dialogue {
    pub solution: Finished,
    pub interactor: Finished,
    pub ended_first: Speaker,
    pub transcript: Transcript,
}

/// The last lines of a dialogue.
#[derive(Debug, Default)]
pub struct Transcript {
    pub lines: VecDeque<(Speaker, Vec<u8>)>,
    pub omitted: usize,
    mid_line: bool,
}

impl Transcript {
    const LINES: usize = 20;
    const WIDTH: usize = 200;

    fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !self.mid_line || self.lines.back().is_none_or(|line| line.0 != speaker) {
                self.lines.push_back((speaker, Vec::new()));
            }
            if self.lines.len() > Self::LINES {
                self.lines.pop_front();
                self.omitted += 1;
            }
            let text = piece.strip_suffix(b"\n").unwrap_or(piece);
            self.mid_line = text.len() == piece.len();
            let (_, line) = self.lines.back_mut().expect("pushed above");
            line.extend(text.iter().take(Self::WIDTH - line.len()));
        }
    }
}

/// One of the two programs.
struct Peer<'a> {
    speaker: Speaker,
    capture: Capture<'a>,
    stdin: Option<PipeWriter>,
    /// Held so that writing to a peer that has closed its input is no error.
    _stdin_reader: PipeReader,
    /// Written by this peer, and not yet passed on.
    pending: Vec<u8>,
    echo_stdout: Option<Echo<'a>>,
}

impl<'a> Peer<'a> {
    fn start(
        speaker: Speaker,
        (sandbox, launch): (&'a mut Sandbox, &Launch),
        echo: Option<[Echo<'a>; 2]>,
    ) -> Result<Self> {
        let (reader, stdin) = io::pipe()?;
        rustix::io::ioctl_fionbio(&stdin, true)?;
        Ok(Self {
            speaker,
            capture: sandbox.start(launch, reader.as_fd(), echo.map(|[_, stderr]| stderr))?,
            stdin: Some(stdin),
            _stdin_reader: reader,
            pending: Vec::new(),
            echo_stdout: echo.map(|[stdout, _]| stdout),
        })
    }

    fn alive(&self) -> bool {
        self.capture.ended.is_none()
    }

    /// What to wait for: this peer's end, its stderr, and its stdout or room to pass that on.
    fn interests<'b>(&'b self, other: &'b Self) -> [PollFd<'b>; 3] {
        let alive = if self.alive() {
            PollFlags::IN
        } else {
            PollFlags::empty()
        };
        let relay = match &other.stdin {
            Some(stdin) if !self.pending.is_empty() => PollFd::new(stdin, PollFlags::OUT),
            _ => PollFd::new(&self.capture.stdout, PollFlags::IN),
        };
        [
            PollFd::new(&self.capture.running, alive),
            PollFd::new(&self.capture.stderr, PollFlags::IN),
            relay,
        ]
    }

    /// Passes on as much as `other` will take now, and its end of file when that is due.
    fn relay(&mut self, other: &mut Self, buffer: &mut [u8], log: &mut Transcript) -> Result<()> {
        loop {
            if self.pending.is_empty() {
                let count = self.capture.stdout.read(buffer)?;
                if count == 0 && !self.alive() {
                    other.stdin = None;
                }
                if count == 0 {
                    return Ok(());
                }
                self.echo_stdout.inspect(|echo| echo(&buffer[..count]));
                log.record(self.speaker, &buffer[..count]);
                self.pending.extend(&buffer[..count]);
                self.capture.written += count as u64;
                if self.capture.written > self.capture.output_limit {
                    self.capture.running.kill()?;
                }
            }
            let written = match other.stdin.as_ref().filter(|_| other.alive()) {
                Some(mut stdin) => stdin.write(&self.pending),
                None => Ok(self.pending.len()),
            };
            match written {
                Ok(count) => _ = self.pending.drain(..count),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(()),
                Err(error) => return Err(error.into()),
            }
            if self.alive() {
                return Ok(());
            }
        }
    }
}

/// Runs both programs to their ends. The solution is killed if the interactor ends first and
/// `accepted` is false of it. `echo` is shown the solution's `[stdout, stderr]` as they come.
pub fn converse(
    solution: (&mut Sandbox, &Launch),
    interactor: (&mut Sandbox, &Launch),
    accepted: impl Fn(&Execution) -> bool,
    echo: Option<[Echo<'_>; 2]>,
) -> Result<Dialogue> {
    let mut interactor = Peer::start(Speaker::Interactor, interactor, None)?;
    let mut solution = Peer::start(Speaker::Solution, solution, echo)?;
    let mut transcript = Transcript::default();
    let mut ended_first = None;
    let mut buffer = vec![0; CHUNK];
    while solution.alive() || interactor.alive() {
        let mut fds = [
            interactor.interests(&solution),
            solution.interests(&interactor),
        ];
        solution.capture.running.wait_for(fds.as_flattened_mut())?;
        let events = fds.map(|fds| fds.map(|fd| !fd.revents().is_empty()));
        for (peer, [ended, has_errors, _]) in
            [&mut interactor, &mut solution].into_iter().zip(events)
        {
            if has_errors {
                peer.capture.take_stderr()?;
            }
            if ended {
                peer.capture.ended = Some(peer.capture.running.reap()?);
                ended_first.get_or_insert(peer.speaker);
            }
        }
        if solution.alive() && interactor.capture.ended.is_some_and(|end| !accepted(&end)) {
            solution.capture.running.kill()?;
        }
        interactor.relay(&mut solution, &mut buffer, &mut transcript)?;
        solution.relay(&mut interactor, &mut buffer, &mut transcript)?;
    }
    Ok(Dialogue {
        solution: solution.capture.finish()?,
        interactor: interactor.capture.finish()?,
        ended_first: ended_first.expect("both have ended"),
        transcript,
    })
}
