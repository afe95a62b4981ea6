//! The last lines of a dialogue.

use std::collections::VecDeque;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    Solution,
    Interactor,
}

#[derive(Debug, Default)]
pub struct Transcript {
    pub lines: VecDeque<(Speaker, Vec<u8>)>,
    pub omitted: usize,
    mid_line: bool,
}

impl Transcript {
    const LINES: usize = 20;
    const WIDTH: usize = 200;

    pub(super) fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !self.mid_line || self.lines.back().is_none_or(|line| line.0 != speaker) {
                self.lines.push_back((speaker, Vec::new()));
            }
            if self.lines.len() > Self::LINES {
                self.lines.pop_front();
                self.omitted += 1;
            }
            let text = piece.strip_suffix(b"\n").unwrap_or(piece);
            self.mid_line = text.len() == piece.len();
            let (_, line) = self.lines.back_mut().expect("pushed above");
            line.extend(text.iter().take(Self::WIDTH - line.len()));
        }
    }
}
