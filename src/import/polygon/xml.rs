//! Finds things in `problem.xml`.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow, ensure};
use roxmltree::Node;

/// The elements at a path such as `names/name`.
pub fn all<'a, 'x>(node: Node<'a, 'x>, path: &str) -> Vec<Node<'a, 'x>> {
    path.split('/').fold(vec![node], |nodes, name| {
        let children = nodes.iter().flat_map(Node::children);
        children.filter(|child| child.has_tag_name(name)).collect()
    })
}

pub fn in_english<'a, 'x>(choices: Vec<Node<'a, 'x>>) -> Option<Node<'a, 'x>> {
    let is_foreign = |choice: &Node| choice.attribute("language") != Some("english");
    choices.into_iter().min_by_key(is_foreign)
}

pub fn source_path<'a>(asset: Node<'a, '_>) -> Option<&'a str> {
    all(asset, "source").first()?.attribute("path")
}

/// The text of a child element, which Polygon writes without its `unit`.
pub fn field<T: FromStr<Err: std::fmt::Display>>(node: Node, name: &str, unit: &str) -> Result<T> {
    let text = all(node, name).first().and_then(Node::text);
    let text = text.with_context(|| format!("problem.xml has no <{name}>"))?;
    let parsed = format!("{}{unit}", text.trim()).parse();
    parsed.map_err(|why| anyhow!("problem.xml: <{name}>: {why}"))
}

/// Fills in a pattern such as `tests/%02d.a`.
pub fn expand(pattern: &str, number: usize) -> Result<String> {
    let fill = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width = usize::from(format!("0{width}").parse::<u8>().ok()?);
        Some(format!("{before}{number:0width$}{after}"))
    };
    fill().with_context(|| format!("problem.xml: `{pattern}` is not a pattern like tests/%02d"))
}

/// The parser recurses, so elements that nest without end would overflow the stack.
pub fn check_depth(xml: &str) -> Result<()> {
    const MOST_DEPTH: usize = 100;
    let mut depth = 0usize;
    for tag in xml.split('<').skip(1) {
        let is_empty = tag.split('>').next().is_some_and(|tag| tag.ends_with('/'));
        match tag.chars().next() {
            Some('/') => depth = depth.saturating_sub(1),
            Some('?' | '!') => {}
            _ => depth += usize::from(!is_empty),
        }
        ensure!(
            depth <= MOST_DEPTH,
            "problem.xml nests over {MOST_DEPTH} deep"
        );
    }
    Ok(())
}
