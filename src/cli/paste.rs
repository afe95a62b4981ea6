//! Reads a text from stdin, which may be a person pasting at a terminal.

use std::io::{self, IsTerminal, Read, Write};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::FileType;
use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr};

use super::App;
use crate::cancel::Cancel;
use crate::ops::Stdin;
use crate::{report, text};

impl Stdin for App {
    fn is_terminal(&self) -> bool {
        io::stdin().is_terminal()
    }

    fn read(&self, what: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if self.is_terminal() {
            let prompt = format!("Paste {what}, then press Ctrl-D.");
            let take = &mut |line: &[u8]| bytes.write_all(line);
            return ask(&prompt, &self.cancel, take).map(|()| bytes);
        }
        io::stdin()
            .read_to_end(&mut bytes)
            .context("cannot read stdin")?;
        Ok(bytes)
    }

    /// A pipe whose writer closes it at once is as good as a file.
    fn is_open(&self) -> bool {
        const MOMENT: Timespec = Timespec {
            tv_sec: 0,
            tv_nsec: 100_000_000,
        };
        let stdin = io::stdin();
        let kind = rustix::fs::fstat(&stdin).map(|it| FileType::from_raw_mode(it.st_mode));
        let hangs_up = || {
            poll(
                &mut [PollFd::new(&stdin, PollFlags::empty())],
                Some(&MOMENT),
            )
            .is_ok_and(|count| count > 0)
        };
        self.is_terminal() || matches!(kind, Ok(FileType::Fifo | FileType::Socket)) && !hangs_up()
    }

    fn relay(&self, stop: &Cancel, take: Take<'_>) -> Result<()> {
        if self.is_terminal() {
            return ask("Type or paste the input. Ctrl-D ends it.", stop, take);
        }
        let (stdin, mut buffer) = (io::stdin(), vec![0; 64 << 10]);
        for is_first in std::iter::once(true).chain(std::iter::repeat(false)) {
            stop.wait_for(&mut [PollFd::new(&stdin, PollFlags::IN)])?;
            let count = rustix::io::read(&stdin, &mut buffer[..])?;
            match &buffer[..count] {
                [] => break,
                // No testing tool writes that, so this is a file on its way, and can be waited for.
                head if is_first && text::utf16_order(head).is_some() => {
                    return Ok(take(&text::decode(&[head, &self.read("")?].concat())?)?);
                }
                bytes => take(bytes)?,
            }
        }
        Ok(())
    }
}

type Take<'a> = &'a mut dyn FnMut(&[u8]) -> io::Result<()>;

/// Hands over each line as it is ended.
fn ask(prompt: &str, cancel: &Cancel, take: Take<'_>) -> Result<()> {
    // A terminal that edits lines silently cuts them at 4,095 bytes, so the editing is done here.
    let cooked = tcgetattr(io::stdin())?;
    let mut raw = cooked.clone();
    raw.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
    raw.special_codes[SpecialCodeIndex::VMIN] = 1;
    tcsetattr(io::stdin(), OptionalActions::Now, &raw)?;
    report::remark(prompt);
    let text = read_keys(cancel, take);
    tcsetattr(io::stdin(), OptionalActions::Now, &cooked)?;
    text
}

fn read_keys(cancel: &Cancel, take: Take<'_>) -> Result<()> {
    const CTRL_D: u8 = 4;
    const BACKSPACES: [u8; 2] = [8, 127];
    let (stdin, mut text) = (io::stdin(), Vec::new());
    loop {
        cancel.wait_for(&mut [PollFd::new(&stdin, PollFlags::IN)])?;
        // One key at a time, since what follows Ctrl-D is for the next question.
        let mut key = [0];
        let echo: &[u8] = match (rustix::io::read(&stdin, &mut key)?, key[0]) {
            // Ctrl-D typed ahead, while the terminal still edited lines, arrives as a zero.
            (0, _) | (_, CTRL_D | 0) => break,
            (_, key) if BACKSPACES.contains(&key) => {
                let is_continuation = |byte: &mut u8| *byte & 0xc0 == 0x80;
                while text.pop_if(is_continuation).is_some() {}
                text.pop().map_or(b"", |_| b"\x08 \x08")
            }
            (_, byte) => {
                text.push(byte);
                if byte.is_ascii_control() && !byte.is_ascii_whitespace() {
                    b"?"
                } else {
                    &key
                }
            }
        };
        _ = io::stderr().write_all(echo);
        if text.ends_with(b"\n") {
            take(&std::mem::take(&mut text))?;
        }
    }
    if !text.is_empty() {
        report::remark("");
    }
    Ok(take(&text)?)
}
