//! Reads a text from stdin, which may be a person pasting at a terminal.

use std::io::{self, IsTerminal, Read, Write};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags};
use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr};

use super::App;
use crate::cancel::Cancel;
use crate::ops::run::Stdin;
use crate::report;

impl Stdin for App {
    fn is_terminal(&self) -> bool {
        io::stdin().is_terminal()
    }

    fn read(&self, what: &str) -> Result<Vec<u8>> {
        if self.is_terminal() {
            return ask(what, &self.cancel);
        }
        let mut bytes = Vec::new();
        io::stdin()
            .read_to_end(&mut bytes)
            .context("cannot read stdin")?;
        Ok(bytes)
    }
}

fn ask(what: &str, cancel: &Cancel) -> Result<Vec<u8>> {
    // A terminal that edits lines silently cuts them at 4,095 bytes, so the editing is done here.
    let cooked = tcgetattr(io::stdin())?;
    let mut raw = cooked.clone();
    raw.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
    raw.special_codes[SpecialCodeIndex::VMIN] = 1;
    tcsetattr(io::stdin(), OptionalActions::Now, &raw)?;
    report::remark(format!("Paste {what}, then press Ctrl-D."));
    let text = read_keys(cancel);
    tcsetattr(io::stdin(), OptionalActions::Now, &cooked)?;
    text
}

fn read_keys(cancel: &Cancel) -> Result<Vec<u8>> {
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
                text.pop_if(|byte| *byte != b'\n')
                    .map_or(b"", |_| b"\x08 \x08")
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
    }
    if text.last().is_some_and(|&last| last != b'\n') {
        report::remark("");
    }
    Ok(text)
}
