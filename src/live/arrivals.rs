//! New problems: from Competitive Companion, or pasted from LeetCode.

use anyhow::{Context as _, Result};

use super::control::Live;
use super::jobs::Message;
use super::remark::Remark;
use super::terminal::Terminal;
use crate::import::{Page, Task};
use crate::ops::editor::Editor;
use crate::ops::{Context, Session, board, receive};
use crate::path::UserPath;

impl Live {
    /// A problem by itself is opened at once. Of a contest's, the first is.
    pub(super) fn on_task(&mut self, task: &Task, terminal: &mut Terminal) -> Result<()> {
        let file = self.take_in(|cx, language| receive::task(cx, task, language))?;
        let batch = task
            .batch
            .as_ref()
            .filter(|it| it.size > 1)
            .map(|it| it.id.clone());
        let is_first = batch.is_none() || batch != self.arrivals.batch;
        self.arrivals.batch = batch;
        if is_first {
            self.start_on(&file, terminal)
        } else {
            Ok(())
        }
    }

    /// Says whether the paste was a LeetCode page or its stub. An example alone is a case.
    pub(super) fn on_pasted_page(&mut self, text: &str, terminal: &mut Terminal) -> Result<bool> {
        let is_whole = |page: &Page| page.has_code() || text.contains("Constraints:");
        let (page, code) = match (
            Page::parse(text).ok().filter(is_whole),
            self.arrivals.page.take(),
        ) {
            (Some(page), _) if page.has_code() => (page, None),
            (Some(page), _) => {
                self.arrivals.page = Some(page);
                self.screen
                    .say("That is a LeetCode page. Now paste its stub, or your solution.");
                return Ok(true);
            }
            (None, Some(page)) => (page, Some(text)),
            (None, None) => return Ok(false),
        };
        let file = self.take_in(|cx, language| receive::page(cx, &page, code, language));
        let file = file.inspect_err(|_| self.arrivals.page = code.map(|_| page))?;
        self.start_on(&file, terminal).map(|()| true)
    }

    fn take_in(
        &mut self,
        receive: impl FnOnce(Context<'_>, Option<&str>) -> Result<UserPath>,
    ) -> Result<UserPath> {
        let session = Session::open(&self.invocation, None)?;
        let language = board::usual_language(
            &session.workspace,
            self.options.language.as_deref(),
            &self.sources,
        );
        let say = |remark| self.post.send(Message::Remark(remark));
        let sink = |event| Remark::of_event(event).into_iter().for_each(say);
        let file = session.run(&sink, &self.post.cancel, |cx| {
            receive(cx, language.as_deref())
        });
        let file = file.context("cannot take in a problem")?;
        self.started
            .push((file.clone(), file.metadata()?.modified()?));
        self.sources = session.workspace.sources();
        self.screen.say(format!("received {file}"));
        self.read_board();
        Ok(file)
    }

    fn start_on(&mut self, file: &UserPath, terminal: &mut Terminal) -> Result<()> {
        self.show(file.clone());
        match Editor::find(&self.workspace()?, self.options.editor.as_deref())? {
            Some(editor) if editor.opens_new_files() => self.open_in(&editor, file, None, terminal),
            _ => Ok(()),
        }
    }
}
