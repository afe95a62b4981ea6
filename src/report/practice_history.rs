//! `practice history` for a person: small tables, with bars and sparklines.

use std::fmt::Write;

use super::style::{BAD, FAINT, GOOD, STRONG, padded, widest};
use crate::practice::{ProblemStats, Span, Stats};
use crate::text::{clipped, visible};
use crate::units::counted;

/// The table and the trend go back this far. The JSON has everything.
const RECENT_CONTESTS: usize = 20;
const BAR_WIDTH: usize = 10;

pub fn page(stats: &Stats<'_>, now_unix_ms: u64) -> String {
    if stats.contests.is_empty() {
        return String::new();
    }
    let sections = [
        contests(stats, now_unix_ms),
        problems(&stats.problems),
        mistakes(stats),
        trend(stats),
    ];
    let sections: Vec<_> = sections.into_iter().filter(|it| !it.is_empty()).collect();
    sections.join("\n")
}

fn recent<T>(items: &[T]) -> &[T] {
    &items[items.len().saturating_sub(RECENT_CONTESTS)..]
}

fn contests(stats: &Stats<'_>, now_unix_ms: u64) -> String {
    let mut text = format!(
        "{STRONG}Contests{STRONG:#}{FAINT}{:14}{:BAR_WIDTH$} solved  attempts  penalty{FAINT:#}\n",
        "", ""
    );
    for contest in recent(&stats.contests) {
        let when = match contest.running {
            true => "running".to_owned(),
            false => ago(now_unix_ms.saturating_sub(contest.started_unix_ms)),
        };
        let total = contest.problems.len();
        let filled = contest.solved * BAR_WIDTH / total;
        _ = writeln!(
            text,
            "  {:>3}  {when:14} {GOOD}{}{GOOD:#}{FAINT}{}{FAINT:#} {:>6}  {:>8}  {:>7}  {FAINT}{}{FAINT:#}",
            contest.contest,
            "█".repeat(filled),
            "░".repeat(BAR_WIDTH - filled),
            format!("{}/{total}", contest.solved),
            contest.attempts,
            (contest.score).map_or(contest.penalty.to_string(), |it| format!("{it} pts")),
            clipped(&visible(contest.problems.join(" ")), 19),
        );
    }
    text
}

/// Which needs no time zone.
fn ago(ms: u64) -> String {
    match Span(ms).minutes() as usize {
        0 => "just now".to_owned(),
        minutes @ ..60 => format!("{} ago", counted(minutes, "minute")),
        minutes @ ..1440 => format!("{} ago", counted(minutes / 60, "hour")),
        minutes => format!("{} ago", counted(minutes / 1440, "day")),
    }
}

fn problems(problems: &[ProblemStats<'_>]) -> String {
    let width = widest(problems.iter().map(|problem| visible(problem.id))).max(6);
    let mut text = format!(
        "{STRONG}{}{STRONG:#}  {FAINT}solved  attempts  best time  last time{FAINT:#}\n",
        padded("Problems", width + 2)
    );
    for problem in problems {
        let times = &problem.times_to_solve_ms;
        let time = |time: Option<&Span>| time.map_or("-".to_owned(), Span::to_string);
        let series: Vec<_> = recent(times).iter().map(|it| Some(it.0 as f64)).collect();
        let row = format!(
            "  {}  {:>6}  {:>8}  {:>9}  {:>9}  {}",
            padded(&visible(problem.id), width),
            format!("{}/{}", times.len(), problem.contests),
            problem.attempts,
            time(times.iter().min()),
            time(times.last()),
            sparkline(if series.len() > 1 { &series } else { &[] }),
        );
        _ = writeln!(text, "{}", row.trim_end());
    }
    text
}

fn mistakes(stats: &Stats<'_>) -> String {
    let Some(commonest) = stats.mistakes.first() else {
        return String::new();
    };
    let width = widest(stats.mistakes.iter().map(|it| it.verdict.in_words()));
    let mut text = format!("{STRONG}Mistakes{STRONG:#}\n");
    for mistake in &stats.mistakes {
        let bar = "█".repeat((mistake.count * BAR_WIDTH).div_ceil(commonest.count));
        let words = mistake.verdict.in_words();
        _ = write!(
            text,
            "  {words:width$}  {BAD}{bar:BAR_WIDTH$}{BAD:#} {:>3}",
            mistake.count
        );
        if mistake.on_samples > 0 {
            _ = write!(text, "  {FAINT}{} on a sample{FAINT:#}", mistake.on_samples);
        }
        text.push('\n');
    }
    text
}

fn trend(stats: &Stats<'_>) -> String {
    let over: Vec<_> = stats.contests.iter().filter(|it| !it.running).collect();
    let contests = recent(&over);
    if contests.len() < 2 {
        return String::new();
    }
    let share = |part, whole| (whole > 0).then(|| 100.0 * part as f64 / whole as f64);
    let percent = |value| format!("{value:.0}%");
    let contests = || contests.iter();
    [
        format!("{STRONG}Trend{STRONG:#}  {FAINT}earlier half → later half{FAINT:#}\n"),
        trend_row(
            "problems solved",
            contests().map(|it| share(it.solved, it.problems.len())),
            percent,
        ),
        trend_row(
            "attempts accepted",
            contests().map(|it| share(it.solved, it.attempts)),
            percent,
        ),
        trend_row(
            "time to solve",
            contests().map(|it| it.time_to_solve_ms.map(|time| time.0 as f64)),
            |ms| Span(ms as u64).to_string(),
        ),
    ]
    .concat()
}

fn trend_row(
    label: &str,
    series: impl Iterator<Item = Option<f64>>,
    spell: fn(f64) -> String,
) -> String {
    let series: Vec<_> = series.collect();
    let mean = |half: &[Option<f64>]| match half.iter().flatten().count() {
        0 => "-".to_owned(),
        count => spell(half.iter().flatten().sum::<f64>() / count as f64),
    };
    let (earlier, later) = series.split_at(series.len() / 2);
    let chart = sparkline(&series);
    format!(
        "  {label:17}  {chart}  {} → {}\n",
        mean(earlier),
        mean(later)
    )
}

/// Scaled from zero, so that a small change looks small. A dot stands for no value.
fn sparkline(series: &[Option<f64>]) -> String {
    const LEVELS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let top = (series.iter().flatten()).fold(f64::MIN_POSITIVE, |top, &value| top.max(value));
    let level = |value: f64| LEVELS[(value / top * 7.0).round() as usize];
    series
        .iter()
        .map(|value| value.map_or('·', level))
        .collect()
}
