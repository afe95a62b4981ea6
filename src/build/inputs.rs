//! Which paths a program is made from, found without building it or even having its toolchain.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::recipe::Recipe;
use super::stage::Stage;
use super::toolchain::Tools;
use super::{BuildRequest, Builder};
use crate::language::Source;
use crate::units::Limits;

impl Builder {
    /// Where a source's headers or modules are looked for, in order, after its own folder.
    pub fn include_folders(&self, source: &Source) -> Vec<PathBuf> {
        let request = BuildRequest {
            source,
            signature: None,
            profile: super::Profile::Normal,
            hidden: &[],
        };
        let no_tools = Tools {
            compiler: None,
            runner: None,
        };
        Recipe::new(&source.language, no_tools, &request, &self.cache).include_folders()
    }

    /// The source, what it includes, and the files and folders that its language's commands name.
    /// Some do not exist: a header's absence matters as much as its text.
    pub fn inputs(&self, request: BuildRequest<'_>) -> Result<Vec<PathBuf>> {
        let no_tools = Tools {
            compiler: None,
            runner: None,
        };
        let recipe = Recipe::new(&request.source.language, no_tools, &request, &self.cache);
        let include_folders = recipe.include_folders();
        let mut paths = vec![request.source.path.to_path_buf()];
        if let Ok(stage) = Stage::collect(&request, &recipe)? {
            let launches = [
                recipe.compile(&stage, Path::new("")),
                recipe.run(&stage, Path::new(""), Limits::default()),
            ];
            let readable = launches.into_iter().flat_map(|launch| launch.access.read);
            // Of a library's folder, only the headers that are included count.
            paths.extend(
                readable
                    .map(PathBuf::from)
                    .filter(|path| path.is_absolute() && !include_folders.contains(path)),
            );
            paths.extend(stage.names.originals().map(|path| path.to_path_buf()));
            paths.extend(stage.searched);
        }
        Ok(paths)
    }
}
