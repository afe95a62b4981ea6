//! How `stress` ended, and the one line that says so.

use serde::Serialize;

use super::{Evidence, Explanation};
use crate::finding::Caveat;
use crate::scaling::Scaling;
use crate::text::{clipped, visible};
use crate::units::{counted, grouped};
use crate::verdict::Verdict;
use crate::workspace::Case;

/// The JSON of `stress`.
#[derive(Clone, Debug, Serialize)]
pub struct StressResult {
    pub version: u32,
    #[serde(flatten)]
    pub conclusion: Conclusion,
    /// The outcome is `failed`.
    pub found: bool,
    pub seed: u64,
    pub runs: u64,
    /// How many of the inputs that passed differ from one another.
    pub distinct: u64,
    /// The size of the largest input whose output was checked.
    pub largest_compared: Option<String>,
    pub scaling: Option<Scaling>,
    #[serde(flatten)]
    pub failure: FailingInput,
}

/// The input on which a program failed. All of it is empty if none did.
#[derive(Clone, Debug, Default, Serialize)]
pub struct FailingInput {
    pub verdict: Option<Verdict>,
    pub input: Option<String>,
    /// It fails too, but was made from `input` by a guessed description.
    pub smaller_input: Option<String>,
    pub message: String,
    pub evidence: Option<Box<Evidence>>,
    pub explanation: Option<Explanation>,
    /// The name of the case that holds the input.
    pub saved: Option<String>,
    /// The command that saves an input which is a guess.
    #[serde(skip)]
    pub keep: Option<String>,
    /// The input and its answer, for a front end that saves them later.
    #[serde(skip)]
    pub case: Option<Case>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "outcome", content = "reason", rename_all = "snake_case")]
pub enum StressOutcome {
    Passed,
    Failed,
    Unsure(Doubt),
}

/// Why a run is neither a pass nor a failure.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Doubt {
    /// The solution fails on an input that the statement may not allow.
    GuessedInput {
        verdict: Verdict,
        /// Where the description goes.
        file: String,
    },
    /// The solution fails at a size that the statement may not allow.
    GuessedSize {
        verdict: Verdict,
        name: String,
        size: u64,
        file: String,
    },
    /// The solution fails here, and may pass on the site.
    MayPass {
        verdict: Verdict,
        caveat: Caveat,
    },
    /// The solution fails on an input that may break these sentences of the statement.
    RulesInWords {
        verdict: Verdict,
        rules: Vec<String>,
        file: String,
    },
    /// The output differs from the reference's, but several are right and there is no checker.
    SeveralAnswers,
    /// The output differs, and the statement's rules on outputs are not in the settings.
    UnusedRules {
        file: String,
    },
    EmptyInputs {
        generator: String,
    },
    RepeatedInputs {
        generator: String,
        distinct: u64,
    },
    ReferenceFails {
        reference: String,
    },
    CheckerFails,
    /// No output was checked, though this file is named like a reference.
    UnusedReference {
        file: String,
    },
}

impl StressOutcome {
    /// There is a failing input, but it rests on a guess.
    pub fn is_guess(&self) -> bool {
        matches!(
            self,
            Self::Unsure(
                Doubt::GuessedInput { .. }
                    | Doubt::GuessedSize { .. }
                    | Doubt::RulesInWords { .. }
                    | Doubt::MayPass { .. }
            )
        )
    }
}

/// An outcome and its words, which are safe to print. Every front end shows `line` first.
#[derive(Clone, Debug, Serialize)]
pub struct Conclusion {
    #[serde(flatten)]
    pub outcome: StressOutcome,
    #[serde(rename = "conclusion")]
    pub line: String,
    /// How to turn an unsure outcome into a sure one.
    pub advice: Option<String>,
    /// The statement's sentences that a failing input may break.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
}

impl Conclusion {
    pub fn new(outcome: StressOutcome, solution: &str, against: &str, runs: u64) -> Self {
        let inputs = counted(runs as usize, "input");
        let (line, advice) = match &outcome {
            StressOutcome::Passed => (
                format!("{solution} passed {inputs} against {against}"),
                None,
            ),
            StressOutcome::Failed => (format!("a failure after {inputs} against {against}"), None),
            StressOutcome::Unsure(doubt) => (doubt.line(), Some(visible(doubt.advice()))),
        };
        Self {
            outcome,
            line: visible(line),
            advice,
            rules: Vec::new(),
        }
    }
}

impl Doubt {
    fn line(&self) -> String {
        let fault = |verdict: &Verdict| match verdict {
            Verdict::Tle => "too slow",
            Verdict::Mle => "too much memory",
            Verdict::Ole => "too much output",
            other => other.in_words(),
        };
        match self {
            Self::GuessedInput { verdict, .. } => {
                format!("{} if the statement allows this input", fault(verdict))
            }
            Self::GuessedSize {
                verdict,
                name,
                size,
                ..
            } => format!("{} if {name} reaches {}", fault(verdict), grouped(*size)),
            Self::MayPass { verdict, caveat } => {
                format!("{}, {}", caveat.fault(*verdict), caveat.clause())
            }
            Self::RulesInWords { verdict, rules, .. } => match &rules[..] {
                [rule] => format!(
                    "{} if this input follows the statement's rule: {}",
                    fault(verdict),
                    clipped(rule, 120)
                ),
                _ => format!(
                    "{} if this input follows {} of the statement",
                    fault(verdict),
                    counted(rules.len(), "rule")
                ),
            },
            Self::SeveralAnswers => {
                "wrong answer if this output is not one of the several right ones".to_owned()
            }
            Self::UnusedRules { .. } => {
                "wrong answer if the statement's rules on outputs do not accept this one".to_owned()
            }
            Self::EmptyInputs { generator } => {
                format!("nothing was tested: {generator} prints nothing")
            }
            Self::RepeatedInputs {
                generator,
                distinct,
            } => format!(
                "too little was tested: {generator} made only {}",
                counted(*distinct as usize, "distinct input")
            ),
            Self::ReferenceFails { reference } => {
                format!("the reference {reference} itself fails on this input")
            }
            Self::CheckerFails => "the checker itself fails on this input".to_owned(),
            Self::UnusedReference { file } => {
                format!("no output was checked: {file} may be a brute force, but was not used")
            }
        }
    }

    fn advice(&self) -> String {
        match self {
            Self::GuessedInput { file, .. } | Self::GuessedSize { file, .. } => {
                format!(
                    "write the statement's limits as `input` in {file} and remove each `?`, which marks a guess; or give --generator"
                )
            }
            Self::MayPass { caveat, .. } => caveat.advice().to_owned(),
            Self::RulesInWords { file, .. } => format!(
                "check the input against the rules. In `input` in {file}, describe each rule or remove its `?` line; or give --generator"
            ),
            Self::SeveralAnswers => {
                "write a checker: `arbiter new FILE --checker` starts one, as does K in `live`"
                    .to_owned()
            }
            Self::UnusedRules { file } => {
                format!("set `use_statement = true` in {file}, or put the rules under [check]")
            }
            Self::EmptyInputs { generator } => {
                format!("make {generator} print the input to stdout, not to a file")
            }
            Self::RepeatedInputs { generator, .. } => format!(
                "seed {generator} with its last argument, as in srand(atoi(argv[argc - 1])) or \
                 random.seed(sys.argv[-1]), and widen its ranges if they are small"
            ),
            Self::ReferenceFails { reference } => {
                format!("fix {reference}, or the inputs if the statement does not allow this one")
            }
            Self::CheckerFails => {
                "fix the checker, or the inputs if the statement does not allow this one".to_owned()
            }
            Self::UnusedReference { file } => {
                format!("if {file} is right, add --against {file}, or name the file `brute`")
            }
        }
    }
}
