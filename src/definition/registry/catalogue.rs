//! The puzzles that are built into the program.

use include_dir::{Dir, DirEntry, File, include_dir};

use crate::definition::Source;

static CATALOGUE: Dir = include_dir!("$CARGO_MANIFEST_DIR/puzzles");

/// The fields that play no part in reading, solving or printing an instance.
#[cfg(feature = "cli")]
const EXTRAS: [&str; 2] = ["draw", "generate"];

#[derive(Clone, Copy)]
pub(in crate::definition) struct BuiltIn {
    pub name: &'static str,
    /// Its folder, which is empty at the top level.
    pub family: &'static str,
    file: &'static File<'static>,
}

impl BuiltIn {
    pub fn all() -> Vec<Self> {
        let (mut puzzles, mut folders) = (Vec::with_capacity(64), vec![&CATALOGUE]);
        while let Some(folder) = folders.pop() {
            for entry in folder.entries() {
                match entry {
                    DirEntry::Dir(inner) => folders.push(inner),
                    DirEntry::File(file) => puzzles.extend(Self::of(file)),
                }
            }
        }
        puzzles
    }

    fn of(file: &'static File) -> Option<Self> {
        // An embedded path has `/` on every system.
        let path = file.path().to_str()?.strip_suffix(".ron")?;
        let (family, name) = path.rsplit_once('/').unwrap_or(("", path));
        Some(Self { name, family, file })
    }

    pub fn text(self) -> &'static str {
        self.file.contents_utf8().expect("the catalogue is UTF-8")
    }

    pub fn source(self) -> Source {
        Source::new(format!("{}.ron", self.name), self.text())
    }

    /// With blank lines for its [`EXTRAS`], which can take longer to parse than a small instance takes to solve.
    ///
    /// Every built-in definition starts each of its fields on a new line, one level in.
    #[cfg(feature = "cli")]
    pub fn lean_source(self) -> Source {
        let (mut lean, mut is_extra) = (String::with_capacity(self.text().len()), false);
        for line in self.text().split_inclusive('\n') {
            let field = line.strip_prefix("    ").filter(|rest| rest.starts_with(|c: char| c.is_ascii_lowercase()));
            if field.is_some() || line.starts_with(')') {
                is_extra =
                    field.and_then(|field| field.split_once(':')).is_some_and(|(name, _)| EXTRAS.contains(&name));
            }
            lean.push_str(if is_extra { "\n" } else { line });
        }
        Source::new(format!("{}.ron", self.name), lean)
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;
    use crate::definition::file::tree::Ron;

    /// The name, the line and the text of each field.
    fn fields(source: &Source) -> Vec<(&str, usize, &str)> {
        let ron = Ron::parse(source.text(), 0).ok().unwrap();
        let fields = ron.structure("").ok().unwrap().1.iter().map(|(name, value)| {
            let (start, end) = (value.span.start as usize, value.span.end as usize);
            (name.unwrap().text, source.line_and_column(start).0, &source.text()[start..end])
        });
        fields.collect()
    }

    #[test]
    fn a_lean_source_lacks_the_extras_and_nothing_else() {
        for puzzle in BuiltIn::all() {
            let (whole, lean) = (puzzle.source(), puzzle.lean_source());
            let mut expected = fields(&whole);
            expected.retain(|(name, ..)| !EXTRAS.contains(name));
            assert_eq!(fields(&lean), expected, "{}", puzzle.name);
        }
    }
}
