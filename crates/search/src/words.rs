/// Longer runs are hashes and encoded data, which nobody searches for.
const LONGEST_WORD: usize = 40;

pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{2fa1f}')
}

/// Calls `found` with each word of `text`. Scripts written without spaces give each pair of neighbouring characters.
pub(crate) fn each_word<'a>(text: &'a str, mut found: impl FnMut(&'a str)) {
    for run in text.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty()) {
        let mut rest = run;
        while let Some(first) = rest.chars().next() {
            let unspaced = is_unspaced(first);
            let end = if rest.is_ascii() { None } else { rest.find(|c| is_unspaced(c) != unspaced) };
            let (piece, after) = rest.split_at(end.unwrap_or(rest.len()));
            if unspaced && piece.len() > first.len_utf8() {
                for ((start, _), (next, second)) in piece.char_indices().zip(piece.char_indices().skip(1)) {
                    found(&piece[start..next + second.len_utf8()]);
                }
            } else if piece.len() <= LONGEST_WORD {
                found(piece);
            }
            rest = after;
        }
    }
}
