//! The terminal's few colours. `{STYLE}` starts one and `{STYLE:#}` ends it.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::verdict::Verdict;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

pub fn of_verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GOOD,
        Verdict::Skip => WARNING,
        _ => BAD,
    }
}

pub fn tick(is_good: bool) -> String {
    if is_good {
        format!("{GOOD}✓{GOOD:#}")
    } else {
        format!("{BAD}✗{BAD:#}")
    }
}

/// Pads to `width` columns, which for wide characters is not `width` characters.
pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// The columns that the widest of `texts` takes.
pub fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
    texts
        .into_iter()
        .map(|text| text.as_ref().width())
        .max()
        .unwrap_or(0)
}

/// Lines such as commands to paste, each after a word on what it is.
pub fn labelled(lines: &[(&str, String)]) -> String {
    let width = widest(lines.iter().map(|(label, _)| label)) + 1;
    let line = |(label, text): &(&str, String)| {
        let label = padded(&format!("{label}:"), width);
        format!("  {FAINT}{label}{FAINT:#} {text}\n")
    };
    lines.iter().map(line).collect()
}
