//! The parts of a URL: `https://puzz.link/p?GENRE/FLAGS/COLUMNS/ROWS/BODY`.

use std::ops::Range;

use crate::definition::fault::{At, Fault, Result, Span, fail};
use crate::definition::limits::area;
use crate::definition::phrases::quoted;
use crate::definition::value::{Point, Value};

pub(super) const SITE: &str = "https://puzz.link/p?";

/// The page that plays a puzzle, on the site and on its mirrors.
const PAGES: [&str; 2] = ["/p", "/p.html"];

/// Whether `text` is one URL and nothing else. If so, [`Definition::open`](crate::definition::Definition::open)
/// takes it for the name of its genre, and [`instantiate`](crate::definition::Definition::instantiate) for an instance.
///
/// ```
/// assert!(pleiad::definition::is_link("https://puzz.link/p?slither/2/1/3d"));
/// assert!(!pleiad::definition::is_link("boards/today.txt"));
/// ```
pub fn is_link(text: &str) -> bool {
    starts_like_one(text) && !bare(text).contains(char::is_whitespace)
}

/// The second line of `text`, if that is all that follows a title and is a URL.
pub(super) fn below_title(text: &str) -> Option<&str> {
    let (title, rest) = text.trim_start().split_once('\n')?;
    (title.contains(char::is_alphabetic) && !starts_like_one(title) && is_link(rest)).then_some(rest)
}

/// Whether the first word of `text` is a URL.
pub(super) fn starts_like_one(text: &str) -> bool {
    const LONGEST_HOST: usize = 80;
    let text = bare(text);
    let has_scheme = ["http://", "https://", "http%3a", "https%3a"]
        .iter()
        .any(|scheme| text.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme)));
    let is_in_host = |byte: &u8| byte.is_ascii_alphanumeric() || b".-".contains(byte);
    let has_page = || {
        let (host, path) = text.split_at(text.bytes().take(LONGEST_HOST).take_while(is_in_host).count());
        host.contains('.') && PAGES.iter().any(|page| path.strip_prefix(page).is_some_and(|rest| rest.starts_with('?')))
    };
    has_scheme || (text.starts_with(char::is_alphabetic) && has_page())
}

/// Without the spaces, quotes, brackets or commas that mail, chat and spreadsheets put around a URL.
fn bare(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '<' | '>' | '(' | ')' | '"' | '\'' | ',' | ';' | '\u{200b}')
    })
}

/// A URL with its `%XX` escapes undone, and the way back to where each part of it was written.
pub(super) struct Url {
    text: String,
    start: u32,
    /// The offsets in `text` of the characters that were escaped.
    escapes: Vec<usize>,
}

/// What comes before the body.
pub(super) struct Head<'u> {
    pub genre: &'u str,
    /// The segment `v:...`, by which a setter says that the rules are not the genre's.
    pub variant: Option<&'u str>,
    pub flags: &'u str,
    rest: &'u str,
}

impl Url {
    /// `source` is the text that starts at `base`.
    pub fn new(source: &str, base: u32) -> Self {
        let written = bare(source);
        let start = Span::of_part(base, source, written).start;
        let mut pieces = written.split('%');
        let (mut text, mut escapes) = (pieces.next().unwrap_or_default().to_owned(), Vec::new());
        for piece in pieces {
            let digits = piece.get(..2).filter(|digits| !digits.starts_with('+'));
            match digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()).filter(u8::is_ascii) {
                Some(byte) => {
                    escapes.push(text.len());
                    text.push(byte.into());
                    text.push_str(&piece[2..]);
                }
                None => text.extend(["%", piece]),
            }
        }
        Self { text, start, escapes }
    }

    /// Where `part`, a slice of this URL, was written.
    pub fn span(&self, part: &str) -> Span {
        let Span { start, end } = Span::of_part(0, &self.text, part);
        let written = |at: u32| at as usize + 2 * self.escapes.partition_point(|&escape| escape < at as usize);
        Span::new(self.start, Range { start: written(start), end: written(end) })
    }

    pub fn head(&self) -> Result<Head<'_>> {
        let address = self.text.split('#').next().unwrap_or_default();
        let query = address.split_once('?').filter(|(page, _)| PAGES.iter().any(|known| page.ends_with(known)));
        // Of the fields that `&` joins, the others are settings of the page, or the tags of whoever passed it on.
        let is_setting =
            |field: &&str| field.split('/').next().is_some_and(|first| first.is_empty() || first.contains('='));
        let Some(mut rest) = query.and_then(|(_, query)| query.split('&').find(|field| !is_setting(field))) else {
            let fault = Fault::new("this is not the link of a puzzle on puzz.link").at(self.span(&self.text));
            return Err(fault.help(format!("such a link looks like {SITE}GENRE/COLUMNS/ROWS/CLUES")));
        };
        rest = rest.trim_end();
        rest = ["m+", "c+"].iter().find_map(|mode| rest.strip_prefix(mode)).unwrap_or(rest);
        let mut variant = rest.starts_with("v:").then(|| segment(&mut rest));
        let genre = segment(&mut rest);
        if genre.starts_with("pzprv") {
            let fault = Fault::new(format!("this link holds a saved game in the format {}", quoted(genre)));
            return Err(fault.at(self.span(genre)).help("open it on the site, and export the puzzle's own URL"));
        }
        let genre = ["_edit", "_play"].iter().find_map(|mode| genre.strip_suffix(mode)).unwrap_or(genre);
        variant = variant.or_else(|| rest.starts_with("v:").then(|| segment(&mut rest)));
        let flags = if rest.starts_with(char::is_alphabetic) { segment(&mut rest) } else { &rest[..0] };
        Ok(Head { genre, variant, flags, rest })
    }

    /// The rows, the columns, and the body that follows them.
    pub fn size<'u>(&'u self, head: &Head<'u>) -> Result<(Size, Span, Body<'u>)> {
        let mut rest = head.rest;
        let [cols, rows] = [(); 2].map(|()| segment(&mut rest));
        let count = |written: &str, noun: &str| match written.parse() {
            Ok(count @ 1..) => Ok(count),
            _ if written.is_empty() => fail!(at self.span(written), "the link does not give the number of {noun}"),
            _ => fail!(at self.span(written), "expected the number of {noun}, found {}", quoted(written)),
        };
        let size = Size { cols: count(cols, "columns")?, rows: count(rows, "rows")? };
        let span = self.span(cols).to(self.span(rows));
        area(size.rows, size.cols).at(span)?;
        // The site ends a link with a slash where chat would otherwise drop its last character.
        let rest = rest.trim_end_matches('/');
        Ok((size, span, Body { url: self, rest, is_blank: rest.is_empty() }))
    }
}

/// Takes the text up to the next slash, and drops the slash.
fn segment<'u>(rest: &mut &'u str) -> &'u str {
    let first;
    (first, *rest) = rest.split_once('/').unwrap_or((*rest, &rest[rest.len()..]));
    first
}

/// The cells of the board as the site counts them.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub rows: usize,
    pub cols: usize,
}

impl Size {
    pub fn area(self) -> usize {
        self.rows * self.cols
    }

    /// The point that comes at `place` in reading order.
    pub fn point(self, place: usize) -> Point {
        Point::of_grid(place / self.cols, place % self.cols)
    }

    pub fn key(self, place: usize) -> Value {
        Value::Point(self.point(place))
    }

    pub fn grown(self, by: usize) -> Self {
        Self { rows: self.rows + by, cols: self.cols + by }
    }
}

/// What is still to be read of a URL's body.
#[derive(Clone, Copy)]
pub(super) struct Body<'u> {
    url: &'u Url,
    pub rest: &'u str,
    /// Whether the part that comes next was left out, and so has no clue at all.
    pub is_blank: bool,
}

impl<'u> Body<'u> {
    pub fn span(&self, part: &str) -> Span {
        self.url.span(part)
    }

    /// What has been read since `earlier` was the rest.
    pub fn since(&self, earlier: &str) -> Span {
        self.span(&earlier[..earlier.len() - self.rest.len()])
    }

    /// Takes `prefix` if it comes next.
    pub fn skip(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Takes the next character if it is in `alphabet`, and gives its position there.
    pub fn among(&mut self, alphabet: &str) -> Option<usize> {
        let next = self.rest.bytes().next()?;
        alphabet.bytes().position(|other| other == next).inspect(|_| self.rest = &self.rest[1..])
    }

    /// Takes a number of `length` digits from `alphabet`.
    pub fn number(&mut self, alphabet: &str, length: usize) -> Result<usize> {
        (0..length).try_fold(0, |high, _| Ok(high * alphabet.len() + self.among(alphabet).ok_or_else(|| self.stuck())?))
    }

    pub fn segment(&mut self) -> &'u str {
        segment(&mut self.rest)
    }

    /// Takes a segment that is a decimal number.
    pub fn count(&mut self, noun: &str) -> Result<u32> {
        if self.rest.is_empty() {
            return Err(self.stuck());
        }
        let written = self.segment();
        written
            .parse()
            .map_err(|_| Fault::new(format!("expected {noun}, found {}", quoted(written))))
            .at(self.span(written))
    }

    /// The fault of a body in which what comes next cannot be read.
    #[cold]
    pub fn stuck(&self) -> Fault {
        match self.rest.chars().next().map(|next| &self.rest[..next.len_utf8()]) {
            Some(next) => {
                Fault::new(format!("{} cannot stand here in a link of this genre", quoted(next))).at(self.span(next))
            }
            None => Fault::new("the link ends before the puzzle does")
                .at(self.span(self.rest))
                .help("it may have been cut short when it was copied"),
        }
    }
}
