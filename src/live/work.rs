//! The operations that the screen runs as jobs, and what they report.

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail};
use tempfile::TempDir;

use super::document::Document;
use super::jobs::{Job, Message, Post};
use super::screen::Remark;
use crate::event::{CaseFiles, Event, Sink};
use crate::ops::debug::Debugger;
use crate::ops::follow::Loaded;
use crate::ops::{Context, Selection, judge, practice, run, stress};
use crate::results::CaseResult;
use crate::verdict::Verdict;
use crate::workspace::{Checker, Plan};

pub enum News {
    Judging(Box<Event>),
    /// An event of work that says nothing about the cases in the list.
    Aside(Box<Event>),
    Case(Box<(CaseResult, Option<Texts>)>),
    Debugger(Box<Debugger>),
    Done(Result<()>),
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
    _folder: Arc<TempDir>,
}

pub enum Work {
    /// These cases of the loaded plan, in this order.
    Judge(Plan),
    Stress,
    /// The debugger, on the case of this name.
    Debug(String),
}

impl Work {
    pub fn start(self, post: &Post, loaded: &Arc<Loaded>) -> Job {
        let loaded = Arc::clone(loaded);
        let news = match self {
            Self::Judge(_) => News::Judging,
            Self::Stress | Self::Debug(_) => News::Aside,
        };
        post.spawn_busy(move |post| {
            let sink = |event| post.send(Message::Work(news(Box::new(event))));
            loaded.session.run(&sink, &post.cancel, |cx| {
                let last = self.run(cx, loaded.selection.clone(), post);
                post.send(Message::Work(
                    last.unwrap_or_else(|error| News::Done(Err(error))),
                ));
            });
        })
    }

    fn run(self, cx: Context<'_>, selection: Selection, post: &Post) -> Result<News> {
        match self {
            Self::Judge(plan) => judge(cx, selection, plan, post)?,
            Self::Stress => {
                let request = stress::Request {
                    selection,
                    saves: true,
                    ..stress::Request::default()
                };
                request.run(cx)?;
            }
            Self::Debug(case) => {
                let cases = vec![case];
                let request = run::Request {
                    selection: Selection { cases, ..selection },
                    stdin: &NoStdin,
                };
                let debugger = Debugger::prepare(cx, &request)?;
                return Ok(News::Debugger(
                    debugger.context("it does not compile")?.into(),
                ));
            }
        }
        Ok(News::Done(Ok(())))
    }
}

/// To the practice contest. All that is heard of it is remarks, whatever is on screen by then.
pub fn submit(post: &Post, loaded: &Arc<Loaded>) -> Job {
    let loaded = Arc::clone(loaded);
    post.spawn_busy(move |post| {
        let say = |remark| post.send(Message::Remark(remark));
        let sink = |event| Remark::of_event(event).into_iter().for_each(say);
        let file = &loaded.plan.solutions[0].source.path;
        let judged =
            (loaded.session).run(&sink, &post.cancel, |cx| practice::submit(cx, file, None));
        say(match judged {
            Ok(judged) => {
                let text = format!("{}: {}", file.name(), judged.in_words());
                Remark::of_outcome(judged.is_accepted(), text)
            }
            Err(error) => Remark::error(&error),
        });
    })
}

/// Each case's texts are indexed and marked here, so that the screen's thread never waits for it.
fn judge(cx: Context<'_>, selection: Selection, plan: Plan, post: &Post) -> Result<()> {
    let folder =
        Arc::new(TempDir::with_prefix("arbiter-live-").context("cannot keep the outputs")?);
    let sink: &dyn Sink = &|event| match event {
        Event::Case {
            index,
            result,
            files,
            ..
        } => {
            let read = |files| Texts::read(files, &folder, &plan, index, &result);
            let texts = files
                .map(read)
                .and_then(|it| it.inspect_err(|error| cx.error(error)).ok());
            post.send(Message::Work(News::Case(Box::new((result, texts)))));
        }
        event => cx.send(event),
    };
    let request = judge::Request {
        selection,
        keep: Some(cx.path(folder.path())),
        ..judge::Request::default()
    };
    request
        .judge(Context { sink, ..cx }, std::slice::from_ref(&plan))
        .map(drop)
}

impl Texts {
    fn read(
        files: CaseFiles,
        folder: &Arc<TempDir>,
        plan: &Plan,
        index: usize,
        result: &CaseResult,
    ) -> Result<Self> {
        let mut answer = files.answer.as_deref().map(Document::of_file).transpose()?;
        let mut output = Document::of_file(&files.output)?;
        let checker = &plan.problem.check_of(&plan.cases[index]).checker;
        if let (Verdict::Wa, Checker::Compare(rules)) = (result.verdict, checker)
            && let Some((answer, file)) = answer.as_mut().zip(files.answer)
            && !plan.problem.is_interactive()
        {
            let open = |path| File::open(path).map(|it| BufReader::with_capacity(64 << 10, it));
            [answer.marks, output.marks] = rules.marks(open(&file)?, open(&files.output)?)?;
        }
        let transcript = result
            .evidence
            .as_ref()
            .map(|it| &it.transcript)
            .filter(|it| !it.is_empty());
        Ok(Self {
            transcript: transcript.map(|lines| Document::of_lines(lines)),
            input: Document::of_file(&files.input)?,
            answer,
            output,
            stderr: Document::of_file(&files.stderr)?,
            output_file: files.output,
            _folder: Arc::clone(folder),
        })
    }
}

/// The screen always names a case.
struct NoStdin;

impl run::Stdin for NoStdin {
    fn is_terminal(&self) -> bool {
        false
    }

    fn read(&self, what: &str) -> Result<Vec<u8>> {
        bail!("there is no case to take {what} from")
    }
}
