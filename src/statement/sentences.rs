//! Gives a section's text one plain form, a sentence at a time.
//!
//! In that form a formula stands between dollar signs, has no spaces, and has one character for
//! each symbol: `$1≤a_i≤2*10^5$`. Quoted text is a formula too. Its letters are moved into
//! Unicode's private range, so that a quoted `.` or `<` is never taken for punctuation.

use std::sync::LazyLock;

use regex_lite::Captures;

use super::sections::Sections;
use super::{Rewrites, copied, groups, regex};

const PRIVATE: u32 = 0xe000;

pub fn quote(text: &str) -> String {
    let moved = |it: char| char::from_u32(PRIVATE + it as u32).filter(|_| it.is_ascii());
    String::from_iter(text.chars().map(|it| moved(it).unwrap_or(it)))
}

pub fn is_quoted(letter: char) -> bool {
    (PRIVATE..PRIVATE + 128).contains(&(letter as u32))
}

pub fn unquote(text: &str) -> String {
    String::from_iter(text.chars().map(|it| {
        if is_quoted(it) {
            char::from(it as u8)
        } else {
            it
        }
    }))
}

/// For a person to read.
pub fn readable(sentence: &str) -> String {
    let text = regex!(r"[\u{e000}-\u{e07f}]+").replace_all(sentence, "`$0`");
    unquote(&text.replace('$', "").replace('⦃', "{").replace('⦄', "}"))
}

/// Those of each section that is written in prose.
pub struct Sentences {
    pub legend: Vec<String>,
    pub constraints: Vec<String>,
    pub input: Vec<String>,
    pub output: Vec<String>,
}

impl Sentences {
    pub fn of(sections: &Sections) -> Self {
        Self {
            legend: of(&sections.legend),
            constraints: of(&sections.constraints),
            input: of(&sections.input),
            output: of(&sections.output),
        }
    }
}

/// Each line of a format block and each item of a list is a sentence of its own.
pub fn of(section: &str) -> Vec<String> {
    let mut text = copied::restored(section);
    // Some pages part thousands with dots.
    if !regex!(r"(?i)real|decimal|float").is_match(&text) {
        let grouped = regex!(r"(?:≤|\\leq?) ?[1-9]\d{0,2}(?:\.\d{3})+\b");
        text = (grouped.replace_all(&text, |it: &Captures| it[0].replace('.', ""))).into();
    }
    let text = regex!(r"(?m)^[ \t]*(?:[-*•][ \t]+|\d\. |> ?)+").replace_all(&text, "\n");
    // A line that ends with a word or inside a formula goes on, unless the next starts a sentence.
    let mut paragraphs: Vec<String> = vec![String::new()];
    for line in text
        .lines()
        .map(str::trim)
        .filter(|it| !it.starts_with("```"))
    {
        match paragraphs.last_mut() {
            Some(last) if !line.is_empty() && goes_on(last, line) => last.extend([" ", line]),
            _ => paragraphs.push(line.to_owned()),
        }
    }
    let mut sentences = Vec::new();
    for paragraph in paragraphs.iter().filter(|it| !it.is_empty()) {
        let text = plain(paragraph);
        let text = regex!(r"([.!?]\)?) +([A-Z$(])").replace_all(&text, "$1\n$2");
        let text = text
            .replace("i.e.\n", "i.e. ")
            .replace("e.g.\n", "e.g. ")
            .replace("i.\n$e$.", "i.e.")
            .replace("$i$.\n$e$.", "i.e.");
        sentences.extend(text.lines().map(|it| it.trim().to_owned()));
    }
    sentences
}

fn goes_on(text: &str, next: &str) -> bool {
    let is_in_formula = text.matches('$').count() % 2 == 1;
    let is_wrapped = text.len() > 50
        && !text.ends_with(['.', ':'])
        && regex!(r"[a-z]{3} [a-z]{2}").is_match(text)
        && regex!(r"^[a-z]{2}|^[$(]").is_match(next);
    is_in_formula || is_wrapped || text.ends_with(':') && regex!(r"^[a-z]{2,} ").is_match(next)
}

fn plain(paragraph: &str) -> String {
    static MARKUP: LazyLock<Rewrites> = LazyLock::new(|| {
        Rewrites::new(&[
            (
                r"!\[[^\]]*\]\([^)]*\)|</?(?:span|br|b|i|em|strong|font|p|ul|li)\b[^<>]*>",
                " ",
            ),
            (r"\u{200b}{2,}", ""),
            (r"\bi\.\u{2009}e\.", "i.e."),
            (r"[«»]", "\""),
            (r"&amp;", "&"),
            (r"&lt;", "<"),
            (r"&gt;", ">"),
            (
                r"\${3}([^$]+)\${3}|(?:^| )\${2}([^$]+)\${2}(?: |$)",
                " $$$1$2$$ ",
            ),
            (r"^[ $]*[:.⋮][ $:.⋮]*$", "$$…$$"),
            (r"(\$|, ?| )\.\.(\$|,| )", "$1...$2"),
            (r"\\[()]|</?var>", "$$"),
            (r"\$\\(?:texttt|mathtt|tt) ?\{([^{}$]*)\}\$", "`$1`"),
            (r"\{10\}\^", "10^"),
            (r"\\([#_])", "$1"),
        ])
    });
    static LISTS: LazyLock<Rewrites> = LazyLock::new(|| {
        Rewrites::new(&[
            (r"(^|\s)\*{1,2}([\w$][^*]*)\*{1,2}", "$1$2"),
            (r"\s+", " "),
            (r"\(-\$", "($$-"),
            (r"([≤≥<>=≠∈+*/^⦃,-])\$ ?\$", "$1"),
            (r"\$ ?\$([≤≥<>=≠∈+*/^⦄]|-\$)", "$1"),
            (r"\$,? ?\.\.\.,? ?\$", ",…,"),
            (r"\$ ?, ?\$", ","),
            (r"\$ ?\$_", "_"),
            (r"(\d)\$ ?\$(000)", "$1$2"),
            (r"\$ ?\$", ","),
            (r" ([,.:;)])", "$1"),
        ])
    });
    let text = MARKUP.apply(paragraph);
    let quoted =
        regex!(r#"["'‘“]*`([^`]+)`["'’”]*|\B["“]([^"“”]{1,30})["”]|\B['‘]([^'‘’ ]{1,12})['’]"#);
    let pieces = regex!(r"\$[^$]*\$|[^$]+");
    let text = quoted.replace_all(&text, |found: &Captures| {
        let inner = groups(found).next().unwrap_or_default();
        let inner = if inner.len() > 2 {
            inner.trim_matches(['"', '\'', '‘', '’', '“', '”'])
        } else {
            inner
        };
        let inner = if inner.len() > 1 {
            inner.replace('$', "")
        } else {
            inner.to_owned()
        };
        // "x y" shows the names on a line.
        match regex!(r"^[a-z](_\{?[ij]\}?)?( [a-z](_\{?[ij]\}?)?)+$").is_match(&inner) {
            true => format!("${}$", inner.replace(' ', ",")),
            false => quote(&inner),
        }
    });
    let text = pieces.replace_all(&text, |piece: &Captures| match piece[0].starts_with('$') {
        true => piece[0].to_owned(),
        false => with_formulas_marked(&piece[0]),
    });
    let text = regex!("MATH").replace_all(&text, |found: &Captures| {
        format!("${}$", symbols(&found[1]))
    });
    let text = LISTS.apply(&text.replace("$$$$", "$$").replace("$ $$ $", "$ $"));
    regex!("MATH")
        .replace_all(&text, |found: &Captures| without_remarks(&found[1]))
        .trim()
        .to_owned()
}

/// Puts dollar signs around the words that are plainly formulas, as a copy has none.
fn with_formulas_marked(text: &str) -> String {
    let formula = regex!(
        r"^(?:.*[≤≥≦≧<>=≠∈_^\\∑|∣⋅×…⋯⋮\u{e000}-\u{e07f}].*|\.\.\.|[−-]?[\d.,]*\d|\d*[B-HJ-Zb-z]|\d+[aA]|[A-Z]{2}|\d*[A-Za-z]\)?[−+/,][\w−+/,()]{1,2}|[A-Za-z]\([\w−+]*\)?|[a-z]\([a-z][−+]1\)/2|[A-Za-z](?:,[A-Za-z])+|[+−])$"
    );
    let after_name = regex!(
        r"^(?:and|or|of|is|are|to|in|has|with|lines|consist\w*|contains?|[^\w\s\u{e000}-\u{e07f}].*|[A-Za-z]|)$"
    );
    let words = Vec::from_iter(text.split(' '));
    let marked = words.iter().enumerate().map(|(at, word)| {
        let parts = regex!(r"^(\(?)(.*?)((?:-?(?:th|st|nd|rd)\b)?[).,:;]*)$").captures(word);
        let Some((_, [before, core, after])) = parts.as_ref().map(Captures::extract) else {
            return (*word).to_owned();
        };
        let next = words.get(at + 1).copied().unwrap_or_default();
        let is_name = matches!(core, "a" | "A")
            && (!after.is_empty()
                || after_name.is_match(next)
                    && at + 2
                        < words.len() + usize::from(!next.is_empty() || !text.ends_with(' ')));
        let is_ordinal =
            after.starts_with(char::is_alphabetic) && !regex!(r"^(\d+|[ijk])$").is_match(core);
        let ends_sentence = *word == "."
            && !next.starts_with(|it: char| it.is_lowercase() || it.is_ascii_punctuation())
            && !regex!(r"^(and|or|is|are|be|of|by|characters?|symbols?|.*,)$")
                .is_match(words[at.max(1) - 1]);
        if let Some(sign) = regex!(r"^([#.?*@])([.,]?)$")
            .captures(word)
            .filter(|_| at > 0 && words.len() > 2 && !ends_sentence)
        {
            format!("${}${}", quote(&sign[1]), &sign[2])
        } else if word.starts_with("...") {
            format!("$…${}", word.trim_start_matches('.'))
        } else if (is_name || formula.is_match(core)) && !is_ordinal {
            // A parenthesis that belongs to the formula is moved out again later, if it is unmatched.
            let closing = after.len() - after.trim_start_matches(')').len();
            format!("${before}{core}{}${}", &after[..closing], &after[closing..])
        } else {
            (*word).to_owned()
        }
    });
    Vec::from_iter(marked).join(" ")
}

fn symbols(tex: &str) -> String {
    static SYMBOLS: LazyLock<Rewrites> = LazyLock::new(|| {
        Rewrites::new(&[
            (r"\\(?:hspace|color|textcolor|phantom) ?\{[^{}]*\}", ""),
            (
                r"\\(?:left|right|[bB]igg?[lr]?|displaystyle|q?quad|enspace|thinspace|rm|it|bf)\b|\\limits|\\[,;:! ]|\\$|~",
                " ",
            ),
            (r"\\(?:leq?q?|leqslant)(\b|\d)|<=|≦|⩽", "≤$1"),
            (r"\\(?:geq?q?|geqslant)(\b|\d)|>=|≧|⩾", "≥$1"),
            (r"\\neq?(\b|\d)|\\not ?=|!=|=\u{338}", "≠$1"),
            (r"\\lt(\b|\d)", "<$1"),
            (r"\\gt(\b|\d)", ">$1"),
            (r"\\in\b", "∈"),
            (r"\\(?:[lcv]?dots[bc]?)|\.\.\.+|[⋯⋮]", "…"),
            (r"\\(?:times|cdot)|[⋅·×]", "*"),
            (r"\\(?:Rightarrow|implies|Longrightarrow|to\b)|⟹", "⇒"),
            (r"\\(?:sum|Sigma)", "∑"),
            (r"\\pm", "±"),
            (r"\\%|\\bmod\b", "%"),
            (
                r"\\(?:text|mathrm|operatorname)\{len(?:gth)?\} ?\((\w+)\)",
                "|$1|",
            ),
            (r"−", "-"),
            (r"\\ell", "l"),
            (r"\\(?:[lr]?vert|mid)|∣", "|"),
            (r"\\lbrace|\\\{", "⦃"),
            (r"\\rbrace|\\\}", "⦄"),
            (r"(∈|min|max) ?\{([^{}]*)\}", "$1⦃$2⦄"),
            (r"\\lfloor|⌊", "("),
            (r"\\rfloor|⌋", ")"),
            (r"\\(min|max|gcd)", "$1"),
            (r"^[ :]+$", "…"),
            (
                r"(\d)(?:\{,\}|, ?|')(000)\b(?:,(000))?(?:,(000))?",
                "$1$2$3$4",
            ),
            // Spaces part the names on a line of a format block.
            (r"([\w}]) +([A-Za-z]\w*_)", "$1\u{2009}$2"),
            (r"[ \u{2061}\u{200b}\u{2009}\u{2006}]", ""),
            (r"\\[dt]?binom\{?(\w)\}?\{?2\}?", "($1($1-1)/2)"),
            (r"\\[dt]?frac(\w)", r"\frac{$1}"),
            (r"([\w}])…([<≤])", "$1$2…$2"),
            (r"([<≤])…(\w)", "$1…$1$2"),
            (r"([\w}]),([<≤])", "$1$2"),
            (r",\*,", ",…,"),
            (r"_\{\}", ""),
            (r"(\w)_\{(\w)\}_\{(\w)\}", "${1}_{$2,$3}"),
            (r"\\foralli≠j:", ""),
            (r"\(=[^()]*\)$", ""),
        ])
    });
    static NESTED: LazyLock<Rewrites> = LazyLock::new(|| {
        Rewrites::new(&[
            (
                r"\\(?:math(?:rm|it|bf|sf)|text(?:rm|it|bf)?|boldsymbol|operatorname)\{((?:[^{}]|\{[^{}]*\})*)\}",
                "$1",
            ),
            (
                r"\\[dt]?frac\{((?:[^{}]|\{[^{}]*\})*)\}\{((?:[^{}]|\{[^{}]*\})*)\}",
                "(($1)/($2))",
            ),
            (r"(\\[dt]?frac\{(?:[^{}]|\{[^{}]*\})*\})(\w)", "$1{$2}"),
            (
                r"(?:\\lceil|⌈)\(\((.*?)\)/\((.*?)\)\)(?:\\rceil|⌉)",
                "((($1)+($2)-1)/($2))",
            ),
            (r"\{([^{}]*)\\over([^{}]*)\}", "(($1)/($2))"),
            (r"^\{([^{}]*)\}$", "$1"),
            (r"(^|[^_^}\w])\{([A-Za-z]+)\}", "$1$2"),
        ])
    });
    let typed = regex!(r"\\(?:texttt|mathtt) ?\{([^{}]*)\}");
    let tex = typed.replace_all(tex, |found: &Captures| quote(&found[1]));
    NESTED.apply_nested(&SYMBOLS.apply(&tex))
}

/// Moves punctuation out of a formula, and so each remark in parentheses: `$t(1≤t)$` is `$t$ ($1≤t$)`.
fn without_remarks(formula: &str) -> String {
    let (mut open, mut cuts) = (Vec::new(), Vec::new());
    for (at, symbol) in formula.char_indices() {
        match (symbol, open.last()) {
            ('(', _) => open.push(at),
            (')', None) => cuts.push(at),
            (')', Some(&start)) => {
                open.pop();
                if formula[start..at].contains(['≤', '≥', '<', '>', '=', '≠', '∈']) {
                    cuts.extend([start, at]);
                }
            }
            _ => {}
        }
    }
    cuts.extend(open);
    cuts.sort_unstable();
    let (mut text, mut start) = (String::new(), 0);
    for cut in cuts.into_iter().chain([formula.len()]) {
        let piece = &formula[start..cut];
        let core = piece.trim_matches([',', '.', ';']);
        if let Some((before, after)) = piece.split_once(core).filter(|_| !core.is_empty()) {
            text += &format!(
                "{}${core}${after}",
                if before.is_empty() { "" } else { ", " }
            );
        }
        text += match formula[cut..].chars().next() {
            Some('(') if !text.is_empty() => " (",
            Some('(') => "(",
            Some(_) => ")",
            None => "",
        };
        start = cut + 1;
    }
    text
}
