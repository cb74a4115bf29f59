//! Reading instances: each section, each way in which people save a file, and each way it can be wrong.

use pleiad::definition::{Diagnostic, Source};

use crate::language::{answer, culprit, load, parse};

/// The values of `names` once `text` has been read by `sections`.
fn read(sections: &str, names: &str, text: &str) -> Result<String, Diagnostic> {
    let written = answer(&format!(r#"input: [{sections}], output: [Line("{{[{names}]}}")]"#), Some(text))?;
    Ok(written[1..written.len() - 2].into())
}

/// `marked` is an instance with `«` and `»` around its fault.
#[track_caller]
fn assert_rejects(sections: &str, cases: &[(&str, &str)]) {
    for (marked, says) in cases {
        let error = read(sections, "", &marked.replace(['«', '»'], "")).expect_err(marked);
        assert!(format!("{error}; {:?}", error.help()).contains(says), "{marked:?}: {error}");
        let (source, range) = error.location().unwrap();
        let expected = marked.find('«').unwrap()..marked.find('»').unwrap() - '«'.len_utf8();
        assert_eq!((source.name(), range), ("input", expected), "{marked:?}: {error}");
    }
}

const GRID: &str = r#"Line("{height} {width}"), Grid(tokens: ["{clue}{arrow?:nsew}", "{wall:x}", "-"])"#;
const SEATS: &str = r#"Chars(name: "seat", symbols: "SY")"#;
const TWO_FORMS: &str = r#"[Line("{height} {width} {extra?}"), Grid(tokens: ["{digit}", "{mark:x}", "-"])],
    [Chars(name: "digit", symbols: "123", first: 1, blank: ".0", rows: 2, cols: 2)]"#;

#[test]
fn a_line_reads_plain_values() {
    let line = |template: &str, names: &str, text: &str| read(&format!(r#"Line("{template}")"#), names, text).unwrap();
    assert_eq!(line("{a} {b?:D} {c?} {d...}", "a, b, c, d", "-3 d 4 5 6"), "-3, 'D', 4, [5, 6]");
    assert_eq!(line("{a} {b?:D} {c?} {d...}", "a, b, c, d", "007"), "7, none, none, []");
    assert_eq!(line("size: {a}x{b}", "a, b", "Size: 3X4"), "3, 4");
    assert_eq!(line("{first*}={second*} {rest*...}", "first, second, rest", "a1=b c d"), "'a1', 'b', ['c', 'd']");
    assert_eq!(line("{{{a}}}", "a", "{1}"), "1");
    assert_eq!(read(r#"Line("{mode?:D}"), Line("{n}")"#, "mode, n", "5").unwrap(), "none, 5");
}

#[test]
fn each_field_of_a_pattern_is_its_own_table() {
    let grid = |tokens: &str, names: &str, text: &str| read(&format!("Grid(tokens: [{tokens}])"), names, text).unwrap();
    assert_eq!(
        grid(r#""{down?},{across?}", "-""#, "down, across", "14,7 3,\n- ,9"),
        "{(0, 0): 14, (0, 1): 3}, {(0, 0): 7, (1, 1): 9}"
    );
    assert_eq!(
        grid(r#""{zero:0}", "{n}""#, "zero, n, n[N], height, width", "0 10"),
        "{(0, 0): '0'}, {(0, 1): 10}, none, 1, 2"
    );
    assert_eq!(grid(r#""{n}w", "{n}b""#, "n", "1w 2b"), "{(0, 0): 1, (0, 1): 2}");
    assert_eq!(grid(r#""{a?:xy}{b:x}""#, "a, b", "x yx"), "{(0, 1): 'y'}, {(0, 0): 'x', (0, 1): 'x'}");
}

#[test]
fn rows_and_lines_read_margins() {
    let sections = r#"Line("{n}"), Row(["{top}", "-"]), Lines(name: "runs", count: "n"), Lines(name: "rest")"#;
    assert_eq!(
        read(sections, "top, top[1], runs, rest", "2\n4 - 5\n1 2\n0\n7\n8 9").unwrap(),
        "{0: 4, 2: 5}, none, [[1, 2], [0]], [[7], [8, 9]]"
    );
    assert_rejects(
        r#"Row(tokens: "{top}", count: 2), Lines(name: "runs", count: 2)"#,
        &[
            ("1«»\n1\n1", "expected 2 tokens in this row, found 1"),
            ("1 2\n1«»\n", "1 more line of numbers"),
            ("1 2\n1 «x»\n1", "expected a number, found `x`"),
            ("1 2\n1,«»,2\n1", "this field is empty"),
        ],
    );
}

#[test]
fn a_region_is_a_connected_area_of_one_label() {
    let sizes = |text: &str| {
        read(r#"Regions(name: "room", blank: "@")"#, "[len(r) for r in distinct(room)], len(room)", text).unwrap()
    };
    assert_eq!(sizes("a a b\nb @ b\nb a A"), "[2, 2, 2, 1, 1], 8");
    let snake = ["a ".repeat(500) + "\n", "b ".repeat(499) + "a\n"].concat().repeat(200);
    assert!(sizes(&snake).starts_with("[100200, 499, "));
}

#[test]
fn a_letter_matches_in_the_other_case_only_if_nothing_matches_it_as_typed() {
    assert_eq!(
        read(r#"Row(["{small:ab}", "{large:A}"])"#, "small, large", "a A B").unwrap(),
        "{0: 'a', 2: 'b'}, {1: 'A'}"
    );
    assert_eq!(read(r#"Chars(name: "c", symbols: "XÉ", blank: "x")"#, "values(c)", "xXé").unwrap(), "['X', 'É']");
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "3 3\n- 2e x\n- - -\n10 - -\n";
    let expected = read(GRID, "clue, arrow, wall", clean).unwrap();
    let lines = |change: &dyn Fn(&str) -> String| clean.lines().map(|line| change(line) + "\n").collect::<String>();
    let mut saved = vec![
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\n\n \t\n"),
        format!("\u{feff}{}", clean.trim_end()),
        format!("Puzzle 12, by me\n{clean}"),
        format!("# easy\n\n{clean}"),
        format!("3x3 easy\n{clean}"),
        clean.to_uppercase(),
        lines(&|line| format!("\t {line} \t")),
        lines(&|line| format!("\u{200b}{line}")),
    ];
    saved.extend(["   ", "\u{a0}", "\u{3000}", "\t\t", " \t", ", "].map(|space| clean.replace(' ', space)));
    for separator in [",", ";", "\t"] {
        let parted = |line: &str| line.replace(' ', separator);
        // A spreadsheet leaves blank cells empty, pads the header, and may have empty rows and columns around.
        let exported = format!("3 3 \n{}", clean[4..].replace('-', ""));
        saved.extend([parted(clean), lines(&|line| parted(line) + separator), parted(&exported)]);
        saved.push(parted(&exported.lines().map(|line| format!(" {line} \n")).collect::<String>()));
        saved.push(parted(&format!("  \n3 3 \n  \n{}  \n", &clean[4..])));
    }
    for text in saved {
        assert_eq!(
            read(GRID, "clue, arrow, wall", &text).unwrap_or_else(|error| error.to_string()),
            expected,
            "{text:?}"
        );
    }
}

#[test]
fn characters_may_be_spaced_or_separated() {
    for text in [
        "SYS\nYYS",
        "s y s\ny y s\n",
        "S,Y,S,\nY,Y,S,\n",
        "S\tY\tS\nY\tY\tS",
        "\tSYS\n\n\tYYS",
        "Seven princesses\nSYS\nYYS",
    ] {
        assert_eq!(read(SEATS, "join(seat), height, width", text).unwrap(), "'SYSYYS', 2, 3", "{text:?}");
    }
    let marks = r#"Chars(name: "mark", symbols: "x;", blank: ".")"#;
    assert_eq!(read(marks, "keys(mark), height", ",;\n,\nx,").unwrap(), "[(0, 1), (2, 0)], 3");
    assert_eq!(read(r#"Chars(name: "any")"#, "values(any)", "a?").unwrap(), "['a', '?']");
}

#[test]
fn bytes_are_utf8_or_marked_utf16() {
    let wide: Vec<u8> = "\u{feff}é\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Source::decode("wide", &wide).unwrap().text(), "é\n");
    assert_eq!(Source::decode("old", b"1\ncaf\xe9").unwrap_err().to_string(), "old:2:4: this is not UTF-8 text");
}

#[test]
fn a_fault_in_a_grid_is_located() {
    assert_rejects(
        GRID,
        &[
            ("«»", "the instance is empty"),
            ("2«»\n- -", "`{height} {width}`"),
            ("«two»\n", "expected a number, found `two`"),
            ("«Size» 1 2\n- -", "found `Size`"),
            ("2 «two»", "expected a number, found `two`"),
            ("1 1 «1»\n-", "expected the end of the line"),
            ("«-1 2»\n", "not negative"),
            ("«99999 99999»\n-", "4000000 cells"),
            ("«99999999999999999999» 1", "64 bits"),
            ("2 2«»\n", "a grid of 2 rows"),
            ("2 2\n- -«»\n\n", "1 more row"),
            ("2 2\n- -\n-«» \n", "expected 2 tokens in this row, found 1"),
            ("2 2\n- - «x»\n- -", "found 3"),
            ("2 2\n- «2q»\n- -", "expected `{clue}{arrow?:nsew}`, `x` or `-`, found `2q`"),
            ("1 2\n1,«»,2", "empty field"),
            ("1 1\n«\u{1b}[2J»", r"found `\u{1b}[2J`"),
            ("1 1\n-\n\n «more text» ", "expected the end of the instance"),
            ("A title\n1 1\n«?»", "found `?`"),
        ],
    );
    assert_rejects(r#"Grid(tokens: "{n}", rows: 1, cols: 3)"#, &[("1,«»,2", "this field is empty")]);
}

#[test]
fn a_mistyped_first_row_is_not_a_title() {
    assert_rejects(
        SEATS,
        &[
            ("«Z»YSYS\nYYYYY", "found `Z`"),
            ("SY«Z»SYS\nYYYYY", "found `Z`"),
            ("«T»itle\nYYYYY", "found `T`"),
            ("SYSY\nYYYY«Y»", "expected 4 symbols"),
            ("SY,«»,S\nYYY", "this field is empty"),
        ],
    );
    assert_rejects(TWO_FORMS, &[(".«y».1\n.2.1", "found `y`")]);
}

#[test]
fn the_first_form_that_reads_wins() {
    let names = "digit, mark, extra, height";
    assert_eq!(read(TWO_FORMS, names, "1 2 7\nx 3").unwrap(), "{(0, 1): 3}, {(0, 0): 'x'}, 7, 1");
    for text in [".30.", ".3\n0.", "0 3\n0 0", "Grid 01\n03\n00"] {
        assert_eq!(read(TWO_FORMS, names, text).unwrap(), "{(0, 1): 3}, {}, none, 2", "{text:?}");
    }
}

#[test]
fn the_error_is_that_of_the_form_that_got_furthest() {
    assert_rejects(
        TWO_FORMS,
        &[
            ("2 2\n- -\n- «?»", "expected a number, `x` or `-`"),
            (".3\n.«4»", "expected one of `123`, `.` or `0`"),
            (".3«.»", "all 4 may also stand on one line"),
        ],
    );
}

#[test]
fn the_board_or_a_parameter_may_fix_the_size() {
    for size in
        [r#"board: Picture(["ab", "c."])"#, "board: Square(rows: 2, cols: 2)", r#"params: {"height": 2, "width": 2}"#]
    {
        let fields = format!("{size}, input: [{SEATS}]");
        assert!(load(&fields, Some("SS\nYY")).is_ok());
        assert_eq!(culprit(&load(&fields, Some("SSY\nYYY")).unwrap_err()), "Y");
        assert!(load(&fields, Some("SS")).unwrap_err().message().contains("1 more row"));
    }
}

#[test]
fn a_grid_of_another_size_leaves_the_boards_alone() {
    let fields = r#"board: Square(rows: 1, cols: 1), input: [Grid(tokens: "{corner}", rows: 2, cols: 2), Grid(tokens: "{cell}")],
        output: [Line("{height} {cell...}")]"#;
    assert_eq!(answer(fields, Some("1 2\n3 4\n5")).unwrap(), "1 5\n");
}

#[test]
fn a_given_is_blamed_where_the_instance_has_it() {
    for given in ["clue", "{c: clue[c] for c in clue}"] {
        let fields = format!(
            r#"board: Picture(["ab", "c."]), input: [Grid(tokens: ["{{clue}}", "-"])], rules: [AllDifferent("n")],
            variables: {{"n": Int(over: "cells", min: 1, max: 3, given: "{given}")}}"#
        );
        let error = |text: &str| load(&fields, Some(text)).unwrap_err().to_string();
        assert_eq!(error("1 -\n4 -"), "input:2:1: expected a number from 1 to 3 for `n`, found the number 4");
        assert_eq!(error("1 -\n- 2"), "input:2:3: the given at (1, 1) is off the board");
        assert_eq!(answer(&fields, Some("1 1\n- -")).unwrap(), "no solution");
    }
}

#[test]
fn a_definition_describes_its_input() {
    assert_eq!(
        parse(&format!("input: [{TWO_FORMS}]")).unwrap().describe_input(),
        [
            "a line: `{height} {width} {extra?}`",
            "height lines of width tokens (digit, mark), each a number, `x` or `-`",
            "or else:",
            "2 lines of 2 characters (digit), each one of `123`, `.` or `0`",
        ]
    );
    assert_eq!(load(&format!("input: [{SEATS}]"), None).unwrap_err().message(), "this puzzle needs an instance");
    assert_eq!(load("", Some("1")).unwrap_err().message(), "this puzzle takes no input");
}
