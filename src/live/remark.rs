//! A line for the user, below the panes.

use crate::event::Event;
use crate::report;

/// A word to the user, which stays until their next key or save.
pub struct Remark {
    pub tone: Tone,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    Good,
    Bad,
}

impl Remark {
    pub fn plain(text: impl Into<String>) -> Self {
        let (tone, text) = (Tone::Plain, text.into());
        Self { tone, text }
    }

    pub fn of_outcome(is_good: bool, text: String) -> Self {
        let tone = if is_good { Tone::Good } else { Tone::Bad };
        Self { tone, text }
    }

    pub fn error(error: &anyhow::Error) -> Self {
        Self::of_outcome(false, format!("{error:#}"))
    }

    pub fn of_event(event: Event) -> Option<Self> {
        match event {
            Event::Notice { message } => Some(Self::plain(message)),
            Event::Error { message } => Some(Self::of_outcome(false, message)),
            Event::Progress(activity) => Some(Self::plain(report::doing(&activity))),
            _ => None,
        }
    }
}
