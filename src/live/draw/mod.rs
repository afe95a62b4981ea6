//! Draws a [`Screen`]. It uses the terminal's own palette and background, and says nothing by
//! colour alone.

mod bars;
mod cases;
mod dialogs;
mod notes;
mod panes;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub use self::panes::panes_of;
use super::dialog::Dialog;
use super::remark::Tone;
use super::round::Mark;
use super::screen::Screen;
use crate::text::visible_lines;

const PLAIN: Style = Style::new();
const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dim();
const GOOD: Style = Style::new().green();
const BAD: Style = Style::new().red();
/// Yellow is hard to read on a light background.
const NOTABLE: Style = Style::new().magenta();
const CHOSEN: Style = Style::new().reversed();

pub fn screen(buffer: &mut Buffer, screen: &mut Screen) {
    let mut area = buffer.area;
    screen.view.buttons.clear();
    screen.view.panes.clear();
    bars::keys(buffer, cut_bottom(&mut area, 1), screen);
    if let Some(Dialog::Help(top)) = &mut screen.dialog {
        return dialogs::help(buffer, area, top);
    }
    bars::problems(buffer, cut_top(&mut area, 1), screen);
    if screen.file.is_some() {
        bars::status(buffer, cut_top(&mut area, 1), screen);
    }
    if let Some(Dialog::Prompt(prompt)) = &mut screen.dialog {
        dialogs::prompt(buffer, &mut area, prompt);
    }
    if let Some(remark) = &screen.remark {
        let style = match remark.tone {
            Tone::Plain => STRONG,
            Tone::Good => GOOD.bold(),
            Tone::Bad => BAD.bold(),
        };
        let text = visible_lines(&remark.text);
        let width = usize::from(area.width.saturating_sub(2));
        let rows = Vec::from_iter(text.lines().flat_map(|line| wrapped(line, width)));
        let height = fitted(rows.len()).min(area.height / 2);
        let place = margined(cut_bottom(&mut area, height));
        for (row, text) in place.rows().zip(rows) {
            put(buffer, row, Span::styled(text, style));
        }
    }
    match &mut screen.dialog {
        Some(Dialog::Case(form)) => dialogs::case(buffer, area, form, &mut screen.view),
        _ => panes::body(buffer, area, screen),
    }
}

impl Mark {
    fn sign(self) -> &'static str {
        match self {
            Self::Unknown => "·",
            Self::Passed => "✓",
            Self::Failed(_) => "✗",
            Self::Unchecked => "?",
        }
    }

    fn code(self) -> &'static str {
        match self {
            Self::Passed => "AC",
            Self::Failed(verdict) => verdict.code(),
            Self::Unknown | Self::Unchecked => "",
        }
    }

    fn style(self) -> Style {
        match self {
            Self::Unknown => FAINT,
            Self::Passed => GOOD,
            Self::Failed(_) => BAD,
            Self::Unchecked => NOTABLE,
        }
    }
}

/// Writes one line in `area`, clipped, and returns the part of the row that it took.
fn put<'a>(buffer: &mut Buffer, area: Rect, line: impl Into<Line<'a>>) -> Rect {
    if area.is_empty() {
        return area;
    }
    let (end, _) = buffer.set_line(area.x, area.y, &line.into(), area.width);
    Rect::new(area.x, area.y, end - area.x, 1)
}

/// Writes at the right end of `area`, and takes that part away from it.
fn put_right<'a>(buffer: &mut Buffer, area: &mut Rect, line: impl Into<Line<'a>>) -> Rect {
    let line = line.into();
    let width = fitted(line.width()).min(area.width);
    area.width -= width;
    put(
        buffer,
        Rect {
            x: area.right(),
            width,
            ..*area
        },
        line,
    )
}

/// `─ title ──────── detail ─`
fn rule(buffer: &mut Buffer, mut area: Rect, title: &str, detail: &str, has_focus: bool) {
    put(
        buffer,
        area,
        Span::styled("─".repeat(area.width.into()), FAINT),
    );
    if title.is_empty() {
        return;
    }
    let (title, detail) = (format!(" {title} "), format!(" {detail} "));
    let style = if has_focus { CHOSEN } else { STRONG }.not_dim();
    let taken = put(buffer, area, Span::styled(title, style)).width;
    cut_left(&mut area, taken);
    if detail.len() > 2 && detail.chars().count() <= area.width.into() {
        put_right(buffer, &mut area, Span::styled(detail, FAINT));
    }
}

/// Takes a column from the left of `area`, for a line that hangs from the rule of the titles.
fn divide(buffer: &mut Buffer, area: &mut Rect) {
    for (index, cell) in cut_left(area, 1).rows().enumerate() {
        put(
            buffer,
            cell,
            Span::styled(if index == 0 { "┬" } else { "│" }, FAINT),
        );
    }
}

fn cut_top(area: &mut Rect, height: u16) -> Rect {
    let cut = Rect {
        height: height.min(area.height),
        ..*area
    };
    (area.y, area.height) = (cut.bottom(), area.height - cut.height);
    cut
}

fn cut_bottom(area: &mut Rect, height: u16) -> Rect {
    let rest = cut_top(area, area.height.saturating_sub(height));
    std::mem::replace(area, rest)
}

fn cut_left(area: &mut Rect, width: u16) -> Rect {
    let cut = Rect {
        width: width.min(area.width),
        ..*area
    };
    (area.x, area.width) = (cut.right(), area.width - cut.width);
    cut
}

/// Less a column on the left, which lines text up with the titles.
fn margined(mut area: Rect) -> Rect {
    cut_left(&mut area, 1);
    area
}

fn fitted(count: impl TryInto<u16>) -> u16 {
    count.try_into().unwrap_or(u16::MAX)
}

/// Breaks a line at spaces where it can.
fn wrapped(mut line: &str, width: usize) -> Vec<String> {
    let mut rows = Vec::new();
    loop {
        let mut used = 0;
        let overflows = |&(at, c): &(usize, char)| {
            used += c.width().unwrap_or(0);
            used > width && at > 0
        };
        let Some((end, c)) = line.char_indices().find(overflows) else {
            rows.push(line.to_owned());
            return rows;
        };
        let space = line[..end + c.len_utf8()]
            .rfind(' ')
            .filter(|&at| at > end / 2);
        rows.push(line[..space.unwrap_or(end)].to_owned());
        line = &line[space.map_or(end, |at| at + 1)..];
    }
}

/// Shares `room` out: those that need little get it, the others equal parts of the rest.
fn shares(room: u16, needs: &[u16]) -> Vec<u16> {
    let mut shares = vec![0; needs.len()];
    for _ in 0..room {
        let lacking = (0..needs.len()).filter(|&index| shares[index] < needs[index]);
        if let Some(index) = lacking.min_by_key(|&index| shares[index]) {
            shares[index] += 1;
        }
    }
    shares
}

/// The names of cases and of files differ at their ends.
fn ending(name: &str, width: usize) -> String {
    if name.width() <= width {
        return name.to_owned();
    }
    let mut ends = name.char_indices().map(|(at, _)| &name[at..]);
    format!(
        "…{}",
        ends.find(|end| end.width() < width).unwrap_or_default()
    )
}
