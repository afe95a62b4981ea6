//! A design class's calls, between LeetCode's two lines and the one line that the rules describe.
//!
//! ```text
//! ["Cache","put","get"]        2,[["put",1,5],["get",1]]
//! [[2],[1,5],[1]]
//! ```

use serde_json::value::RawValue;

const MALFORMED: &str = "expected the names of the calls, and then a list of arguments for each";

fn listed<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    format!("[{}]", Vec::from_iter(items).join(","))
}

/// Puts each call's name with its arguments, after those of the constructor.
pub fn joined(input: &[u8]) -> Result<String, &'static str> {
    let mut lines = input.split(|&byte| byte == b'\n');
    let mut line = || lines.next().unwrap_or_default();
    let names: Vec<&RawValue> = serde_json::from_slice(line()).or(Err(MALFORMED))?;
    let lists: Vec<Vec<&RawValue>> = serde_json::from_slice(line()).or(Err(MALFORMED))?;
    let constructor = lists.first().filter(|_| names.len() == lists.len());
    let calls = names.iter().zip(&lists).skip(1);
    let calls: Vec<String> = calls
        .map(|(name, list)| listed([name].into_iter().chain(list).map(|it| it.get())))
        .collect();
    let calls = listed(calls.iter().map(String::as_str));
    let arguments = constructor.ok_or(MALFORMED)?.iter().map(|it| it.get());
    Ok(Vec::from_iter(arguments.chain([&*calls])).join(","))
}

/// The reverse, for a line that `write` made.
pub fn parted(class: &str, line: &str) -> String {
    const WELL_FORMED: &str = "values are written as JSON";
    let line = format!("[{line}]");
    let mut constructor: Vec<&RawValue> = serde_json::from_str(&line).expect(WELL_FORMED);
    let calls = constructor.pop().expect(WELL_FORMED);
    let calls: Vec<Vec<&RawValue>> = serde_json::from_str(calls.get()).expect(WELL_FORMED);
    let class = format!("\"{class}\"");
    let names = [&*class]
        .into_iter()
        .chain(calls.iter().map(|call| call[0].get()));
    let lists = [&constructor[..]]
        .into_iter()
        .chain(calls.iter().map(|call| &call[1..]));
    let lists: Vec<String> = lists
        .map(|list| listed(list.iter().map(|it| it.get())))
        .collect();
    format!(
        "{}\n{}\n",
        listed(names),
        listed(lists.iter().map(String::as_str))
    )
}
