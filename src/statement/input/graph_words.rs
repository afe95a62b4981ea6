//! Tells what a clause says of a graph by its key words, as stories have many words for vertices
//! and edges.

use super::leftover::words_of;
use crate::statement::regex;

/// The clause as formulas, if it says only that a graph is a tree, connected or simple.
pub fn traits(clause: &str) -> Option<String> {
    let words = words_of(clause);
    let says_more = regex!(
        r"\b(shortest|after|before|moment|length|cost|time|if|only|except|degree|binary|planar|spanning|at least|disjoint|colou?r|type|weight|cactus|cycles?|can contain|may|subgraph|belong|random\w*|child\w*|depth|height|direction)s?\b"
    );
    let has_relation = regex!("[≤<≥>=≠]").is_match(&regex!("1≤i<j≤").replace(clause, ""));
    if says_more.is_match(&words) || has_relation {
        return None;
    }
    let denies = regex!(r"\b(no|not|neither|nor|without|cannot|never)\b|n't").is_match(&words);
    let joins = regex!(r"\b(edges?|roads?|connect\w*|between|pairs?|endpoints)\b").is_match(&words);
    let is_single = joins
        && match denies {
            true => regex!(r"\b(two or more|more than (one|once)|twice|multi\w*|parallel|duplicat\w*|other pairs|same (pair|endpoints))\b"),
            false => regex!(r"\bat most (one|once)\b|\bdifferent pair\b"),
        }
        .is_match(&words);
    let is_plain = !denies
        && !is_single
        && !regex!(r"\b(at most|same|direct\w*)\b")
            .is_match(&words.replace("directly or indirectly", ""));
    let is_unique = regex!(r"\b(exactly one|unique)\b").is_match(&words);
    let moves = is_plain && is_about_moving(&words);
    let to_the_last = regex!(r"from \w+ \$1\$ to \w+ \$[nN]\$|\w+ \$[nN]\$ from \w+ \$1\$");
    let reaches_all = moves && is_everywhere(clause);
    let traits = [
        ("single", is_single),
        (
            "loopless",
            denies && regex!(r"\b(loops?|itself)\b").is_match(&words),
        ),
        (
            "tree",
            is_plain && regex!(r"\b(a|an|is|valid|rooted) (\w+ )?tree\b").is_match(&words)
                || reaches_all && is_unique,
        ),
        ("reachable", reaches_all && !is_unique),
        (
            "connected",
            is_plain
                && !is_unique
                && regex!(r"\bconnected graph\b|\bgraph is connected\b").is_match(&words),
        ),
        ("path", moves && !is_unique && to_the_last.is_match(clause)),
    ];
    let said = traits
        .iter()
        .filter(|it| it.1)
        .map(|it| format!("$:{}$ ", it.0));
    let says_simple = regex!(r"\bsimple\b").is_match(&words.replace("simple path", ""));
    Some(String::from_iter(said)).filter(|it| !it.is_empty() && !says_simple)
}

/// Whether a sentence of the story speaks of going between all vertices.
pub fn joins_all(sentence: &str) -> bool {
    is_about_moving(sentence) && is_everywhere(sentence)
}

fn is_about_moving(words: &str) -> bool {
    regex!(r"\b(reach\w*|travel\w*|walk|get|go|move|paths?|routes?|way|connected)\b")
        .is_match(words)
}

fn is_everywhere(clause: &str) -> bool {
    regex!(
        r"(?i)\b(any|every|each|all|a) (two|pairs? of)\b|\b(any|every|each|from one) .*\b(any|every|each|all|one another)\b|\b(any|every|each|all) .* from \w+ \$1\$|from \w+ \$1\$ to (any|every|all)\b"
    )
    .is_match(clause)
}
