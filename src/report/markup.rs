//! Keeps users' text from being read as XML or HTML.

use std::fmt::Write;

use crate::text::{visible, visible_lines};

/// Text that is already one printable line, or several, as content or as a quoted attribute.
///
/// The document may be printed to a GitHub Actions log, so `##[` and `::` are written as character
/// references too. Whatever XML forbids is spelled out.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut previous = ' ';
    for c in visible_lines(text).chars() {
        match (previous, c) {
            (_, '&') => escaped.push_str("&amp;"),
            (_, '<') => escaped.push_str("&lt;"),
            (_, '>') => escaped.push_str("&gt;"),
            (_, '"') => escaped.push_str("&quot;"),
            (_, '\'') | ('#', '[') | (':', ':') => _ = write!(escaped, "&#{};", c as u32),
            _ => escaped.push(c),
        }
        previous = c;
    }
    escaped
}

/// The name of a problem, file or case, which may hold anything.
pub fn name(name: &str) -> String {
    escaped(&visible(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_workflow_commands_become_text() {
        assert_eq!(
            escaped("<a b='&\">]]>"),
            "&lt;a b=&#39;&amp;&quot;&gt;]]&gt;"
        );
        assert_eq!(escaped("::error::##[x]"), ":&#58;error:&#58;##&#91;x]");
        assert_eq!(name("a\nb\0\u{ffff}"), r"a\nb\x00\u{ffff}");
    }
}
