//! What each key does, and the words for it in the bar and in the help.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::document::Pane;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    /// By so many rows and columns: in the pane in focus, or else among cases and problems.
    Move(i64, i64),
    Page(i64),
    ToCase(usize),
    ToProblem(usize),
    NextPane(isize),
    Focus(Pane),
    Zoom,
    Back,
    Add,
    Edit,
    Delete,
    Undo,
    TakeOutput,
    AllowOutput,
    Checker,
    Run,
    RunCase,
    Stop,
    Stress,
    Debug,
    SubTest,
    Prints,
    ByHand,
    Open,
    Submit,
    Tolerance,
    LetterCase,
    Limits,
    Help,
    Quit,
    Interrupt,
    Suspend,
    /// Of a dialog.
    Confirm,
}

pub struct Command {
    pub key: char,
    pub action: Action,
    /// For the bar.
    pub word: &'static str,
    pub help: &'static str,
}

const fn command(key: char, action: Action, word: &'static str, help: &'static str) -> Command {
    Command {
        key,
        action,
        word,
        help,
    }
}

#[rustfmt::skip]
pub const COMMANDS: [Command; 22] = [
    command('a', Action::Add,         "add",           "add a case, or just paste one"),
    command('e', Action::Edit,        "edit",          "edit the case"),
    command('d', Action::Delete,      "delete",        "delete the case"),
    command('u', Action::Undo,        "undo",          "undo an edit or a setting"),
    command('y', Action::TakeOutput,  "take output",   "take the output as the answer"),
    command('Y', Action::AllowOutput, "allow",         "allow it as another answer"),
    command('K', Action::Checker,     "checker",       "start a checker"),
    command('r', Action::Run,         "rerun",         "judge again"),
    command('R', Action::RunCase,     "run case",      "run this case alone"),
    command('x', Action::Stop,        "stop",          "stop what is running"),
    command('s', Action::Stress,      "stress",        "look for an input that fails"),
    command('n', Action::SubTest,     "keep sub-test", "keep its failing sub-test as a case"),
    command('p', Action::Prints,      "prints",        "show what its debug macros print"),
    command('g', Action::Debug,       "debug",         "open the case in gdb or lldb"),
    command('i', Action::ByHand,      "by hand",       "run it, and type at it by hand"),
    command('o', Action::Open,        "open",          "open the editor, at the fault"),
    command('S', Action::Submit,      "submit",        "submit"),
    command('t', Action::Tolerance,   "tolerance",     "set the tolerance for numbers"),
    command('c', Action::LetterCase,  "case",          "ignore letter case, or heed it"),
    command('l', Action::Limits,      "limits",        "set the time and memory limits"),
    command('?', Action::Help,        "help",          ""),
    command('q', Action::Quit,        "quit",          ""),
];

pub const MOVES: [(&str, &str); 2] = [
    ("↑↓ ←→", "choose a case, or a problem"),
    ("Tab ↵", "choose a pane, or enlarge it"),
];

impl Action {
    pub fn of(key: KeyEvent) -> Option<Self> {
        /// Past either end of any text.
        const FAR: i64 = 1 << 40;
        Some(match key.code {
            KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => Self::Interrupt,
            KeyCode::Char('z') if key.modifiers == KeyModifiers::CONTROL => Self::Suspend,
            _ if !(key.modifiers - KeyModifiers::SHIFT).is_empty() => return None,
            KeyCode::Up | KeyCode::Char('k') => Self::Move(-1, 0),
            KeyCode::Down | KeyCode::Char('j') => Self::Move(1, 0),
            KeyCode::Left => Self::Move(0, -1),
            KeyCode::Right => Self::Move(0, 1),
            KeyCode::Home => Self::Move(-FAR, 0),
            KeyCode::End => Self::Move(FAR, 0),
            KeyCode::PageUp => Self::Page(-1),
            KeyCode::PageDown | KeyCode::Char(' ') => Self::Page(1),
            KeyCode::Tab => Self::NextPane(1),
            KeyCode::BackTab => Self::NextPane(-1),
            KeyCode::Enter => Self::Zoom,
            KeyCode::Esc => Self::Back,
            KeyCode::Char(digit @ '1'..='9') => Self::ToProblem(digit as usize - '1' as usize),
            KeyCode::Char(key) => COMMANDS.iter().find(|it| it.key == key)?.action,
            _ => return None,
        })
    }
}
