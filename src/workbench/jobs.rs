//! Jobs on other threads, and the updates that they send to the workbench's.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::bench::Request;
use super::checking::Check;
use super::document::Document;
use super::loaded::Loaded;
use super::results::Mark;
use super::state::{Message, Stress};
use super::texts::Texts;
use crate::cancel::Cancel;
use crate::event::Event;
use crate::import::Task;
use crate::ops::board::Saved;
use crate::ops::debug::Debuggee;
use crate::ops::edit::Edit;
use crate::path::UserPath;
use crate::results::{CaseResult, Explanation};

/// What a job has to tell. It is ignored if the job has been cancelled since.
pub struct Update {
    pub(super) cancel: Cancel,
    pub(super) kind: Box<Kind>,
}

pub enum Kind {
    /// The sources as they now are, and the one that was just saved.
    Sources(Vec<Saved>, Option<Saved>),
    Marks(BTreeMap<UserPath, Mark>),
    /// The open file and its problem, or why they cannot be read.
    Loaded(Result<Arc<Loaded>>),
    Outdated,
    Task(Box<Task>),
    Message(Message),
    Request(Request),
    Activity(String),
    Judging(Event),
    Case(CaseResult, Option<Texts>),
    /// These four are for the case with this name.
    SubTest(String, Texts),
    Prints(String, Document),
    Crash(String, Explanation),
    SoundOutput(String, Accept),
    /// A solution has gone to its site.
    Submitted(Arc<Loaded>),
    /// It was offered to cph-submit, which did not ask for it.
    NoExtension,
    Stressed(Stress),
    Checked(Check),
    /// A job has found a case for the solution in `file`. With no `edit`, it was there already.
    Saved {
        file: UserPath,
        case: String,
        edit: Option<Result<Edit>>,
        is_from_stress: bool,
    },
    Debuggee(Debuggee),
    Done(Result<()>),
}

/// What to make of an output.
#[derive(Clone, Copy, PartialEq)]
pub enum Accept {
    AsTheAnswer,
    AsAnotherAnswer,
}

/// Sends updates, which count only until `cancel` is raised.
#[derive(Clone)]
pub struct Sender {
    deliver: Arc<dyn Fn(Update) + Send + Sync>,
    pub cancel: Cancel,
    /// How many jobs have processes or files to clean up.
    workers: Arc<AtomicUsize>,
}

/// Dropping it cancels the job.
pub struct Job(Cancel);

impl Sender {
    pub fn new(deliver: impl Fn(Update) + Send + Sync + 'static) -> Self {
        Self {
            deliver: Arc::new(deliver),
            cancel: Cancel::default(),
            workers: Arc::default(),
        }
    }

    pub fn send(&self, kind: Kind) {
        let (cancel, kind) = (self.cancel.clone(), Box::new(kind));
        (self.deliver)(Update { cancel, kind });
    }

    /// The job is cancelled only by [`Self::close`].
    pub fn spawn_lasting(&self, job: impl FnOnce(&Self) + Send + 'static) {
        let sender = self.clone();
        thread::spawn(move || job(&sender));
    }

    pub fn spawn(&self, job: impl FnOnce(&Self) + Send + 'static) -> Job {
        let mut sender = self.clone();
        sender.cancel = self.cancel.child();
        sender.spawn_lasting(job);
        Job(sender.cancel)
    }

    /// Like [`Self::spawn`], for a job that [`Self::close`] waits for.
    pub fn spawn_worker(&self, job: impl FnOnce(&Self) + Send + 'static) -> Job {
        self.workers.fetch_add(1, Ordering::SeqCst);
        self.spawn(move |sender| {
            job(sender);
            sender.workers.fetch_sub(1, Ordering::SeqCst);
        })
    }

    /// Cancels every job, and gives them a moment to end their processes and remove their files.
    pub fn close(&self) {
        self.cancel.raise();
        let deadline = Instant::now() + Duration::from_secs(2);
        while self.workers.load(Ordering::SeqCst) > 0 && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.0.raise();
    }
}
