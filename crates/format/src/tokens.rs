//! Exact DeepSeek token counts. The vocabulary loads on first use, which takes a noticeable moment.

/// DSH cuts a longer description in the catalog, counting UTF-16 units as JavaScript does.
pub const CATALOG_DESCRIPTION_LIMIT: usize = 500;

/// The tokens of DSH's own words around the lines of a catalog. An end-to-end test holds this to the real message.
pub const CATALOG_FRAME: u32 = 145;

pub fn count(text: &str) -> u32 {
    let vocabulary = tiktoken::get_encoding("deepseek_v4").expect("the vocabulary is compiled in");
    u32::try_from(vocabulary.count(text)).unwrap_or(u32::MAX)
}

pub(crate) fn collapse_spaces(text: &str) -> String {
    // JavaScript's \s differs from Unicode's White_Space in these two characters.
    let is_space = |c: char| c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}');
    text.split(is_space).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A skill's line in the catalog, byte for byte as DSH writes it.
pub fn catalog_line(name: &str, description: &str) -> String {
    let mut description = collapse_spaces(description);
    let units: Vec<u16> = description.encode_utf16().collect();
    if units.len() > CATALOG_DESCRIPTION_LIMIT {
        description = String::from_utf16_lossy(&units[..CATALOG_DESCRIPTION_LIMIT - 3]) + "...";
    }
    format!("- `{name}`: {}\n", description.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"))
}
