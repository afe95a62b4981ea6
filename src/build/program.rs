//! Something built and ready to run.

use std::path::Path;

use super::Profile;
use super::cache::Entry;
use super::recipe::Recipe;
use super::stage::Stage;
use crate::exec::Launch;
use crate::language::Language;
use crate::units::Limits;

pub struct Program {
    entry: Entry,
    recipe: Recipe,
    stage: Stage,
}

impl Program {
    pub(super) fn new(entry: Entry, recipe: Recipe, mut stage: Stage) -> Self {
        stage.forget_contents();
        Self {
            entry,
            recipe,
            stage,
        }
    }

    pub fn language(&self) -> &Language {
        &self.recipe.language
    }

    /// `Normal` for a language that has no debug build, whatever was ordered.
    pub fn profile(&self) -> Profile {
        self.recipe.profile
    }

    pub fn launch(&self, limits: Limits) -> Launch {
        self.recipe.run(&self.stage, self.entry.folder(), limits)
    }

    /// The user's files that it was built from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.stage.names.originals()
    }

    /// What the program printed about itself, with the user's own paths in it.
    pub fn localise(&self, message: &[u8]) -> String {
        self.stage
            .names
            .localise(&String::from_utf8_lossy(message), self.entry.folder())
    }
}
