//! One of DSH's session logs, reduced to names and times. No message text is kept.

use std::{
    io::{self, BufRead, BufReader, Read, Seek},
    path::Path,
};

use memchr::memmem;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const OLDEST_FORMAT: u64 = 3;
const NEWEST_FORMAT: u64 = 4;

/// A line is parsed only if its start names one of these; most are messages and tool output.
const WANTED: [&str; 6] = [
    "\"session",
    "\"tool/call\"",
    "\"tool/ptc-dispatch\"",
    "\"agent-preset/selected\"",
    "\"turn/start\"",
    "\"user/message\"",
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Load {
    pub name: String,
    pub mode: String,
    pub at: i64,
    pub by_user: bool,
}

/// All that is needed to go on from where the last reading stopped.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Digest {
    pub session: String,
    pub loads: Vec<Load>,
    pub has_turn: bool,
    pub is_unread: bool,
    /// The end of the last whole frame.
    offset: u64,
    mode: String,
    /// Calls of the `skill` tool whose results have not come yet.
    pending: Vec<(String, Load)>,
}

thread_local! {
    /// Making a context costs more than decoding a frame, and a log is hundreds of small frames.
    static CONTEXT: std::cell::RefCell<zstd::zstd_safe::DCtx<'static>> = Default::default();
}

impl Digest {
    /// Reads what has been appended. A frame still being written is left for next time.
    pub fn continued(mut self, path: &Path) -> Self {
        self.is_unread = self.read(path).is_err() || self.session.is_empty();
        self
    }

    pub fn can_continue(&self, length: u64) -> bool {
        !self.is_unread && self.offset <= length
    }

    fn read(&mut self, path: &Path) -> io::Result<()> {
        let mut file = BufReader::with_capacity(1 << 16, std::fs::File::open(path)?);
        let mut position = file.seek(io::SeekFrom::Start(self.offset))?;
        let (is_compressed, mut lines) = (path.extension().is_some_and(|extension| extension == "zstd"), Vec::new());
        while !file.fill_buf()?.is_empty() {
            if is_compressed {
                let decoded = CONTEXT.with_borrow_mut(|context| {
                    context.reset(zstd::zstd_safe::ResetDirective::SessionOnly).ok();
                    zstd::stream::read::Decoder::with_context(&mut file, context).single_frame().read_to_end(&mut lines)
                });
                match decoded {
                    Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => break,
                    decoded => decoded?,
                };
                position = file.stream_position()?;
            } else {
                position += file.read_until(b'\n', &mut lines)? as u64;
            }
            if lines.ends_with(b"\n") {
                let mut start = 0;
                for end in memchr::memchr_iter(b'\n', &lines) {
                    self.take(&lines[start..end])?;
                    start = end + 1;
                }
                lines.clear();
                self.offset = position;
            }
        }
        Ok(())
    }

    fn take(&mut self, line: &[u8]) -> io::Result<()> {
        let start = &line[..line.len().min(96)];
        let is = |kind: &str| start.windows(kind.len()).any(|window| window == kind.as_bytes());
        let has = |text: &str| memmem::find(line, text.as_bytes()).is_some();
        let is_wanted = match WANTED.iter().find(|kind| is(kind)) {
            _ if self.session.is_empty() => true,
            Some(&"\"user/message\"") => has("\"skill-invocation\""),
            Some(kind) if kind.starts_with("\"tool/") => has("\"skill\""),
            Some(_) => true,
            None => is("\"tool/result\"") && self.pending.iter().any(|(id, _)| has(id)),
        };
        if is_wanted { self.apply(&serde_json::from_slice(line)?) } else { Ok(()) }
    }

    fn apply(&mut self, event: &Value) -> io::Result<()> {
        let (data, text) = (&event["data"], |value: &Value| value.as_str().unwrap_or_default().to_owned());
        let load = |name: &Value, by_user| Load {
            name: text(name),
            mode: self.mode.clone(),
            at: event["time"].as_i64().unwrap_or_default(),
            by_user,
        };
        match event["type"].as_str().unwrap_or_default() {
            "session"
                if event["version"]
                    .as_u64()
                    .is_some_and(|format| (OLDEST_FORMAT..=NEWEST_FORMAT).contains(&format)) =>
            {
                (self.session, self.mode) = (text(&event["id"]), text(&event["agentPreset"]));
            }
            _ if self.session.is_empty() => return Err(io::ErrorKind::Unsupported.into()),
            // A fork starts with a copy of its parent's events, which the parent's log has already counted.
            "session/end-seed" if data["inherited"] == true => (self.loads, self.pending) = Default::default(),
            "turn/start" => self.has_turn = true,
            "agent-preset/selected" => self.mode = text(&data["agentPreset"]),
            "user/message" if data["source"]["kind"] == "skill-invocation" => {
                self.loads.push(load(&data["source"]["name"], true))
            }
            "tool/ptc-dispatch" if data["name"] == "skill" && data["isError"] != true => {
                self.loads.push(load(&data["arguments"]["name"], false))
            }
            "tool/call" if data["name"] == "skill" => {
                let arguments: Value =
                    serde_json::from_str(data["arguments"].as_str().unwrap_or_default()).unwrap_or_default();
                self.pending.push((text(&data["callId"]), load(&arguments["name"], false)));
            }
            "tool/result" => {
                let answered = self
                    .pending
                    .iter()
                    .position(|(id, _)| data["message"]["toolCallId"] == **id)
                    .map(|index| self.pending.remove(index));
                self.loads.extend(answered.filter(|_| data["message"]["isError"] != true).map(|(_, load)| load));
            }
            _ => {}
        }
        Ok(())
    }
}
