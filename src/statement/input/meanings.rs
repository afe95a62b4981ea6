//! Finds what each number and letter stands for, as in "$n$ and $k$ — the length of $s$ and the
//! number of moves".
//!
//! Other sentences may then speak of it only in those words: "the total number of moves".

use regex_lite::Captures;

use super::facts::{Fact, terms};
use super::only;
use super::term::{Name, Term};
use crate::statement::{groups, regex};

pub struct Meanings {
    numbers: Vec<Meaning>,
    values: Vec<Explained>,
    /// What the page calls a vertex, and that vertex: "Paris" and "city $1$".
    places: Vec<(String, String)>,
}

/// A letter or a digit, and the words beside it.
struct Explained {
    subject: String,
    value: String,
    words: Vec<String>,
}

struct Meaning {
    sentence: usize,
    name: String,
    words: String,
}

impl Meanings {
    pub fn of(input: &[String], legend: &[String]) -> Self {
        let each = input.iter().enumerate();
        Self {
            numbers: each
                .flat_map(|(at, it)| explained(it, at))
                .flatten()
                .collect(),
            values: (input.iter().flat_map(|it| values_of(it, true)))
                .chain(legend.iter().flat_map(|it| values_of(it, false)))
                .collect(),
            places: input.iter().flat_map(|it| places_in(it)).collect(),
        }
    }

    /// The sentence, with formulas in place of the words that are known.
    pub fn applied(&self, sentence: &str) -> String {
        let numbered = |text: String, (name, vertex): &(String, String)| text.replace(name, vertex);
        let places = self
            .places
            .iter()
            .filter(|_| regex!("assume|guarantee").is_match(sentence));
        let sentence = places.fold(sentence.to_owned(), numbered);
        self.with_values(&self.with_counts(&self.with_sums(&sentence)))
    }

    /// The sentence, with each total that it gives in words as the sum of a number.
    fn with_sums(&self, sentence: &str) -> String {
        let totals = regex!(
            r"(?i)\b(?:total|sum of(?: the)?) (?:(?:number|amount)s? of (?:all |the )*([a-z]+)|(?:length|size)s? of (?:all |the )*(array|sequence|permutation)s|(array) (?:length|size)s)\b"
        );
        let replaced = totals.replace_all(sentence, |found: &Captures| {
            let noun = groups(found).next().unwrap_or_default();
            let measures =
                regex!(r"^(?:number of|(?:length|size) of|number of elements in)(?: the)? (\w+)");
            let names = self.numbers.iter().filter(|it| {
                let is_elements = noun == "array" && it.words.starts_with("number of elements");
                is_elements
                    || measures
                        .captures(&it.words)
                        .is_some_and(|it| &it[1] == noun)
            });
            match only(names) {
                Some(number) => format!("sum of ${}$", number.name),
                None => found[0].to_owned(),
            }
        });
        replaced.into_owned()
    }

    /// The sentence, with each thing that it says comes only once as the number that counts those.
    fn with_counts(&self, sentence: &str) -> String {
        let once = regex!(
            r"(?i)\b(?:no (?:pair of )?([a-z]+?)s? (?:is|will|appears|occurs)(?: be)?(?: (?:listed|given|appear|occur|specified))?(?: in the input)? (?:twice|more than once)|(?:all (?:the )?(?:\$\w\$ )?|the )([a-z]+)s are (?:all |pairwise )*(?:distinct|different|unique)|there are no two (?:same|identical|equal) ([a-z]+)s(?: listed)?|each ([a-z]+) is (?:listed|given|specified) at most once)\b"
        );
        let replaced = once.replace_all(sentence, |found: &Captures| {
            let noun = groups(found).next().unwrap_or_default();
            let counts = |it: &&Meaning| {
                let words = it
                    .words
                    .strip_prefix("number of ")
                    .unwrap_or_default()
                    .split(' ');
                let words =
                    words.take_while(|it| !matches!(*it, "in" | "on" | "of" | "that" | "between"));
                words.last().and_then(|it| it.strip_suffix('s')) == Some(noun)
            };
            match only(self.numbers.iter().filter(counts)) {
                Some(number)
                    if !matches!(noun, "point" | "pair" | "segment")
                        && !sentence.contains(&format!("of {}", &found[0])) =>
                {
                    format!("${}:counted$", number.name)
                }
                _ => found[0].to_owned(),
            }
        });
        replaced.into_owned()
    }

    /// The sentence, with each kind of item that it promises as that item's value.
    fn with_values(&self, sentence: &str) -> String {
        let some = regex!(
            r"(?i)(?:there is |\bhas |contains )?at least one ([a-z -]+?)( (?:in|on) (?:the|a) [a-z]+)?([.,;]|$| and )"
        );
        let text = some.replace_all(sentence, |found: &Captures| {
            match self.value_of(&found[1]) {
                Some(Explained { subject, value, .. }) => {
                    format!("${subject}#{value}#≥1${}", &found[3])
                }
                None => found[0].to_owned(),
            }
        });
        let these = regex!(
            r"(?i)(?:the )?(?:(?:starting )?cells? (\$\([^$]*\)\$(?: and \$\([^$]*\)\$)?)|(first|top-left) cell) (?:is|are) ([a-z]+)"
        );
        let text = these.replace_all(&text, |found: &Captures| {
            let Some(Explained { value, .. }) = self
                .value_of(&found[3])
                .filter(|_| !sentence.contains("if "))
            else {
                return found[0].to_owned();
            };
            let cells = match groups(found).next() {
                Some("first") => "(1)",
                Some("top-left") | None => "(1,1)",
                Some(cells) => cells,
            };
            let cells = regex!(r"\(([^()]*)\)").captures_iter(cells);
            String::from_iter(cells.map(|it| format!("$@_{{{}}}={value}$ ", &it[1])))
        });
        text.into_owned()
    }

    /// The only value that is explained with all of these words.
    fn value_of(&self, phrase: &str) -> Option<&Explained> {
        let general =
            regex!(r"\b(of the (given )?\w+|cell|square|that|is|already|painted|contains|an?)\b");
        let phrase = general.replace_all(phrase, "");
        let words = Vec::from_iter(phrase.split_whitespace());
        let has_all = |it: &&Explained| {
            words
                .iter()
                .all(|word| it.words.iter().any(|it| it == word))
        };
        let mut found = self.values.iter().filter(has_all);
        let first = found.next().filter(|_| !words.is_empty())?;
        found.all(|it| it.value == first.value).then_some(first)
    }

    /// The values that a sentence calls by a word for what some number counts, as in "city $a$".
    pub fn indices(&self, sentence: &str) -> Vec<Fact> {
        let called = regex!(
            r"\b([a-z]+) \$([a-z][\w{},]*)\$(?: and \$([a-z][\w{}]*)\$)?|(?:(?:indices|indexes|ids|numbers) of|(?:[—–,:]|denoting|describing) the) (?:the )?([a-z]+) (?:being|that|which|where|connected|belonging|we)\b"
        );
        let facts = called.captures_iter(sentence).filter_map(|found| {
            let mut parts = groups(&found);
            let noun = stem(parts.next()?);
            let counts = |it: &&Meaning| {
                let counted = it.words.strip_prefix("number of ");
                counted.and_then(|it| it.split(' ').next()).map(stem) == Some(noun)
            };
            let count = Term::parse(&only(self.numbers.iter().filter(counts))?.name)?;
            let names = parts.map(terms).collect::<Option<Vec<_>>>()?.concat();
            Some(Fact::Index(names, count))
        });
        facts.collect()
    }

    /// What a sentence says of the lengths of strings. `@` is a string with no name.
    pub fn lengths(&self, sentence: usize) -> impl Iterator<Item = Fact> {
        let length = regex!(
            r"^(?:length|size|number of (?:characters|letters)) (?:of|in) (?:the |each |given |binary |two )*(?:(?:strings?|words?) ?)?(?:MATH(?: and MATH)?)?$"
        );
        let own = self
            .numbers
            .iter()
            .filter(move |it| it.sentence == sentence);
        own.filter_map(|it| {
            let found = length.captures(&it.words)?;
            let mut strings = groups(&found)
                .map(terms)
                .collect::<Option<Vec<_>>>()?
                .concat();
            if strings.is_empty() {
                strings.push(Term::Name(Name::plain("@")));
            }
            Some(Fact::Length(strings, Term::parse(&it.name)?))
        })
    }
}

/// What the singular and the plural have in common.
fn stem(noun: &str) -> &str {
    let mut endings = ["ices", "exes", "ex", "ies", "y", "s"].into_iter();
    endings.find_map(|it| noun.strip_suffix(it)).unwrap_or(noun)
}

fn places_in(sentence: &str) -> impl Iterator<Item = (String, String)> {
    let named = regex!(r"\b(\w+ \$[1nN]\$) is ([A-Z][^ .,]+|the capital)(?:[.,]| and)");
    let each = named.captures_iter(sentence);
    each.map(|it| (it[2].to_owned(), it[1].to_owned()))
}

/// The clauses that explain one value each, as "`.` is an empty cell" does.
fn values_of(sentence: &str, has_digits: bool) -> impl Iterator<Item = Explained> {
    let clauses = regex!(r"[,;] | and | or | while | otherwise").split(sentence);
    clauses.filter_map(move |clause| {
        let values =
            regex!(r"\$(?:([a-z]\w*)=)?([\u{e000}-\u{e07f}]|\d)\$(?: |$)").captures_iter(clause);
        let [found] = &Vec::from_iter(values)[..] else {
            return None;
        };
        let is_digit = found[2].is_ascii();
        let is_denied = regex!(r"\b(no|not|non|without)\b|n't").is_match(clause);
        let subject = found
            .get(1)
            .map_or(if is_digit { "§" } else { "@" }, |it| it.as_str());
        let words = regex!("[A-Za-z]+").find_iter(clause);
        (!is_denied && (has_digits || !is_digit)).then(|| Explained {
            subject: subject.to_owned(),
            value: found[2].to_owned(),
            words: words.map(|it| it.as_str().to_lowercase()).collect(),
        })
    })
}

/// `None` unless the sentence has one explanation for each of its names.
fn explained(sentence: &str, at: usize) -> Option<Vec<Meaning>> {
    let text = regex!(r" ?\((?:[^()$]|\$[^$]*\$)*\)").replace_all(sentence, "");
    let parts = regex!(
        r"^(.*?\$)(?: are given)?(?:,? ?[—–:,-] ?|,? (?:denoting|representing|indicating) )((?:the )?(?:length|size|number) .*?)(?:,? respectively)?\.?$"
    );
    let (_, [names, words]) = parts.captures(&text)?.extract();
    let names = regex!("MATH")
        .captures_iter(names)
        .map(|it| it.extract::<1>().1[0]);
    let names = names.flat_map(|it| it.split(','));
    let names = Vec::from_iter(names.filter(|it| it.starts_with(char::is_alphabetic)));
    let words = regex!(r",? and ([^$])|, ([^$])").replace_all(words, "\n$1$2");
    let words = Vec::from_iter(words.lines());
    let meaning = |(name, words): (&&str, &&str)| Meaning {
        sentence: at,
        name: (*name).to_owned(),
        words: words.trim_start_matches("the ").to_owned(),
    };
    let mut all = Vec::from_iter(names.iter().zip(&words).map(meaning));
    // In "the number of cities and roads", both are numbers.
    if all.first()?.words.starts_with("number of ") {
        let nouns = all.iter_mut().filter(|it| !it.words.contains(' '));
        nouns.for_each(|it| it.words.insert_str(0, "number of "));
    }
    (names.len() == words.len()).then_some(all)
}
