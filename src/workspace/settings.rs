//! `arbiter.toml`: a workspace's defaults and languages.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::toml_file::TomlFile;
use crate::build::Cache;
use crate::language::{Definition, Languages};
use crate::path::UserPath;
use crate::units::{Bytes, Limits, Time, Written};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SettingsFile {
    language: Option<String>,
    time_limit: Option<Written<Time>>,
    memory_limit: Option<Written<Bytes>>,
    output_limit: Option<Written<Bytes>>,
    cache_limit: Option<Written<Bytes>>,
    #[serde(default)]
    languages: BTreeMap<String, Definition>,
}

pub struct Settings {
    /// The language of new solutions.
    pub language: Option<String>,
    /// For problems that state none.
    pub limits: Limits,
    pub cache_limit: Bytes,
}

impl Settings {
    pub const FILE: &str = "arbiter.toml";

    pub(super) fn load(root: &UserPath) -> Result<(Self, Languages)> {
        let path = root.join(Self::FILE);
        let file: SettingsFile = TomlFile::read(&path)?.parse()?;
        let settings = Self {
            language: file.language,
            limits: Limits::default().with(
                file.time_limit.map(|limit| limit.0),
                file.memory_limit.map(|limit| limit.0),
                file.output_limit.map(|limit| limit.0),
            ),
            cache_limit: file
                .cache_limit
                .map_or(Cache::DEFAULT_LIMIT, |limit| limit.0),
        };
        let languages = Languages::new(file.languages, root).context(path)?;
        Ok((settings, languages))
    }
}
