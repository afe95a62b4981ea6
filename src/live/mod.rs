//! The live screen: the second front end.
//!
//! One thread owns the [`Screen`] and changes it only in answer to a [`Message`]: a key, a save, a
//! problem from the browser, or an event of the work in hand. All that takes time is a job on
//! another thread.

mod actions;
mod arrivals;
mod control;
mod dialog;
mod document;
mod draw;
mod editing;
mod jobs;
mod keys;
mod news;
mod remark;
mod round;
mod screen;
mod terminal;
mod work;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use self::control::Live;
use self::jobs::Mailbox;
use self::terminal::Terminal;
use crate::ops::Invocation;

pub struct Options {
    /// `PROBLEM`, `FILE`, both, or neither.
    pub targets: Vec<PathBuf>,
    /// Of new solutions.
    pub language: Option<String>,
    pub editor: Option<String>,
    pub ports: Vec<u16>,
}

#[derive(Clone, Copy)]
pub enum Ending {
    Quit,
    Interrupted,
}

pub fn run(invocation: &Invocation, options: Options) -> Result<Ending> {
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "the live screen needs a terminal: without one, use `arbiter judge FILE --watch`"
    );
    let mailbox = Mailbox::new();
    let mut live = Live::start(invocation, options, mailbox.post())?;
    let ending = Terminal::take(mailbox.post()).and_then(|it| serve(&mut live, it, &mailbox));
    drop(live);
    mailbox.close();
    ending
}

fn serve(live: &mut Live, mut terminal: Terminal, mailbox: &Mailbox) -> Result<Ending> {
    const TICK: Duration = Duration::from_secs(1);
    // Enough that a flood of quick cases is not drawn one by one, and no more.
    const MOST_BETWEEN_FRAMES: usize = 64;
    let mut has_changed = true;
    // A terminal that has been closed stops being one.
    while io::stdin().is_terminal() {
        if has_changed {
            terminal.draw(&mut live.screen)?;
        }
        has_changed = false;
        for message in mailbox.receive(TICK).take(MOST_BETWEEN_FRAMES) {
            has_changed = true;
            live.handle(message, &mut terminal);
            if let Some(ending) = live.ending {
                return Ok(ending);
            }
        }
        has_changed |= live.tick();
    }
    Ok(Ending::Interrupted)
}
