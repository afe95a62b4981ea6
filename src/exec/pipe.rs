//! The pipes that carry a program's output to the judge, and a bounded log of that output.

use std::io::{self, ErrorKind, PipeReader, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

/// The size of a pipe's buffer, and so of the most that one read returns.
pub(super) const CHUNK: usize = 64 << 10;

/// Called with each piece of a program's output as it arrives.
pub type Echo<'a> = &'a dyn Fn(&[u8]);

/// A pipe from a program to the judge. The judge holds the write end open too, so the pipe wakes
/// it for data alone, and the helper's report is the only sign of the end.
pub(super) struct OutputPipe {
    reader: PipeReader,
    writer: Option<io::PipeWriter>,
}

impl OutputPipe {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok(Self {
            reader,
            writer: Some(writer),
        })
    }

    pub fn write_end(&self) -> BorrowedFd<'_> {
        self.writer.as_ref().expect("not yet let go of").as_fd()
    }

    /// Leaves the write end to the program, so that its closing shows.
    pub fn let_go(&mut self) {
        self.writer = None;
    }

    pub fn into_ends(self) -> impl Iterator<Item = OwnedFd> {
        [self.reader.into()]
            .into_iter()
            .chain(self.writer.map(Into::into))
    }

    /// Takes what is there now, which may be nothing.
    pub fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(self.read_to_close(buffer)?.unwrap_or(0))
    }

    /// Like [`Self::read`], but `None` once it has been closed.
    pub fn read_to_close(&self, buffer: &mut [u8]) -> io::Result<Option<usize>> {
        match (&self.reader).read(buffer) {
            Ok(0) => Ok(None),
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(Some(0)),
            result => result.map(Some),
        }
    }
}

impl AsFd for OutputPipe {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }
}

/// Keeps the start and the end of any amount of text: a report's cause may be at either.
#[derive(Default)]
pub struct Log {
    bytes: Vec<u8>,
    cut: bool,
}

impl Log {
    const KEPT: usize = 32 << 10;

    pub fn into_bytes(mut self) -> Vec<u8> {
        if self.cut {
            self.bytes.splice(Self::KEPT..Self::KEPT, "\n…\n".bytes());
        }
        self.bytes
    }
}

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() > 4 * Self::KEPT {
            self.bytes.drain(Self::KEPT..self.bytes.len() - Self::KEPT);
            self.cut = true;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
