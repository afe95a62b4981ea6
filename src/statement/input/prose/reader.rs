//! Goes through the words on the input, and notes each value and each repeated line as it comes.

use regex_lite::Captures;

use super::words::{USUAL_ORDER, bounded_names, conditional_kind, count_of, head_of, noun};
use crate::statement::input::kinds::quoted_kinds;
use crate::statement::input::layout::{Field, Layout, Part, array, fields_of};
use crate::statement::input::term::{self, Name, Term};
use crate::statement::regex;

pub fn layout(sentences: &[String], legend: &[String]) -> Layout {
    let mut reader = ProseReader::default();
    for (at, sentence) in sentences.iter().enumerate() {
        reader.sentence = at;
        reader.read(sentence);
    }
    reader.fill_line();
    if reader.open.as_ref().is_some_and(|it| it.1.is_empty()) {
        legend.iter().for_each(|it| _ = reader.kinds(it));
    }
    reader.close();
    reader.layout
}

/// Values that have been announced, as by "three integers", and not yet named.
struct Announced {
    count: Option<Term>,
    is_text: bool,
}

#[derive(Default)]
struct ProseReader {
    layout: Layout,
    /// The count and the body of the repeated lines that are being described.
    open: Option<(Term, Vec<Part>)>,
    announced: Option<Announced>,
    /// The words are listing a line's values, and not saying what they mean.
    is_listing: bool,
    /// The last field has no name, and the next one mentioned may be its.
    awaits_name: bool,
    /// The sentence that began a single line, while that line has no value.
    empty_line: Option<usize>,
    sentence: usize,
}

impl ProseReader {
    fn read(&mut self, sentence: &str) {
        let is_remark = regex!(
            r"(?i)^\(?(it is|it's|(and )?if|note|you (may|can)|we|the (total )?(sum|length)|additional|here|all|no|both|they|there (is|are) at (most|least)|(the|each) (string|word) will)\b|^\$\w\$ is the |guarantee|\b(does not|doesn['’]t) (\w+ )?contain|^Let "
        );
        let is_described =
            regex!(r"(?i)\blines?\b.*\b(contains?|has|consists)\b").is_match(sentence);
        if self.kinds(sentence) || is_remark.is_match(sentence) && !is_described {
            return;
        }
        let bounded = bounded_names(sentence);
        // Remarks in parentheses and ordinals such as `$i$-th` say nothing of the order.
        let text = regex!(
            r"\((?:[^()$]|\$[^$]*\$)*\)|\$[^$]*\$[-’' ]?(?:th|st|nd|rd)\b|\$[^$]*\^\{?th\}?\$|\$[^$]*\$-[a-z]+|\$\(([^$()]*)\)\$|(\$[^$]*\$)"
        )
        .replace_all(sentence, |it: &Captures| match (it.get(1), it.get(2)) {
            (Some(inner), _) => format!("${}$", inner.as_str()),
            (_, formula) => formula.map_or(" ", |it| it.as_str()).to_owned(),
        });
        let text = USUAL_ORDER.apply(&text);
        let words = regex!(r"\$[^$]*\$|[A-Za-z]+(?:-[A-Za-z]+)*|[:—–-]").find_iter(&text);
        let words = Vec::from_iter(words.map(|it| {
            if it.as_str().starts_with('$') {
                it.as_str().to_owned()
            } else {
                it.as_str().to_lowercase()
            }
        }));
        let words = Vec::from_iter(words.iter().map(String::as_str));
        // "Line 2: …"
        let is_numbered = words.first() == Some(&"line")
            && words
                .get(1)
                .is_some_and(|it| regex!(r"^\$\d\$$").is_match(it));
        let mut at = 0;
        // An item of a list that "the input consists of".
        self.is_listing = sentence.starts_with("the value of ");
        if is_numbered || words.starts_with(&["one", "line"]) && self.has_repeated_values() {
            self.next_line();
            at = 2;
        }
        while at < words.len() {
            let before = at.checked_sub(1).map_or("", |it| words[it]);
            at += (self.read_count(before, &words[at..]))
                .unwrap_or_else(|| self.read_word(before, &words[at..], &bounded));
        }
        self.flush();
        self.name_by_bounds(&bounded);
        let is_like_the_last = regex!(r"\bin (the |a )?(same|similar) (format|manner)");
        if is_like_the_last.is_match(sentence) && self.empty_line.take().is_some() {
            self.repeat_last_line();
        }
    }

    /// The copies keep their sentence, so all that it says is said of them too.
    fn repeat_last_line(&mut self) {
        let fields = Vec::from_iter(self.visible().cloned());
        for field in &fields {
            if fields
                .last()
                .is_some_and(|it| it.sentence == field.sentence)
            {
                let part = self.layout.add(field.clone());
                self.layout.parts.push(part);
            }
        }
    }

    /// A line that is described with no word for a value, as by "contains the message", has one.
    fn fill_line(&mut self) {
        if let Some(sentence) = self.empty_line.take() {
            let part = self.layout.add(Field {
                sentence: Some(sentence),
                ..Field::default()
            });
            self.layout.parts.push(part);
        }
    }

    /// "$n$ integers — the array ($1≤a_i≤9$)": only the bounds may name the values.
    fn name_by_bounds(&mut self, bounded: &[Name]) {
        let is_new = |name: &&Name| !name.is_index() && self.layout.matching(name).is_empty();
        let mut names = Vec::from_iter(bounded.iter().filter(is_new).cloned());
        names.dedup();
        let is_unnamed = |it: &&mut Field| {
            it.name.base.is_empty() && !it.is_text && it.sentence == Some(self.sentence)
        };
        if let (Some(field), [name]) =
            (self.layout.fields.last_mut().filter(is_unnamed), &names[..])
            && field.length.is_some() != name.indices.is_empty()
        {
            (field.name, self.awaits_name) = (name.clone(), false);
        }
    }

    /// Whether this sentence has introduced no value yet.
    fn starts_a_line(&self) -> bool {
        let last = self.layout.fields.last();
        last.is_none_or(|it| it.sentence != Some(self.sentence))
    }

    /// Reads a phrase such as "$n$ lines" or "two integers", and returns how many words it has.
    fn read_count(&mut self, before: &str, words: &[&str]) -> Option<usize> {
        let (word, (skipped, head)) = (words[0], head_of(words));
        let count = count_of(word).filter(|_| {
            !matches!(
                before,
                "length" | "size" | "between" | "most" | "least" | "to" | "number"
            )
        });
        let is_one_number = matches!(word, "a" | "an")
            && (noun(head) == Some(false) || matches!(head, "character" | "letter"))
            && self.starts_a_line()
            && words.get(skipped + 1) != Some(&"of");
        match (
            count.or(is_one_number.then_some(Term::Integer(1))),
            noun(head),
        ) {
            (Some(count), _) if matches!(head, "lines" | "rows") => {
                self.flush();
                if !self
                    .open
                    .as_ref()
                    .is_some_and(|it| it.0 == count && it.1.is_empty())
                {
                    self.end_line();
                    self.open = Some((count, Vec::new()));
                }
                self.is_listing = true;
                if words.get(skipped + 1..skipped + 3) == Some(&["of", "length"]) {
                    self.declare(Field {
                        is_text: true,
                        ..Field::default()
                    });
                }
                Some(skipped + 1)
            }
            (Some(count), Some(is_text))
                if self.is_listing && (words[1] != "of" || word == "pair") =>
            {
                // The letters of a string that was just named are its length.
                if !(is_text || head.starts_with("digit"))
                    || !self.is_in_string()
                    || head.starts_with("string")
                {
                    self.flush();
                    self.expect_values(is_text);
                    self.announced = Some(Announced {
                        count: Some(count),
                        is_text,
                    });
                }
                Some(skipped + 1)
            }
            _ => None,
        }
    }

    /// Reads the word at the start of `words`, and returns how many words belong to it.
    fn read_word(&mut self, before: &str, words: &[&str], bounded: &[Name]) -> usize {
        let (word, head, starts_a_line) = (words[0], head_of(words).1, self.starts_a_line());
        let next = words.get(1).copied().unwrap_or_default();
        match word {
            "between" | "from"
                if matches!(words.get(2), Some(&("and" | "to"))) && words.len() > 3 =>
            {
                return 4;
            }
            // The length of a string that was just named.
            _ if word.starts_with('$')
                && noun(head) == Some(true)
                && next != "of"
                && self.is_in_string() => {}
            _ if word.starts_with('$') => {
                self.mention(word.trim_matches('$'), before, next, bounded)
            }
            "first" | "second" | "third" | "fourth" | "fifth" | "sixth" | "last" | "next"
            | "following" | "final"
                if matches!(head, "line" | "them" | "contains" | "is")
                    || head == "row" && before == "the" && starts_a_line && self.open.is_none() =>
            {
                self.next_line()
            }
            "only" | "single" if head == "line" && self.layout.fields.is_empty() => {
                self.next_line()
            }
            "then" | "finally" | "after"
                if before.is_empty() && self.open.as_ref().is_some_and(|it| !it.1.is_empty()) =>
            {
                self.next_line()
            }
            "line"
                if before == "a"
                    && self
                        .open
                        .as_ref()
                        .is_some_and(|it| it.0.is_constant() && it.1.is_empty()) =>
            {
                self.next_line()
            }
            "line" | "lines" => {
                self.awaits_name &= before != "one";
                self.is_listing = true;
            }
            "contain" | "contains" | "containing" | "contans" | "has" | "have" | "consist"
            | "consists" | "given" | "written" | "described" | "represented" | "starts"
            | "followed" | "follows" | "follow" => {
                self.awaits_name &= word != "followed";
                self.is_listing = true;
            }
            "and"
                if !starts_a_line
                    && matches!(words, [_, "the", "number", name, "of", ..] if name.starts_with('$')) =>
            {
                self.is_listing = true
            }
            "is" | "are" if matches!(before, "there" | "line" | "input") => self.is_listing = true,
            ":" if next.starts_with('$') && self.announced.is_some() => {}
            // "The second line contains the moves — a string of n letters."
            ":" | "—" | "–"
                if starts_a_line
                    && self.announced.is_none()
                    && self.is_listing
                    && self.open.is_none() => {}
            ":" | "—" | "–" | "-" | "where" | "which" | "denoting" | "representing"
            | "describing" | "describe" | "describes" | "indicating" | "meaning" | "giving"
            | "for" | "if" | "satisfying" | "each"
                if !(word == "each" && self.announced.is_none()
                    || word == "for" && before == "line") =>
            {
                self.flush();
                self.is_listing = false;
            }
            // "Operation number $i$".
            "number" if next == "$i$" && !matches!(before, "a" | "the" | "one") => {}
            _ => match noun(word) {
                Some(is_text)
                    if self.announced.is_none()
                        && (next.starts_with('$')
                            && (self.is_listing && !self.is_in_string()
                                || matches!(before, "a" | "an") && word == "integer")) =>
                {
                    self.expect_values(is_text);
                    self.announced = Some(Announced {
                        count: None,
                        is_text,
                    });
                }
                Some(true)
                    if matches!(word, "string" | "word")
                        && self.is_listing
                        && !self.is_in_string()
                        && (!matches!(before, "the" | "each" | "this")
                            || starts_a_line && words.get(1..3) == Some(&["of", "length"])) =>
                {
                    self.announced = Some(Announced {
                        count: None,
                        is_text: true,
                    });
                    self.flush();
                    self.is_listing = false;
                }
                _ => {}
            },
        }
        1
    }

    /// The fields that a name can mean here. Other repeated lines may have used it for their own.
    fn visible(&self) -> impl Iterator<Item = &Field> {
        let parts = self
            .layout
            .parts
            .iter()
            .chain(self.open.iter().flat_map(|it| &it.1));
        parts.filter_map(|part| match part {
            Part::Field(at) => Some(&self.layout.fields[*at]),
            _ => None,
        })
    }

    /// Whether lines are open whose number is in the input, and some value of theirs has been read.
    fn has_repeated_values(&self) -> bool {
        (self.open.as_ref()).is_some_and(|it| !it.0.is_constant() && !it.1.is_empty())
    }

    fn is_in_string(&self) -> bool {
        let is_string =
            |it: &Field| it.is_text && it.length.is_none() && it.sentence == Some(self.sentence);
        self.announced
            .as_ref()
            .map_or(self.layout.fields.last().is_some_and(is_string), |it| {
                it.is_text && it.count.as_ref().is_none_or(|it| *it == Term::Integer(1))
            })
    }

    /// A formula, which may name the next values.
    fn mention(&mut self, formula: &str, before: &str, next: &str, bounded: &[Name]) {
        let subjects = || {
            let groups = term::chains(formula)?
                .into_iter()
                .flat_map(|it| it.groups)
                .flatten();
            Some(Vec::from_iter(
                groups.filter(|it| it.name().is_some() || *it == Term::Dots),
            ))
        };
        let items = term::list(formula).or_else(subjects).unwrap_or_default();
        let is_list = !formula.contains(['≤', '<', '≥', '>', '=', '≠']);
        if matches!(before, "length" | "size") && self.is_in_string() || noun(next) == Some(true) {
            return;
        }
        let is_wanted = |name: &Name, this: &Self| {
            let is_new = this.visible().all(|it| {
                it.name.base != name.base
                    || it.name.indices != name.indices
                        && !it
                            .name
                            .indices
                            .iter()
                            .chain(&name.indices)
                            .any(|it| term::is_running(it))
                        && !name.indices.is_empty()
                    || this.open.is_some() && it.name.indices == ["0"] && name.indices == ["i"]
            });
            this.announced.is_some() && (is_list || is_new)
                || is_new && !name.is_index() && (this.is_listing || bounded.contains(name))
        };
        if items.contains(&Term::Dots) {
            let names = Vec::from_iter(
                items
                    .iter()
                    .filter(|it| it.name().is_some_and(|it| !it.indices.is_empty()))
                    .cloned(),
            );
            // The number of tests and an array are often both called `t`.
            let is_of_a_number = |name: &Name| {
                let mut namesakes = self.visible().filter(|it| it.name.base == name.base);
                self.is_listing && namesakes.all(|it| it.name == Name::plain("t") && !it.is_text)
            };
            let Some(mut field) =
                array(&names).filter(|it| is_wanted(&it.name, self) || is_of_a_number(&it.name))
            else {
                return;
            };
            // `s_1…s_n` spells out a string.
            let announced = self.announced.take();
            field.is_text = announced.as_ref().is_some_and(|it| it.is_text);
            field.length = announced
                .and_then(|it| it.count)
                .filter(|it| *it != Term::Integer(1))
                .or(field.length);
            self.declare(field);
            self.is_listing = false;
            return;
        }
        let names = Vec::from_iter(items.iter().filter_map(Term::name));
        for (at, name) in names.iter().enumerate() {
            if !is_wanted(name, self) || names[..at].contains(name) {
                continue;
            }
            let Announced { count, is_text } = self.announced.take().unwrap_or(Announced {
                count: None,
                is_text: false,
            });
            let has_more = at + 1 < names.len() || next == "and" || name.indices.is_empty();
            let mut field = Field {
                name: (*name).clone(),
                is_text,
                ..Field::default()
            };
            match count {
                Some(Term::Integer(count))
                    if count == 1
                        || has_more
                        || self.open.is_some() && count <= 4
                        || name.indices.iter().all(|it| !term::is_running(it)) =>
                {
                    self.declare(field);
                    self.is_listing &= count == 1;
                    self.announced =
                        (count > 1 && (at + 1 < names.len() || next == "and")).then(|| Announced {
                            count: Some(Term::Integer(count - 1)),
                            is_text,
                        });
                }
                length => {
                    field.length = length;
                    self.declare(field);
                }
            }
        }
        self.is_listing &=
            names.is_empty() || matches!(next, "and" | "followed") || next.starts_with('$');
    }

    fn declare(&mut self, mut field: Field) {
        (field.sentence, self.empty_line) = (Some(self.sentence), None);
        let is_named = !field.name.base.is_empty();
        if std::mem::replace(&mut self.awaits_name, !is_named)
            && is_named
            && let Some(unnamed) = self.layout.fields.last_mut()
        {
            let is_array = unnamed
                .length
                .as_ref()
                .is_some_and(|it| !matches!(it, Term::Integer(..=4)) || unnamed.is_text);
            field.length = field.length.or(unnamed.length.take().filter(|_| is_array));
            field.is_text |= unnamed.is_text;
            *unnamed = field;
            return;
        }
        // "Then k integers follow" goes on with the repeated lines that have k.
        if self.open.is_none()
            && let Some(Part::Repeat(count, body)) = self.layout.parts.last()
        {
            let counts =
                |it: &usize| field.length == Some(Term::Name(self.layout.fields[*it].name.clone()));
            if fields_of(body).iter().any(counts) {
                self.open = Some((count.clone(), body.clone()));
                self.layout.parts.pop();
            }
        }
        let part = self.layout.add(field);
        self.open
            .as_mut()
            .map_or(&mut self.layout.parts, |it| &mut it.1)
            .push(part);
    }

    /// The name of a number is not that of the string before it.
    fn expect_values(&mut self, are_text: bool) {
        self.awaits_name &= are_text || !self.is_in_text();
    }

    fn is_in_text(&self) -> bool {
        let last = self.layout.fields.last();
        last.is_some_and(|it| it.is_text && it.sentence == Some(self.sentence))
    }

    /// Values that were announced and never named are there all the same.
    fn flush(&mut self) {
        if let Some(Announced { count, is_text }) = self
            .announced
            .take()
            .filter(|it| it.count.is_some() || it.is_text)
        {
            let length = count.filter(|it| *it != Term::Integer(1));
            self.declare(Field {
                length,
                is_text,
                ..Field::default()
            });
        }
    }

    fn next_line(&mut self) {
        self.flush();
        self.end_line();
        self.empty_line = Some(self.sentence);
        self.is_listing = true;
    }

    /// A line that this very sentence began is the one that now starts, and gets no value.
    fn end_line(&mut self) {
        self.empty_line.take_if(|it| *it == self.sentence);
        self.fill_line();
        self.close();
    }

    fn close(&mut self) {
        self.awaits_name = false;
        if let Some((count, mut body)) = self.open.take() {
            let is_blank = body.is_empty();
            if is_blank {
                body.push(self.layout.add(Field::default()));
            }
            // On `n-1` lines, numbers with no names may be the ends of a tree's edges.
            let is_pair = |it: &&mut Field| {
                let is_unnamed = it.name.base.is_empty() && !it.is_text;
                count.is_one_less()
                    && is_unnamed
                    && (is_blank || it.length == Some(Term::Integer(2)))
            };
            if let Some(pair) = self.layout.fields.last_mut().filter(is_pair) {
                pair.length = None;
                let second = pair.clone();
                body.push(self.layout.add(second));
            }
            self.layout.parts.push(Part::Repeat(count, body));
        }
    }

    /// Takes the kinds of line that the sentence quotes, if it has any, as the repeated line.
    fn kinds(&mut self, sentence: &str) -> bool {
        let has_only_kind = self.open.as_ref().is_some_and(|it| it.1.len() < 2);
        let mut quoted = quoted_kinds(sentence);
        quoted.extend(conditional_kind(sentence).filter(|_| has_only_kind));
        let (Some((_, body)), quoted @ [_, ..]) = (&mut self.open, &quoted[..]) else {
            return false;
        };
        let mut kinds = match body.pop() {
            Some(Part::Choice(kinds)) => kinds,
            _ => Vec::new(),
        };
        for (word, names) in quoted {
            if kinds.iter().all(|it| it.0 != *word) {
                kinds.push(
                    self.layout
                        .add_kind(word.clone(), names, Some(self.sentence)),
                );
            }
        }
        *body = vec![Part::Choice(kinds)];
        self.awaits_name = false;
        true
    }
}
