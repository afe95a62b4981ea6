//! The result of `bench`, as a bar chart and as a Markdown table.

use std::fmt::Write;

use super::markdown;
use super::style::{self, FAINT, GOOD, padded, widest};
use crate::ops::bench::{Ranking, Timing};
use crate::text::{clipped, visible};
use crate::units::counted;

const BAR_WIDTH: f64 = 24.0;

pub fn chart(ranking: &Ranking) -> String {
    let width = widest(ranking.solutions.iter().map(|entry| visible(&entry.name)));
    let slowest = ranking
        .solutions
        .iter()
        .filter_map(|entry| entry.timing)
        .fold(1.0, |most, timing| timing.ratio.max(most));
    let mut text = super::terminal::heading(&ranking.problem)
        + &format!(
            "\n  {FAINT}{:width$}  {:>7}  {:>6}  {:>7}  {:>8}{FAINT:#}\n",
            "", "median", "spread", "ratio", "memory"
        );
    for entry in &ranking.solutions {
        let colour = style::of_verdict(entry.verdict);
        let figures = match entry.timing {
            Some(timing) => format!(
                "{:>7}  {:>6}  {:>7}  {:>8}  {GOOD}{}{GOOD:#}",
                timing.median,
                spread(timing),
                ratio(timing),
                timing.memory,
                bar(timing.ratio / slowest)
            ),
            None => format!(
                "{colour}{:>7}{colour:#}  {}",
                entry.verdict,
                clipped(&visible(&entry.message), 80)
            ),
        };
        _ = writeln!(
            text,
            "  {}  {figures}",
            padded(&visible(&entry.name), width)
        );
    }
    text + &format!("\n{}\n", method(ranking))
}

pub fn table(ranking: &Ranking) -> String {
    let mut text =
        "| Solution | Median | Spread | Ratio | Memory |\n|---|--:|--:|--:|--:|\n".to_owned();
    for entry in &ranking.solutions {
        let figures = match entry.timing {
            Some(timing) => format!(
                "{} | {} | {} | {}",
                timing.median,
                spread(timing),
                ratio(timing),
                timing.memory
            ),
            None => format!("{} | | |", entry.verdict),
        };
        _ = writeln!(text, "| {} | {figures} |", markdown::code(&entry.name));
    }
    text + &format!("\n{}\n", method(ranking))
}

fn method(ranking: &Ranking) -> String {
    let (cases, rounds) = (
        counted(ranking.cases.len(), "case"),
        counted(ranking.rounds, "interleaved round"),
    );
    format!("CPU time of {cases}, over {rounds}.")
}

fn spread(timing: Timing) -> String {
    format!(
        "±{:.0}%",
        100.0 * timing.spread.as_millis() / timing.median.as_millis().max(1e-3)
    )
}

fn ratio(timing: Timing) -> String {
    format!("{:.*}×", usize::from(timing.ratio < 100.0), timing.ratio)
}

/// In eighths of a character, and never nothing.
pub(super) fn bar(share: f64) -> String {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = ((share * BAR_WIDTH * 8.0).round() as usize).max(1);
    "█".repeat(eighths / 8) + PARTS[eighths % 8]
}
