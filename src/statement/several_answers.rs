//! Finds the sentence that shows that more than one output is right.
//!
//! It only makes a difference from the answer unsure, so it is enough that this is likely.

use super::sections::{Holds, Sections};
use super::{groups, regex, sentences};

/// `legend` and `output` are the sentences of those sections.
pub fn sentence(
    sections: &Sections,
    legend: &[String],
    output: &[String],
    has_tolerance: bool,
) -> Option<String> {
    let asks = |it: &String| {
        regex!(r"(?i)^(if|you (can|may)|print|output|find|construct)\b.*\bany\b").is_match(it)
            && !regex!(r"(?i)^you (can|may) (choose|[^.]*(operation|perform|apply))").is_match(it)
    };
    let mut said = output.iter().chain(legend.iter().filter(|it| asks(it)));
    let open = || construction(output, legend).or_else(|| free_decimals(output));
    let shown = || in_an_explanation(sections).or_else(|| open().cloned());
    // With a tolerance, other outputs are accepted for that reason.
    (said.find(|it| allows_any(it)).cloned()).or_else(|| shown().filter(|_| !has_tolerance))
}

fn allows_any(sentence: &str) -> bool {
    regex!(
        r"(?i)\b(print|output|find|return|give|report|submit|choose|construct) (any|an arbitrary|one of (them|these))\b|\bany (one )?of (them|these|those)\b|\bany (valid |such |correct |one |possible |optimal )?\w+ (will|would|is|are|can|may) (be )?(accepted|do\b|acceptable|considered|printed|fine)|(multiple|several|many|more than one)( (valid|possible|correct|such|optimal|different|suitable))* (answers?|solutions?|outputs?)\b.*\bany\b|in (any|(an )?arbitrary) order|(do not|don't) (have|need) to minimi[sz]e|\b(print|output) (an example|one (possible|valid|such))|(\bcontain |[—(] ?|^)any (valid|such|good|correct|suitable)\b|\bany [a-z ]+ (that|which) satisfies|\byour (list|graph|sequence|grid|array|construction) (must|should|is not allowed)\b|\b(print|output) (a (sequence|list) of [a-z ]+|the sequence of (operations|moves) )(\([a-z, ]+\) )?(such )?that\b|\b(use|and) any (way|appropriate)\b|, arbitrary order\b"
    )
    .is_match(sentence)
}

/// A sample's explanation may be the only place that says so.
fn in_an_explanation(sections: &Sections) -> Option<String> {
    let says = regex!(
        r"(?i)[^.\n]*(\b(would|will|are|is) also (be )?(considered )?(accepted|acceptable|correct)\b|\b(multiple|several) (solutions|answers)\b[^.\n]*\bany\b|\b(an)?other (possible|valid|correct) (answer|output)s?\b)[^.\n]*"
    );
    let answers = sections.boxes.iter().filter(|it| it.holds != Holds::Input);
    let mut texts = answers.map(|it| &it.text).chain([&sections.rest]);
    let found = texts.find_map(|it| says.find(it))?.as_str();
    (!regex!(r"(?i)case|yes").is_match(found)).then(|| found.trim().to_owned())
}

/// It allows more digits than the answer has, and does not say which error is allowed.
fn free_decimals(output: &[String]) -> Option<&String> {
    let says = regex!(r"\b(at least|not? less than) \S+ (decimal (places|digits)|digits after)");
    output.iter().find(|it| says.is_match(it))
}

/// Asking for moves or for an example, with no rule that chooses among them.
fn construction<'a>(output: &'a [String], legend: &[String]) -> Option<&'a String> {
    let chooses = regex!(
        r"(?i)lexicogra|\buniquely\b|\b(is|are|be) unique|\bties?\b|exactly one (such|way|answer|solution)|if there are (multiple|several)"
    );
    let example = regex!(
        r"(?i)^(print|output) (one way\b|an? (good|valid|correct)\b|an? (sequence|string|array|permutation)\b.*\bsatisf)|\bdenoting possible\b|^If your solution uses|^They (should|must) (fulfil|satisfy)"
    );
    let steps = regex!(
        r"(?i)\b(next|following|second|then|after (this|that))\b.*\b(print|output|contains?|describ\w+)\b.*\b(operations?|moves?|swaps?)\b|\b(print|output) (\$\w\$ lines )?(that )?descri\w+ (of )?(the )?(operations|moves|swaps)"
    );
    let own_count = regex!(r"(?i)\(\$[^$]*≤[^$]*\$\)[ ,—–:-]*(where \$\w\$ is )?the number of");
    let later_lines = regex!(
        r"(?i)\b(next|following|second) (\$[^$]+\$ |two |three |four )?(line|row)s?\b|followed by"
    );
    let is_yes = |it: &&String| regex!(r"(?i)\byes\b").is_match(&sentences::unquote(it));
    let after_yes = output.iter().skip_while(|it| !is_yes(it));
    let mut witnesses = after_yes.filter(|it| later_lines.is_match(it));
    let is_open = |it: &&String| {
        example.is_match(it)
            || steps.is_match(it)
            || own_count.is_match(it) && !regex!(r"number of (the |(\w+ )?values)").is_match(it)
    };
    let found = output.iter().find(is_open).or_else(|| witnesses.next());
    let found = found.or_else(|| object_with_conditions(output, legend));
    let found = found.filter(|_| !output.iter().chain(legend).any(|it| chooses.is_match(it)));
    found.or_else(|| {
        list_in_no_order(output).filter(|_| !output.iter().any(|it| chooses.is_match(it)))
    })
}

/// Asking for a number and then for so many things, with no word on their order.
fn list_in_no_order(output: &[String]) -> Option<&String> {
    let has_order = regex!(
        r"(?i)\b(order(ed)?|sorted|(in|de)creasing|(a|de)scending|sequence|after|from \w+ to)\b|<…<"
    );
    let counts = regex!(
        r"(?i)(?:integer|number) \$(\w)\$[ ,—–:-]*(?:denoting )?the (?:\w+ ){0,2}number of|number of [a-z ]+ \$(\w)\$\."
    );
    let (at, found) =
        (output.iter().enumerate()).find_map(|(at, it)| Some((at, counts.captures(it)?)))?;
    let count = groups(&found).next()?;
    let lists = regex!(r"\$(\w)\$ (?:[\w-]+ ){0,2}(?:lines|integers|numbers)\b");
    let is_list = |it: &&String| lists.captures_iter(it).any(|it| &it[1] == count);
    let list = output[at..].iter().find(is_list);
    list.filter(|_| !output.iter().any(|it| has_order.is_match(it)))
}

/// Asking for an array, a string or a table that only has to meet some conditions.
fn object_with_conditions<'a>(output: &'a [String], legend: &[String]) -> Option<&'a String> {
    let object = regex!(
        r"(?i)\b(print|output|contains?|followed by|containing)\b( [\w-]+){0,4}? (\$[^$]*[a-pr-su-z][^$]*\$ ([\w-]+ ){0,2}(integers|numbers|lines|pairs|characters)\b..|(two|three|four) integers .*\b(satisf|such)|(an?|any|the|two) ([\w-]+ ){0,3}(permutation|array|string|sequence|table|matrix|grid)s?\b)"
    );
    let is_computed = regex!(
        r"(?i)\b(largest|earliest|first moment|the (minim\w+|maxim\w+|smallest|number of|answers? (to|for)|sum|total|final|result|values?|length|probability|expected)|(in|de)creasing order|(a|de)scending order|sorted|modulo|each query|after (all|performing|the|each))\b"
    );
    let has_conditions = regex!(
        r"(?i)\b(satisf\w+|conform\w*|conditions|requirements|no (solution|valid|such|way|answer)|impossible|not possible|does(n['’]t| not) exist|answer (always )?exists|that (minim|maxim)i[sz]es)\b|\(\$[^$]*[≤<][a-hl-z|][^$]*[≤<][^$]*\$\)"
    );
    let asks = regex!(
        r"(?i)\b(find|construct|restore|build|create|come up with) (an?|any|some|such|two) |\b(reorder|rearrange|shuffle) (the|its|this|these) \w+ (\$\w\$ )?(so|such|in such|to make)"
    );
    let is_object = |it: &&String| object.is_match(it) && !is_computed.is_match(it);
    let found = output
        .iter()
        .rfind(|it| object.is_match(it))
        .filter(is_object)?;
    let is_open = output.iter().any(|it| has_conditions.is_match(it))
        || legend.iter().rev().take(4).any(|it| asks.is_match(it));
    let has_order = regex!(r"\b((in|de)creasing|(a|de)scending|sorted|only one|exists and)\b");
    (is_open && !output.iter().any(|it| has_order.is_match(it))).then_some(found)
}
