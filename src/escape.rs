//! Keeping users' text from acting on a terminal.

use std::borrow::Cow;

/// Whether a terminal might obey the character instead of showing it.
pub fn is_active(character: char) -> bool {
    let reorders_text = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders_text || character.is_control() && !matches!(character, '\n' | '\t')
}

/// `text` with one visible character in place of each active one, so that columns stay true.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(is_active) { text.chars().map(picture).collect() } else { text.into() }
}

fn picture(character: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    if !is_active(character) {
        return character;
    }
    let own_picture = char::from_u32(CONTROL_PICTURES + u32::from(character)).filter(|_| character < ' ');
    own_picture.unwrap_or(char::REPLACEMENT_CHARACTER)
}

#[cfg(test)]
mod tests {
    use super::printable;

    #[test]
    fn only_active_characters_are_replaced() {
        assert_eq!(printable("é\t■\n"), "é\t■\n");
        assert_eq!(printable("\x1b[2J\r\u{9b}\u{202e}\x7f"), "␛[2J␍���");
    }
}
