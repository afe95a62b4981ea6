//! What the job in hand reports to the screen.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use tempfile::TempDir;

use super::document::Document;
use crate::event::Event;
use crate::ops::debug::Debugger;
use crate::ops::edit::Edit;
use crate::path::UserPath;
use crate::results::CaseResult;

pub enum News {
    Judging(Box<Event>),
    /// An event of work that says nothing about the cases in the list.
    Aside(Box<Event>),
    Case(Box<(CaseResult, Option<Texts>)>),
    /// For the case of this name.
    Prints(String, Box<Prints>),
    Debugger(Box<Debugger>),
    Done(Result<()>),
}

/// A case that a job has found for the solution in `file`.
pub struct Kept {
    pub file: UserPath,
    pub case: String,
    /// `None` if the case was there already.
    pub edit: Option<Result<Edit>>,
    /// The job's last notice, such as that the input rests on guessed bounds.
    pub caveat: Option<String>,
}

/// The whole texts of one run.
pub struct Texts {
    pub input: Document,
    pub answer: Option<Document>,
    pub output: Document,
    pub stderr: Document,
    /// The end of a dialogue that failed.
    pub transcript: Option<Document>,
    pub output_file: PathBuf,
    /// The documents are read from it, for as long as they are shown.
    pub _folder: Arc<TempDir>,
}

/// What a local build prints, in which debug macros are on.
pub struct Prints {
    pub document: Document,
    pub _folder: Option<TempDir>,
}

impl Prints {
    pub fn of_lines(lines: &[String]) -> Self {
        Self {
            document: Document::of_lines(lines),
            _folder: None,
        }
    }
}
