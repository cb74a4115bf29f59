//! Named texts: definitions and instances.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::Diagnostic;

/// The text of a definition or an instance, with the name that messages call it by. Cheap to clone.
///
/// It has no byte-order mark, and every line of it ends in `\n` alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source(Arc<Named>);

#[derive(Debug)]
struct Named {
    name: String,
    text: String,
    /// How many lines end before each multiple of [`STRIDE`] bytes. Made when a place is first asked for.
    lines: OnceLock<Vec<usize>>,
}

const STRIDE: usize = 1024;

impl PartialEq for Named {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.text) == (&other.name, &other.text)
    }
}

impl Eq for Named {}

impl Source {
    /// The most bytes that a source may have.
    pub const MAX_BYTES: usize = 64 << 20;

    /// A source that holds `text`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        if let Some(rest) = text.strip_prefix('\u{feff}') {
            text = rest.to_owned();
        }
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Self(Arc::new(Named { name: name.into(), text, lines: OnceLock::new() }))
    }

    /// A source that holds a URL, as an instance.
    pub fn link(url: &str) -> Self {
        Self::new("<link>", url)
    }

    /// Decodes UTF-8, or the UTF-16 that a byte-order mark announces.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let name = name.into();
        if bytes.len() > Self::MAX_BYTES {
            return Err(Diagnostic::new(format!("{name} is larger than the limit of {} MiB", Self::MAX_BYTES >> 20)));
        }
        let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
        let source = Self::new(name, text);
        match malformed.then(|| source.text().find(char::REPLACEMENT_CHARACTER)).flatten() {
            None => Ok(source),
            Some(start) => Err(Diagnostic::new(format!("this is not {} text", encoding.name()))
                .at(&source, start..start + char::REPLACEMENT_CHARACTER.len_utf8())
                .with_help("save the file as UTF-8")),
        }
    }

    /// Reads and decodes all that `reader` holds. It stops reading at [`MAX_BYTES`](Self::MAX_BYTES).
    pub fn read(name: impl Into<String>, reader: impl Read) -> Result<Self, Diagnostic> {
        let (name, mut bytes) = (name.into(), Vec::with_capacity(4096));
        match reader.take(Self::MAX_BYTES as u64 + 1).read_to_end(&mut bytes) {
            Ok(_) => Self::decode(name, &bytes),
            Err(error) => Err(unreadable(&name, &error)),
        }
    }

    /// Reads and decodes a file. Its path is its name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let name = path.as_ref().to_string_lossy();
        Self::read(&*name, File::open(&path).map_err(|error| unreadable(&name, &error))?)
    }

    /// What messages call this source.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The line and the column of a byte offset. Both count from 1, and columns count characters.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let (bytes, ends) = (self.text().as_bytes(), |part: &[u8]| part.iter().filter(|&&byte| byte == b'\n').count());
        let lines = self.0.lines.get_or_init(|| {
            let mut lines = vec![0];
            bytes.chunks(STRIDE).enumerate().for_each(|(index, chunk)| lines.push(lines[index] + ends(chunk)));
            lines
        });
        let before = &bytes[..offset.min(bytes.len())];
        let line = lines[before.len() / STRIDE] + ends(&before[before.len() / STRIDE * STRIDE..]);
        let own = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        (line + 1, String::from_utf8_lossy(own).chars().count() + 1)
    }
}

pub(crate) fn unreadable(name: &str, error: &std::io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot read {name}: {error}"))
}
