//! Makes the one file to submit, and proves that it builds alone.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::{Context, Selection};
use crate::build::{BuildFailure, Profile, Program, path_dependencies};
use crate::bundle::{Bundle, Libraries, Style, Syntax};
use crate::language::Source;
use crate::path::UserPath;
use crate::units::Bytes;
use crate::workspace::{Problem, write_atomically};

/// What Codeforces takes. Few sites take less.
const USUAL_LIMIT: Bytes = Bytes(64 << 10);

pub struct Bundled {
    pub text: String,
    /// Holds that text, with nothing beside it.
    pub file: UserPath,
    /// What to judge: that file or, where it comes to the same, the user's own.
    pub source: Source,
    pub program: Result<Program, BuildFailure>,
}

/// Of the one file selected.
pub fn selected(cx: Context<'_>, selection: &Selection) -> Result<Bundled> {
    let plan = selection.load_one(cx.quiet())?;
    let source = &plan.solutions[0].source;
    if selection.targets.is_empty() {
        cx.notice(format!("bundling {}", source.path));
    }
    bundle(cx, &plan.problem, source)
}

/// A bundle that does not build is no error, as that is a verdict to some callers.
pub fn bundle(cx: Context<'_>, problem: &Problem, source: &Source) -> Result<Bundled> {
    build(cx, problem, source, &join(cx, problem, source)?)
}

/// The text alone, for a caller that will judge it.
pub fn join(cx: Context<'_>, problem: &Problem, source: &Source) -> Result<Bundle> {
    let (builder, file) = (&cx.session.builder, &source.path);
    ensure!(
        !file.is_dir(),
        "{file} is a folder: name the file that has `main`"
    );
    let syntax = Syntax::of_extension(source.language.extension());
    let libraries = Libraries {
        folders: builder.include_folders(source),
        forced: builder.forced_includes(source),
        crates: path_dependencies(source)?,
    };
    let join = |style| {
        let bundle = Bundle::of(file, syntax, &libraries, style)?;
        if bundle.size() <= USUAL_LIMIT {
            return Ok(bundle);
        }
        let compact = Style {
            is_compact: true,
            ..style
        };
        Bundle::of(file, syntax, &libraries, compact)
    };
    let mut bundle = join(Style::default())?;
    let builds = |bundle: &Bundle| anyhow::Ok(build(cx, problem, source, bundle)?.program.is_ok());
    // What a macro defines cannot be seen, so a module may have been needed after all.
    if bundle.is_pruned && !builds(&bundle)? {
        let whole = join(Style {
            is_whole: true,
            ..Style::default()
        })?;
        if builds(&whole)? {
            cx.notice("which modules are used could not be told, so all are bundled");
            bundle = whole;
        }
    }
    if bundle.size() > USUAL_LIMIT {
        cx.notice(format!(
            "the bundle is {}, and Codeforces and some other sites take at most {USUAL_LIMIT}",
            bundle.size()
        ));
    }
    bundle.notices.drain(..).for_each(|it| cx.notice(it));
    Ok(bundle)
}

fn build(cx: Context<'_>, problem: &Problem, of: &Source, bundle: &Bundle) -> Result<Bundled> {
    let file = store(cx, &of.path, &bundle.text)?;
    let language = Arc::new(of.language.for_bundle(&of.path));
    let build = |path: &UserPath| {
        let source = Source {
            path: path.clone(),
            language: Arc::clone(&language),
        };
        let request = problem.solution_build(&source, Profile::Normal);
        anyhow::Ok((cx.runner().build(request)?, source))
    };
    let (mut program, mut source) = build(&file)?;
    // With nothing inlined, messages can name the user's file, unless it leans on its neighbours.
    if !bundle.is_joined
        && let own = build(&of.path)?
        && own.0.is_ok() == program.is_ok()
    {
        (program, source) = own;
    }
    Ok(Bundled {
        text: bundle.text.clone(),
        file,
        source,
        program,
    })
}

/// Under the original's name, which a site may want of an upload, in a folder of the cache that is
/// this text's own.
fn store(cx: Context<'_>, original: &UserPath, text: &str) -> Result<UserPath> {
    let name = original.name();
    let folder = cx.session.builder.note(&("bundle", &name, text));
    let file = original.join(folder).join(name);
    write_atomically(&file, text.as_bytes(), true)?;
    Ok(file)
}

impl Bundled {
    pub fn built(&self) -> Result<&Program, BuildFailure> {
        self.program.as_ref().map_err(|failure| match failure {
            BuildFailure::Rejected(message) => {
                BuildFailure::Rejected(format!("the bundle does not compile alone:\n{message}"))
            }
            unsupported => unsupported.clone(),
        })
    }
}
