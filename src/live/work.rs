//! The operations that the screen runs as jobs, and what they report.

use std::fs::File;
use std::io::BufReader;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context as _, Result};
use tempfile::TempDir;

use super::document::Document;
use super::jobs::{Job, Message, Post};
use super::news::{Kept, News, Prints, Texts};
use super::remark::Remark;
use super::round::Mark;
use crate::build::{BuildFailure, Profile};
use crate::event::{Activity, CaseFiles, Event, Sink};
use crate::import::{Delivery, Listener};
use crate::judge::Judge;
use crate::ops::debug::Debugger;
use crate::ops::edit::Edit;
use crate::ops::follow::Loaded;
use crate::ops::{
    Context, Invocation, Selection, Session, Stdin, judge, practice, run, stress, sub_test, submit,
};
use crate::path::UserPath;
use crate::report;
use crate::results::{CaseResult, SolutionResult};
use crate::verdict::Verdict;
use crate::workspace::{Checker, Cleaning, Data, Plan};

pub enum Work {
    /// These cases of the loaded plan, in this order.
    Judge(Plan),
    Stress,
    /// Keeps the failing sub-test of the case with this name.
    SubTest(String),
    /// A local build, on the plan's one case.
    Prints(Plan),
    /// For a solution with nothing to run yet. It also readies the compiler for the next save.
    Build(Plan),
    /// The debugger, on this input.
    Debug(Data),
}

impl Work {
    pub fn start(self, post: &Post, loaded: &Arc<Loaded>) -> Job {
        let loaded = Arc::clone(loaded);
        let (is_judging, lasting) = (
            matches!(self, Self::Judge(_) | Self::Build(_)),
            post.clone(),
        );
        post.spawn_busy(move |post| {
            let sink: &dyn Sink = match is_judging {
                true => &|event| post.send(Message::Work(News::Judging(Box::new(event)))),
                false => &aside(&loaded, post, &lasting),
            };
            loaded.session.run(sink, &post.cancel, |cx| {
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
            Self::Prints(plan) => post.send(Message::Work(prints(cx, plan)?)),
            Self::SubTest(case) => sub_test::save(
                cx,
                &Selection {
                    cases: vec![case],
                    ..selection
                },
            )?,
            Self::Build(plan) => build(cx, &plan)?,
            Self::Debug(input) => {
                let request = run::Request {
                    selection,
                    stdin: &input,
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

/// Writing a case changes the problem, which cancels the job, maybe before it has told of the case.
/// So that news goes by `lasting`, which is the screen's own post.
fn aside(loaded: &Loaded, post: &Post, lasting: &Post) -> impl Sink {
    let last_notice = Mutex::new(None);
    move |event| match event {
        Event::Saved { case, written, .. } => {
            let base = &loaded.session.workspace.base;
            let files = written.iter().map(|file| base.join(file));
            lasting.send(Message::Kept(Box::new(Kept {
                file: loaded.source().path.clone(),
                edit: (!written.is_empty()).then(|| Edit::of_new_case(&case, files)),
                caveat: last_notice.lock().unwrap().take(),
                case,
            })));
        }
        // These are on screen already.
        Event::Notice { message } if loaded.notices.contains(&message) => {}
        event => {
            if let Event::Notice { message } = &event {
                *last_notice.lock().unwrap() = message.lines().next().map(str::to_owned);
            }
            post.send(Message::Work(News::Aside(Box::new(event))));
        }
    }
}

/// All that is heard of it is remarks, whatever is on screen by then.
pub fn submit(post: &Post, loaded: &Arc<Loaded>, is_forced: bool) -> Job {
    let loaded = Arc::clone(loaded);
    post.spawn_busy(move |post| {
        let say = |remark| post.send(Message::Remark(remark));
        let sink = |event| match event {
            Event::Progress(Activity::Explaining { .. }) => {}
            event => Remark::of_event(event).into_iter().for_each(say),
        };
        loaded.session.run(&sink, &post.cancel, |cx| {
            let outcome = match loaded.plan.problem.is_in_contest {
                true => submit_to_practice(cx, &loaded),
                false => submit_to_site(cx, &loaded, is_forced, post),
            };
            say(outcome.unwrap_or_else(|error| Remark::error(&error)));
        });
    })
}

fn submit_to_practice(cx: Context<'_>, loaded: &Loaded) -> Result<Remark> {
    let (id, file) = (&loaded.plan.problem.id, &loaded.source().path);
    let history = practice::open(cx.quiet())?.1;
    let letter = history
        .contest(None)?
        .letter(id)
        .context("the contest is over")?;
    let judged = practice::submit(cx, letter.to_string().as_ref(), Some(file))?;
    let text = format!("{}: {}", file.name(), judged.in_words());
    Ok(Remark::of_outcome(judged.is_accepted(), text))
}

fn submit_to_site(cx: Context<'_>, loaded: &Loaded, force: bool, post: &Post) -> Result<Remark> {
    let request = submit::Request {
        selection: loaded.selection.clone(),
        force,
        ..submit::Request::default()
    };
    // Sent from here, it could land in the middle of a frame.
    let tell_terminal = |sequence: &str| {
        post.send(Message::Sequence(sequence.to_owned()));
        true
    };
    let outcome = request.run(cx, &tell_terminal)?;
    Ok(match outcome.submitted {
        Some(it) => Remark::of_outcome(true, report::submission::account(&it)),
        None => {
            let failures = outcome
                .report
                .solutions()
                .map(|it| it.failure("").headline());
            Remark::of_outcome(
                false,
                format!("not submitted: {}", String::from_iter(failures)),
            )
        }
    })
}

/// Finds out how the other files on the board stand, without running any.
pub fn recall(post: &Post, invocation: &Invocation, files: Vec<UserPath>) -> Job {
    let invocation = invocation.clone();
    post.spawn(move |post| {
        if let Ok(session) = Session::open(&invocation, None) {
            let recall =
                |file| Loaded::recall(&session, &file, &post.cancel).map(|it| (file, Mark::of(it)));
            let files = files.into_iter().take_while(|_| !post.cancel.is_raised());
            post.send(Message::Recalled(files.filter_map(recall).collect()));
        }
    })
}

fn build(
    cx: Context<'_>,
    Plan {
        problem,
        solutions,
        profile,
        ..
    }: &Plan,
) -> Result<()> {
    if let Err(failure) = cx
        .runner()
        .build(problem.solution_build(&solutions[0].source, *profile))?
    {
        let verdict = match failure {
            BuildFailure::Rejected(_) => Verdict::Ce,
            BuildFailure::Unsupported(_) => Verdict::Skip,
        };
        let result = SolutionResult::unrun(&solutions[0], verdict, failure.to_string()).into();
        cx.send(Event::Solution {
            problem: problem.id.clone(),
            result,
        });
    }
    Ok(())
}

fn folder_for_texts() -> Result<TempDir> {
    TempDir::with_prefix("arbiter-live-").context("cannot keep the outputs")
}

/// Its verdict is not the site's, and is dropped.
fn prints(cx: Context<'_>, plan: Plan) -> Result<News> {
    let (folder, stderr) = (folder_for_texts()?, OnceLock::new());
    let sink = &|event| {
        if let Event::Case {
            files: Some(files), ..
        } = event
        {
            _ = stderr.set(files.stderr);
        }
    };
    let (keep, case) = (cx.path(folder.path()), plan.cases[0].name.clone());
    let judge = Judge {
        sink,
        keep: Some(&keep),
        ..cx.judge()
    };
    let report = judge.run(&[Plan {
        profile: Profile::Local,
        ..plan
    }])?;
    let why = String::from_iter(report.solutions().map(|it| &*it.message));
    let stderr = stderr
        .get()
        .with_context(|| format!("the local build did not run:\n{why}"))?;
    let prints = Prints {
        document: Document::of_file(stderr)?,
        _folder: Some(folder),
    };
    Ok(News::Prints(case, prints.into()))
}

/// Each case's texts are indexed and marked here, so that the screen's thread never waits for it.
fn judge(cx: Context<'_>, selection: Selection, plan: Plan, post: &Post) -> Result<()> {
    let folder = Arc::new(folder_for_texts()?);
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

impl Stdin for Data {
    fn is_terminal(&self) -> bool {
        false
    }

    fn read(&self, _what: &str) -> Result<Vec<u8>> {
        self.read(Cleaning::None)
    }
}

pub fn hear_browser(listener: &Listener, post: &Post) {
    while let Some(delivery) = listener.next(&post.cancel) {
        post.send(match delivery {
            Delivery::Task(task) => Message::Task(task),
            Delivery::Refused(why) => {
                Message::Remark(Remark::plain(format!("a request was refused: {why}")))
            }
        });
    }
}
