//! Where instances come from: files, standard input, or the lines of either.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{iter, mem};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::interrupt::Interrupt;
use crate::definition::{Diagnostic, Source, is_blank_line, is_link, unreadable};

/// The path that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

/// What comes next from a stream of inputs.
pub enum Arrival<T> {
    Ready(T),
    /// The next may keep its reader waiting.
    Pause,
}

/// One instance's text, or why it could not be had.
#[derive(Clone)]
pub struct Input {
    /// Absent when the puzzle reads nothing, or reads its own example.
    pub file: Option<String>,
    /// The line of the file, under `--lines`.
    pub line: Option<usize>,
    pub source: Result<Option<Source>, Diagnostic>,
    /// Whether it stands for a file that turned out to have no lines.
    pub is_empty: bool,
    /// The time that reading it took, as far as that counts towards its limit.
    pub reading: Duration,
}

impl Input {
    pub fn built_in(source: Option<Source>) -> Self {
        Self { file: None, line: None, source: Ok(source), is_empty: false, reading: Duration::ZERO }
    }

    fn new(file: &str, line: Option<usize>, source: Result<Source, Diagnostic>) -> Self {
        Self { file: Some(file.to_owned()), line, source: source.map(Some), ..Self::built_in(None) }
    }

    /// Such as `board.txt`, or `boards.txt:12`.
    pub fn name(&self) -> Option<String> {
        let file = self.file.as_ref()?;
        Some(self.line.map_or_else(|| file.clone(), |line| format!("{file}:{line}")))
    }
}

pub fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == STANDARD_INPUT
}

fn name_of(path: &Path) -> String {
    if is_standard_input(path) { "<stdin>".to_owned() } else { path.to_string_lossy().into_owned() }
}

/// Whether `path` is a stream, such as a pipe or a terminal.
fn may_block(path: &Path) -> bool {
    is_standard_input(path) || (as_link(path).is_none() && !path.is_file())
}

/// The URL that was given in place of a file, if one was.
fn as_link(path: &Path) -> Option<&str> {
    path.to_str().filter(|text| is_link(text))
}

fn open<'a>(path: &Path, may_block: bool, interrupt: &'a Interrupt) -> io::Result<Box<dyn Read + 'a>> {
    Ok(if is_standard_input(path) {
        Box::new(Blocking(io::stdin(), interrupt))
    } else if let Some(url) = as_link(path) {
        Box::new(io::Cursor::new(url.to_owned()))
    } else if may_block {
        Box::new(Blocking(interrupt.waiting(|| File::open(path))?, interrupt))
    } else {
        Box::new(File::open(path)?)
    })
}

/// A stream that may keep its reader waiting, such as a pipe or a terminal.
struct Blocking<'a, R>(R, &'a Interrupt);

impl<R: Read> Read for Blocking<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.waiting(|| self.0.read(buffer))
    }
}

/// A file or a URL as one instance, read when it is asked for.
pub fn whole(path: &Path, interrupt: &Interrupt) -> impl Iterator<Item = Arrival<Input>> {
    let may_block = may_block(path);
    may_block.then_some(Arrival::Pause).into_iter().chain(iter::once_with(move || {
        let (name, started) = (name_of(path), Instant::now());
        if let Some(url) = as_link(path) {
            return Arrival::Ready(Input::new(url.trim(), None, Ok(Source::link(url))));
        }
        let bytes = open(path, may_block, interrupt).map_err(|error| unreadable(&name, &error));
        let input = Input::new(&name, None, bytes.and_then(|bytes| Source::read(&name, bytes)));
        // The time that someone takes to type is not the puzzle's.
        Arrival::Ready(if is_standard_input(path) { input } else { Input { reading: started.elapsed(), ..input } })
    }))
}

/// Each line that is not blank as an instance, read when it is asked for.
pub fn lines(path: &Path, interrupt: &Interrupt) -> impl Iterator<Item = Arrival<Input>> {
    let may_block = may_block(path);
    let opened = iter::once_with(move || open(path, may_block, interrupt).map(Lines::new));
    let lines = opened.flat_map(move |reader| read_lines(name_of(path), reader, may_block));
    may_block.then_some(Arrival::Pause).into_iter().chain(lines)
}

fn read_lines(
    name: String,
    reader: io::Result<Lines<impl Read>>,
    may_block: bool,
) -> impl Iterator<Item = Arrival<Input>> {
    let (mut reader, mut is_empty, mut has_paused) = (Some(reader), true, true);
    iter::from_fn(move || {
        if may_block && !has_paused && matches!(&reader, Some(Ok(lines)) if !lines.has_one_ready()) {
            has_paused = true;
            return Some(Arrival::Pause);
        }
        has_paused = false;
        // The reader is put back only after a good line, so a file's first failure is its last.
        let next = reader.take()?.and_then(|mut lines| Ok((lines.next_filled()?, lines)));
        let (line, source) = match next {
            Ok((Some(text), lines)) => {
                let line = lines.number;
                reader = (text.len() <= Source::MAX_BYTES).then_some(Ok(lines));
                (Some(line), Source::decode(&name, &text))
            }
            Ok((None, _)) if is_empty => {
                let input = Input::new(&name, None, Err(Diagnostic::new(format!("{name} holds no instance"))));
                return Some(Arrival::Ready(Input { is_empty, ..input }));
            }
            Ok((None, _)) => return None,
            Err(error) => (None, Err(unreadable(&name, &error))),
        };
        is_empty = false;
        Some(Arrival::Ready(Input::new(&name, line, source)))
    })
}

/// Splits a stream at `\n`, `\r\n` or `\r`.
struct Lines<R> {
    reader: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// Of the line that was read last, from 1.
    number: usize,
    after_carriage_return: bool,
}

impl<R: Read> Lines<R> {
    fn new(bytes: R) -> Self {
        let utf8 = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        Self { reader: BufReader::with_capacity(1 << 16, utf8), number: 0, after_carriage_return: false }
    }

    /// Whether a line that is surely not blank has arrived in full.
    fn has_one_ready(&self) -> bool {
        let is_filler = |byte: &&u8| !byte.is_ascii_graphic() || b",;\"".contains(byte);
        self.reader.buffer().iter().skip_while(is_filler).any(|byte| b"\r\n".contains(byte))
    }

    fn next_filled(&mut self) -> io::Result<Option<Vec<u8>>> {
        loop {
            match self.next()? {
                Some(line) if str::from_utf8(&line).is_ok_and(is_blank_line) => {}
                line => return Ok(line),
            }
        }
    }

    /// A line that passes the size limit is cut just beyond it.
    fn next(&mut self) -> io::Result<Option<Vec<u8>>> {
        if mem::take(&mut self.after_carriage_return) && self.reader.fill_buf()?.starts_with(b"\n") {
            self.reader.consume(1);
        }
        self.number += 1;
        let mut line = Vec::new();
        for byte in self.reader.by_ref().bytes().take(Source::MAX_BYTES + 1) {
            match byte? {
                end @ (b'\n' | b'\r') => {
                    self.after_carriage_return = end == b'\r';
                    return Ok(Some(line));
                }
                byte => line.push(byte),
            }
        }
        Ok(Some(line).filter(|line| !line.is_empty()))
    }
}
