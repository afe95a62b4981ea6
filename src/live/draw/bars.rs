//! The rows that are always there: the problems, the verdict, and the keys.

use ratatui_core::buffer::Buffer;
use ratatui_core::layout::Rect;
use ratatui_core::text::{Line, Span};

use super::tools::{
    CHOSEN, FAINT, STRONG, cut_left, ending, fitted, put, put_right, site_sign, write, write_right,
};
use crate::live::keys::{Action, KEYS};
use crate::live::view::View;
use crate::ops::board::Entry;
use crate::text::{clipped, visible};
use crate::verdict::Verdict;
use crate::workbench::{Command, Mark, OnSite, Row, State, Topic};

pub fn problems(buffer: &mut Buffer, mut area: Rect, state: &State, view: &mut View) {
    let board = &state.board;
    if let Some(score) = &board.practice {
        let left = score.remaining.map(|left| format!("{left} left "));
        let (solved, count) = (score.solved, board.entries.len());
        let score = match score.points {
            Some((earned, most)) => format!(" {earned} of {most} points · "),
            None => format!(" {solved}/{count} solved · penalty {} · ", score.penalty),
        };
        write_right(buffer, &mut area, left.unwrap_or("over ".into()), STRONG);
        put_right(buffer, &mut area, score);
    }
    let current = state.position();
    let tab = |(index, entry)| tab(state, entry, Some(index) == current);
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
        write(buffer, cut_left(&mut area, 1), "‹", FAINT);
    }
    for (index, tab) in tabs.into_iter().enumerate().skip(first) {
        let width = fitted(tab.width());
        if width >= area.width && index > first {
            write(buffer, area, "›", FAINT);
            return;
        }
        let place = put(buffer, cut_left(&mut area, width), tab);
        view.buttons
            .push((place, Action::Run(Command::SelectProblem(index))));
    }
    if state.file.is_none() {
        write(buffer, area, " arbiter live", STRONG);
    } else if let (Some(name), None) = (board.name.as_ref().map(visible), &board.practice) {
        let name = format!("{} ", clipped(&name, area.width.saturating_sub(4).into()));
        write_right(buffer, &mut area, name, FAINT);
    }
}

fn tab(state: &State, entry: &Entry, is_current: bool) -> Line<'static> {
    let mark = state.mark_of(entry);
    let label = format!(" {} ", clipped(&visible(&entry.label), 22));
    let count = match entry.submitted.map(|it| (it.points, it)) {
        Some((Some(points), _)) => format!(" {points}"),
        Some((None, it)) if !it.is_solved && it.rejected > 0 => it.rejected.to_string(),
        _ => String::new(),
    };
    let said = state.site_verdict_of(entry);
    let is_enough = said.is_some_and(|it| it.is_accepted() && !matches!(mark, Mark::Failed(_)));
    let sign = (!is_enough).then(|| Span::styled(format!("{}{count} ", mark.sign()), mark.style()));
    let signs = Vec::from_iter(sign.into_iter().chain(said.map(site_sign)));
    if is_current {
        let text = label + &String::from_iter(signs.iter().map(|it| &*it.content));
        let style = signs[signs.len() - 1].style;
        return Line::styled(text, style.not_dim().patch(CHOSEN).bold());
    }
    Line::from_iter([Span::raw(label)].into_iter().chain(signs))
}

pub fn status(buffer: &mut Buffer, mut area: Rect, state: &State) {
    let (results, mark) = (&state.results, state.results.mark());
    let verdict = format!(" {} {}", mark.sign(), mark.code());
    let mut spans = vec![Span::styled(verdict.trim_end(), mark.style().bold())];
    if results.count(|mark| mark != Mark::Unknown) > 0 {
        let passed = results.count(|mark| mark == Mark::Passed);
        let passed = format!(" {passed}/{}", results.rows.len());
        spans.push(Span::styled(passed, STRONG));
    }
    let scores = results.result.iter().flat_map(|it| &it.score);
    spans.extend(scores.map(|score| Span::styled(format!("  score {score}"), STRONG)));
    // What follows holds still as the verdict comes and goes.
    let taken = put(buffer, area, spans).width.max(9);
    cut_left(&mut area, taken + 2);
    let name = state.file.as_ref().map(|file| visible(file.name()));
    let activity = state.activity.as_ref().map(|it| format!("  {it}…"));
    let name = ending(&name.unwrap_or_default(), 26) + activity.as_deref().unwrap_or_default();
    let taken = put(buffer, area, name).width;
    cut_left(&mut area, taken + 2);

    let Some(problem) = results.loaded.as_ref().map(|it| &it.plan.problem) else {
        return;
    };
    let (limits, check) = (problem.limits, visible(problem.check_in_words()));
    let long = format!(" {} · {} · {check} ", limits.time, limits.memory);
    let fits = |text: &String| text.chars().count() <= area.width.into();
    let rules = [long, format!(" {check} ")].into_iter().find(fits);
    write_right(buffer, &mut area, rules.unwrap_or_default(), FAINT);
    let title = visible(problem.title.as_deref().unwrap_or_default());
    if activity.is_none() && title.chars().count().min(12) < area.width.into() {
        let title = clipped(&title, usize::from(area.width) - 1);
        write(buffer, area, title, FAINT);
    }
}

type Button = (String, &'static str, Action);

/// As many as fit, the likeliest first.
pub fn keys(buffer: &mut Buffer, mut area: Rect, state: &State, view: &mut View) {
    let button = |key: &str, word, action| (key.to_owned(), word, action);
    let confirm = |word| button("Enter", word, Action::Confirm);
    let scroll = |keys| button(keys, "scroll", Action::Page(1));
    let cancel = button("Esc", "cancel", Action::Back);
    let buttons = match state.form.as_ref().map(|it| it.topic) {
        _ if view.help.is_some() => {
            if let Some(port) = state.port {
                let address = format!("Competitive Companion: 127.0.0.1:{port} ");
                write_right(buffer, &mut area, address, FAINT);
            }
            vec![button("Esc", "close", Action::Back), scroll("↑↓")]
        }
        Some(Topic::Case) => vec![
            button("Ctrl-S", "save", Action::Confirm),
            button("Tab", "other side", Action::NextPane(1)),
            cancel,
        ],
        Some(Topic::Description) => vec![button("Ctrl-S", "save", Action::Confirm), cancel],
        Some(Topic::Submit { .. }) => vec![confirm("submit"), cancel],
        Some(Topic::Input) => vec![confirm("save and stress"), cancel],
        Some(Topic::Tolerance | Topic::Limits | Topic::SiteVerdict) => {
            vec![confirm("save"), cancel]
        }
        None if state.contests.is_some() => vec![
            button("Enter", "open", Action::Zoom),
            button("↑↓", "choose", Action::Move(1, 0)),
            cancel,
        ],
        None => {
            for button in "q?".chars().filter_map(command) {
                let place = put_right(buffer, &mut area, line(&button));
                view.buttons.push((place, button.2));
            }
            let mut buttons = Vec::new();
            if view.focus.is_some() {
                buttons.push(button("Esc", "back", Action::Back));
                buttons.push(scroll("←↑↓→"));
                buttons.push(button("Tab", "next", Action::NextPane(1)));
                buttons.extend((!view.is_zoomed).then(|| button("Enter", "enlarge", Action::Zoom)));
            }
            buttons.extend(likely_keys(state).chars().filter_map(command));
            buttons
        }
    };
    for button in &buttons {
        let line = line(button);
        let width = fitted(line.width());
        if width > area.width {
            break;
        }
        let place = put(buffer, cut_left(&mut area, width), line);
        view.buttons.push((place, button.2));
    }
}

fn command(key: char) -> Option<Button> {
    let &(_, action, word, _) = KEYS.iter().find(|it| it.0 == key)?;
    Some((key.to_string(), word, action))
}

fn line((key, word, _): &Button) -> Line<'static> {
    let key = Span::styled(format!(" {key} "), STRONG);
    Line::from(vec![key, Span::styled(format!("{word} "), FAINT)])
}

fn likely_keys(state: &State) -> String {
    let results = &state.results;
    let lacks_interactor = (results.loaded.iter()).any(|it| it.plan.problem.lacks_interactor());
    let usual = match (results.mark(), results.row().map(|row| row.mark())) {
        _ if state.file.is_none() => return String::new(),
        _ if results.loaded.is_none() => "or",
        (_, None) if lacks_interactor => "iIoSl",
        _ if results.is_untouched => "oaedrtl",
        (_, None) => "aioSl",
        (Mark::Failed(Verdict::Ce), _) => "oraed",
        (_, Some(Mark::Unchecked)) if results.row().is_some_and(|it| it.case.answer.is_some()) => {
            "YKaerso"
        }
        (_, Some(Mark::Unchecked)) => "yedarso",
        (_, Some(Mark::Failed(Verdict::Wa))) => "aerspydtcgoYKl",
        (_, Some(Mark::Failed(Verdict::Re))) => "ogaedrsl",
        (_, Some(Mark::Failed(_))) => "aedrlsgo",
        (Mark::Passed, _) => "Saedrspotcl",
        _ => "aedrspotcl",
    };
    let is_sample = results.row().is_some_and(|row| row.case.is_sample());
    let is_running = state.board.is_running();
    let offers_output = results.row().is_some_and(|row| state.offers_output(row));
    let is_closed = |key| {
        is_running && (key == 'S' || is_sample && "edyY".contains(key))
            || !offers_output && "yY".contains(key)
            || key == 'g' && !state.has_debugger()
    };
    let sub_test = results.row().and_then(|row| row.sub_test());
    let can_save = sub_test.is_some_and(|it| it.fails_alone)
        || state.found().is_some_and(|it| it.unsaved.is_some());
    let is_submitted = matches!(state.on_site(), Some(OnSite::Submitted));
    let is_accepted =
        matches!(state.on_site(), Some(OnSite::Judged { said, .. }) if said.is_accepted());
    let special = [
        ('x', state.activity.is_some()),
        ('S', is_running),
        ('A', is_submitted),
        ('W', is_submitted),
        ('u', state.can_undo),
        ('C', is_accepted),
        ('n', can_save),
        ('w', results.row().is_some_and(Row::has_sub_test_texts)),
    ];
    let special = special.into_iter().filter(|it| it.1).map(|it| it.0);
    String::from_iter(special.chain(usual.chars().filter(|&key| !is_closed(key))))
}
