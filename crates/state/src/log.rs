//! The operation log.

use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};
use skillhelm_message::{Class, Result, Text, text};
use ts_rs::TS;

use crate::{Reader, Writer, journal::Moves};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Actor {
    Page,
    Chat,
    Http,
    CommandLine,
    /// The command line, run by the model in DSH's shell.
    ModelShell,
    /// The plugin itself, acting on its options.
    Plugin,
}

impl Actor {
    pub fn describe(self) -> Text {
        match self {
            Self::Page => text!("page", "页面"),
            Self::Chat => text!("chat", "对话"),
            Self::Http => text!("HTTP API", "HTTP 接口"),
            Self::CommandLine => text!("command line", "命令行"),
            Self::ModelShell => text!("model's shell", "模型的终端"),
            Self::Plugin => text!("plugin options", "插件选项"),
        }
    }
}

/// What an operation is called in the log.
pub struct Heading {
    pub actor: Actor,
    pub kind: &'static str,
    pub summary: Text,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Operation {
    pub id: i64,
    pub at: i64,
    pub actor: Actor,
    pub actor_name: Text,
    pub kind: String,
    pub summary: Text,
    pub undoes: Option<i64>,
    pub undone_by: Option<i64>,
    /// What undoing it would need has been deleted for good.
    pub erased: bool,
}

const COLUMNS: &str = "id, at, actor, kind, summary, undoes, undone_by, is_erased";

fn operation(row: &Row<'_>) -> rusqlite::Result<Operation> {
    // An actor from a newer version shows as the plugin rather than hiding the whole log.
    let actor = serde_json::from_str(&row.get::<_, String>(2)?).unwrap_or(Actor::Plugin);
    Ok(Operation {
        id: row.get(0)?,
        at: row.get(1)?,
        actor,
        actor_name: actor.describe(),
        kind: row.get(3)?,
        summary: serde_json::from_str(&row.get::<_, String>(4)?).unwrap_or_default(),
        undoes: row.get(5)?,
        undone_by: row.get(6)?,
        erased: row.get(7)?,
    })
}

impl Reader<'_> {
    /// Newest first, starting below `before`.
    pub fn operations(&self, before: Option<i64>, limit: u32) -> Result<Vec<Operation>> {
        let query = format!("SELECT {COLUMNS} FROM operation WHERE id < ? ORDER BY id DESC LIMIT ?");
        self.rows(&query, params![before.unwrap_or(i64::MAX), limit], operation)
    }

    pub fn operation(&self, id: i64) -> Result<Operation> {
        self.rows(&format!("SELECT {COLUMNS} FROM operation WHERE id = ?"), [id], operation)?.pop().ok_or_else(|| {
            Class::NotFound.error("unknown-operation", text!("There is no operation {id}.", "不存在操作 {id}。"))
        })
    }

    /// The newest operation still in force that is not itself an undo.
    pub fn last_undoable(&self) -> Result<Option<i64>> {
        let query = "SELECT id FROM operation WHERE undoes IS NULL AND undone_by IS NULL AND NOT is_erased
            ORDER BY id DESC LIMIT 1";
        self.value(query, [])
    }

    /// The id that the next operation will have.
    pub fn next_operation(&self) -> Result<i64> {
        Ok(self.value::<i64>("SELECT seq FROM sqlite_sequence WHERE name = 'operation'", [])?.unwrap_or(0) + 1)
    }

    pub(crate) fn moves(&self, id: i64) -> Result<Moves> {
        let stored = self.value::<Option<String>>("SELECT moves FROM operation WHERE id = ?", [id])?.flatten();
        Ok(stored.as_deref().map(serde_json::from_str).transpose()?.unwrap_or_default())
    }
}

impl Writer<'_> {
    /// Commits a change of settings as one operation. If nothing changed, there is none.
    pub fn commit(self, heading: &Heading) -> Result<Option<i64>> {
        self.log(heading, &crate::unique_key(), &Moves::default())
    }

    pub(crate) fn log(self, heading: &Heading, key: &str, moves: &Moves) -> Result<Option<i64>> {
        if !self.has_changes() && moves.is_empty() {
            return self.finish(false).map(|()| None);
        }
        let moves = (!moves.is_empty()).then(|| serde_json::to_string(moves)).transpose()?;
        let (actor, summary) = (serde_json::to_string(&heading.actor)?, serde_json::to_string(&heading.summary)?);
        let id = self.next_operation()?;
        self.execute(
            "INSERT INTO operation (id, key, at, actor, kind, summary, moves, undoes)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, (SELECT id FROM operation WHERE undone_by = ?1))",
            params![id, key, crate::now(), actor, heading.kind, summary, moves],
        )?;
        for ((kind, owner, key), (before, after)) in &self.changes {
            self.execute("INSERT INTO change VALUES (?, ?, ?, ?, ?, ?)", params![id, kind, owner, key, before, after])?;
        }
        self.finish(true)?;
        Ok(Some(id))
    }
}
