//! Instances as URLs of puzz.link: both directions, every genre, and what is refused.

use fastrand::Rng;
use pleiad::definition::{Diagnostic, Instance};
use pleiad::prelude::*;

use crate::command::{Folder, run};

const SITE: &str = "https://puzz.link/p?";

/// The first example of each puzzle that a URL can hold. The site's own library reads each as the same board.
const EXAMPLES: [(&str, &str); 28] = [
    ("akari", "akari/5/5/k5dakbj"),
    ("battleships", "battleship/5/5/1021331111t1p/4/11g/11g/21o/31s"),
    ("cave", "cave/4/4/5h2p6g"),
    ("country-road", "country/4/4/9qg5lg3h1g"),
    ("fillomino", "fillomino/4/4/3h1g14g2j13g"),
    ("galaxies", "tentaisho/5/4/keo60euek"),
    ("hashi", "hashi/5/5/3g2g1k3i2m2g3"),
    ("heyawake", "heyawake/5/4/alag0u00g02g"),
    ("hitori", "hitori/4/4/1411122441321233"),
    ("kakuro", "kakuro/3/3/lh-m-fl6Acg"),
    ("kuromasu", "kurodoko/4/4/k2l4i"),
    ("lits", "lits/5/5/8qls4825"),
    ("masyu", "mashu/5/5/106012030"),
    ("minesweeper", "mines/2/2/2.h"),
    ("nonogram", "nonogram/5/4/1g4g3g4g1g3h5h3h11g"),
    ("norinori", "norinori/5/4/1690hee"),
    ("numberlink", "numlin/5/4/1h3g2j3g21l"),
    ("nurikabe", "nurikabe/5/4/2i1n3g1j"),
    ("shikaku", "shikaku/4/4/g4g2j3g3h2g2"),
    ("skyscrapers", "skyscrapers/4/4/g3j1h2g33i"),
    ("slant", "gokigen/3/3/6ag7cbh"),
    ("slitherlink", "slither/4/4/gd311di3c"),
    ("star-battle", "starbattle/5/5/1/am921ei0"),
    ("sudoku", "sudoku/4/4/2j1i31k"),
    ("suguru", "suguru/4/4/7agd98g1g3n1i"),
    ("tents", "tents/5/5/0010210200q337"),
    ("yajilin", "yajilin/5/5/a21p30f"),
    ("yin-yang", "yinyang/4/4/j02309"),
];

fn open(puzzle: &str) -> Definition {
    Definition::open(&Registry::standard(), puzzle).unwrap()
}

fn load(definition: &Definition, text: &str) -> Result<Instance, Diagnostic> {
    definition.instantiate(&[], Some(&Source::new("instance", text)), &Limits::default())
}

fn read(url: &str) -> Result<Instance, Diagnostic> {
    load(&Definition::open(&Registry::standard(), url)?, url)
}

fn text_of(query: &str) -> String {
    read(&format!("{SITE}{query}")).unwrap().text().unwrap()
}

fn parse(registry: &Registry, text: &str) -> Result<Definition, Diagnostic> {
    Definition::parse(registry, Source::new("own.ron", text))
}

#[track_caller]
fn assert_blames(error: &Diagnostic, message: &str, culprit: &str) {
    assert!(error.message().contains(message), "`{message}` is not in: {error}");
    assert_eq!(error.location().map_or("nowhere", |(source, range)| &source.text()[range]), culprit, "{error}");
}

#[test]
fn each_example_is_its_link_and_has_the_same_answer() {
    let linked = Registry::standard().puzzles().into_iter().filter(|entry| open(&entry.name).link_names().count() > 0);
    assert_eq!(linked.count(), EXAMPLES.len());
    for (puzzle, query) in EXAMPLES {
        let (definition, url) = (open(puzzle), format!("{SITE}{query}"));
        let examples = definition.examples().iter().map(|example| example.input.as_ref().unwrap().text());
        let example = examples.map(|text| load(&definition, text).unwrap()).find(|own| own.link().is_ok()).unwrap();
        assert_eq!(example.link().unwrap(), url);
        let answers = |instance: &Instance| -> Vec<String> {
            let answer = |solution: Result<Solution, _>| instance.answer(&solution.unwrap()).unwrap();
            Solver::new(instance.model()).solutions().map(answer).collect()
        };
        let linked = read(&url).unwrap();
        assert_eq!(answers(&linked), answers(&example), "{url}");
        assert_eq!(answers(&load(&definition, &linked.text().unwrap()).unwrap()), answers(&example), "{url}");
        let names: Vec<String> = definition.link_names().map(|name| format!("`{name}`")).collect();
        assert!(
            include_str!("../../docs/links.md").contains(&format!("| {puzzle} | {} |", names.join(" "))),
            "{puzzle}"
        );
        for name in definition.link_names() {
            assert_eq!(open(&format!("{SITE}{name}/1/1")).name(), definition.name());
        }
    }
}

/// Rows of `-` with some of `tokens` among them.
fn grid(random: &mut Rng, rows: usize, cols: usize, tokens: &str) -> String {
    let (tokens, rarity): (Vec<&str>, _) = (tokens.split(' ').collect(), 1 << random.u8(..6));
    let mut token = |_| if random.u8(..rarity) == 0 { *random.choice(&tokens).unwrap() } else { "-" };
    (0..rows).map(|_| (0..cols).map(&mut token).collect::<Vec<_>>().join(" ") + "\n").collect()
}

fn random_instance(puzzle: &str, random: &mut Rng) -> String {
    let (mut rows, mut cols) = (random.usize(1..10), random.usize(1..10));
    match puzzle {
        "sudoku" => (rows, cols) = [(4, 4), (6, 6), (9, 9)][rows % 3],
        "skyscrapers" => (rows, cols) = (rows + 2, rows + 2),
        _ => {}
    }
    let mut grid = |rows, cols, tokens| grid(random, rows, cols, tokens);
    let (header, body) = match puzzle {
        "akari" => ("", grid(rows, cols, "0 1 4 x")),
        "battleships" => (" 2 0 1", grid(1, cols, "0 17") + &grid(1, rows, "1") + &grid(rows, cols, "x n s w e m o ?")),
        "cave" | "hashi" | "kuromasu" | "minesweeper" | "nurikabe" | "shikaku" => {
            ("", grid(rows, cols, "1 8 16 300 ?"))
        }
        "country-road" | "heyawake" => (
            "",
            grid(1, 1, "0 20").replace('\n', " ")
                + &"- ".repeat(cols - 1)
                + "\n"
                + &grid(rows - 1, cols, "-")
                + &grid(rows, cols, "a b"),
        ),
        "fillomino" => ("", grid(rows, cols, "1")),
        "galaxies" => ("", grid(rows - 1, cols, "0 2").replace("- ", "1 ") + &grid(1, cols, "0")),
        "hitori" => ("", grid(rows, cols, "1 35 36 700").replace('-', "?")),
        "kakuro" => (
            "",
            grid(1, cols + 1, "-")
                + &grid(rows, cols, "0")
                    .lines()
                    .map(|row| format!("- {row}\n"))
                    .collect::<String>()
                    .replace("- 0", ",45 0"),
        ),
        "lits" | "norinori" => ("", grid(rows, cols, "a b")),
        "masyu" | "yin-yang" => ("", grid(rows, cols, "w b")),
        "nonogram" => (
            "",
            grid(rows + cols, rows.min(cols).div_ceil(2), "1 2 17")
                .replace("- ", "")
                .replace(" -", "")
                .replace('-', "0"),
        ),
        "numberlink" => ("", grid(rows, cols, "-").replacen('-', "20", if rows * cols > 1 { 2 } else { 0 })),
        "skyscrapers" => (&*format!(" {cols}"), grid(rows + 4, cols, "1 2 3")),
        "slant" => ("", grid(rows + 1, cols + 1, "0 2 4")),
        "slitherlink" | "sudoku" => ("", grid(rows, cols, "1 2 3 4")),
        "star-battle" => (" 12", grid(rows, cols, "a b")),
        "suguru" => ("", grid(rows, cols, "1 5") + &grid(rows, cols, "a b")),
        "tents" => ("", grid(1, cols, "0 2") + &grid(1, rows, "1") + &grid(rows, cols, "x")),
        "yajilin" => ("", grid(rows, cols, "0n 1s 16w 300e x")),
        other => panic!("no instances of {other}"),
    };
    let margin = usize::from(puzzle == "kakuro");
    format!("{} {}{header}\n{body}", rows + margin, cols + margin)
}

#[test]
fn random_instances_come_back_from_their_links() {
    let mut random = Rng::with_seed(6);
    for (puzzle, _) in EXAMPLES {
        let definition = open(puzzle);
        for _ in 0..25 {
            let text = random_instance(puzzle, &mut random);
            let instance = load(&definition, &text).unwrap_or_else(|error| panic!("{puzzle}: {error}\n{text}"));
            let url = instance.link().unwrap_or_else(|error| panic!("{puzzle}: {error}\n{text}"));
            let back = load(&definition, &url).unwrap().text().unwrap();
            assert_eq!(back, instance.text().unwrap(), "{url}");
            assert_eq!(load(&definition, &back).unwrap().link().unwrap(), url, "{back}");
        }
    }
}

#[test]
fn a_damaged_link_is_refused_at_a_place_or_is_a_sound_instance() {
    let mut random = Rng::with_seed(7);
    for (puzzle, query) in EXAMPLES {
        let (definition, url) = (open(puzzle), format!("{SITE}{query}"));
        let body = url.match_indices('/').nth(5).unwrap().0 + 1;
        for end in body + 1..url.len() {
            let error = load(&definition, &url[..end]).err().unwrap_or_else(|| panic!("{} was read", &url[..end]));
            assert_eq!(error.location().unwrap().0.name(), "instance");
        }
        for _ in 0..60 {
            let (mut damaged, at) = (url.clone(), random.usize(body..url.len()));
            let stray = random.choice("0149afgkzAZ.-+=@*$%/é".chars().collect::<Vec<_>>()).unwrap();
            damaged.replace_range(at..at + random.usize(..2), &stray.to_string());
            match load(&definition, &damaged) {
                Err(error) => assert!(error.location().is_some(), "{damaged}: {error}"),
                Ok(instance) => {
                    let again = load(&definition, &instance.text().unwrap()).unwrap();
                    assert_eq!(again.link().unwrap(), instance.link().unwrap(), "{damaged}");
                }
            }
        }
    }
}

#[test]
fn a_link_is_read_however_it_was_passed_on() {
    for url in [
        "http://pzv.jp/p.html?yajilin/3/1/a413.",
        "https://www.puzz.link/p.html?yajirin/3/1/a413./",
        "HTTPS://pzprxs.vercel.app/p?yajilin_edit/b/3/1/a413.",
        "https://puzz.link/p?type=player&yajilin_play/3/1/a413.&fbclid=x_1#top",
        "http://pzv.jp/p.html?m+yajilin/3/1/a413.",
        "  puzz.link/p?yajilin/3/1/a413. \n\n",
        "\u{feff}<https://puzz.link/p?yajilin/3/1/a413.>\r\n",
        "\"https://puzz.link/p?yajilin%2F3%2f1%2Fa413%2E%20\"",
        "https%3A%2F%2Fpuzz.link%2Fp%3Fyajilin%2F3%2F1%2Fa413.",
        "https://puzz.link/p?yajilin/3/1/a413.zz",
        "https://puzz.link/p?yajilin/3/1/a413.,,",
    ] {
        let source = Source::link(url);
        assert_eq!(read(source.text()).unwrap().text().unwrap(), "1 3\n- 1e x\n", "{url}");
    }
}

#[test]
fn what_the_site_leaves_out_or_hides_is_read_as_it_reads_it() {
    for (query, text) in [
        ("slither/2/1", "1 2\n- -\n"),
        ("slither/2/1/.2", "1 2\n- 2\n"),
        ("akari/3/1/.g1", "1 3\nx - 1\n"),
        ("hitori/3/1/@.g", "1 3\n? ? 16\n"),
        ("tentaisho/2/1/gf", "1 2\n1 -\n"),
        ("norinori/2/2/g0", "2 2\n- -\n- -\n1 1\n1 1\n"),
        ("heyawake/2/2/gg21", "2 2\n2 -\n1 -\n1 2\n2 2\n"),
        ("kakuro/2/1/k5703", "2 3\n- - -\n,3 0 -\n"),
        ("building/2/2/1m", "2 2 2\n1 -\n- -\n- -\n- -\n- -\n- -\n"),
        ("battleship/1/1/h.//d", "1 1 4 3 2 1\n-\n-\n?\n"),
        ("battleship/1/1/hg/2/13s/11g", "1 1 1 0 1\n-\n-\n-\n"),
        ("fillomino/2/1/2g0", "1 2\n2 -\n"),
        ("nurikabe/3/1/-10+100=001", "1 3\n16 256 4097\n"),
    ] {
        assert_eq!(text_of(query), text, "{query}");
    }
}

#[test]
fn a_link_that_would_be_misread_is_refused() {
    for (query, message, culprit) in [
        ("tapa/2/2/j", "no puzzle here has the genre `tapa`", "tapa"),
        ("ayeheya/2/2/00g", "genre `ayeheya`", "ayeheya"),
        ("clue/2/2/j", "genre `clue`", "clue"),
        ("slither/v:/2/2/j", "variant of `slither`", "v:"),
        ("slither/v:liar/2/2/j", "`v:liar`", "v:liar"),
        ("slither/f/2/2/j", "the flag `f`", "f"),
        ("yajilin/bo/2/2/d", "the flag `o`", "o"),
        ("lits/d/2/2/0011", "the flag `d`", "d"),
        ("pzprv3/slither/2/2/", "saved game", "pzprv3"),
        ("slither", "the number of columns", ""),
        ("slither/0/2/j", "the number of columns", "0"),
        ("slither/2/-1/j", "the number of rows", "-1"),
        ("slither/99999999999999999999/2/j", "the number of columns", "99999999999999999999"),
        ("slither/99999/99999/j", "over the limit", "99999/99999"),
        ("slither/2/2/h", "ends before the puzzle", ""),
        ("slither/2/2/j12", "goes on after the puzzle", "12"),
        ("slither%2F2%2F2%2Fg%21h", "`!` cannot stand here", "%21"),
        ("nurikabe/2/2/-1xi", "`x` cannot stand here", "x"),
        ("numlin/2/1/.1", "a `?` at (0, 0)", "."),
        ("yajilin/2/1/a03", "a number with no arrow", "03"),
        ("heyawake/2/2/g0g", "a border inside the room", "g"),
        ("fillomino/2/1/hg", "given borders", "g"),
        ("tentaisho/2/1/e8", "holes", "8"),
        ("tentaisho/2/1/0e", "two clues at (0, 0)", "e"),
        ("battleship/1/1/h7//c", "symbol number 7", "7"),
        ("battleship/1/1/hg//p", "the set of pieces `p`", "p"),
        ("battleship/1/1/hg/1/22u", "not a straight one", "22u"),
        ("starbattle/2/2/x/00", "expected a number", "x"),
        ("sudoku/8/8/", "other rules", "8/8"),
        ("sudoku/9/4/", "other rules", "9/4"),
        ("skyscrapers/3/2/p", "other rules", "3/2"),
        ("sudoku/4/4/h7s", "7", "7"),
    ] {
        assert_blames(&read(&format!("{SITE}{query}")).unwrap_err(), message, culprit);
    }
    let other = "https://example.org/penpa/?m=solve&p=abc";
    assert_blames(&read(other).unwrap_err(), "not the link of a puzzle", other);
    let url = format!("{SITE}slither/2/2/j");
    assert_blames(&load(&open("akari"), &url).unwrap_err(), "`slither`, not `akari`", "slither");
    assert_blames(&load(&open("kenken"), &url).unwrap_err(), "no `link` field", "slither");
}

#[test]
fn an_instance_that_a_link_would_change_has_none() {
    for (puzzle, text, message, culprit) in [
        ("slitherlink", "1 2\n- 5", "the clue at (0, 1)", "5"),
        ("nurikabe", "1 2\n- -3", "the clue at (0, 1)", "-3"),
        ("heyawake", "1 2\n0 1\na a", "second clue", "1"),
        ("lits", "1 2\na @", "the hole at (0, 1)", "nowhere"),
        ("galaxies", "1 2\n- 1", "`dot` = '1' at (0, 1)", "1"),
        ("kakuro", "2 2\n- 0\n- 0", "`white`", "0"),
        ("kakuro", "2 2\n- 46,\n- 0", "`down` = 46", "46,"),
        ("minesweeper", "1 2 1\n- -", "`total` is 1", "nowhere"),
        ("skyscrapers", "2 2 1\n- -\n- -\n- -\n- -\n- -\n- -", "`tallest` is 1", "nowhere"),
        ("nonogram", "2 1\n1 1\n1\n1", "room for 1 run in column 1", "nowhere"),
        ("battleships", "1 1 -1\n-\n-\n-", "`fleet`", "nowhere"),
        ("kenken", "1 1\n1\na", "no `link` field", "nowhere"),
    ] {
        assert_blames(&load(&open(puzzle), text).unwrap().link().unwrap_err(), message, culprit);
    }
    let (params, board) = ([("fill".to_owned(), "true".to_owned())], Source::new("board", "1 2\n1 1"));
    let filled = open("numberlink").instantiate(&params, Some(&board), &Limits::default()).unwrap();
    assert_blames(&filled.link().unwrap_err(), "the parameter `fill`", "nowhere");
}

#[test]
fn every_form_of_an_input_has_the_same_link() {
    let (sudoku, line) = (open("sudoku"), format!("1{}9", ".".repeat(79)));
    let rows = line.as_bytes().chunks(9).map(|row| String::from_utf8_lossy(row)).collect::<Vec<_>>().join("\n");
    for text in [line.as_str(), &rows] {
        assert_eq!(load(&sudoku, text).unwrap().link().unwrap(), format!("{SITE}sudoku/9/9/1zzzy9"));
    }
}

#[test]
fn only_a_puzzle_with_the_same_rules_inherits_a_link() {
    let names = |fields: &str| {
        let definition = parse(&Registry::standard(), &format!(r#"Puzzle(extends: "sudoku", {fields})"#)).unwrap();
        definition.link_names().count()
    };
    assert_eq!(names(r#"name: "Mine", output: [Chars("digit")]"#), 1);
    assert_eq!(names(r#"rules: [Require("digit[0, 0] == 1")]"#), 0);
    assert_eq!(names(r#"params: {"box_height": 1}"#), 0);
    assert_eq!(names(r#"define: {"tall": "1"}"#), 0);
}

#[test]
fn a_variant_with_an_input_of_its_own_needs_no_name_for_the_unknown_clue() {
    for (puzzle, clue) in [("hashi", "island"), ("hitori", "number"), ("minesweeper", "clue"), ("shikaku", "clue")] {
        let input = format!(r#"[Chars(name: "{clue}", symbols: "12", first: 1)]"#);
        let variant = parse(
            &Registry::standard(),
            &format!(r#"Puzzle(extends: "{puzzle}", input: {input}, define: {{"total": "none"}})"#),
        )
        .unwrap();
        let count = |instance: Instance| Solver::new(instance.model()).count().unwrap().complete();
        assert_eq!(count(load(&variant, "11").unwrap()), count(load(&open(puzzle), "1 2\n1 1").unwrap()), "{puzzle}");
    }
}

const ICE: &str = r#"Puzzle(
    input: [Chars(name: "ice", symbols: "~", blank: ".")],
    board: Square(rows: 2, cols: 3),
    link: Link("rink", [Bits(marks: {1: "ice"})]),
)"#;

#[test]
fn an_added_puzzle_is_found_by_its_genre() {
    let (mut registry, url) = (Registry::standard(), format!("{SITE}rink/3/2/hg"));
    registry.puzzle("ice", ICE).unwrap();
    let definition = Definition::open(&registry, &url).unwrap();
    assert_eq!(load(&definition, &url).unwrap().text().unwrap(), "~..\n.~~\n");
    assert_eq!(load(&definition, "~..\n.~~").unwrap().link().unwrap(), url);
    assert_blames(&load(&definition, &format!("{SITE}rink/2/3/hg")).unwrap_err(), "the puzzle's is 2", "2/3");
}

#[test]
fn a_faulty_link_field_is_pointed_at() {
    for (link, message, culprit) in [
        (r#"Link("a/b", [])"#, "the name of a genre", r#""a/b""#),
        (r#"Link("a", [Numbrs("clue")])"#, "unknown codec", "Numbrs"),
        (r#"Link("a", [Numbers("clues")])"#, "unknown name of the input", r#""clues""#),
        (r#"Link("a", [Numbers("unknown")])"#, "holds text", r#""unknown""#),
        (r#"Link("a", [Borders("clue")])"#, "the rooms of a `Regions`", r#""clue""#),
        (r#"Link("a", [Numbers(of: "clue", at: Rooms)])"#, "needs a `Borders`", "Rooms"),
        (r#"Link("a", [Numbers(unknown: "unknown:x")])"#, "can only be `?`", r#""unknown:x""#),
        (r#"Link("a", [Dots(["unknown"])])"#, "a list of 4", r#"["unknown"]"#),
        (r#"Link(genre: "a", codecs: [], only: "any(sea)")"#, "cannot depend on variables", "sea"),
    ] {
        let text = format!(r#"Puzzle(extends: "nurikabe", link: {link})"#);
        assert_blames(&parse(&Registry::standard(), &text).unwrap_err(), message, culprit);
    }
}

#[test]
fn a_link_is_an_instance_wherever_one_can_stand() {
    let (one, many) = (format!("{SITE}slither/4/4/gd311di3c"), format!("{SITE}slither/2/1/h"));
    let folder = Folder::new().with("one.txt", format!("{one}\n")).with("both.txt", format!("{one}\n\n{many}\n"));
    for arguments in [one.clone(), format!("slitherlink {one}"), "slitherlink one.txt".into()] {
        folder.run(&format!("count {arguments}")).exits(0).prints("1\n");
    }
    folder.feed("count slitherlink", &many).exits(0).prints("3\n");
    folder.run(&format!("count {one} {many}")).exits(0).prints(&format!("{one}: 1\n{many}: 3\n"));
    folder.run("count slitherlink --lines both.txt").exits(0).prints("both.txt:1: 1\nboth.txt:3: 3\n");
    folder.run("count slitherlink both.txt").exits(2).says("use --lines");
    folder.feed("count slitherlink", format!("{one}\n1 1\n4")).exits(0).prints("1\n");
    run(&format!("solve {SITE}tapa/2/2/j")).exits(2).says("`tapa`");
    folder.feed("count slitherlink", format!("Monday's\n{many}\n")).exits(0).prints("3\n");
    run(&format!("count {one} --example")).exits(2).says("an instance already");
    run(&one).exits(2).says("a command comes first");
}

#[test]
fn show_converts_in_both_directions() {
    let (url, text) = (format!("{SITE}slither/3/2/3ah"), "2 3\n3 0 -\n- - -\n");
    let folder = Folder::new().with("board.txt", text);
    folder.run(&format!("show {url}")).exits(0).prints(text);
    folder.run("show slitherlink board.txt --link").exits(0).prints(&format!("{url}\n"));
    folder.run(&format!("show slitherlink {url} --text")).exits(0).prints(text);
    folder.run(&format!("show slitherlink board.txt {url} --link")).exits(0).prints(&format!("{url}\n{url}\n"));
    folder.feed("show slitherlink --link", text).exits(0).prints(&format!("{url}\n"));
    let record = &folder.run("show slitherlink board.txt --link --format json").exits(0).json()[0];
    assert!(record["link"] == url && record.get("status").is_none(), "{record}");
    folder.feed("show slitherlink --link", "1 1\n5").exits(2).says("cannot hold the clue");
}

#[test]
fn test_takes_the_examples_through_the_link() {
    let own = |codec: &str| {
        let examples = r#"examples: [Example(input: ["1 2", "1 -"]), Example(input: ["1 2", "? -"])]"#;
        Folder::new()
            .with("own.ron", format!(r#"Puzzle(extends: "nurikabe", link: Link("own", [{codec}]), {examples})"#))
    };
    own(r#"Numbers("clue")"#).run("test own.ron").exits(0);
    own("Numbers()").run("test own.ron").exits(1).says("needs an example that a URL can hold");
}
