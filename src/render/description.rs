//! What `list` and `show` say about definitions.

use serde::Serialize;

use super::json::as_map;

/// A puzzle's row in the catalogue.
#[derive(Serialize)]
pub struct Listing<'a> {
    /// The name that commands take.
    pub puzzle: &'a str,
    pub family: &'a str,
    pub name: &'a str,
    pub about: &'a str,
}

impl Listing<'_> {
    /// The row, under a heading if it starts a family. `width` is that of the first column.
    pub fn text(&self, previous_family: Option<&str>, width: usize) -> String {
        let Self { puzzle, family, about, .. } = *self;
        let heading = match previous_family {
            Some(previous) if previous != family => format!("\n{family}:\n"),
            None if !family.is_empty() => format!("{family}:\n"),
            _ => String::new(),
        };
        format!("{heading}  {puzzle:width$}  {about}\n")
    }
}

#[derive(Serialize)]
pub struct Description<'a> {
    pub name: &'a str,
    pub about: &'a str,
    /// With their defaults.
    #[serde(serialize_with = "as_map")]
    pub params: Vec<(&'a str, &'a str)>,
    /// The further parameters of `generate`, if the puzzle can be generated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generate: Option<Settings<'a>>,
    pub input: Vec<String>,
    pub rules: Vec<Rule<'a>>,
    pub example: Option<Sample<'a>>,
}

/// Parameters, with their defaults.
#[derive(Serialize)]
pub struct Settings<'a>(#[serde(serialize_with = "as_map")] pub Vec<(&'a str, &'a str)>);

#[derive(Serialize)]
pub struct Rule<'a> {
    pub rule: &'a str,
    pub says: Option<&'a str>,
}

/// An example from a definition.
#[derive(Serialize)]
pub struct Sample<'a> {
    #[serde(serialize_with = "as_map")]
    pub params: &'a [(String, String)],
    pub input: Option<&'a str>,
    pub answer: Option<&'a str>,
    pub count: Option<String>,
}

impl Description<'_> {
    pub fn text(&self) -> String {
        let width = self.rules.iter().map(|rule| rule.rule.chars().count()).max().unwrap_or(0);
        let rule = |rule: &Rule| format!("{:width$}  {}", rule.rule, rule.says.unwrap_or_default());
        let mut parts = vec![
            format!("{}\n{}", self.name, self.about).trim_end().to_owned() + "\n",
            section("Rules", self.rules.iter().map(rule)),
            section("Parameters", self.params.iter().map(setting)),
            section("Parameters of `generate`", self.generate.iter().flat_map(|own| &own.0).map(setting)),
            section("Input", &self.input),
        ];
        if let Some(Sample { params, input, answer, count }) = &self.example {
            parts.extend([
                section("Example parameters", params.iter().map(setting)),
                section("Example input", input),
                section("Example answer", answer),
                section("Example count", count),
            ]);
        }
        parts.retain(|part| !part.is_empty());
        parts.join("\n")
    }
}

/// A value of several lines loses the indentation that it had in its file, which its last line shows.
fn setting((name, value): &(impl AsRef<str>, impl AsRef<str>)) -> String {
    let value = value.as_ref();
    let last_line = value.lines().last().unwrap_or_default();
    let indent = &last_line[..last_line.len() - last_line.trim_start().len()];
    format!("{} = {}", name.as_ref(), value.replace(&format!("\n{indent}"), "\n"))
}

/// The items indented under the heading; nothing if there are none.
pub fn section(heading: &str, items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let indent =
        |item: &str| item.lines().map(|line| format!("  {line}").trim_end().to_owned() + "\n").collect::<String>();
    let body: String = items.into_iter().map(|item| indent(item.as_ref())).collect();
    if body.is_empty() { body } else { format!("{heading}:\n{body}") }
}
