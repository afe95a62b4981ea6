//! A package's YAML files, read leniently as to form and strictly as to meaning.

use std::collections::HashMap;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

use crate::workspace::Tree;

/// A value, and where it stands, for messages. What is absent is an empty value.
#[derive(Clone)]
pub struct Value {
    yaml: Yaml,
    place: String,
}

impl Value {
    pub fn read(tree: &Tree, file: impl AsRef<Path>) -> Result<Self> {
        let place = tree.name_of(file.as_ref());
        let text = tree.text(file)?.unwrap_or_default();
        let yaml = parse(&text).with_context(|| format!("{place} is not valid YAML"))?;
        let value = Self { yaml, place };
        value.entries()?;
        Ok(value)
    }

    pub fn place(&self) -> &str {
        &self.place
    }

    pub fn get(&self, key: &str) -> Self {
        Self {
            yaml: self.yaml[key].clone(),
            place: format!("{}: {key}", self.place),
        }
    }

    pub fn is_set(&self) -> bool {
        !matches!(self.yaml, Yaml::Null | Yaml::BadValue)
    }

    pub fn is_map(&self) -> bool {
        self.yaml.is_hash()
    }

    pub fn entries(&self) -> Result<Vec<(String, Self)>> {
        ensure!(
            self.is_map() || !self.is_set(),
            "{}: expected lines of `key: value`",
            self.place
        );
        let entry = |(key, yaml): (&Yaml, &Yaml)| {
            let key = scalar(key)?;
            let (yaml, place) = (yaml.clone(), format!("{}: {key}", self.place));
            Some((key, Self { yaml, place }))
        };
        let map = self.yaml.as_hash().into_iter().flatten();
        Ok(map.filter_map(entry).collect())
    }

    pub fn text(&self) -> Option<String> {
        scalar(&self.yaml)
    }

    /// A list, or a string of words.
    pub fn words(&self) -> Result<Vec<String>> {
        let words = match &self.yaml {
            _ if !self.is_set() => Some(Vec::new()),
            Yaml::Array(items) => items.iter().map(scalar).collect(),
            other => scalar(other).map(|text| text.split_whitespace().map(Into::into).collect()),
        };
        words.with_context(|| format!("{}: expected a list of words", self.place))
    }

    /// A time or a size.
    pub fn quantity<T: FromStr<Err = String>>(&self) -> Result<Option<T>> {
        let parse = || self.text().unwrap_or_default().parse();
        let parsed = self.is_set().then(parse).transpose();
        parsed.map_err(|why| anyhow!("{}: {why}", self.place))
    }

    pub fn factor(&self) -> Result<Option<f64>> {
        match self.text().and_then(|text| text.parse().ok()) {
            _ if !self.is_set() => Ok(None),
            Some(factor @ 0.01..=1000.0) => Ok(Some(factor)),
            _ => bail!("{}: expected a number such as 2.5", self.place),
        }
    }
}

fn scalar(yaml: &Yaml) -> Option<String> {
    match yaml {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}

fn parse(text: &str) -> Result<Yaml> {
    check_size(text)?;
    let documents = YamlLoader::load_from_str(text)?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}

/// The loader recurses, and copies what an alias stands for, so ten lines can exhaust any memory.
fn check_size(text: &str) -> Result<()> {
    const MOST_DEPTH: usize = 32;
    const MOST_WEIGHT: usize = 1 << 20;
    let mut parser = Parser::new_from_str(text);
    let (mut weight, mut open, mut anchors) = (0, Vec::new(), HashMap::new());
    loop {
        match parser.next_token()?.0 {
            Event::StreamEnd => return Ok(()),
            Event::Scalar(text, _, anchor, _) => {
                anchors.insert(anchor, text.len());
                weight += text.len();
            }
            Event::Alias(anchor) => weight += anchors.get(&anchor).unwrap_or(&0),
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, weight));
            }
            Event::SequenceEnd | Event::MappingEnd => {
                anchors.extend(open.pop().map(|(anchor, start)| (anchor, weight - start)));
            }
            _ => {}
        }
        weight += 1;
        ensure!(open.len() <= MOST_DEPTH, "it nests over {MOST_DEPTH} deep");
        ensure!(
            weight <= MOST_WEIGHT,
            "it is over 1 MiB, with its aliases written out"
        );
    }
}
