//! Reads what a page allows of an output. Allowing too much lets a wrong solution pass, so a
//! tolerance and free letter case need plain words.

use super::sections::Sections;
use super::sentences::{Sentences, readable};
use super::{regex, several_answers};

pub struct Rules {
    pub tolerance: Option<f64>,
    pub ignores_case: bool,
    pub several_answers: Option<String>,
}

impl Rules {
    pub fn of(sections: &Sections, sentences: &Sentences) -> Self {
        let output = &sentences.output;
        let any_case = regex!(
            r"(?i)\bin (any|arbitrary|either) (letter )?(case|register)\b|case.insensitive|any capitali[sz]ation|(case|capitali[sz]ation) (of [a-z ]+ )?(does not|doesn't) matter"
        );
        let permits = regex!(r"(?i)\b(can|may|allowed|insensitive|matter|accept\w*)\b|\(in any");
        let tolerance = output
            .iter()
            .filter_map(|it| tolerance(it))
            .reduce(f64::min);
        let on_answers = Vec::from_iter(
            output
                .iter()
                .map(|it| any_case.replace(it, "").into_owned()),
        );
        let several_answers = several_answers::sentence(
            sections,
            &sentences.legend,
            &on_answers,
            tolerance.is_some(),
        );
        Self {
            tolerance,
            ignores_case: output
                .iter()
                .any(|it| any_case.is_match(it) && permits.is_match(it)),
            several_answers: several_answers.map(|it| readable(&it)),
        }
    }
}

fn tolerance(sentence: &str) -> Option<f64> {
    let is_about_error =
        regex!(r"(?i)\berrors?\b|absolute|relative|within|precision|toleran|(considered|judged as) correct|differs? from")
            .is_match(sentence);
    let power = regex!(r"\b10\^?\{?-(\d{1,2})\b|\b1e-(\d{1,2})\b|\$0\.(0+1)\$").captures(sentence);
    let power = power.filter(|_| is_about_error)?;
    match power.get(1).or(power.get(2)) {
        Some(digits) => format!("1e-{}", digits.as_str()).parse().ok(),
        None => format!("0.{}", &power[3]).parse().ok(),
    }
}

pub fn is_interactive(sections: &Sections) -> bool {
    let says_so = regex!(r"(?i)\b(is an|problem is|task is) [*_]*interactive\b");
    sections.has_interaction || says_so.is_match(&sections.legend)
}
