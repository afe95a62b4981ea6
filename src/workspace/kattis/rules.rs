//! What is asked of a submission: by its folder, by `submissions.yaml`, or by a comment in it.

use anyhow::{Context, Result, bail, ensure};

use super::config::Version;
use super::yaml::Value;
use crate::text;
use crate::units::Points;
use crate::verdict::Verdict::{self, Ac, Ce, Mle, Ole, Re, Tle, Wa};
use crate::verdict::{Condition, Demand, Expectation, Glob};
use crate::workspace::{Checker, Problem, Tree};

const ANY: &[Verdict] = &[Ac, Wa, Tle, Re, Mle, Ole];
const FAILURE: &[Verdict] = &[Wa, Tle, Re, Mle, Ole];
/// The format has no verdict for the memory or the output limit. A run that either one ends has
/// crashed, as far as it is concerned.
const RTE: &[Verdict] = &[Re, Mle, Ole];

/// The keys of one rule. What is not set asks for nothing.
#[derive(Clone, Default)]
pub struct Rule {
    /// Every case ends with one of these.
    permitted: Option<Vec<Verdict>>,
    /// For each of these lists, some case ends with a verdict in it.
    required: Vec<Vec<Verdict>>,
    /// The overall verdict is one of these.
    overall: Option<Vec<Verdict>>,
    /// On scores, messages and groups.
    others: Vec<Condition>,
    pub language: Option<String>,
    pub entrypoint: Option<String>,
    /// Whether it bounds the time limit from below, if that is not left to its verdicts.
    pub is_timed: Option<bool>,
    /// Where it does so even if it does not as a whole.
    pub timed_groups: Vec<Glob>,
    /// Why it cannot be held to some of what is asked.
    pub unchecked: Vec<String>,
}

pub struct Rules<'a> {
    version: Version,
    /// It has no solutions yet.
    problem: &'a Problem,
    written: Vec<(Glob, Rule)>,
}

impl<'a> Rules<'a> {
    pub fn read(
        tree: &Tree,
        version: Version,
        problem: &'a Problem,
        notices: &mut Vec<String>,
    ) -> Result<Self> {
        let mut written = Vec::new();
        for (key, value) in Value::read(tree, "submissions/submissions.yaml", notices)?.entries()? {
            let glob = key.parse::<Glob>().context(value.place().to_owned())?;
            written.push((glob, Rule::parse(&value)?));
        }
        Ok(Self {
            version,
            problem,
            written,
        })
    }

    /// The keys of `submissions.yaml` that are about none of these submissions.
    pub fn idle(&self, names: &[String]) -> impl Iterator<Item = &Glob> {
        let globs = self.written.iter().map(|(glob, _)| glob);
        globs.filter(|glob| !names.iter().any(|name| glob.covers(name)))
    }

    /// All that is asked of the submission `name` in `folder`, whose text is `source`.
    pub fn of(&self, folder: &str, name: &str, source: &str) -> Rule {
        let is_folders = |(glob, _): &&(Glob, Rule)| glob.as_str() == folder;
        let own = self.written.iter().find(is_folders).map(|(_, own)| own);
        // Verdicts that are asked of each case are 2025-09's way, and build on its defaults.
        let is_restated = own.is_some_and(|it| it.permitted.is_some() || !it.required.is_empty());
        let mut rule = self.of_folder(folder, self.version == Version::Legacy && !is_restated);
        self.read_comments(&mut rule, folder, source);
        // The folder's bare name replaces its rule, key by key. Any other glob adds to it.
        if let Some(own) = own {
            rule.permitted.take_if(|_| own.permitted.is_some());
            rule.required.retain(|_| own.required.is_empty());
            rule.add(own);
        }
        let path = format!("{folder}/{name}");
        for written in self.written.iter().filter(|it| !is_folders(it)) {
            if written.0.covers(&path) {
                rule.add(&written.1);
            }
        }
        let others = std::mem::take(&mut rule.others);
        for condition in others {
            match self.obstacle(&condition) {
                Some(why) => rule.unchecked.push(format!("`{condition}`: {why}")),
                None => rule.others.push(condition),
            }
        }
        rule
    }

    /// problemtools goes by one verdict for the submission, and 2025-09 by each case's.
    fn of_folder(&self, folder: &str, is_legacy: bool) -> Rule {
        let is_scored = self.problem.scoring.is_some();
        let by_case = |permitted: &[Verdict], required: &[Verdict]| Rule {
            permitted: Some([&[Ac], permitted].concat()),
            required: vec![required.to_vec()],
            ..Rule::default()
        };
        let overall = |verdicts: &[Verdict]| Rule {
            overall: Some(verdicts.to_vec()),
            ..Rule::default()
        };
        let rule = match (folder, verdict_of_folder(folder)) {
            (_, Some(verdicts)) if is_legacy => overall(verdicts),
            (_, Some([Ac])) => by_case(&[], ANY),
            (_, Some(verdicts)) => by_case(verdicts, verdicts),
            ("partially_accepted", _) if is_scored => Rule {
                overall: is_legacy.then(|| vec![Ac]),
                others: vec![Demand::PartialScore.of(None)],
                ..Rule::default()
            },
            ("rejected" | "partially_accepted", _) => by_case(FAILURE, FAILURE),
            ("brute_force", _) => by_case(&[Tle, Re, Mle, Ole], &[Tle, Re, Mle, Ole]),
            _ => return Rule::default(),
        };
        Rule {
            is_timed: (self.version == Version::Legacy).then_some(folder == "accepted"),
            ..rule
        }
    }

    /// DOMjudge's `@EXPECTED_RESULTS@: CORRECT, TIMELIMIT` and `@EXPECTED_SCORE@: 30`, and the
    /// Swedish olympiad's `@EXPECTED_GRADES@ AC AC TLE`.
    fn read_comments(&self, rule: &mut Rule, folder: &str, source: &str) {
        let source = source.to_ascii_uppercase();
        for tag in [
            "@EXPECTED_RESULTS@",
            "@EXPECTED_SCORE@",
            "@EXPECTED_GRADES@",
        ] {
            let Some((_, rest)) = source.split_once(tag) else {
                continue;
            };
            let line = rest.split(['\r', '\n']).next().unwrap_or_default();
            let words = line.split(|c: char| c.is_whitespace() || ":,*/\"'#".contains(c));
            let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
            let listed = Option::<Vec<_>>::from_iter(words.iter().map(|word| verdicts(word)));
            let number = |word: &&str| word.parse().ok().map(Points::new);
            let numbers = Option::<Vec<_>>::from_iter(words.iter().map(number));
            match (tag, listed.filter(|it| !it.is_empty()), numbers.as_deref()) {
                ("@EXPECTED_SCORE@", _, Some(both @ ([_] | [_, _]))) => {
                    let score = Demand::Score(both[0], both[both.len() - 1]);
                    rule.others.push(score.of(None));
                }
                ("@EXPECTED_GRADES@", Some(grades), _) => self.hold_to_grades(rule, &grades),
                // DOMjudge took the tag for a score as another name of the one for verdicts.
                (_, Some(listed), _) => {
                    // It lets the folder decide among the verdicts listed.
                    if verdict_of_folder(folder).is_none_or(|its| !listed.contains(&its)) {
                        let listed = listed.concat();
                        (rule.permitted, rule.required) = (None, Vec::new());
                        (rule.is_timed, rule.overall) = (Some(listed == [Ac]), Some(listed));
                        rule.others.retain(|it| it.demand != Demand::PartialScore);
                    }
                }
                _ => {
                    let line = text::clipped(line.trim_end(), 60);
                    rule.unchecked
                        .push(format!("`{tag}{line}` is not understood"));
                }
            }
        }
    }

    /// One grade for each group of secret cases, in the order of their numbers.
    fn hold_to_grades(&self, rule: &mut Rule, grades: &[&[Verdict]]) {
        let cases = self.problem.cases.iter();
        let mut groups = Vec::from_iter(cases.filter_map(|case| {
            let (group, _) = case.name.strip_prefix("secret/")?.split_once('/')?;
            Some(group)
        }));
        groups.dedup();
        groups.sort_by(|a, b| text::natural_order(a, b));
        if groups.len() != grades.len() {
            let (grades, groups) = (grades.len(), groups.len());
            let why = format!("@EXPECTED_GRADES@ has {grades} grades, for {groups} groups");
            return rule.unchecked.push(why);
        }
        for (group, grade) in groups.into_iter().zip(grades) {
            let group = Glob::literal(&format!("secret/{group}"));
            rule.others
                .push(Demand::Overall(grade.to_vec()).of(Some(group)));
        }
    }

    fn obstacle(&self, condition: &Condition) -> Option<&'static str> {
        let problem = self.problem;
        let is_compared = matches!(problem.check.checker, Checker::Compare(_));
        match condition.demand {
            Demand::Message(_) if is_compared => Some("our default validator has its own wording"),
            _ => problem.obstacle_to(condition),
        }
    }
}

impl Rule {
    fn parse(yaml: &Value) -> Result<Self> {
        let mut rule = Self::default();
        for (key, value) in yaml.entries()? {
            if key == "use_for_time_limit" {
                rule.is_timed = match value.word()?.as_deref() {
                    Some("lower") => Some(true),
                    Some("false" | "upper") => Some(false),
                    _ => None,
                };
                rule.others
                    .extend(demand(&key, &value)?.map(|it| it.of(None)));
                continue;
            }
            match (key.as_str(), demand(&key, &value)?) {
                (_, Some(Demand::Every(verdicts))) => rule.permitted = Some(verdicts),
                (_, Some(Demand::Some(verdicts))) => rule.required.push(verdicts),
                (_, Some(demand)) => rule.others.push(demand.of(None)),
                ("language", _) => rule.language = value.word()?,
                ("entrypoint", _) => rule.entrypoint = value.word()?,
                ("authors" | "model_solution", _) => {}
                _ if value.is_map() => {
                    let group = key.parse::<Glob>().context(value.place().to_owned())?;
                    rule.parse_group(&group, &value)?;
                }
                _ => rule.unchecked.push(format!("the key `{key}` is unknown")),
            }
        }
        Ok(rule)
    }

    fn parse_group(&mut self, group: &Glob, yaml: &Value) -> Result<()> {
        let may_be_timed = yaml.get("use_for_time_limit").word()?.as_deref() != Some("false");
        for (key, value) in yaml.entries()? {
            match demand(&key, &value)? {
                Some(demand) => {
                    if may_be_timed && matches!(&demand, Demand::Every(it) if !it.contains(&Tle)) {
                        self.timed_groups.push(group.clone());
                    }
                    self.others.push(demand.of(Some(group.clone())));
                }
                None if key == "use_for_time_limit" => {}
                None => self.unchecked.push(format!("the key `{key}` is unknown")),
            }
        }
        Ok(())
    }

    fn add(&mut self, other: &Self) {
        if let Some(theirs) = &other.permitted {
            let ours = self.permitted.get_or_insert_with(|| ANY.to_vec());
            ours.retain(|verdict| theirs.contains(verdict));
        }
        self.required.extend(other.required.iter().cloned());
        self.others.extend(other.others.iter().cloned());
        self.unchecked.extend(other.unchecked.iter().cloned());
        self.language = other.language.clone().or(self.language.take());
        self.entrypoint = other.entrypoint.clone().or(self.entrypoint.take());
        self.timed_groups.extend(other.timed_groups.iter().cloned());
        self.is_timed = other.is_timed.or(self.is_timed);
    }

    /// In as few words as say it. `None` if nothing at all is asked.
    pub fn expectation(&self, is_scored: bool) -> Result<Option<Expectation>> {
        let mut demands =
            Vec::from_iter(self.overall.clone().map(|verdicts| match &verdicts[..] {
                [Ac] if !is_scored => Demand::ends(verdicts, Vec::new()),
                _ => Demand::Overall(verdicts),
            }));
        if self.permitted.is_some() || !self.required.is_empty() {
            demands.extend(self.demands_by_case(is_scored)?);
        }
        let whole = demands.into_iter().map(|demand| demand.of(None));
        let conditions = Vec::from_iter(whole.chain(self.others.iter().cloned()));
        Ok((!conditions.is_empty()).then_some(Expectation { conditions }))
    }

    fn demands_by_case(&self, is_scored: bool) -> Result<Vec<Demand>> {
        let permitted = self.permitted.clone().unwrap_or(ANY.to_vec());
        let within = |a: &[Verdict], b: &[Verdict]| a.iter().all(|verdict| b.contains(verdict));
        let mut lists = self.required.clone();
        for list in &mut lists {
            list.retain(|verdict| permitted.contains(verdict));
        }
        ensure!(
            !permitted.is_empty() && lists.iter().all(|list| !list.is_empty()),
            "no verdict is both permitted and required"
        );
        // A list asks for nothing more if it has all that is permitted, or all of another list.
        lists.sort_by_key(Vec::len);
        let mut required: Vec<Vec<Verdict>> = Vec::new();
        for list in lists {
            if !(required.iter().chain([&permitted])).any(|other| within(other, &list)) {
                required.push(list);
            }
        }
        // A plain AC would also ask for the full score, which the format does not.
        let first = if !permitted.contains(&Ac) || is_scored && permitted == [Ac] {
            Demand::Every(permitted)
        } else {
            let failure = required.iter().position(|list| !list.contains(&Ac));
            let own = failure.map_or(vec![Ac], |index| required.remove(index));
            let allowed = permitted
                .into_iter()
                .filter(|it| *it != Ac && !own.contains(it));
            let allowed = allowed.collect();
            Demand::ends(own, allowed)
        };
        let rest = required.into_iter().map(Demand::Some);
        let says_more = rest.len() + self.others.len() > 0;
        let is_idle = says_more && first == Demand::ends(vec![Ac], FAILURE.to_vec());
        Ok((!is_idle)
            .then_some(first)
            .into_iter()
            .chain(rest)
            .collect())
    }
}

/// What `key` asks, if it is one of those that can be asked of a group as well.
fn demand(key: &str, value: &Value) -> Result<Option<Demand>> {
    let listed = || -> Result<Vec<Verdict>> {
        let mut all = Vec::new();
        for word in value.words()? {
            all.extend(verdicts(&word).with_context(|| {
                format!("{}: `{word}` is not AC, WA, TLE or RTE", value.place())
            })?);
        }
        Ok(all)
    };
    Ok(match key {
        "permitted" => Some(Demand::Every(listed()?)),
        "required" => Some(Demand::Some(listed()?)),
        "message" => Some(Demand::Message(value.word()?.unwrap_or_default())),
        // A bound on the time limit is one only if the submission keeps to its side.
        "use_for_time_limit" => match value.word()?.as_deref() {
            Some("lower") => Some(Demand::in_time()),
            Some("upper") => Some(Demand::Some(vec![Tle])),
            None | Some("true" | "false") => None,
            Some(_) => bail!("{}: expected lower, upper or false", value.place()),
        },
        "score" => {
            let one = value.number().ok().flatten().map(|score| (score, score));
            let both = one.map_or_else(|| value.range(), |one| Ok(Some(one)))?;
            both.map(|(least, most)| Demand::Score(Points::new(least), Points::new(most)))
        }
        _ => None,
    })
}

/// Of the four folders that every version has.
pub fn verdict_of_folder(folder: &str) -> Option<&'static [Verdict]> {
    let official = [
        "accepted",
        "wrong_answer",
        "time_limit_exceeded",
        "run_time_error",
    ];
    verdicts(folder).filter(|_| official.contains(&folder))
}

/// By the format's name or DOMjudge's.
fn verdicts(word: &str) -> Option<&'static [Verdict]> {
    Some(match &*word.trim().to_uppercase().replace('_', "-") {
        "AC" | "ACCEPTED" | "CORRECT" => &[Ac],
        "WA" | "WRONG-ANSWER" | "NO-OUTPUT" => &[Wa],
        "TLE" | "TIME-LIMIT-EXCEEDED" | "TIMELIMIT" => &[Tle],
        "RTE" | "RUN-TIME-ERROR" | "RUN-ERROR" => RTE,
        "MLE" | "MEMORY-LIMIT" => &[Mle],
        "OLE" | "OUTPUT-LIMIT" => &[Ole],
        "COMPILER-ERROR" => &[Ce],
        _ => return None,
    })
}
