//! Carries out what the user asks for with keys, the mouse and pastes.

use std::sync::Arc;
use std::thread;

use anyhow::{Context as _, Result, bail, ensure};
use ratatui::crossterm::event::{
    Event as Input, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent,
    MouseEventKind,
};
use ratatui::layout::Position as Point;

use super::Ending;
use super::control::Live;
use super::dialog::{Dialog, Prompt, Question};
use super::document::Pane;
use super::jobs::Message;
use super::keys::Action;
use super::remark::Remark;
use super::round::Mark;
use super::terminal::Terminal;
use super::work::Work;
use crate::ops::board;
use crate::ops::editor::Editor;
use crate::ops::follow::Loaded;
use crate::path::UserPath;

const COLUMNS_A_STEP: i64 = 8;

impl Live {
    pub(super) fn on_input(&mut self, input: Input, terminal: &mut Terminal) -> Result<()> {
        let action = match input {
            Input::Key(key) if key.kind != KeyEventKind::Release => {
                (self.screen.remark, self.arrivals.page) = (None, None);
                self.action_of_key(key)
            }
            Input::Mouse(mouse) => self.action_of_mouse(mouse),
            Input::Paste(text) => return self.on_paste(&text, terminal),
            _ => None,
        };
        match action {
            None => Ok(()),
            Some(Action::Suspend) => self.suspend(terminal),
            Some(action) if self.screen.dialog.is_some() => self.act_in_dialog(action),
            Some(action) => self.act(action, terminal),
        }
    }

    /// A key that is only typing has none.
    fn action_of_key(&mut self, key: KeyEvent) -> Option<Action> {
        let is_control = key.modifiers == KeyModifiers::CONTROL;
        let Some(dialog) = &mut self.screen.dialog else {
            return Action::of(key);
        };
        match (&dialog, key.code) {
            (Dialog::Help(_), _) => Action::of(key).or(Some(Action::Back)),
            (Dialog::Case(_), KeyCode::Char('s' | 'd')) if is_control => Some(Action::Confirm),
            (Dialog::Case(_), KeyCode::Tab | KeyCode::BackTab) => Some(Action::NextPane(1)),
            // In a paste that the terminal does not announce, this is how a line ends.
            (Dialog::Case(_), KeyCode::Char('j')) if is_control => {
                dialog.field()?.insert_newline();
                None
            }
            (Dialog::Prompt(_), KeyCode::Enter) => Some(Action::Confirm),
            (_, KeyCode::Esc) => Some(Action::Back),
            (_, KeyCode::Char('c' | 'z')) if is_control => Action::of(key),
            _ => {
                dialog.field()?.input(key);
                None
            }
        }
    }

    fn action_of_mouse(&mut self, mouse: MouseEvent) -> Option<Action> {
        let (view, point) = (&mut self.screen.view, Point::new(mouse.column, mouse.row));
        let (rows, columns) = match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => {
                self.screen.remark = None;
                return view.button_at(point);
            }
            MouseEventKind::ScrollUp => (-1, 0),
            MouseEventKind::ScrollDown => (1, 0),
            MouseEventKind::ScrollLeft => (0, -1),
            MouseEventKind::ScrollRight => (0, 1),
            _ => return None,
        };
        match view.pane_at(point) {
            Some(pane) => view.scroll(pane, 3 * rows, COLUMNS_A_STEP * columns),
            None if self.screen.dialog.is_some() => return Some(Action::Move(rows, 0)),
            None => self.step_case(rows),
        }
        None
    }

    /// With no form open, it is a LeetCode page or else a new case.
    fn on_paste(&mut self, text: &str, terminal: &mut Terminal) -> Result<()> {
        let text = &text.replace("\r\n", "\n").replace('\r', "\n");
        self.screen.remark = None;
        if matches!(self.screen.dialog, None | Some(Dialog::Help(_))) {
            self.screen.dialog = None;
            if self.on_pasted_page(text, terminal)? {
                return Ok(());
            }
            self.add_case()?;
        }
        self.screen.dialog.iter_mut().for_each(|it| it.paste(text));
        Ok(())
    }

    fn act_in_dialog(&mut self, action: Action) -> Result<()> {
        match (&mut self.screen.dialog, action) {
            (Some(Dialog::Help(top)), Action::Move(rows, _) | Action::Page(rows)) => {
                *top = top.saturating_add_signed(rows.clamp(-99, 99) as i16);
            }
            (Some(Dialog::Help(_)), Action::Interrupt) => self.ending = Some(Ending::Interrupted),
            (Some(Dialog::Help(_)), _) | (_, Action::Back | Action::Interrupt) => {
                self.screen.dialog = None;
            }
            (Some(Dialog::Case(form)), Action::NextPane(_)) => form.active = 1 - form.active,
            (Some(Dialog::Case(form)), Action::Focus(pane)) => {
                form.active = usize::from(pane == Pane::Answer);
            }
            (Some(Dialog::Case(form)), Action::Move(rows, _)) => {
                form.fields[form.active].scroll((3 * rows as i16, 0));
            }
            (_, Action::Confirm) => self.confirm()?,
            _ => {}
        }
        Ok(())
    }

    fn act(&mut self, action: Action, terminal: &mut Terminal) -> Result<()> {
        match action {
            Action::Move(..)
            | Action::Page(_)
            | Action::ToCase(_)
            | Action::ToProblem(_)
            | Action::NextPane(_)
            | Action::Focus(_)
            | Action::Zoom
            | Action::Back => self.navigate(action)?,
            Action::Add => self.add_case()?,
            Action::Edit => self.edit_case()?,
            Action::Delete => self.delete_case()?,
            Action::Undo => self.undo()?,
            Action::TakeOutput => self.take_output()?,
            Action::AllowOutput => self.allow_output()?,
            Action::Checker => self.start_checker(terminal)?,
            Action::Tolerance => self
                .comparison()
                .and_then(|_| self.ask(Question::Tolerance))?,
            Action::Limits => self.ask(Question::Limits)?,
            Action::LetterCase => self.toggle_letter_case()?,
            Action::Submit => {
                let (screen, round) = (&self.screen, &self.screen.round);
                let has_failed = screen.activity.is_none() && round.rows.is_empty()
                    || !matches!(round.mark(), Mark::Passed | Mark::Unknown);
                self.ask(Question::Submit { has_failed })?;
            }
            Action::Run if self.screen.round.is_untouched => self.judge_all(),
            Action::Run => self.reload(),
            Action::RunCase => {
                let plan = self.screen.round.begin_selected();
                self.begin(Work::Judge(plan.context("there is no case")?));
            }
            Action::Stop => {
                let was_busy = self.stop();
                self.screen.say(if was_busy {
                    "stopped"
                } else {
                    "nothing is running"
                });
            }
            Action::Stress if !self.loaded()?.has_inputs()? => self.ask(Question::Input)?,
            Action::Stress => self.begin_after_judging(Work::Stress),
            Action::SubTest => {
                let row = self.screen.round.row().context("there is no case")?;
                self.begin_after_judging(Work::SubTest(row.case.name.clone()));
            }
            Action::Debug => {
                let row = self.screen.round.row().context("there is no case")?;
                self.begin_after_judging(Work::Debug(row.case.input.clone()));
            }
            Action::Prints => {
                let case = self
                    .screen
                    .round
                    .row()
                    .context("there is no case")?
                    .case
                    .clone();
                let plan = self.loaded()?.plan.clone().with_cases(vec![case]);
                self.begin_after_judging(Work::Prints(plan));
            }
            Action::ByHand => self.run_by_hand(terminal)?,
            Action::Open => self.open(terminal)?,
            Action::Help => self.screen.dialog = Some(Dialog::Help(0)),
            Action::Quit => self.ending = Some(Ending::Quit),
            Action::Interrupt => self.ending = Some(Ending::Interrupted),
            Action::Suspend | Action::Confirm => {}
        }
        Ok(())
    }

    fn navigate(&mut self, action: Action) -> Result<()> {
        let panes = super::draw::panes_of(&self.screen);
        let view = &mut self.screen.view;
        match (action, view.focus) {
            (Action::Move(rows, columns), Some(pane)) => {
                view.scroll(pane, rows, COLUMNS_A_STEP * columns)
            }
            (Action::Move(rows, 0), None) => self.step_case(rows),
            (Action::Move(_, columns), None) => self.step_problem(columns as isize)?,
            (Action::Page(pages), _) => {
                if let Some((&pane, (area, _))) = view
                    .main_pane()
                    .and_then(|it| view.panes.get_key_value(&it))
                {
                    view.scroll(pane, pages * i64::from(area.height.max(2) - 1), 0);
                }
            }
            (Action::ToCase(index), _) => {
                view.focus = None;
                self.screen.round.select(index);
            }
            (Action::ToProblem(index), _) => self.switch_to(index)?,
            (Action::NextPane(step), focus) => {
                // The list of cases has a turn too, unless it is out of sight.
                let list = (!view.is_zoomed).then_some(None);
                let stops = Vec::from_iter(list.into_iter().chain(panes.into_iter().map(Some)));
                let here = stops.iter().position(|it| *it == focus).unwrap_or(0);
                let next = (here as isize + step).rem_euclid(stops.len().max(1) as isize);
                view.focus = stops.get(next as usize).copied().flatten();
            }
            (Action::Focus(pane), focus) => {
                view.focus = Some(pane).filter(|_| view.is_zoomed || focus != Some(pane))
            }
            (Action::Zoom, _) if !view.is_zoomed => {
                view.focus = view.main_pane();
                view.is_zoomed = view.focus.is_some();
            }
            _ => (view.focus, view.is_zoomed) = (None, false),
        }
        Ok(())
    }

    fn step_case(&mut self, rows: i64) {
        let round = &mut self.screen.round;
        round.select(round.selected.saturating_add_signed(rows as isize));
    }

    fn step_problem(&mut self, step: isize) -> Result<()> {
        let board = &self.screen.board;
        let Some(here) = self.screen.file.as_ref().and_then(|it| board.position(it)) else {
            return Ok(());
        };
        let next = (here as isize + step).rem_euclid(board.entries.len() as isize);
        self.switch_to(next as usize)
    }

    fn switch_to(&mut self, index: usize) -> Result<()> {
        if let Some(entry) = self.screen.board.entries.get(index) {
            let file = board::main_file(&self.workspace()?, &entry.files);
            let file = file.with_context(|| format!("{} has no solution yet", entry.label))?;
            self.show(file.clone());
        }
        Ok(())
    }

    pub(super) fn loaded(&self) -> Result<Arc<Loaded>> {
        let loaded = self.screen.round.loaded.clone();
        loaded.context("there is no problem on screen")
    }

    fn ask(&mut self, question: Question) -> Result<()> {
        self.screen.dialog = Some(Prompt::open(&self.loaded()?, question));
        Ok(())
    }

    /// It is `arbiter run`, on the terminal as the shell left it.
    fn run_by_hand(&mut self, terminal: &mut Terminal) -> Result<()> {
        let mut command = std::process::Command::new(std::env::current_exe()?);
        command.arg("run").args(&self.loaded()?.selection.targets);
        command.current_dir(&self.invocation.base);
        self.away(terminal, || {
            command.status().context("cannot run it")?;
            crate::report::remark("Press Enter to go back.");
            Ok(std::io::stdin().read_line(&mut String::new()).map(drop)?)
        })
    }

    fn open(&mut self, terminal: &mut Terminal) -> Result<()> {
        let file = self
            .screen
            .file
            .clone()
            .context("there is no file to open")?;
        let (file, line) = self.screen.round.fault_place(&file).unwrap_or((file, None));
        let Some(editor) = Editor::find(&self.workspace()?, self.options.editor.as_deref())? else {
            bail!("no editor is set: start with --editor code, or set $EDITOR");
        };
        self.open_in(&editor, &file, line, terminal)
    }

    pub(super) fn open_in(
        &mut self,
        editor: &Editor,
        file: &UserPath,
        line: Option<usize>,
        terminal: &mut Terminal,
    ) -> Result<()> {
        let mut command = editor.command(file, line);
        let name = command.get_program().to_string_lossy().into_owned();
        let unstartable = format!("cannot start the editor `{name}`");
        let check = move |status: std::process::ExitStatus| {
            ensure!(status.success(), "the editor `{name}` ended with {status}");
            Ok(())
        };
        if editor.needs_terminal() {
            return self.away(terminal, || check(command.status().context(unstartable)?));
        }
        let (mut child, post) = (command.spawn().context(unstartable)?, self.post.clone());
        thread::spawn(move || {
            if let Ok(Err(error)) = child.wait().map(check) {
                post.send(Message::Remark(Remark::error(&error)));
            }
        });
        Ok(())
    }
}
