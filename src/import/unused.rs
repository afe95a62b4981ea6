//! Names whatever a source holds and an import does not bring.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;

use crate::path::UserPath;
use crate::text;
use crate::workspace::{Tree, is_clutter};

/// More files of one kind than this, in one folder, are named together.
const MOST_ALIKE: usize = 3;

/// The topmost files and folders with nothing of `used` in them, as a list to show.
pub fn list(tree: &Tree, used: &BTreeSet<UserPath>) -> Result<Option<String>> {
    let mut names = Vec::new();
    collect(tree, tree.root(), used, &mut names)?;
    names.sort_by(|a, b| text::natural_order(a, b));
    Ok((!names.is_empty()).then(|| names.join(", ")))
}

/// It goes only where something was used, so no link can lead it astray.
fn collect(
    tree: &Tree,
    folder: &UserPath,
    used: &BTreeSet<UserPath>,
    names: &mut Vec<String>,
) -> Result<()> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    for path in folder.entries()? {
        match used.range(&path..).next() {
            _ if is_clutter(path.name().as_ref()) => {}
            Some(next) if *next == path => {}
            Some(next) if next.starts_with(&path) => collect(tree, &path, used, names)?,
            _ if path.is_dir() => names.push(format!("{}/", tree.name_of(&path))),
            _ => {
                let alike = files.entry(path.extension().map(ToOwned::to_owned));
                alike.or_default().push(tree.name_of(&path));
            }
        }
    }
    for (extension, alike) in files {
        match extension.filter(|_| alike.len() > MOST_ALIKE) {
            Some(extension) => {
                let pattern = folder.join(Path::new("*").with_extension(extension));
                names.push(format!("{} of {}", alike.len(), tree.name_of(&pattern)));
            }
            None => names.extend(alike),
        }
    }
    Ok(())
}
