//! Takes over the terminal, and gives it back: at the end, on a panic, for a suspend, and for as
//! long as an editor or a debugger needs it.

use std::io::{self, BufWriter, Stdout};
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
    Event as Input, MouseEventKind,
};
use ratatui::crossterm::terminal::{
    Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use ratatui::crossterm::{cursor, execute, style};
use ratatui::style::Color;
use rustix::io::ioctl_fionread;
use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::draw;
use super::jobs::{Message, Post};
use super::screen::Screen;

/// Never dropped, as that would complain to a terminal that may be gone.
type Canvas = ManuallyDrop<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>>;

pub struct Terminal {
    canvas: Canvas,
    has_colour: bool,
    post: Post,
    /// The thread that reads keys, which ends when the terminal is lent.
    keyboard: Option<JoinHandle<()>>,
    is_lent: Arc<AtomicBool>,
}

impl Terminal {
    pub fn take(post: Post) -> Result<Self> {
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            leave();
            report_panic(panic);
        }));
        let choice = anstream::AutoStream::choice(&io::stdout());
        // Left to itself under `NO_COLOR`, crossterm resets bold and reverse with every colour.
        style::force_color_output(true);
        let mut terminal = Self {
            canvas: canvas()?,
            has_colour: choice != anstream::ColorChoice::Never,
            post,
            keyboard: None,
            is_lent: Arc::default(),
        };
        terminal.hear_signals()?;
        terminal.enter()?;
        Ok(terminal)
    }

    pub fn draw(&mut self, screen: &mut Screen) -> Result<()> {
        let drawn = self.canvas.draw(|frame| {
            draw::screen(frame.buffer_mut(), screen);
            if !self.has_colour {
                (frame.buffer_mut().content.iter_mut()).for_each(|cell| cell.fg = Color::Reset);
            }
        });
        drawn.map(drop).context("cannot draw on the terminal")
    }

    /// Runs `guest` on the terminal as the shell left it.
    pub fn lend<T>(&mut self, guest: impl FnOnce() -> Result<T>) -> Result<T> {
        self.is_lent.store(true, Ordering::Relaxed);
        self.keyboard.take().map(JoinHandle::join);
        leave();
        let outcome = guest();
        self.enter().and(outcome)
    }

    fn enter(&mut self) -> Result<()> {
        enable_raw_mode().context("cannot set up the terminal")?;
        execute!(
            io::stdout(),
            EnterAlternateScreen,
            Clear(ClearType::All),
            EnableBracketedPaste,
            EnableMouseCapture
        )?;
        // A new one knows nothing of the last frame, and so draws the next in full.
        drop(std::mem::replace(
            &mut *self.canvas,
            ManuallyDrop::into_inner(canvas()?),
        ));
        self.is_lent.store(false, Ordering::Relaxed);
        let (post, is_lent) = (self.post.clone(), Arc::clone(&self.is_lent));
        self.keyboard = Some(thread::spawn(move || {
            if read_input(&post, &is_lent).is_err() {
                post.send(Message::Interrupt);
            }
        }));
        Ok(())
    }

    fn hear_signals(&self) -> Result<()> {
        let mut signals = Signals::new([SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGTSTP])?;
        let (post, is_lent) = (self.post.clone(), Arc::clone(&self.is_lent));
        thread::spawn(move || {
            for signal in signals.forever() {
                match (signal, is_lent.load(Ordering::Relaxed)) {
                    // The keys behind these were pressed for the guest.
                    (SIGINT | SIGQUIT, true) => {}
                    (SIGTSTP, true) => _ = emulate_default_handler(signal),
                    (SIGTSTP, false) => post.send(Message::Suspend),
                    _ => post.send(Message::Interrupt),
                }
            }
        });
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.is_lent.store(true, Ordering::Relaxed);
        leave();
    }
}

fn canvas() -> Result<Canvas> {
    let backend = CrosstermBackend::new(BufWriter::new(io::stdout()));
    let canvas = ratatui::Terminal::new(backend).context("cannot measure the terminal")?;
    Ok(ManuallyDrop::new(canvas))
}

fn leave() {
    _ = execute!(
        io::stdout(),
        DisableMouseCapture,
        DisableBracketedPaste,
        LeaveAlternateScreen,
        cursor::Show
    );
    _ = disable_raw_mode();
}

fn read_input(post: &Post, is_lent: &AtomicBool) -> io::Result<()> {
    const GLANCE: Duration = Duration::from_millis(100);
    while !is_lent.load(Ordering::Relaxed) {
        if !event::poll(Duration::ZERO)? && ioctl_fionread(io::stdin())? > 0 {
            // crossterm reads 1 KiB each time the terminal wakes it, and leaves the rest for the next
            // time. Setting the terminal's modes, even to what they are, wakes it.
            tcsetattr(io::stdin(), OptionalActions::Now, &tcgetattr(io::stdin())?)?;
        }
        if event::poll(GLANCE)? {
            match event::read()? {
                Input::Mouse(mouse) if mouse.kind == MouseEventKind::Moved => {}
                input => post.send(Message::Input(input)),
            }
        }
    }
    Ok(())
}
