//! All that is on screen, as data.

use std::collections::BTreeMap;

use ratatui::layout::{Position as Point, Rect};

use super::dialog::Dialog;
use super::document::{Pane, Position};
use super::keys::Action;
use super::remark::Remark;
use super::round::{Mark, Round};
use crate::ops::board::Board;
use crate::path::UserPath;

#[derive(Default)]
pub struct Screen {
    pub file: Option<UserPath>,
    pub board: Board,
    /// How the other files stood when they were last on screen.
    pub marks: BTreeMap<UserPath, Mark>,
    pub round: Round,
    /// What the job in hand is doing.
    pub activity: Option<String>,
    /// What stress found that is not among the cases, as the command line words it.
    pub findings: String,
    /// Where Competitive Companion is awaited.
    pub port: Option<u16>,
    pub remark: Option<Remark>,
    pub dialog: Option<Dialog>,
    pub can_undo: bool,
    pub view: View,
}

/// What the user is looking at.
#[derive(Default)]
pub struct View {
    /// The pane that the arrow keys scroll.
    pub focus: Option<Pane>,
    /// The pane in focus has the screen to itself.
    pub is_zoomed: bool,
    /// Where the user has scrolled to. A pane that is not here shows what matters most.
    pub scrolled: BTreeMap<Pane, Position>,
    /// The first case in the list.
    pub first_case: usize,
    /// The last frame's panes, and the corner of the text in each.
    pub panes: BTreeMap<Pane, (Rect, Position)>,
    /// What a click does where, in the last frame.
    pub buttons: Vec<(Rect, Action)>,
}

impl View {
    pub fn pane_at(&self, point: Point) -> Option<Pane> {
        let mut panes = self.panes.iter();
        panes.find_map(|(&pane, (area, _))| area.contains(point).then_some(pane))
    }

    pub fn button_at(&self, point: Point) -> Option<Action> {
        let mut buttons = self.buttons.iter().rev();
        buttons.find_map(|&(area, action)| area.contains(point).then_some(action))
    }

    /// The answer and the output move together. Drawing stops a pane at the end of its text.
    pub fn scroll(&mut self, pane: Pane, lines: i64, columns: i64) {
        let is_compared = |pane| matches!(pane, Pane::Answer | Pane::Output);
        for (&other, (_, corner)) in &mut self.panes {
            if other == pane || is_compared(pane) && is_compared(other) {
                corner.line = corner.line.saturating_add_signed(lines);
                corner.column = corner.column.saturating_add_signed(columns);
                self.scrolled.insert(other, *corner);
            }
        }
    }

    /// The one that the page keys and Enter act on.
    pub fn main_pane(&self) -> Option<Pane> {
        let mut usual = [Pane::Output, Pane::Notes, Pane::Input].into_iter();
        (self.focus).or_else(|| usual.find(|pane| self.panes.contains_key(pane)))
    }
}

impl Screen {
    pub fn say(&mut self, text: impl Into<String>) {
        self.remark = Some(Remark::plain(text));
    }
}
