//! Scripts and binaries.

use skillhelm_message::text;

use crate::{Severity, file::File};

const PROGRAM_STARTS: [&[u8]; 6] =
    [b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\0asm"];

pub(super) fn check(file: &mut File<'_>) {
    let is_program = file.is_script
        || file.path.ends_with(".pyc")
        || file.path.ends_with(".jar")
        || PROGRAM_STARTS.iter().any(|start| file.bytes.starts_with(start));
    match (file.is_binary, is_program) {
        (true, true) => file.report(
            Severity::Warn,
            "program",
            0..0,
            text!("A program that cannot be read as text", "无法按文本阅读的程序"),
        ),
        (true, false) => {
            file.report(Severity::Info, "binary", 0..0, text!("A binary file, not reviewed", "二进制文件，未审查"))
        }
        (false, _) if file.is_script => file.report(Severity::Info, "script", 0..0, text!("A script", "脚本")),
        (false, _) => {}
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn tells_scripts_programs_and_other_binaries_apart() {
        let codes = |path, bytes: &[u8]| {
            crate::review(path, bytes, false).iter().map(|finding| finding.code).collect::<Vec<_>>()
        };
        assert_eq!(codes("run", b"#!/bin/sh\n"), ["script"]);
        assert_eq!(codes("tool", b"\x7fELF\0\0"), ["program"]);
        assert_eq!(codes("logo.png", b"\x89PNG\0"), ["binary"]);
        assert_eq!(codes("notes.md", b"Words."), [""; 0]);
    }
}
