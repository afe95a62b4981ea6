//! Takes a page apart at its headings, and reads the title and the limits above them.

use std::str::FromStr;

use super::regex;

/// A longer section is cut here. Real ones are far shorter, and a copy may end with anything.
const LONGEST_SECTION: usize = 16 << 10;

/// The text under each heading, as the page has it.
#[derive(Default)]
pub struct Sections {
    /// All that comes before the other sections: menus, the title, the limits and the task.
    pub legend: String,
    pub constraints: String,
    pub input: String,
    pub output: String,
    pub has_interaction: bool,
    pub boxes: Vec<SampleBox>,
    /// What follows the samples. Kattis has the limits there.
    pub rest: String,
}

pub struct SampleBox {
    pub holds: Holds,
    /// It may go on with an explanation, or with the site's menus.
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    Input,
    Answer,
    /// Kattis's table, which a browser copies as the input and then the answer.
    Both,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Heading {
    Legend,
    Constraints,
    Input,
    Output,
    Interaction,
    Examples,
    Sample(Holds),
    Other,
}

impl Heading {
    fn of(line: &str) -> Option<Self> {
        let heading = regex!(r"^[\s#*]*([A-Za-z][A-Za-z \t\d#]{3,40}?)(?:[\s:*]|[Cc]opy)*$");
        let words = heading.captures(line)?[1].to_lowercase();
        let words = words
            .split(|c: char| !c.is_alphabetic())
            .filter(|it| !it.is_empty());
        Some(match Vec::from_iter(words)[..] {
            ["problem", "statement"] => Self::Legend,
            ["constraints" | "constraint" | "constrains" | "limits"] => Self::Constraints,
            ["input"] | ["input", "format" | "specification"] => Self::Input,
            ["output"] | ["output", "format" | "specification"] => Self::Output,
            ["interaction"] | ["interaction", "protocol"] | ["input", "and", "output"] => {
                Self::Interaction
            }
            ["example" | "examples" | "sample" | "samples"] => Self::Examples,
            ["sample" | "example", "input"] => Self::Sample(Holds::Input),
            ["sample" | "example", "output"] => Self::Sample(Holds::Answer),
            ["sample", "input", "sample", "output"] => Self::Sample(Holds::Both),
            ["note" | "notes" | "explanation" | "scoring" | "metadata"]
            | ["partial", "score" | "scores"]
            | ["subscores" | "subtasks"] => Self::Other,
            _ => return None,
        })
    }
}

impl Sections {
    pub fn of(page: &str) -> Self {
        let page = regex!(r"\r\n?").replace_all(page, "\n");
        // Some Markdown names each sample's fence, and has no heading for it.
        let page = regex!(r"(?m)^```(input|output)\d*$").replace_all(&page, "Sample $1\n```");
        let page = page.replace('\u{a0}', " ").replace('\u{feff}', "");
        let (mut sections, mut under) = (Self::default(), Heading::Legend);
        let (mut is_fenced, mut in_examples) = (false, false);
        let mut lines = page.lines().peekable();
        while let Some(line) = lines.next() {
            is_fenced ^= line.trim_start().starts_with("```");
            // Codeforces has "input" and then "standard input" among the limits.
            let is_limit = lines.peek().is_some_and(|it| it.starts_with("standard "));
            let heading = Heading::of(line).filter(|_| !is_fenced && !is_limit);
            under = match heading {
                None => {
                    sections.add(under, line);
                    continue;
                }
                Some(Heading::Input) if in_examples => Heading::Sample(Holds::Input),
                Some(Heading::Output) if in_examples => Heading::Sample(Holds::Answer),
                // A task may have notes and examples of its own.
                Some(Heading::Other | Heading::Examples)
                    if sections.input.is_empty() && !sections.has_interaction =>
                {
                    Heading::Legend
                }
                Some(heading) => heading,
            };
            sections.has_interaction |= under == Heading::Interaction;
            in_examples |= matches!(under, Heading::Examples | Heading::Sample(_));
            if let Heading::Sample(holds) = under {
                let text = String::new();
                sections.boxes.push(SampleBox { holds, text });
            }
        }
        sections
    }

    fn add(&mut self, under: Heading, line: &str) {
        let (section, longest) = match (under, self.boxes.last_mut()) {
            (Heading::Sample(_), Some(last)) => (&mut last.text, usize::MAX),
            (Heading::Legend, _) => (&mut self.legend, LONGEST_SECTION),
            (Heading::Constraints, _) => (&mut self.constraints, LONGEST_SECTION),
            (Heading::Input, _) => (&mut self.input, LONGEST_SECTION),
            (Heading::Output, _) => (&mut self.output, LONGEST_SECTION),
            _ => (&mut self.rest, LONGEST_SECTION),
        };
        if section.len() + line.len() < longest {
            section.extend([line, "\n"]);
        }
    }

    pub fn title(&self) -> Option<String> {
        let forms = [
            regex!(r"\A\s*# +(.+)"),
            regex!(r"(?m)^CSES - (.+)"),
            regex!(r"(?im)^(\w.*?)(?: *Editorial)?[ /]*\n\s*time limit"),
        ];
        let found = forms
            .iter()
            .find_map(|form| Some(form.captures(&self.legend)?.get(1)?.as_str()));
        // With no limits below it, it is the last line before the task.
        let lines = self
            .legend
            .lines()
            .filter(|it| !regex!(r"^\s*$|^(Picture|Photo|Image)\b").is_match(it));
        let title = found.or(lines
            .take_while(|it| {
                it.split(' ').count() < 7 && !regex!(r"[a-z]{2}[.,](\s|$)").is_match(it)
            })
            .last())?;
        Some(title.trim().to_owned())
            .filter(|it| it.len() < 100 && !it.ends_with('.') && !it.contains("limit:"))
    }

    /// The page's limit on "time" or on "memory".
    pub fn limit<T: FromStr>(&self, what: &str) -> Option<T> {
        let form = regex!(
            r"(?i)(time|memory) limit(?: per test)?[\s:*]*(\d+(?:\.\d+)?) *(ms|milli|s|k|m|g)"
        );
        let last_box = self.boxes.last().map_or("", |it| &it.text);
        let found = [&*self.legend, &self.rest, last_box, &self.constraints]
            .map(|text| form.captures_iter(text));
        let found = (found.into_iter().flatten()).find(|it| it[1].eq_ignore_ascii_case(what))?;
        let unit = match &*found[3].to_lowercase() {
            "ms" | "milli" => "ms",
            "s" => "s",
            "k" => "KiB",
            "m" => "MiB",
            _ => "GiB",
        };
        format!("{}{unit}", &found[2]).parse().ok()
    }
}
