//! Puts back what a browser's copy does to formulas.
//!
//! | Drawn by | `1 ≤ a_i ≤ 10^9` is copied as |
//! |---|---|
//! | KaTeX, on AtCoder | Each script on a line of its own, perhaps after every symbol once more |
//! | MathJax, on Codeforces and Kattis | `1≤ai≤109`, perhaps twice |
//! | Plain text, on older pages of Codeforces | `1 ≤ ai ≤ 109`, with thin spaces |
//! | KaTeX, on CSES | Its TeX, with no dollar signs |

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::sentences::is_quoted;
use super::{Rewrites, regex};

/// The text with its scripts written as in TeX, and without the line breaks around formulas.
pub fn restored(text: &str) -> String {
    static SCRIPTS: LazyLock<Rewrites> = LazyLock::new(|| {
        Rewrites::new(&[
            (r"∑ \n[^\n]+\n(?:[^\n\u{200b}]+\n)?\u{200b}\n ", "∑"),
            (r" \n([^\n\u{200b}]*[^\n\u{200b} ])\n\u{200b}\n ", "_{$1}"),
            (
                r" \n([^\n\u{200b} ]+)\n([^\n\u{200b} ]+)\n\u{200b}\n ",
                "(($2)/($1))",
            ),
            (r"([\w)}]) \n([^\n\u{200b} ]+)\n ", "$1^{$2}"),
        ])
    });
    static FLATTENED: LazyLock<Rewrites> = LazyLock::new(|| {
        Rewrites::new(&[
            // Only the line break after it tells a longer name from a word.
            (
                r"\b([a-z]{1,3}[a-hk-z])1,[a-z]{2,4}2,…,[a-z]{2,4}([a-z])\b",
                "${1}_{1},…,${1}_{$2}",
            ),
            (r"\b([a-z]{2,4})i([,≤<]\b|\n[ ).,])", "${1}_{i}$2"),
            (r"((?:…|\.\.\.), [a-z])([a-z])\n", "${1}_{$2}\n"),
            (
                r" ([A-Za-z](?:[A-Za-hk-z]|[A-Za-z]{2,3}))\n([ ,.])",
                " $$$1$$$2",
            ),
            (r"\n([ ).,:;'’-])", "$1"),
            // The 1 of `a≠bi,1≤c` is no subscript.
            (r"([a-z]i),(\d[≤<])", "$1;$2"),
            // No bound is really 105 or 1018, and few are just below 230.
            (
                r"(^|[^\w.^{])10(−\d\d?|[2-9]|1[0-8]|100|[1-9]000+)\b",
                "${1}10^{$2}",
            ),
            (r"<2([89]|1[0-9]|[2-6][0-9])\b", "<2^{$1}"),
            (
                r"(≤|than |exceed |exceeding )2(3[0-2]|6[0-4])\b",
                "${1}2^{$2}",
            ),
            (r"\)2\b", ")/2"),
            (
                r"((?:…|⋯|\.\.\.)[,<≤>≥+]?[A-Za-z])((?:i,|2)?[A-Za-z](?:[−+]1)?)\b",
                "${1}_{$2}",
            ),
            (r"(−1\}[,<≤] ?[A-Za-z])([A-Za-z])\b", "${1}_{$2}"),
            (r"(…,[a-z]_\{[a-z]\},[a-z])([a-z]\+1)\b", "${1}_{$2}"),
            (r"(…,[a-z])_\{i\},([a-z])i\b", "${1}_{i,${2}_i}"),
            (r"\b([a-z])([0-2]i)\b", "${1}_{$2}"),
            (r"\b([A-Za-z])(i|j),?(i)([=≠≤])", "${1}_{$2,$3}$4"),
            (
                r"(^|[^\w'’{])([A-Za-z])(i,j|i,[1-9kmn]\b|ij|[ij]|\d+)\b",
                "$1${2}_{$3}",
            ),
            (r"(sum of [a-z])_\{([23])\}", "$1^{$2}"),
            (r"⌊([a-z])_\{2\}⌋", "$1/2"),
        ])
    });
    // KaTeX draws `≠` as a private letter over `=`.
    let text = regex!(r"\n?\u{e020}\n?=").replace_all(text, "≠");
    let text = String::from_iter(text.chars().filter(|&it| !is_quoted(it)).map(upright));
    let unflattened = |text: &str| {
        let text = FLATTENED.apply(&with_squares(&with_powers(text)));
        with_long_names(&with_neighbours(&with_subscripts(&text)))
    };
    if regex!(r"\u{2009}[≤<]\u{2009}").is_match(&text)
        && !regex!(r"\$[^$]*(≤|\\le)").is_match(&text)
    {
        return unflattened(&without_thin_spaces(&text));
    }
    // MathJax puts a line break after each formula.
    if regex!(r"[≤<]\S+\n\)").is_match(&text) && !text.contains("\n\u{200b}") {
        // So a capital without one is a letter of the input.
        let capitals = regex!(r"([a-z,] )([A-Z])\b([ .)]|,\B)");
        unflattened(&capitals.replace_all(&without_doubles(&text), "$1`$2`$3"))
    } else if text.contains(['$', '\\']) {
        text
    } else if text.contains('\u{200b}')
        || regex!(r"\d \n−?\d+\n |\b(is|and|than) \n").is_match(&text)
        || text.contains("\n≤\n")
        || text.contains("format:")
    {
        let text = SCRIPTS.apply_nested(&without_spelled_formulas(&text));
        regex!(r"([ (-])\n").replace_all(&text, "$1").into()
    } else if text.contains('^') {
        text
    } else {
        unflattened(&without_thin_spaces(&without_doubles(&text)))
    }
}

/// Older pages of Codeforces have formulas as plain text, with thin spaces around each sign.
fn without_thin_spaces(text: &str) -> String {
    static PLAIN: LazyLock<Rewrites> = LazyLock::new(|| {
        Rewrites::new(&[
            (r"\u{2009}-\u{2009}", "−"),
            (r"\b10 - (\d\d?)\b", "10−$1"),
            (r"\u{2009}", ""),
            (r"\b([a-z])–(\d)\b", "$1−$2"),
            (r"[\u{2002}-\u{200a}]", " "),
            (r"\.\.\.", "…"),
            (r"(\w),? ?…,? ?(\w)", "$1,…,$2"),
            (r"([a-z][01]), ([a-z]{1,3}[12])\b", "$1,$2"),
            (r"(\d) (000)(?: (000))?(?: (000))?\b", "$1$2$3$4"),
            (r"·", "⋅"),
            (r" и ", " and "),
        ])
    });
    PLAIN.apply(text)
}

/// `2n` is a power where `n` is as small as only an exponent is, and so is a bound such as `218`.
/// Either may be meant as it stands, so a sentence is added that makes such a bound a guess.
fn with_powers(text: &str) -> String {
    let bounds = regex!(r"\b([a-z])≤(?:1\d|2[0-5])\b").captures_iter(text);
    let exponents = Vec::from_iter(bounds.map(|it| it.extract::<1>().1[0]));
    let mut doubts = String::new();
    let powers = regex!(r"([≤<]?)\b(2)([a-z])\b|(≤)(2)(1[2-9]|2[0-9])\b|(<)(10)([2-9]0)\b");
    let replaced = powers.replace_all(text, |it: &Captures| {
        let (whole, [relation, base, exponent]) = it.extract();
        if exponent.starts_with(char::is_alphabetic) && !exponents.contains(&exponent) {
            return whole.to_owned();
        }
        if !relation.is_empty() {
            doubts += &format!("\n\nA copy does not show whether \"{base}{exponent}\" is a power.");
        }
        format!("{relation}{base}^{{{exponent}}}")
    });
    replaced.into_owned() + &doubts
}

/// `n2` is a square where `n` has a bound of its own, and there is no `n1`.
fn with_squares(text: &str) -> String {
    let names = |form: &Regex| {
        BTreeSet::from_iter(form.captures_iter(text).map(|it| it.extract::<1>().1[0]))
    };
    let single = &names(regex!(r"[≤,]([a-z])[≤,]")) - &names(regex!(r"\b([a-z])[1i]\b"));
    let squares = regex!(r"([≤<+(])([a-z])2\b").replace_all(text, |it: &Captures| {
        let (whole, [before, name]) = it.extract();
        match single.contains(name) {
            true => format!("{before}{name}^{{2}}"),
            false => whole.to_owned(),
        }
    });
    squares.into()
}

/// A word is a name if it has a bound, as in "integers xc and yc (1≤xc,yc≤9)".
fn with_long_names(text: &str) -> String {
    let formulas = regex!(r"\S*[≤<]\S*").find_iter(text);
    let names = formulas.flat_map(|it| regex!(r"\b[A-Za-z]{2,}\b").find_iter(it.as_str()));
    let names = BTreeSet::from_iter(names.map(|it| it.as_str()));
    let lists = regex!(
        r"\b((?:integers?|numbers?|strings?)[:,]? )((?:[\w{}]+(?:, ?| and |, and ))*[\w{}]+)"
    );
    let marked = lists.replace_all(text, |list: &Captures| {
        let items = regex!(r"(^| )([A-Za-z]{2,}(?:,[A-Za-z]+)*)\b");
        let items = items.replace_all(&list[2], |it: &Captures| {
            match it[2]
                .split(',')
                .all(|it| names.contains(it) || it.len() == 1)
            {
                true => format!("{}${}$", &it[1], &it[2]),
                false => it[0].to_owned(),
            }
        });
        format!("{}{items}", &list[1])
    });
    marked.into()
}

/// Beside a relation, `av` is an item of the array `a`.
fn with_subscripts(text: &str) -> String {
    let items = regex!(r"([≤<>≥=≠]|…,|\.\.\.,)([A-Za-z])([a-z])\b()|()\b([a-z])([kmn])([=≤<>≠])");
    let replaced = items.replace_all(text, |it: &Captures| {
        let (whole, [before, array, index, after]) = it.extract();
        let is_array = ["1", "2", "i"]
            .iter()
            .any(|it| text.contains(&format!("{array}_{{{it}}}")));
        match is_array {
            true => format!("{before}{array}_{{{index}}}{after}"),
            false => whole.to_owned(),
        }
    });
    replaced.into()
}

/// `a_i≤a_i+1` would always hold, and nobody writes `r_i<l_i+1`, so the 1 is in the subscript.
fn with_neighbours(text: &str) -> String {
    let pair = regex!(r"([A-Za-z]+)_\{([ij])\}(−1)?([<≤>≥≠])([A-Za-z]+)_\{([ij])\}([+−]1\b)?");
    let replaced = pair.replace_all(text, |it: &Captures| {
        let [before, after] = [3, 7].map(|at| it.get(at).map_or("", |it| it.as_str()));
        let is_needless = &it[4] == "<" && (after == "+1" || !before.is_empty());
        match it[1] == it[5] || is_needless {
            true => format!(
                "{}_{{{}{before}}}{}{}_{{{}{after}}}",
                &it[1], &it[2], &it[4], &it[5], &it[6]
            ),
            false => it[0].to_owned(),
        }
    });
    replaced.into()
}

/// Some browsers copy the italic letters of formulas as such.
fn upright(letter: char) -> char {
    let shifted = |first: char, to: u8| char::from(to + (letter as u32 - first as u32) as u8);
    match letter {
        '𝐴'..='𝑍' => shifted('𝐴', b'A'),
        '𝑎'..='𝑧' => shifted('𝑎', b'a'),
        'ℎ' => 'h',
        _ => letter,
    }
}

/// `nn (1≤n≤51≤n≤5)` becomes `n (1≤n≤5)`.
fn without_doubles(text: &str) -> String {
    let half = |word: &str| {
        let letters = Vec::from_iter(word.chars());
        let is_doubled = |&(start, length): &(usize, usize)| {
            let rest = &letters[start + 2 * length..];
            letters[start..][..length] == letters[start + length..][..length]
                && rest
                    .first()
                    .is_none_or(|it| !it.is_alphanumeric() && !"≤<".contains(*it))
        };
        let starts = 0..=usize::from(word.starts_with(['(', '"', '“', '\'']));
        let mut halves = starts.flat_map(|start| {
            (1..=(letters.len() - start) / 2)
                .rev()
                .map(move |it| (start, it))
        });
        let (start, length) = halves.find(is_doubled)?;
        Some(String::from_iter(
            letters[..start].iter().chain(&letters[start + length..]),
        ))
    };
    let words = regex!(r"\S{2,200}");
    let is_formula = |word: &&str| {
        word.contains('≤') || word.len() == 2 && word.starts_with(char::is_alphabetic)
    };
    if !text
        .split_whitespace()
        .filter(is_formula)
        .any(|it| half(it).is_some())
    {
        return text.to_owned();
    }
    let halved = |word: &Captures| half(&word[0]).unwrap_or_else(|| word[0].to_owned());
    words.replace_all(text, halved).into()
}

fn without_spelled_formulas(text: &str) -> String {
    let (mut lines, mut kept) = (&Vec::from_iter(text.lines())[..], String::new());
    while let [line, rest @ ..] = &lines[spelled_lines(lines)..] {
        kept.extend([line, "\n"]);
        lines = rest;
    }
    kept
}

/// How many of the first lines only spell out the formula after them, with one symbol on each.
pub fn spelled_lines(lines: &[&str]) -> usize {
    const LONGEST: usize = 80;
    let symbols = |lines: &[&str], most: usize| {
        let is_drawn = |it: &char| !it.is_whitespace() && !"\u{200b}\u{2061}".contains(*it);
        let mut symbols = Vec::from_iter(
            lines
                .iter()
                .flat_map(|it| it.chars())
                .filter(is_drawn)
                .take(most),
        );
        // A fraction's two parts come in the other order.
        symbols.sort_unstable();
        symbols
    };
    let is_symbol = |it: &&&str| !it.is_empty() && (it.trim().is_empty() || !it.ends_with(' '));
    let is_spelled = |&count: &usize| {
        let spelled = symbols(&lines[..count], usize::MAX);
        lines
            .get(count)
            .is_some_and(|it| it.chars().next() == lines[0].chars().next())
            && !spelled.is_empty()
            && spelled == symbols(&lines[count..], spelled.len())
    };
    let most = lines.iter().take(LONGEST).take_while(is_symbol).count();
    (1..=most).rev().find(is_spelled).unwrap_or(0)
}
