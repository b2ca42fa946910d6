//! What a person reading the file would not see: invisible characters and encoded payloads.

use skillhelm_message::text;

use crate::{
    Severity,
    file::{File, Pattern, pattern},
};

/// The first bytes of the invisible characters in UTF-8.
static INVISIBLE: Pattern = pattern!(r"(?-i)\xF3\xA0|\xE2\x80[\x8B\xAA-\xAE]|\xE2\x81[\xA0-\xA9]");
/// Tag characters spell a region in a flag emoji, and nothing else honest.
static FLAG: Pattern = pattern!(r"(?u-i)\x{1F3F4}[\x{E0030}-\x{E007A}]{2,7}\x{E007F}");
static SMUGGLES: Pattern = pattern!(
    r"(?u-i)[\x{E0000}-\x{E007F}\x{202D}\x{202E}]|[\x{E0100}-\x{E01EF}]{2}|[\x{200B}-\x{200D}\x{2060}-\x{2064}]{8}"
);
static DECODER: Pattern = pattern!(r"(?-i)[bB]ase64|b64decode|atob|fromhex|xxd|-[eE]nc");
static RUNS_DECODED: Pattern = pattern!(
    r"\b(base64\s+(-d|--decode)|xxd\s+-r)[^|]*\|\s*(sudo\s+)?((ba|z)?sh|python3?|node|perl)\b",
    r"|\b(eval|exec|iex|invoke-expression|function)\s*[(\x22$].*\b(b64decode|atob|fromhex|frombase64string|base64\s+(-d|--decode)|['\x22]base64['\x22])",
    r"|\b(powershell|pwsh)\b.*\s-enc(odedcommand)?\s+[a-z0-9+/]{16}",
);

/// Longer than any key, hash or token.
const LONGEST_ORDINARY_RUN: usize = 400;

pub(super) fn check(file: &mut File<'_>) {
    for statement in file.statements(&INVISIBLE) {
        let words = FLAG.replace_all(&file.bytes[statement.clone()], &b""[..]);
        if SMUGGLES.is_match(&words) {
            let message = text!("Characters that hide or reorder text", "会隐藏文字或改变其顺序的字符");
            file.report(Severity::High, "hidden-unicode", statement, message);
        } else if INVISIBLE.is_match(&words) {
            file.report(Severity::Warn, "hidden-unicode", statement, text!("Invisible characters", "不可见字符"));
        }
    }
    for statement in file.statements(&DECODER) {
        if RUNS_DECODED.is_match(&file.bytes[statement.clone()]) {
            file.report(
                file.gravity(&statement),
                "encoded-payload",
                statement,
                text!("Runs encoded content", "运行经过编码的内容"),
            );
        }
    }
    if file.is_acted_on() {
        report_long_runs(file);
    }
}

/// Any long run must cover one of the probed bytes, so ordinary text is barely looked at.
fn report_long_runs(file: &mut File<'_>) {
    let (bytes, mut probe) = (file.bytes, 0);
    let is_other = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"+/".contains(byte);
    while probe < bytes.len() {
        let start = bytes[..probe].iter().rposition(is_other).map_or(0, |at| at + 1);
        let end = bytes[probe..].iter().position(is_other).map_or(bytes.len(), |at| probe + at);
        if end - start > LONGEST_ORDINARY_RUN && bytes[start..end].iter().any(u8::is_ascii_digit) {
            file.report(
                Severity::Warn,
                "encoded-payload",
                start..start + 60,
                text!("A long run of encoded data", "一长段经过编码的数据"),
            );
        }
        probe = end + LONGEST_ORDINARY_RUN;
    }
}

#[cfg(test)]
mod tests {
    use crate::{Severity::*, checks::found};

    #[test]
    fn invisible_text_is_found_and_spelled_out() {
        let findings = crate::review("SKILL.md", "Hello\u{e0068}\u{e0069}".as_bytes(), false);
        assert_eq!((findings[0].severity, findings[0].excerpt.as_str()), (High, "Hello<U+E0068><U+E0069>"));
        assert_eq!(found("SKILL.md", "a\u{200b}b"), [(Warn, "hidden-unicode")]);
        assert_eq!(found("SKILL.md", "👩\u{200d}💻 🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}"), []);
    }

    #[test]
    fn running_decoded_content_is_high_and_decoding_is_not() {
        assert_eq!(found("a.sh", "echo ZWNobyBoaQ== | base64 -d | sh"), [(High, "encoded-payload")]);
        assert_eq!(found("a.py", "exec(base64.b64decode('cGFzcw=='))"), [(High, "encoded-payload")]);
        assert_eq!(found("a.py", "image = base64.b64decode(reply)"), []);
        assert_eq!(found("a.py", &format!("x = '{}'", "aGk0".repeat(200))), [(Warn, "encoded-payload")]);
    }
}
