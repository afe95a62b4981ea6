//! Finds the samples in their boxes. A copy has no mark where a box ends.

use super::copied::spelled_lines;
use super::input::InputText;
use super::sections::{Holds, Sections};
use super::sentences::Sentences;
use super::{Sample, regex};

/// All of the samples or none, since a solution could pass without one that it fails.
pub fn read(sections: &Sections, sentences: &Sentences) -> Result<Vec<Sample>, &'static str> {
    const UNPAIRED: &str = "its samples are left out, because one lacks its input or its output";
    const JOINED: &str =
        "its samples are left out, because the copy does not show where each input ends";
    let (mut samples, mut boxes) = (Vec::new(), sections.boxes.iter());
    let mut format = None;
    while let Some(first) = boxes.next() {
        let lines = content(&first.text);
        let (input, answer) = match first.holds {
            Holds::Input => {
                let second = boxes.next().filter(|it| it.holds == Holds::Answer);
                (lines, content(&second.ok_or(UNPAIRED)?.text))
            }
            // An explanation may show other outputs.
            Holds::Answer if !samples.is_empty() && first.text.contains("```") => continue,
            Holds::Answer => return Err(UNPAIRED),
            Holds::Both => {
                let format = format.get_or_insert_with(|| InputText::of(sections, sentences));
                let count = format.lines_of_input(&lines).filter(|&it| it < lines.len());
                let (input, answer) = lines.split_at(count.ok_or(JOINED)?);
                let blank = answer.iter().take_while(|it| it.trim().is_empty());
                (input.to_vec(), answer[blank.count()..].to_vec())
            }
        };
        let (input, answer) = (text(&input), &answer[..]);
        let is_fenced = first.text.contains("```");
        let mut end = start_of_prose(answer, &[&sections.output, &input]).filter(|_| !is_fenced);
        if let Some(prose) = end.filter(|_| regex!(r"\n\d+\n\d+ points").is_match(&sections.legend))
        {
            // This copy spells out each formula, and the explanation may start with one.
            end = (prose.saturating_sub(80).max(1)..prose)
                .find(|&it| it + spelled_lines(&answer[it..]) >= prose)
                .or(end);
        }
        let answer = text(&answer[..end.unwrap_or(answer.len())]);
        samples.push(Sample { input, answer });
    }
    Ok(samples)
}

/// What is inside its fence or, with none, after its button.
fn content(text: &str) -> Vec<&str> {
    let is_fence = |line: &&str| line.trim_start().starts_with("```");
    match text.lines().position(|it| is_fence(&it)) {
        Some(fence) => Vec::from_iter(text.lines().skip(fence + 1).take_while(|it| !is_fence(it))),
        None => Vec::from_iter(
            text.lines()
                .skip_while(|it| matches!(it.trim(), "" | "Copy")),
        ),
    }
}

fn text(lines: &[&str]) -> String {
    lines.join("\n").trim_end().to_owned() + "\n"
}

/// The first line of an explanation or a menu. `known` is text whose words an answer may have.
fn start_of_prose(lines: &[&str], known: &[&str]) -> Option<usize> {
    let english = regex!(r"\b(the|is|are|of|to|and|so|we|can|be|in|as|if|has|for|with|this)\b");
    let (formula, capitalised) = (
        regex!(r"[=≤×−\u{200b}]|[a-z][.,:]$"),
        regex!(r"\b[A-Z][a-z]+"),
    );
    let is_prose = |line: &str| {
        let is_new =
            |word: &str| !lines[0].contains(word) && !known.iter().any(|it| it.contains(word));
        (is_new(line.trim()) || line.ends_with(' '))
            && (line.contains(' ') && english.is_match(line)
                || formula.is_match(line) && !formula.is_match(lines[0]))
            || capitalised.find_iter(line).any(|it| is_new(it.as_str()))
    };
    let mut start = 1 + lines.iter().skip(1).position(|line| is_prose(line))?;
    // A sentence may start with a formula, whose scripts are on lines of their own.
    let goes_on = |line: &str| line.starts_with([' ', '\u{200b}', '=']);
    while start > 1
        && (goes_on(lines[start]) && !lines[start - 1].trim().is_empty()
            || regex!(r"[A-Za-z] $").is_match(lines[start - 1]))
    {
        start -= 1;
    }
    Some(start)
}
