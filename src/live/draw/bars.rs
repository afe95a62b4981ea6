//! The rows that are always there: the problems, the verdict, and the keys.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::{CHOSEN, FAINT, STRONG, cut_left, ending, fitted, put, put_right};
use crate::live::dialog::{Dialog, Question};
use crate::live::keys::{Action, COMMANDS};
use crate::live::round::Mark;
use crate::live::screen::Screen;
use crate::ops::board::Entry;
use crate::text::{clipped, visible};
use crate::verdict::Verdict;

pub fn problems(buffer: &mut Buffer, mut area: Rect, screen: &mut Screen) {
    let board = &screen.board;
    if let Some(score) = &board.practice {
        let clock = score
            .remaining
            .map_or("over".to_owned(), |left| format!("{left} left"));
        let (solved, count) = (score.solved, board.entries.len());
        let score = match score.points {
            Some((earned, most)) => format!(" {earned} of {most} points · "),
            None => format!(" {solved}/{count} solved · penalty {} · ", score.penalty),
        };
        put_right(
            buffer,
            &mut area,
            vec![score.into(), Span::styled(clock + " ", STRONG)],
        );
    }
    let current = screen.file.as_ref().and_then(|file| board.position(file));
    let tab = |(index, entry)| tab(screen, entry, Some(index) == current);
    let tabs = Vec::from_iter(board.entries.iter().enumerate().map(tab));

    // The current one is in view, with its next neighbour.
    let last = current.map_or(0, |index| (index + 2).min(tabs.len()));
    let mut used = 2;
    let fits = |tab: &&Line<'_>| {
        used += tab.width();
        used <= area.width.into()
    };
    let first = last - tabs[..last].iter().rev().take_while(fits).count();
    let first = first.min(current.unwrap_or(0));
    if first > 0 {
        put(buffer, cut_left(&mut area, 1), Span::styled("‹", FAINT));
    }
    for (index, tab) in tabs.into_iter().enumerate().skip(first) {
        let width = fitted(tab.width());
        if width >= area.width && index > first {
            put(buffer, area, Span::styled("›", FAINT));
            return;
        }
        let place = put(buffer, cut_left(&mut area, width), tab);
        screen.view.buttons.push((place, Action::ToProblem(index)));
    }
    let name = match (&board.name, &screen.file) {
        (_, None) => "arbiter live".to_owned(),
        (name, _) => visible(name.as_deref().unwrap_or_default()),
    };
    if screen.file.is_none() {
        put(buffer, area, Span::styled(format!(" {name}"), STRONG));
    } else if board.practice.is_none() {
        let name = format!("{} ", clipped(&name, area.width.saturating_sub(4).into()));
        put_right(buffer, &mut area, Span::styled(name, FAINT));
    }
}

/// In a practice contest only a submission earns the tick.
fn tab(screen: &Screen, entry: &Entry, is_current: bool) -> Line<'static> {
    let remembered = || {
        entry
            .files
            .iter()
            .find_map(|file| screen.marks.get(file).copied())
    };
    let (mark, count) = match entry.submitted {
        Some(it) if it.is_solved => (Mark::Passed, 0),
        Some(it) if it.rejected > 0 => (Mark::Failed(Verdict::Wa), it.rejected),
        Some(_) => (Mark::Unknown, 0),
        None if is_current => (screen.round.mark(), 0),
        None => (remembered().unwrap_or(Mark::Unknown), 0),
    };
    let label = format!(" {} ", clipped(&visible(&entry.label), 22));
    let count = match entry.submitted.and_then(|it| it.points) {
        Some(points) => format!(" {points}"),
        None if count > 0 => count.to_string(),
        None => String::new(),
    };
    let sign = format!("{}{count} ", mark.sign());
    match is_current {
        true => Line::styled(label + &sign, mark.style().not_dim().patch(CHOSEN).bold()),
        false => Line::from(vec![Span::raw(label), Span::styled(sign, mark.style())]),
    }
}

pub fn status(buffer: &mut Buffer, mut area: Rect, screen: &Screen) {
    let (round, mark) = (&screen.round, screen.round.mark());
    let verdict = format!(" {} {}", mark.sign(), mark.code());
    let mut spans = vec![Span::styled(verdict.trim_end(), mark.style().bold())];
    if round.count(|mark| mark != Mark::Unknown) > 0 {
        let passed = round.count(|mark| mark == Mark::Passed);
        spans.push(Span::styled(
            format!(" {passed}/{}", round.rows.len()),
            STRONG,
        ));
    }
    let scores = round.result.iter().flat_map(|it| &it.score);
    spans.extend(scores.map(|score| Span::styled(format!("  score {score}"), STRONG)));
    // What follows holds still as the verdict comes and goes.
    let taken = put(buffer, area, spans).width.max(9);
    cut_left(&mut area, taken + 2);
    let name = screen.file.as_ref().map(|file| visible(file.name()));
    let activity = screen.activity.as_ref().map(|it| format!("  {it}…"));
    let taken = put(
        buffer,
        area,
        ending(&name.unwrap_or_default(), 26) + activity.as_deref().unwrap_or_default(),
    )
    .width;
    cut_left(&mut area, taken + 2);

    let Some(problem) = round.loaded.as_ref().map(|it| &it.plan.problem) else {
        return;
    };
    let (limits, check) = (problem.limits, visible(problem.check_in_words()));
    let long = format!(" {} · {} · {check} ", limits.time, limits.memory);
    let fits = |text: &String| text.chars().count() <= area.width.into();
    let rules = [long, format!(" {check} ")].into_iter().find(fits);
    put_right(
        buffer,
        &mut area,
        Span::styled(rules.unwrap_or_default(), FAINT),
    );
    let title = visible(problem.title.as_deref().unwrap_or_default());
    if activity.is_none() && title.chars().count().min(12) < area.width.into() {
        put(
            buffer,
            area,
            Span::styled(clipped(&title, usize::from(area.width) - 1), FAINT),
        );
    }
}

type Button = (String, &'static str, Action);

/// As many as fit, the likeliest first.
pub fn keys(buffer: &mut Buffer, mut area: Rect, screen: &mut Screen) {
    let button = |key: &str, word, action| (key.to_owned(), word, action);
    let (confirm, cancel) = (
        |word| button("Enter", word, Action::Confirm),
        button("Esc", "cancel", Action::Back),
    );
    let buttons = match &screen.dialog {
        Some(Dialog::Help(_)) => {
            let port = screen
                .port
                .map(|port| format!("Competitive Companion: 127.0.0.1:{port} "));
            put_right(
                buffer,
                &mut area,
                Span::styled(port.unwrap_or_default(), FAINT),
            );
            vec![
                button("Esc", "close", Action::Back),
                button("↑↓", "scroll", Action::Page(1)),
            ]
        }
        Some(Dialog::Case(_)) => vec![
            button("Ctrl-S", "save", Action::Confirm),
            button("Tab", "other side", Action::NextPane(1)),
            cancel,
        ],
        Some(Dialog::Prompt(prompt)) => vec![
            confirm(match prompt.question {
                Question::Submit { .. } => "submit",
                Question::Input => "save and stress",
                Question::Tolerance | Question::Limits => "save",
            }),
            cancel,
        ],
        None => {
            for button in "q?".chars().filter_map(command) {
                let place = put_right(buffer, &mut area, line(&button));
                screen.view.buttons.push((place, button.2));
            }
            let back = screen.view.focus.map(|_| {
                let zoom =
                    (!screen.view.is_zoomed).then(|| button("Enter", "enlarge", Action::Zoom));
                let moves = [
                    button("Esc", "back", Action::Back),
                    button("←↑↓→", "scroll", Action::Page(1)),
                    button("Tab", "next", Action::NextPane(1)),
                ];
                moves.into_iter().chain(zoom)
            });
            let commands = likely_keys(screen);
            back.into_iter()
                .flatten()
                .chain(commands.chars().filter_map(command))
                .collect()
        }
    };
    for button in &buttons {
        let line = line(button);
        let width = fitted(line.width());
        if width > area.width {
            break;
        }
        let place = put(buffer, cut_left(&mut area, width), line);
        screen.view.buttons.push((place, button.2));
    }
}

fn command(key: char) -> Option<Button> {
    let command = COMMANDS.iter().find(|it| it.key == key)?;
    Some((key.to_string(), command.word, command.action))
}

fn line((key, word, _): &Button) -> Line<'static> {
    Line::from(vec![
        Span::styled(format!(" {key} "), STRONG),
        Span::styled(format!("{word} "), FAINT),
    ])
}

fn likely_keys(screen: &Screen) -> String {
    let round = &screen.round;
    let usual = match (round.mark(), round.row().map(|row| row.mark())) {
        _ if screen.file.is_none() => return String::new(),
        _ if round.loaded.is_none() => "or",
        _ if round.is_untouched => "oaedrtl",
        (_, None) => "aioSl",
        (Mark::Failed(Verdict::Ce), _) => "oraed",
        (_, Some(Mark::Unchecked)) => "yedarso",
        (_, Some(Mark::Failed(Verdict::Wa))) => "aerspydtcgoYKl",
        (_, Some(Mark::Failed(Verdict::Re))) => "ogaedrsl",
        (_, Some(Mark::Failed(_))) => "aedrlsgo",
        (Mark::Passed, _) => "Saedrspotcl",
        _ => "aedrspotcl",
    };
    let is_sample = round.row().is_some_and(|row| row.case.is_sample());
    let is_closed =
        |key| screen.board.is_running() && (key == 'S' || is_sample && "edyY".contains(key));
    let special = [
        ('x', screen.activity.is_some()),
        ('S', screen.board.is_running()),
        ('u', screen.can_undo),
        (
            'n',
            round
                .row()
                .and_then(|row| row.sub_test())
                .is_some_and(|it| it.fails_alone),
        ),
    ];
    let special = special
        .into_iter()
        .filter_map(|(key, applies)| applies.then_some(key));
    special
        .chain(usual.chars().filter(|&key| !is_closed(key)))
        .collect()
}
