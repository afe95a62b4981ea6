//! Recognises the wrong answers whose pattern is certain.

use super::{Comparison, Detail, Difference, Mode, Tolerance, tokens};

/// Says what is wrong with the whole of `output`, naming the setting that would accept it.
pub fn diagnose(rules: &Comparison, answer: &[u8], output: &[u8]) -> Option<String> {
    let accepted_by = |rules: Comparison| matches!(rules.compare(answer, output), Ok(None));
    let is_json = rules.mode == Mode::Json;
    let mode = if is_json { Mode::Json } else { Mode::Tokens };
    let loose = Comparison { mode, ..*rules };
    let hint = |pattern: &str, setting: &str| {
        Some(format!(
            "{pattern}; `{setting}` under [check] would accept it"
        ))
    };

    if accepted_by(loose) {
        return match accepted_by(Comparison {
            mode: Mode::Lines,
            ..*rules
        }) {
            true => hint("only the ends of lines differ", "mode = \"lines\""),
            false => hint("only the spacing differs", "mode = \"tokens\""),
        };
    }
    if accepted_by(Comparison {
        ignore_case: true,
        ..*rules
    }) {
        return hint("only the letter case differs", "ignore_case = true");
    }
    let tolerance = Some(Tolerance::absolute_or_relative(1e-6));
    if accepted_by(Comparison {
        tolerance,
        ..*rules
    }) {
        return hint("every number is within 1e-6", "tolerance = 1e-6");
    }
    let mut levels = rules.any_order.saturating_add(1)..=2;
    if let Some(any_order) =
        levels.find(|&any_order| accepted_by(Comparison { any_order, ..loose }))
    {
        return hint(
            "only the order differs",
            &format!("any_order = {any_order}"),
        );
    }
    if is_json {
        return None;
    }

    let (wanted, given) = (tokens(answer).count(), tokens(output).count());
    let agree = tokens(answer).zip(tokens(output)).all(|(x, y)| x == y);
    match given {
        0 => Some("there is no output".to_owned()),
        _ if wanted == 0 => Some("the answer file is empty".to_owned()),
        _ if !agree => None,
        _ if given < wanted => Some(format!(
            "the output stops early, after {given} right tokens of {wanted}"
        )),
        _ => Some("the answer is right, but more follows it: debug output?".to_owned()),
    }
}

/// Notices when the two tokens at a difference are one integer, wrapped around.
pub fn modulo_hint(difference: &Difference) -> Option<String> {
    let Detail::At { expected, actual } = &difference.detail else {
        return None;
    };
    let integer = |token: &[u8]| str::from_utf8(token).ok()?.parse::<i128>().ok();
    let gap = integer(expected.marked())?.checked_sub(integer(actual.marked())?)?;
    let bits = [64, 32]
        .into_iter()
        .find(|bits| gap != 0 && gap % (1 << bits) == 0)?;
    Some(format!(
        "the two are equal modulo 2^{bits}: a {bits}-bit integer overflowed"
    ))
}
