//! Cuts long texts down to what a report shows.

use std::io::{self, Read};

use crate::exec::{Speaker, Transcript};
use crate::text::{clipped, visible_lines};

const LINES: usize = 12;
const WIDTH: usize = 160;

/// Enough bytes for [`first_lines`] of ordinary text.
pub const PREVIEW_BYTES: u64 = 4096;

fn shown(line: &[u8]) -> String {
    clipped(
        &visible_lines(&line[..line.len().min(4 * WIDTH + 4)]),
        WIDTH,
    )
    .into_owned()
}

fn lines(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
        .map(|line| line.strip_suffix(b"\n").unwrap_or(line))
}

pub fn first_lines(text: &[u8], is_whole: bool) -> Vec<String> {
    let is_cut = !is_whole || lines(text).nth(LINES).is_some();
    lines(text)
        .take(LINES)
        .map(shown)
        .chain(is_cut.then(|| "…".to_owned()))
        .collect()
}

pub fn last_lines(text: &[u8]) -> Vec<String> {
    let text = text.trim_ascii_end();
    let is_cut = lines(text).nth(LINES).is_some();
    let mut last: Vec<_> = lines(text)
        .rev()
        .take(LINES)
        .map(shown)
        .chain(is_cut.then(|| "…".to_owned()))
        .collect();
    last.reverse();
    last
}

pub fn transcript_lines(transcript: &Transcript) -> Vec<String> {
    let omitted =
        (transcript.omitted > 0).then(|| format!("… {} earlier lines", transcript.omitted));
    let said = transcript
        .lines
        .iter()
        .map(|(speaker, line)| match speaker {
            Speaker::Solution => format!("> {}", shown(line)),
            Speaker::Interactor => format!("< {}", shown(line)),
        });
    omitted.into_iter().chain(said).collect()
}

/// Passes a stream through, keeping a copy as long as it is short enough to diagnose.
pub struct Recorder<R> {
    source: R,
    copy: Option<Vec<u8>>,
}

impl<R: Read> Recorder<R> {
    pub const LIMIT: u64 = 1 << 20;

    pub fn new(source: R) -> Self {
        Self {
            source,
            copy: Some(Vec::new()),
        }
    }

    /// The whole stream, if it is within the limit.
    pub fn into_whole(mut self) -> io::Result<Option<Vec<u8>>> {
        while self.copy.is_some() && self.read(&mut [0; 8 << 10])? > 0 {}
        Ok(self.copy)
    }
}

impl<R: Read> Read for Recorder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.copy
            .take_if(|copy| (copy.len() + count) as u64 > Self::LIMIT);
        if let Some(copy) = &mut self.copy {
            copy.extend_from_slice(&buffer[..count]);
        }
        Ok(count)
    }
}
