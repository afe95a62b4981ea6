//! What single words and phrases mean, whatever was read before them.

use std::sync::LazyLock;

use crate::statement::input::phrases::NUMBERS;
use crate::statement::input::term::{self, Name, Term};
use crate::statement::{Rewrites, groups, regex};

/// Other ways to announce values, as the reader expects them.
pub static USUAL_ORDER: LazyLock<Rewrites> = LazyLock::new(|| {
    Rewrites::new(&[
        (
            r"\b(?:array|permutation) (\$\w\$) of (?:length|size) MATH",
            "$$$2$$ integers $1",
        ),
        (
            r"\b(contains) a permutation of (?:the )?(?:integers|numbers) from \$1\$ to MATH",
            "$1 $$$2$$ integers",
        ),
        (
            r"\b(contains|containing) (\$\w\$) [—–-] an? ((?:binary )?string)",
            "$1 a $3 $2",
        ),
        (
            r"\b(contains?(?: the)?) (strings \$\w\$ and \$\w\$)",
            "$1 two $2",
        ),
        (
            r"(\$[^$]*[a-zA-Z][^$]*\$) line contains",
            "$1 lines contain",
        ),
        (r"(\$[^$]*[a-zA-Z][^$]*\$) line\b([,.])", "$1 lines$2"),
        (r"\b([Ii]n the (?:first|second|third)) string\b", "$1 line"),
        (r"\bone string (containing \w+ integers)", "one line $1"),
        (r"\b(second|third) line [—–-] ", "$1 line contains "),
        (
            r"\b(?:first )?(integer|number) (?:in|of) (?:each|the) line is \$",
            "line contains $1 $$",
        ),
        (
            r"\b(?:and then|followed by) an? (?:[A-Za-z]+ ){0,2}(?:letter|character) \$",
            "followed by a character $$",
        ),
        (
            r"^(An? \w+ \$\w\$.*) follows on the (\w+ line)",
            "The $2 contains $1",
        ),
        (
            r"(\$) +and ((?:an?|one) (?:[a-z-]+ ){0,2}(?:character|letter|string|word|real number) \$)",
            "$1 followed by $2",
        ),
        (
            r"\bone of (?:the )?\w+ characters \$[^$]*\$(?: or \$[^$]*\$)?",
            "a character",
        ),
        (r"\b\d+-(?:letter|character) ", ""),
        (r"\$\w=([^$=]+\$ (?:space-separated )?integers)", "$$$1"),
        (r"\b(integer|real) numbers\b", "numbers"),
        (r"^Line \$i\$ (?:first )?contains", "Each line contains"),
        (
            r"\$\w_\{?i\}?\$ +[—–] (\$\w\$ (?:distinct )?integers)",
            "$1",
        ),
        (
            r"\ba line with (\$\w\$) [a-z]+s\b",
            "the next line contains $1 integers",
        ),
        (r"\bdescribes [a-z ]+ as (a string)", "contains $1"),
    ])
});

pub fn bounded_names(sentence: &str) -> Vec<Name> {
    let chains = regex!(r"\$[^$]*[≤<≥>∈][^$]*\$")
        .find_iter(sentence)
        .flat_map(|it| term::chains(it.as_str().trim_matches('$')));
    let terms = Vec::from_iter(chains.flatten().flat_map(|it| it.groups).flatten());
    Vec::from_iter(terms.iter().flat_map(Term::names).cloned())
}

/// The first word and the names of a line such as "If $t=1$, two integers $i$ and $x$ follow".
pub fn conditional_kind(sentence: &str) -> Option<(String, Vec<Name>)> {
    let kind = regex!(
        r"^(?:And i|I)f (?:\$(?:t|type|op|tp)(?:_\{?\w\}?)?=|the (?:\w+ )?type is \$)(\d)\$(?:(?:[^$]|\$\d\$)*\bintegers?(?: follows?,?| is| are)? MATH(?:,? and MATH)?)?"
    );
    let found = kind.captures(sentence)?;
    let lists = groups(&found).skip(1).map(term::list);
    let terms = lists.collect::<Option<Vec<_>>>()?.concat();
    let names = terms.iter().map(|it| it.name().cloned());
    Some((found[1].to_owned(), names.collect::<Option<_>>()?))
}

pub fn count_of(word: &str) -> Option<Term> {
    match word.strip_prefix('$') {
        Some(formula) => Term::parse(formula.trim_end_matches('$'))
            .filter(|it| !matches!(it, Term::Quoted(_) | Term::Call(..))),
        None if matches!(word, "pair" | "couple") => Some(Term::Integer(2)),
        None => NUMBERS
            .iter()
            .position(|it| *it == word)
            .map(|it| Term::Integer(it as i128 + 1)),
    }
}

/// Whether a word is a noun for values and, if so, whether they are text.
pub fn noun(word: &str) -> Option<bool> {
    match word.trim_end_matches('s') {
        "integer" | "interger" | "number" | "value" | "element" | "digit" | "real" => Some(false),
        "string" | "character" | "letter" | "word" | "symbol" | "bit" | "char" | "sign"
        | "bitstring" => Some(true),
        _ => None,
    }
}

/// The word after the first and its adjectives, with its position.
pub fn head_of<'a>(words: &[&'a str]) -> (usize, &'a str) {
    let adjective = regex!(
        r"^(of|space|spaced|non-decreasing|non-increasing|separated|space-separated|distinct|different|pairwise|positive|non-negative|nonnegative|non-zero|even|odd|non-empty|nonempty|binary|lowercase|uppercase|lower-case|upper-case|small|capital|prime|english|latin|decimal|floating|point|floating-point|unique|single|following|next|more|subsequent|such|input|other|natural|another)$"
    );
    let at = 1 + words[1..]
        .iter()
        .take_while(|it| adjective.is_match(it))
        .count();
    (at, words.get(at).copied().unwrap_or_default())
}
