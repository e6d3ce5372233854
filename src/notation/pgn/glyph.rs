//! The signs of chess books, and the numeric annotation glyphs that stand for them.

use crate::chess::Color;

/// Longer signs come before those that they start or end with. Where each side has a glyph, this is White's.
#[rustfmt::skip]
const SIGNS: [(&str, u8); 52] = [
    ("!!", 3), ("??", 4), ("!?", 5), ("?!", 6), ("!", 1), ("?", 2), ("‼", 3), ("⁇", 4), ("⁉", 5), ("⁈", 6),
    ("+/=", 14), ("=/+", 15), ("+/-", 16), ("+/−", 16), ("-/+", 17), ("−/+", 17), ("=/∞", 44), ("=∞", 44),
    ("+--", 20), ("--+", 21), ("+=", 14), ("=+", 15), ("+-", 18), ("+−", 18), ("+–", 18), ("-+", 19), ("−+", 19), ("–+", 19),
    ("□", 7), ("=", 10), ("∞", 13), ("⩲", 14), ("⩱", 15), ("±", 16), ("∓", 17), ("⨀", 22), ("⊙", 22), ("○", 26),
    ("⟳", 32), ("↻", 32), ("↑", 36), ("→", 40), ("⯹", 44), ("⇆", 132), ("⇄", 132), ("⨁", 138), ("⊕", 138),
    ("∆", 140), ("Δ", 140), ("∇", 141), ("⌓", 142), ("≤", 143),
];

/// The glyph of the sign that `text` starts with, and the sign's length.
pub(super) fn at_start(text: &[u8]) -> Option<(u8, usize)> {
    SIGNS.iter().find(|(sign, _)| text.starts_with(sign.as_bytes())).map(|&(sign, nag)| (nag, sign.len()))
}

/// A move without the sign that is glued to it, if one is.
pub(super) fn strip(word: &[u8]) -> &[u8] {
    if word.last().is_some_and(u8::is_ascii_alphanumeric) {
        return word;
    }
    let stripped = SIGNS.iter().find_map(|(sign, _)| word.strip_suffix(sign.as_bytes()));
    stripped.filter(|word| !word.is_empty()).unwrap_or(word)
}

/// A sign names no side. It speaks of the player who has just moved or, for zugzwang, of the other.
pub(super) fn after_move_by(mover: Color, nag: u8) -> u8 {
    match nag {
        22 => nag + u8::from(mover == Color::White),
        23..=139 => nag + u8::from(mover == Color::Black),
        _ => nag,
    }
}
