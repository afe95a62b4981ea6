//! Chooses where the inputs and the answers come from.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};

use super::inputs::{Generator, InputSource, Inputs};
use super::tester::{self, Comparing};
use super::{Request, slow_version};
use crate::judge::Runner;
use crate::language::Source;
use crate::ops::{Context, describe, helper, load, reference};
use crate::os;
use crate::path::UserPath;
use crate::workspace::{Checker, Plan, Role, Solution};

/// A reference often has such a name, but so do other programs. Such a file is suggested, and never used.
const REFERENCE_WORDS: &str = "correct std good right reference ref ac slow bf baoli";

/// From the generator that is named, the stated description, a generator beside the file, or a draft.
pub fn inputs<'a>(
    cx: Context<'_>,
    runner: &mut Runner,
    plan: &'a Plan,
    request: &Request,
    reference: Option<&Solution>,
) -> Result<Inputs<'a>> {
    let problem = &plan.problem;
    let seed = request.seed.unwrap_or_else(|| fastrand::u64(..1_000_000));
    let mut arguments = Vec::new();
    let file = match &request.generator {
        Some(command) => {
            let words = os::split_words(command)
                .filter(|words| !words.is_empty() && !cx.path(command).exists());
            arguments = words.unwrap_or_else(|| vec![command.clone()]);
            Some(cx.path(arguments.remove(0)))
        }
        None if problem.own_description().is_some() => None,
        None if request.is_automatic && written(cx, plan, Role::Generator)?.is_empty() => None,
        None => beside(cx, plan, Role::Generator, "--generator")?,
    };
    let Some(file) = file else {
        // An error is reported when the reference is next needed.
        let mut fits = |draft: &_| {
            reference.is_none_or(|it| tester::can_read(runner, plan, it, draft).unwrap_or(true))
        };
        let description = describe::stated_or_fitting(cx, problem, &mut fits)
            .map(Cow::Owned)
            .context(cx.by_flag(
                "stress needs inputs, from a description or from --generator",
                "stress needs inputs, from a description or a generator",
            ))?;
        return Ok(Inputs::new(InputSource::Description(description), seed));
    };
    let source = Source::new(&file, &cx.workspace().languages)?;
    let program = runner.require(problem.jury_build(&source))?;
    let generator = Generator::new(file.to_string(), program, arguments);
    // Whoever names a generator may know better than the page's description.
    let bounds = request
        .generator
        .is_none()
        .then(|| problem.known_description());
    let bounds = bounds.flatten().filter(|it| !it.has_guesses());
    Ok(Inputs::new(InputSource::Generator(generator.into()), seed).with_bounds(bounds))
}

/// The solution whose output is the answer, if there is one.
pub fn reference(cx: Context<'_>, plan: &Plan, against: Option<&Path>) -> Result<Option<Solution>> {
    let problem = &plan.problem;
    if problem.is_interactive() {
        ensure!(
            against.is_none(),
            "the interactor judges this problem, so --against cannot be used"
        );
        return Ok(None);
    }
    if let Some(file) = against {
        return load::solution(cx, problem, file, None).map(Some);
    }
    let is_other = |other: &&Solution| {
        other.path != plan.solutions[0].path
            && Role::of(&other.source.path).is_none_or(|it| it.0 == Role::BruteForce)
    };
    let accepted = (problem.solutions.iter()).filter(|it| it.expectation.should_pass());
    let others = Vec::from_iter(accepted.filter(is_other));
    let named = problem.reference().ok().filter(is_other);
    let only = match others[..] {
        [only] => Some(only),
        // The file is the reference itself, so any other solution can be compared with it.
        [first, ..] if problem.reference().is_ok() => Some(first),
        _ => None,
    };
    let chosen = match named.or(only) {
        Some(chosen) => chosen.clone(),
        None if matches!(problem.check.checker, Checker::Programs(_)) => return Ok(None),
        None => match beside(cx, plan, Role::BruteForce, "--against")? {
            Some(file) => load::solution(cx, problem, &file, None)?,
            None => {
                // The user expects a comparison, and would take a pass without one for it.
                let is_expected = problem.reference.is_some() && problem.reference().is_err()
                    || !others.is_empty();
                ensure!(
                    !is_expected,
                    "it is not clear what to compare with: {}set `reference` in problem.toml",
                    cx.by_flag("give --against FILE, or ", "")
                );
                return Ok(None);
            }
        },
    };
    reference::check(cx, plan, &chosen).map(|()| Some(chosen))
}

/// What the automatic check compares with.
pub struct BriefReference {
    pub reference: Option<Solution>,
    pub comparing: Comparing,
    /// The user's choice, if it fails the cases.
    pub unused: Option<Solution>,
}

pub fn brief_reference(
    cx: Context<'_>,
    runner: &mut Runner,
    plan: &Plan,
) -> Result<BriefReference> {
    let (check, mut brief) = (
        &plan.problem.check,
        BriefReference {
            reference: None,
            comparing: Comparing::Briefly,
            unused: None,
        },
    );
    // The first harmless difference would end the search.
    if check.has_several_answers && check.programs().is_empty() {
        return Ok(brief);
    }
    match chosen_reference(cx, plan)? {
        Some(chosen) if tester::can_answer(runner, plan, &chosen)? => {
            brief.reference = Some(chosen)
        }
        unused => {
            (brief.unused, brief.reference) = (unused, slow_version::find(cx, runner, plan)?);
            if brief.reference.is_some() {
                brief.comparing = Comparing::WithSlowVersion;
            }
        }
    }
    Ok(brief)
}

/// For the automatic check. A draft from the samples is so often wrong that it is used only to
/// compare two programs.
pub fn has_inputs(cx: Context<'_>, plan: &Plan, can_compare: bool) -> Result<bool> {
    let problem = &plan.problem;
    Ok(problem.known_description().is_some()
        || !written(cx, plan, Role::Generator)?.is_empty()
        || can_compare && describe::stated_or_drafted(cx.quiet(), problem).is_ok())
}

/// A reference that the user has chosen, by its name or in the settings. Another of their solutions
/// may be as wrong as this one.
fn chosen_reference(cx: Context<'_>, plan: &Plan) -> Result<Option<Solution>> {
    let (problem, own) = (&plan.problem, &plan.solutions[0].source.path);
    let named = problem.reference.as_ref().and(problem.reference().ok());
    let brute_forces = written(cx, plan, Role::BruteForce)?;
    match (named.filter(|it| it.source.path != *own), &brute_forces[..]) {
        _ if problem.is_interactive() => Ok(None),
        (Some(named), _) => Ok(Some(named.clone())),
        (None, [file]) => load::solution(cx, problem, file, None).map(Some),
        (None, _) => Ok(None),
    }
}

/// The automatic check goes on without a helper that is still the template.
fn written(cx: Context<'_>, plan: &Plan, role: Role) -> Result<Vec<UserPath>> {
    let (problem, own) = (&plan.problem, &plan.solutions[0].source.path);
    let mut files = cx.workspace().helpers_for(problem, own, role)?;
    files.retain(|it| !helper::is_template(cx, problem, it));
    Ok(files)
}

/// A file beside `a.cpp` with a name such as `correct.py`, `std2.cpp` or `a__Good.cpp`.
pub fn likely_reference(cx: Context<'_>, plan: &Plan) -> Result<Option<UserPath>> {
    let words = |file: &UserPath| {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let words = stem.split(|it: char| !it.is_alphanumeric());
        Vec::from_iter(words.filter(|it| !it.is_empty()).map(str::to_lowercase))
    };
    let is_reference_word = |word: &String| {
        let word = word.trim_end_matches(char::is_numeric);
        REFERENCE_WORDS.split(' ').any(|it| it == word)
    };
    let source = &plan.solutions[0].source.path;
    let files = cx.workspace().sources_in(&source.folder())?;
    Ok(files.into_iter().find(|file| {
        let (matched, rest): (Vec<_>, Vec<_>) =
            words(file).into_iter().partition(is_reference_word);
        file != source && !matched.is_empty() && (rest.is_empty() || rest == words(source))
    }))
}

/// The one generator or brute force beside the solution. `flag` is the option that names one.
fn beside(cx: Context<'_>, plan: &Plan, role: Role, flag: &str) -> Result<Option<UserPath>> {
    let source = &plan.solutions[0].source.path;
    match &cx.workspace().helpers_for(&plan.problem, source, role)?[..] {
        [one, other, ..] => bail!(
            "both {one} and {other} could be meant: {}",
            cx.by_flag(&format!("name one with {flag}"), "rename or remove one")
        ),
        found => Ok(found.first().cloned()),
    }
}
