//! Tells whether the words that are left beside a sentence's formulas say more than those do.

use super::term::Term;
use crate::statement::{groups, regex};

pub fn words_of(text: &str) -> String {
    regex!(r"\$[^$]*\$").replace_all(text, " ").to_lowercase()
}

/// Whether it says that something is allowed, and so is no rule.
pub fn permits(sentence: &str) -> bool {
    let allows = regex!(
        r"(?i)\b(may|can|might|could|possible)[ ,].*\b(multiple|same|duplicate\w*|loops?|more than (one|once)|equal|empty|repeat\w*|coincide|several|overlap)\b|\b(multiple|loops)\b.*\b(may|can|possible|allowed)\b|can be (shown|proved|proven)|\b(may|can) (contain|have) leading zero|zeroe?s are allowed|^it(?: is|'s) (allowed|acceptable)\b|\b(may|can) (also )?(be(come)? (greater|larger)|exceed|intersect)\b|\b(might|need) not\b|may not be distinct|\b(32|64)\$?-bit (integer )?(data )?type|^(note that )?[a-z ]+ are (not )?sep\w+ by (a )?spaces?\.$|%lld|%I64d|\bin no particular order\.$|\b(is|are)n['’]t necessarily|^(for example|don['’]t forget|(please )?note that you|one can show)\b|always.*\b(under|within) (the )?(these|given|such) constraints|under (these|the given) constraints.* always|not (necessar\w+|guaranteed|bounded|limited)|\bno (additional |other |further )?(limit|bound|constraint|restriction)s?\b"
    );
    allows.is_match(sentence)
        && !regex!(
            r"(?i)\b(assume|no two|can ?not|but no \w+ \w+s|is guaranteed that [^$]*\$)|at most"
        )
        .is_match(sentence)
}

/// Whether it has a gap where the page has a formula as a picture, which no copy includes.
pub fn lacks_a_formula(sentence: &str) -> bool {
    regex!(r"\(\)|[,;(] ?[,;)]|; \$[≤<]|\b(that|and)[.,]$").is_match(sentence)
}

/// The number in the input that says how many of the alphabet's first letters are used.
pub fn limit_of_alphabet(sentence: &str) -> Option<Term> {
    let says = regex!(
        r"(?i)\b(?:of|among|are|only|by|from) (?:the )?first \$([a-z])\$ (?:\w+ ){0,3}(?:letters|characters of the (?:\w+ )?alphabet)|\bto the \$([a-z])\$-?th (?:\w+ ){0,2}letter (?:of|in) the (?:\w+ )?alphabet"
    );
    Term::parse(groups(&says.captures(sentence)?).next()?)
}

/// Whether what is left of a constraint is only the words around its facts.
pub fn adds_nothing(words: &str) -> bool {
    let filler = regex!(
        r"\b(it['’]s|it|they|inequality|here|its|triples|tuples|points|sequences|format|exists|is|are|be|to|also|guaranteed?|we|that|you|may|can|assume|please|note|known|additional|constraints?|on|holds?|an?|the|all|each|every|both|and|of|in|input|inputs|given|values?|numbers?|integers?|elements?|strings?|characters?|letters?|such|satisf\w+|with|contains?|consist\w*|there|has|have|does|graph|edges|undirected|directed|these|this|test|tests|cases?|single|over|for|per|file|where|pairs?|array|sequence|described|resulting|formed|by|from|query|queries|kind|first|second|third|type|across|vertices|i|j|other|words|long|respectively|numeric|numerical|will|verify|name|names|representable|represented|using|english|latin|alphabet|only|matrix|grid|cells?|squares?|appears?|testcases|testcase|among|always|roads|symbols|word|words|lines?|condition|version|problem|so|initially|one test|with root|can only)\b"
    );
    let words =
        regex!(r", (representing|denoting|meaning)\b.*|\((this|which) (also )?means[^()]*\)")
            .replace_all(words, "");
    !words.contains("number of") && !filler.replace_all(&words, "").contains(char::is_alphabetic)
}

/// Whether what is left of a description has words that make a rule.
pub fn restricts(words: &str) -> bool {
    let anywhere = regex!(
        r"\b(sorted|ordered by|(in|de)creasing|(a|de)scending|primes?|convex|cactus|planar|bipartite|no two|are (all |pairwise )*(distinct|different|unique)|is unique|at most once|exactly once|connected (graph|component)|acyclic|(regular|balanced|correct|valid) (bracket|paren\w+)|counter-?clockwise|number of [a-z ]+ (is at (most|least)|(not|never) exceeds?)|rearrangement of|uniquely|positive (length|area)|(are|is) (unblocked|parallel)|(stats|times?|moments) (is|are) given in (the )?chronological|leading zero\w*|binary (number|integer|notation|representation)s?|hexadecimal)\b|\b(start|begin|end)s? with( at least one| the| an?)? (letter|character|digit)s? *([.,]|$)"
    );
    let before_meaning = regex!(
        r"\b(distinct|different|unique|none|never|always|exactly|at least|at most|no more|exceed|reach\w*|divisible|multiple of|valid|such that|not|no|cannot|either|even|odd|must|same|only (if|when|appears?|occurs?)|can only|twice|(more|less|fewer|greater|smaller|larger) than|touch\w*|overlap\w*|intersect\w*|disjoint|coincides?|precisely)\b|n't\b"
    );
    let meaning = regex!(
        r"[:—–]| - |, (the|an?|two) \w+ (of|that) |\b(where|which|denot\w+|represent\w+|describ\w+|indicat\w+|signif\w+|mean\w*|if|the number of)\b"
    );
    anywhere.is_match(words)
        || before_meaning.is_match(
            meaning
                .split(words)
                .next()
                .unwrap_or_default()
                .trim_end_matches(['.', ' '])
                .trim_end_matches("and")
                .trim_end()
                .trim_end_matches("such that")
                .replace("of exactly", "")
                .as_str(),
        )
}

/// "You may assume that the sails weigh nothing" promises nothing of the input.
pub fn is_only_about_the_story(sentence: &str) -> bool {
    let of_input = regex!(
        r"(?i)\$|guarantee|ensure|promise|holds|constraint|\b(inputs?|given|tests?|all|each|every\w*|any two|no|none|not|never|always|exactly|at (least|most)|exists?|there|possible|can|valid|unique\w*|distinct|different|same|connected|simple|sorted|order|tree|graph|polygon|answer|solution|result|has|have|contains?|only|\w+er than)\b"
    );
    let of_story = regex!(r"\b(optimally|infinite|endless|instant\w*|negligibl[ey]|any time)\b");
    let assumed = regex!(r"(?i)^.*?assume").replace(sentence, "");
    sentence.contains("assume") && (!of_input.is_match(&assumed) || of_story.is_match(&assumed))
}
