//! Work on other threads, and the one queue by which it reports to the screen's.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use ratatui::crossterm::event::Event as Input;

use super::news::{Kept, News};
use super::remark::Remark;
use super::round::Mark;
use crate::cancel::Cancel;
use crate::import::Task;
use crate::ops::follow::{Saved, Turn};
use crate::path::UserPath;

pub enum Message {
    Input(Input),
    Interrupt,
    Suspend,
    /// The sources as they now are, and the one that was just saved.
    Sources(Vec<Saved>, Option<Saved>),
    Recalled(BTreeMap<UserPath, Mark>),
    Turn(Turn),
    Work(News),
    Kept(Box<Kept>),
    Task(Box<Task>),
    Remark(Remark),
    /// A control sequence for the terminal, such as one that sets the clipboard.
    Sequence(String),
}

pub struct Mailbox {
    post: Post,
    receiver: Receiver<(Cancel, Message)>,
    /// Each job that has something to clear up holds a share.
    busy: Arc<()>,
}

/// A way to send messages, which count only until `cancel` is raised.
#[derive(Clone)]
pub struct Post {
    sender: Sender<(Cancel, Message)>,
    pub cancel: Cancel,
    busy: Weak<()>,
}

/// Dropping it cancels the job, and nothing more is heard of it.
pub struct Job(Cancel);

impl Mailbox {
    pub fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        let busy = Arc::default();
        let post = Post {
            sender,
            cancel: Cancel::default(),
            busy: Arc::downgrade(&busy),
        };
        Self {
            post,
            receiver,
            busy,
        }
    }

    pub fn post(&self) -> Post {
        self.post.clone()
    }

    /// Waits a while for one message, and adds those that are there already.
    pub fn receive(&self, patience: Duration) -> impl Iterator<Item = Message> {
        let first = self.receiver.recv_timeout(patience).into_iter();
        (first.chain(self.receiver.try_iter()))
            .filter_map(|(cancel, message)| (!cancel.is_raised()).then_some(message))
    }

    /// Cancels every job, and gives them a moment to end their processes and remove their files.
    pub fn close(self) {
        const GRACE: Duration = Duration::from_secs(2);
        self.post.cancel.raise();
        let started = Instant::now();
        drop(self.receiver);
        while Arc::strong_count(&self.busy) > 1 && started.elapsed() < GRACE {
            thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Post {
    pub fn send(&self, message: Message) {
        _ = self.sender.send((self.cancel.clone(), message));
    }

    pub fn spawn(&self, work: impl FnOnce(&Self) + Send + 'static) -> Job {
        let cancel = self.cancel.child();
        let post = Self {
            cancel: cancel.clone(),
            ..self.clone()
        };
        thread::spawn(move || work(&post));
        Job(cancel)
    }

    /// Like [`Self::spawn`], for work that is waited for at the end.
    pub fn spawn_busy(&self, work: impl FnOnce(&Self) + Send + 'static) -> Job {
        let share = self.busy.upgrade();
        self.spawn(move |post| {
            work(post);
            drop(share);
        })
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.0.raise();
    }
}
