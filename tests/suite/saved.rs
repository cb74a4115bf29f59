//! Every built-in puzzle's definition and instances, as editors, spreadsheets and web pages save them.

use pleiad::definition::Diagnostic;
use pleiad::prelude::*;

use crate::command::Folder;
use crate::language::{answer, load, parse};

type Rows = Vec<Vec<String>>;
type Choice = fn(&str) -> bool;

/// What an example comes to: its givens, its size and, where it states one, its answer.
fn outcome(definition: &Definition, example: usize, input: Option<&[u8]>) -> Result<String, Diagnostic> {
    let example = &definition.examples()[example];
    let saved = input.map(|bytes| Source::decode("saved", bytes)).transpose()?;
    let instance =
        definition.instantiate(&example.params, saved.as_ref().or(example.input.as_ref()), &Limits::default())?;
    let givens: Vec<_> = instance.givens().map(|given| (given.name, given.value)).collect();
    let solution = example.input.as_ref().and_then(|_| Solver::new(instance.model()).any().unwrap().found());
    let answer = solution.map(|solution| instance.answer(&solution)).transpose()?;
    Ok(format!("{givens:?} {} {answer:?}", instance.model().constraint_count()))
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

/// The ways to save any text, with their names.
fn encodings(text: &str) -> Vec<(String, Vec<u8>)> {
    let notepad = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let texts = [
        ("CRLF", text.replace('\n', "\r\n")),
        ("CR", text.replace('\n', "\r")),
        ("a byte-order mark", notepad.clone()),
        ("no last line end", text.trim_end().into()),
        ("empty lines", format!("\n \n{}\n", text.replace('\n', "\n\n"))),
        ("indented", each_line(text, |line| format!("    {line}  "))),
        ("indented by tabs", each_line(text, |line| format!("\t{line}\t"))),
        ("non-breaking spaces", each_line(text, |line| format!("  {line} ")).replace(' ', "\u{a0}")),
        ("ideographic spaces", text.replace(' ', "\u{3000}")),
        ("zero-width spaces", each_line(text, |line| format!("\u{200b}{line}"))),
    ];
    let mut saved: Vec<_> = texts.into_iter().map(|(name, text)| (name.into(), text.into_bytes())).collect();
    saved.push(("UTF-16".into(), notepad.encode_utf16().flat_map(u16::to_le_bytes).collect()));
    saved.push(("big-endian UTF-16".into(), notepad.encode_utf16().flat_map(u16::to_be_bytes).collect()));
    saved
}

/// As a spreadsheet exports `rows`: padded to one length, with quotes where they are needed or `wanted`.
fn export(rows: &Rows, delimiter: &str, wanted: Choice) -> String {
    let width = rows.iter().map(Vec::len).max().unwrap();
    let field = |cell: &str| match cell.contains(delimiter) || cell.contains('"') || wanted(cell) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell.into(),
    };
    let line =
        |row: &Vec<String>| (0..width).map(|col| field(row.get(col).map_or("", |cell| cell))).collect::<Vec<_>>();
    rows.iter().map(|row| line(row).join(delimiter) + "\r\n").collect()
}

fn each_cell(rows: &Rows, change: impl Fn(&str) -> String) -> Rows {
    rows.iter().map(|row| row.iter().map(|cell| change(cell)).collect()).collect()
}

/// The ways to type an instance, or to keep it in a spreadsheet. `labels` of its last rows name regions.
fn typings(text: &str, labels: usize) -> Vec<(String, String)> {
    let is_spaced = text.contains(' ');
    let cells = |line: &str| match is_spaced {
        true => line.split_whitespace().map(String::from).collect(),
        false => line.chars().map(String::from).collect(),
    };
    let rows: Rows = text.lines().map(cells).collect();
    let (clues, regions) = rows.split_at(rows.len() - labels);
    let renamed = |name: fn(&str) -> String| [clues, &each_cell(&regions.to_vec(), name)].concat();
    let spaced = |rows: &Rows, gap: &str| rows.iter().map(|row| row.join(gap) + "\n").collect::<String>();
    let full_width = |c: char| if c.is_ascii_graphic() { char::from_u32(c as u32 + 0xfee0).unwrap() } else { c };
    let mut typed = vec![
        ("upper case".into(), text.to_uppercase()),
        ("lower case".into(), text.to_lowercase()),
        ("dashes".into(), text.replace('-', "–")),
        ("full width".into(), text.chars().map(full_width).collect()),
        ("aligned".into(), spaced(&each_cell(&rows, |cell| format!("{cell:>5}")), " ")),
        ("aligned by tabs".into(), spaced(&rows, "\t\t")),
        ("Korean labels".into(), spaced(&renamed(|label| format!("방{label}")), " ")),
        ("a sheet of one column".into(), each_line(text, |line| format!("\"{line}\""))),
    ];
    let titles = [
        "Magic Star",
        "Easy",
        "Case 1",
        "#12 - 50",
        "1번 문제",
        "일곱 공주들",
        "My \"best\" one, so far\n=====\n2027-01-03\n",
    ];
    typed.extend(titles.map(|title| (format!("the title {title:?}"), format!("{title}\n{text}"))));

    let row = |cells: &[&str]| vec![cells.iter().map(|&cell| cell.to_owned()).collect::<Vec<_>>()];
    let emptied = each_cell(&rows, |cell| if cell == "-" || cell == "." { String::new() } else { cell.into() });
    let fraction =
        |cell: &str| if is_spaced && cell.parse::<i64>().is_ok() { format!("{cell}.0") } else { cell.into() };
    let mut sheets = vec![
        ("as it is", rows.clone()),
        ("with empty cells", emptied.clone()),
        ("of fractions", [each_cell(&clues.to_vec(), fraction), regions.to_vec()].concat()),
        ("with a title", [row(&["오늘의 퍼즐, \"easy\"; no. 1"]), row(&[]), rows.clone()].concat()),
        ("with empty rows", rows.iter().flat_map(|own| [own.clone(), Vec::new()]).collect()),
        ("with labels of two words", renamed(|label| format!("방 {label}"))),
        ("with commas in labels", renamed(|label| format!("a,\"{label}\";"))),
    ];
    let margin = |rows: &Rows| rows.iter().map(|own| [&row(&[""])[0][..], own].concat()).collect();
    sheets.push(("with a margin", margin(if is_spaced { &emptied } else { &rows })));
    let quotes: [(&str, Choice); 3] = [
        ("few", |_| false),
        ("text in", |cell| !cell.is_empty() && cell.parse::<i64>().is_err()),
        ("all in", |_| true),
    ];
    for (sheet, rows) in &sheets {
        for (delimiter, (which, wanted)) in [",", ";", "\t"].into_iter().flat_map(|d| quotes.map(|quotes| (d, quotes)))
        {
            typed.push((format!("a sheet {sheet}, {delimiter:?}, {which} quotes"), export(rows, delimiter, wanted)));
        }
    }
    typed
}

fn catalogue() -> impl Iterator<Item = Definition> {
    let registry = Registry::standard();
    registry.puzzles().into_iter().map(move |entry| Definition::open(&registry, &entry.name).unwrap())
}

#[test]
fn every_instance_reads_the_same_however_it_was_saved() {
    let mut faults = Vec::new();
    for definition in catalogue() {
        let has_regions = definition.describe_input().last().is_some_and(|section| section.contains("label"));
        for (number, example) in definition.examples().iter().enumerate() {
            let Some(text) = example.input.as_ref().map(Source::text) else { continue };
            let labels = if has_regions { text.split(' ').next().unwrap().parse().unwrap() } else { 0 };
            let typed = typings(text, labels).into_iter().map(|(name, text)| (name, text.into_bytes()));
            let clean = outcome(&definition, number, None).unwrap();
            for (name, bytes) in encodings(text).into_iter().chain(typed) {
                match outcome(&definition, number, Some(&bytes)) {
                    Ok(found) if found == clean => {}
                    found => {
                        faults.push(format!("{}, {name}: {:?}", definition.name(), found.map_err(|e| e.to_string())))
                    }
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_definition_reads_the_same_however_it_was_saved() {
    let registry = Registry::standard();
    for definition in catalogue().filter(|definition| !definition.examples().is_empty()) {
        let (text, clean) = (definition.source().text(), outcome(&definition, 0, None).unwrap());
        for (name, bytes) in encodings(text) {
            let saved = Source::decode("saved.ron", &bytes).and_then(|source| Definition::parse(&registry, source));
            let found = saved.and_then(|saved| outcome(&saved, 0, None)).unwrap_or_else(|error| error.to_string());
            assert_eq!(found, clean, "{}, {name}", definition.name());
        }
    }
}

#[test]
fn a_space_that_is_only_in_a_string_is_kept() {
    assert_eq!(answer("output: [Line(\"{1\u{a0}+\u{200b}1}\u{a0}cm\")]", None).unwrap(), "2\u{a0}cm\n");
    let holes = "board: Picture([\"a\u{a0}b\"]), output: [Line(\"{len(cells)}\")]";
    assert_eq!(answer(holes, None).unwrap(), "2\n");
}

#[test]
fn curly_quotes_are_named() {
    for (fields, quote) in [
        ("name: “Mine”", "“"),
        ("name: \"Mine”,\n about: \"Yours\"", "”"),
        ("about: \"It is “fine”\",\n name: \"Mine”", "”"),
        ("define: {\"x\": \"‘a’\"}", "‘"),
        ("define: {\"x\": \"'a’\"}", "’"),
        ("define: {\"x\": \"“a”\"}", "“"),
    ] {
        let error = parse(fields).unwrap_err();
        let (source, range) = error.location().unwrap();
        assert!(error.message().contains("curly quote"), "{fields}: {error}");
        assert_eq!(&source.text()[range], quote, "{fields}");
    }
}

#[test]
fn text_above_a_definition_is_named() {
    for above in ["My puzzle", "Lamps", "```ron", "# Lamps", "퍼즐 1"] {
        let source = Source::new("mine.ron", format!("{above}\nPuzzle()"));
        let error = Definition::parse(&Registry::standard(), source).unwrap_err();
        assert!(error.help().is_some_and(|help| help.contains("`//`")), "{above}: {error}");
    }
}

#[test]
fn what_cannot_be_told_is_named() {
    let grid = r#"input: [Line("{height} {width}"), Grid(tokens: ["{n}", "-"])]"#;
    for (fields, text, cause) in [
        (grid, "2,2\n,\n1,2\n,\n", "could be either"),
        (grid, "3,2\n,\n1,2\n,\n,\n3,4", "all skipped or all rows"),
        (grid, "3,2\n,\n1,\n,\n,2", "all skipped or all rows"),
        (grid, "1\t3\n\t1", "need their separators"),
        (grid, "2,2\n1,\n", "does not save empty rows"),
        (r#"input: [Grid(tokens: ["{a?},{b?}", "-"])]"#, "-,14,7,3,", "are in quotes"),
        (r#"input: [Lines(name: "runs", count: 2)]"#, "1\n\n", "an empty line is skipped"),
        (r#"input: [Chars(name: "seat", symbols: "SY")]"#, "Title\nSYSYS", "if this line is a title"),
    ] {
        let error = load(fields, Some(text)).unwrap_err();
        assert!(format!("{error} {:?}", error.help()).contains(cause), "{text:?}: {error} {:?}", error.help());
    }
}

#[test]
fn an_empty_field_is_the_token_that_is_not_written() {
    let kakuro = |text: &str| Folder::new().feed("run kakuro", text);
    kakuro("2;3;\n-;1,;2,\n,3;;").exits(0).prints("2 3\n- - -\n- 1 2\n");
    kakuro("2;3;\n;1,;2,\n,3;0;0").exits(0).prints("2 3\n- - -\n- 1 2\n");
    kakuro("2;3;\n-;1,;2,\n,3;0;").exits(2).says("this empty field could be `-` or `0`");
}

#[test]
fn a_quote_can_be_a_label() {
    let fields =
        r#"input: [Regions(name: "room", rows: 1, cols: 4)], output: [Line("{[len(r) for r in distinct(room)]}")]"#;
    for (text, sizes) in
        [("\" a a \"", "[1, 2, 1]\n"), ("a\" a\" a a", "[2, 2]\n"), ("\"a\",a,\"b\",\"\"\"\"", "[2, 1, 1]\n")]
    {
        assert_eq!(answer(fields, Some(text)).unwrap(), sizes, "{text}");
    }
}

#[test]
fn lines_that_are_empty_rows_are_skipped() {
    let ran =
        Folder::new().feed("run seven-princesses --lines -p size=2 -p majority=2", "S,S,Y\n,,\n\u{200b}\nS;S;S\n");
    ran.exits(0).prints("1\n2\n");
}

#[test]
fn names_may_be_korean() {
    let definition = r#"Puzzle(
        name: "자리 고르기", params: {"인원": 1, "말": ["가"]},
        input: [Chars(name: "자리", symbols: "솜연")], board: Square(),
        variables: {"고름": Bool(over: "칸 in cells if 자리[칸] == '솜'")},
        rules: [Cardinality(of: "고름", eq: "인원 * len(말)")],
    )"#;
    let folder = Folder::new().with("칠공주.ron", definition).with("교실.txt", "우리 반\n솜연\n솜솜\n");
    folder.run("count 칠공주.ron 교실.txt -p 인원=1..3").exits(0).prints("인원  count\n   1  3\n   2  3\n   3  1\n");
    folder.run("count 칠공주.ron 교실.txt -p 말=[가,나,다]").exits(0).prints("1\n");
    folder.run("count 칠공주.ron 교실.txt -p 인언=2").exits(2).says("did you mean `인원`?");
    folder.feed("count 칠공주.ron", "솜연\n솜\t솜밤\n").exits(2).says("2 | 솜    솜밤\n  |         ^^");
    folder.write("칠공주.ron.txt", definition.replace("\"인원 *", "\"인원 * 사람 *"));
    folder.run("show 칠공주.ron.txt").exits(2).says(&format!("\n  | {}^^^^\n", " ".repeat(52)));
}
