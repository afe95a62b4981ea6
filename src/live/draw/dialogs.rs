//! The form for a case, a question, and the help.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Span;
use ratatui::widgets::Widget;

use super::{
    CHOSEN, FAINT, PLAIN, STRONG, cut_bottom, cut_left, cut_top, divide, fitted, margined, put,
    rule,
};
use crate::live::dialog::{CaseForm, Prompt};
use crate::live::document::Pane;
use crate::live::keys::{Action, COMMANDS, MOVES};
use crate::live::screen::View;
use crate::text::visible;

pub fn case(buffer: &mut Buffer, mut area: Rect, form: &mut CaseForm, view: &mut View) {
    let name = form.stored.as_ref().map(|it| visible(&it.name));
    let input = format!("input of {}", name.as_deref().unwrap_or("a new case"));
    let half = area.width / 2;
    let left = cut_left(&mut area, half);
    divide(buffer, &mut area);
    let sides = [
        (left, Pane::Input, &*input),
        (area, Pane::Answer, "expected"),
    ];
    for (index, (mut area, pane, title)) in sides.into_iter().enumerate() {
        let (field, is_active) = (&mut form.fields[index], index == form.active);
        view.buttons.push((area, Action::Focus(pane)));
        rule(buffer, cut_top(&mut area, 1), title, "", is_active);
        field.set_cursor_style(if is_active { CHOSEN } else { PLAIN });
        field.render(margined(area), buffer);
    }
}

/// Takes its rows from the bottom of `area`.
pub fn prompt(buffer: &mut Buffer, area: &mut Rect, prompt: &mut Prompt) {
    if let Some(example) = prompt.example() {
        put(
            buffer,
            margined(cut_bottom(area, 1)),
            Span::styled(example, FAINT),
        );
    }
    let mut row = margined(cut_bottom(area, 1));
    let taken = put(
        buffer,
        row,
        Span::styled(visible(prompt.label()) + " ", STRONG),
    )
    .width;
    cut_left(&mut row, taken);
    if prompt.takes_text() {
        prompt.field.render(row, buffer);
    }
}

pub fn help(buffer: &mut Buffer, mut area: Rect, top: &mut u16) {
    const COLUMN: u16 = 40;
    let commands = COMMANDS.iter().filter(|it| !it.help.is_empty());
    let moves = MOVES.into_iter().map(|(key, help)| (key.to_owned(), help));
    let entries = Vec::from_iter(moves.chain(commands.map(|it| (it.key.to_string(), it.help))));
    let length = entries
        .len()
        .div_ceil(if area.width >= 2 * COLUMN { 2 } else { 1 });
    *top = fitted(length).saturating_sub(area.height).min(*top);
    for column in entries.chunks(length) {
        let keys = column
            .iter()
            .map(|(key, _)| key.chars().count())
            .max()
            .unwrap_or(0);
        let rows = margined(cut_left(&mut area, COLUMN)).rows();
        for (row, (key, help)) in rows.zip(&column[usize::from(*top).min(column.len())..]) {
            put(
                buffer,
                row,
                vec![
                    Span::styled(format!("{key:>keys$}  "), STRONG),
                    Span::raw(*help),
                ],
            );
        }
    }
}
