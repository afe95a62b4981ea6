//! Finds out what this machine can judge, and how safely.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::Context;
use crate::exec::Containment;
use crate::language::Language;
use crate::units::{Bytes, as_kib};

/// The JSON of `doctor`.
#[derive(Serialize)]
pub struct Checkup {
    version: u32,
    pub toolchains: Vec<Toolchain>,
    pub containment: Containment,
    pub cache: CacheUsage,
}

#[derive(Serialize)]
pub struct Toolchain {
    pub language: String,
    pub found: bool,
    pub path: Option<PathBuf>,
    /// Its version, or what to install.
    pub message: String,
}

#[derive(Serialize)]
pub struct CacheUsage {
    pub path: String,
    #[serde(rename = "size_kib", with = "as_kib")]
    pub size: Bytes,
    #[serde(rename = "limit_kib", with = "as_kib")]
    pub limit: Bytes,
}

pub fn doctor(cx: Context<'_>) -> Result<Checkup> {
    let languages = cx.workspace().languages.iter();
    let mut toolchains: Vec<_> = languages.map(|language| examine(cx, language)).collect();
    toolchains.sort_by(|a, b| a.language.cmp(&b.language));
    let cache = cx.session.builder.cache();
    Ok(Checkup {
        version: 1,
        toolchains,
        containment: cx.runner().sandbox.containment()?,
        cache: CacheUsage {
            path: cache.root().display().to_string(),
            size: cache.size(),
            limit: cache.limit(),
        },
    })
}

fn examine(cx: Context<'_>, language: &Language) -> Toolchain {
    let tools = cx.session.builder.toolchains().of(language);
    let tool = tools.clone().ok().and_then(|it| it.compiler.or(it.runner));
    Toolchain {
        language: language.name.clone(),
        found: tools.is_ok(),
        message: match tools {
            Ok(_) => tool
                .as_ref()
                .and_then(|it| it.version())
                .unwrap_or_default(),
            Err(missing) => missing.to_string(),
        },
        path: tool.map(|tool| tool.path.clone()),
    }
}
