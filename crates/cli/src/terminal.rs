//! Talking to a person or a script: data on stdout, everything else on stderr.

use std::{
    fmt::Display,
    io::{IsTerminal, Write},
    process::ExitCode,
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use indicatif::{HumanBytes, ProgressBar};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Value, json};
use skillhelm_engine::{Actor, Call, Engine, Outcome};
use skillhelm_message::{Class, Error, Language, Monitor, Progress, Result, Text, text};

use crate::arguments::Flags;

const SHOWN_FILES: usize = 20;

pub fn language() -> Language {
    let is_chinese = sys_locale::get_locale().is_some_and(|locale| locale.starts_with("zh"));
    if is_chinese { Language::Chinese } else { Language::English }
}

pub struct Terminal {
    pub engine: Engine,
    pub flags: Flags,
    language: Language,
    out: Mutex<Vec<u8>>,
    bar: OnceLock<ProgressBar>,
    has_failed: AtomicBool,
}

/// Text from a skill or a source, with nothing left in it that a terminal would obey.
pub fn inert(text: impl Display) -> String {
    let text = text.to_string();
    let is_command = |c: char| c.is_control() && c != '\n' && c != '\t';
    if text.contains(is_command) { text.replace("\r\n", "\n").replace(is_command, "\u{fffd}") } else { text }
}

impl Monitor for Terminal {
    fn progress(&self, Progress { activity, bytes, total }: Progress) {
        let of = total.map(|total| format!(" / {}", HumanBytes(total))).unwrap_or_default();
        let bar = self.bar.get_or_init(ProgressBar::new_spinner);
        bar.set_message(format!("{} {}{of}", self.pick(&activity), HumanBytes(bytes)));
        bar.tick();
    }
}

impl Terminal {
    pub fn new(engine: Engine, flags: Flags, language: Language) -> Self {
        Self {
            engine,
            flags,
            language,
            out: Mutex::default(),
            bar: OnceLock::new(),
            has_failed: AtomicBool::new(false),
        }
    }

    pub fn call(&self) -> Call<'_> {
        let actor = if self.engine.environment.variable("DSH_SHELL") == Some("1") {
            Actor::ModelShell
        } else {
            Actor::CommandLine
        };
        Call { engine: &self.engine, actor, dry_run: self.flags.dry_run, monitor: self }
    }

    pub fn pick<'a>(&self, text: &'a Text) -> &'a str {
        text.get(self.language)
    }

    pub fn language(&self) -> Language {
        self.language
    }

    /// One line of data.
    pub fn line(&self, line: impl Display) {
        writeln!(self.out.lock(), "{}", inert(line)).ok();
    }

    pub fn styled(&self, style: anstyle::Style, line: impl Display) {
        writeln!(self.out.lock(), "{style}{}{style:#}", inert(line)).ok();
    }

    pub fn raw(&self, bytes: &[u8]) {
        self.out.lock().extend(bytes);
    }

    pub fn say(&self, text: &Text) {
        self.line(self.pick(text));
    }

    /// A remark that is no part of the data.
    pub fn remark(&self, text: &Text) {
        self.flush();
        writeln!(std::io::stderr(), "{}", inert(self.pick(text))).ok();
    }

    fn flush(&self) {
        self.bar.get().inspect(|bar| bar.finish_and_clear());
        let bytes = std::mem::take(&mut *self.out.lock());
        // A reader that has seen enough and closed the pipe is no failure.
        if self.flags.json { std::io::stdout().write_all(&bytes) } else { anstream::stdout().write_all(&bytes) }.ok();
    }

    /// Makes the command exit with 1 although it has done part of its work.
    pub fn fail_if(&self, has_failed: bool) {
        self.has_failed.fetch_or(has_failed, Relaxed);
    }

    /// Prints an answer as JSON, or for a person.
    pub fn answer<T: Serialize>(&self, answer: &T, for_a_person: impl FnOnce(&T)) -> Result<()> {
        if self.flags.json {
            let out = &mut *self.out.lock();
            self.language.serialize_texts(|| serde_json::to_writer(&mut *out, answer))?;
            out.push(b'\n');
        } else {
            for_a_person(answer);
        }
        Ok(())
    }

    pub fn outcome(&self, outcome: &Outcome) {
        if self.flags.dry_run && outcome.changed {
            self.say(
                &text!("Dry run, nothing was changed. It would be: <>", "试运行，未做更改。结果将是：<>")
                    .with(&outcome.summary),
            );
            self.files(outcome);
        } else {
            let undo = outcome.operation.map(|id| format!("  (skillhelm undo {id})")).unwrap_or_default();
            self.line(format_args!("{}{undo}", self.pick(&outcome.summary)));
        }
        outcome.notes.iter().for_each(|note| self.remark(note));
    }

    pub fn report(&self, outcome: Outcome) -> Result<()> {
        self.answer(&outcome, |outcome| self.outcome(outcome))
    }

    fn files(&self, outcome: &Outcome) {
        for change in outcome.files.iter().take(SHOWN_FILES) {
            self.line(format_args!("  {} {}", crate::show::sign(change.action), change.path.display()));
        }
        if let Some(more) = outcome.files.len().checked_sub(SHOWN_FILES).filter(|more| *more > 0) {
            self.say(&text!("  and {more} more", "  另有 {more} 项"));
        }
    }

    /// Runs a change to files. Unless told not to, it first shows a dry run with `describe` and asks.
    pub fn change<T: Serialize + AsRef<Outcome>>(
        &self,
        run: impl Fn(&Call<'_>) -> Result<T>,
        describe: impl Fn(&T),
    ) -> Result<T> {
        if !self.flags.yes && !self.flags.dry_run {
            let planned = run(&self.call().dry())?;
            if planned.as_ref().changed {
                self.check_interactive()?;
                self.aside(|| {
                    describe(&planned);
                    self.files(planned.as_ref());
                    planned.as_ref().notes.iter().for_each(|note| self.say(note));
                });
                self.confirm(&text!("Go ahead?", "是否继续？"))?;
            }
        }
        let done = run(&self.call())?;
        self.answer(&done, |done| {
            if self.flags.yes || self.flags.dry_run {
                describe(done);
            }
            self.outcome(done.as_ref());
        })?;
        Ok(done)
    }

    /// Sends to stderr whatever `print` prints, as the lead-in to a question.
    pub fn aside(&self, print: impl FnOnce()) {
        self.flush();
        print();
        anstream::stderr().write_all(&std::mem::take(&mut *self.out.lock())).ok();
    }

    pub fn is_interactive(&self) -> bool {
        std::io::stdin().is_terminal()
    }

    pub fn check_interactive(&self) -> Result<()> {
        let message = text!(
            "This changes files, and there is no terminal to ask on.",
            "此操作会更改文件，但没有可用于确认的终端。"
        );
        let hint = text!(
            "Add -y to go ahead, or --dry-run to see what it would do.",
            "加上 -y 继续，或用 --dry-run 查看将做的更改。"
        );
        self.is_interactive().then_some(()).ok_or_else(|| wrong_usage(message).hint(hint))
    }

    pub fn ask(&self, question: &Text) -> Result<String> {
        self.check_interactive()?;
        self.flush();
        write!(std::io::stderr(), "{} ", inert(self.pick(question)))?;
        let mut reply = String::new();
        std::io::stdin().read_line(&mut reply)?;
        Ok(reply.trim().to_lowercase())
    }

    pub fn confirm(&self, question: &Text) -> Result<()> {
        let reply = self.ask(&text!("<> [y/N]", "<> [y/N]").with(question))?;
        ["y", "yes", "是"].contains(&reply.as_str()).then_some(()).ok_or_else(Error::cancelled)
    }

    /// The confirmation of its own that a high finding needs. `-y` never stands in for it.
    pub fn accepts_risk(&self, name: &str, findings: &[skillhelm_engine::Finding]) -> Result<bool> {
        if self.flags.yes || !self.is_interactive() {
            return Ok(false);
        }
        self.aside(|| findings.iter().for_each(|finding| crate::show::finding(self, name, finding)));
        Ok(self.ask(&text!(
            "{name} has a high finding. Type its name to accept that:",
            "{name} 有高风险发现。输入其名称以确认接受："
        ))? == name)
    }

    pub fn close(self, outcome: Result<()>) -> ExitCode {
        if let Err(error) = &outcome {
            self.answer::<Value>(&json!({ "error": { "code": error.code, "message": self.pick(&error.message), "hint": error.hint.as_ref().map(|hint| self.pick(hint)) } }), |_| ()).ok();
            self.remark(&text!("error: <>", "错误：<>").with(&error.message));
            error.hint.iter().for_each(|hint| self.remark(&text!("hint: <>", "提示：<>").with(hint)));
        }
        self.flush();
        if !self.flags.dry_run {
            self.engine.finish();
        }
        let code = match outcome {
            Err(error) if error.code == "usage" => 2,
            Err(_) => 1,
            Ok(()) => u8::from(self.has_failed.load(Relaxed)),
        };
        // Freeing a large library piece by piece takes longer than reading it did.
        std::mem::forget(self);
        code.into()
    }
}

pub fn wrong_usage(message: Text) -> Error {
    Class::Invalid.error("usage", message)
}
