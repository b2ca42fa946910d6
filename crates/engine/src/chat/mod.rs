//! The chat tools. A call is first prepared, which either answers it or says what the user must approve.

mod answer;
mod import;
mod manager;
pub mod on_demand;

pub(crate) use manager::tools;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use skillhelm_message::{Class, Result, Text, text};
use ts_rs::TS;

use crate::{Call, Context};

#[derive(Debug, Serialize, TS)]
pub struct Tool {
    pub name: &'static str,
    pub description: String,
    #[ts(type = "unknown")]
    pub parameters: Value,
}

impl Tool {
    fn new(name: &'static str, description: &str, properties: Value, required: &[&str]) -> Self {
        let mut parameters = json!({ "type": "object", "properties": properties });
        if !required.is_empty() {
            parameters["required"] = json!(required);
        }
        Self { name, description: description.to_owned(), parameters }
    }
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ToolCall {
    pub tool: String,
    #[ts(type = "unknown")]
    pub arguments: Value,
    pub context: Context,
    /// The preview that the approval described, so that exactly that is installed.
    pub preview: Option<String>,
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum Prepared {
    Answer {
        text: String,
    },
    Approval {
        reason: Text,
        /// It loosens a rule, so it needs the user's yes even under full access.
        needs_user: bool,
        /// What to run once approved.
        call: Box<ToolCall>,
    },
}

fn arguments<T: DeserializeOwned>(call: &ToolCall) -> Result<T> {
    serde_json::from_value(call.arguments.clone()).map_err(|error| {
        Class::Invalid.error("invalid-arguments", text!("Invalid arguments: {error}.", "参数无效：{error}。"))
    })
}

pub fn prepare(call: &Call<'_>, mut request: ToolCall) -> Result<Prepared> {
    if request.tool == on_demand::TOOL {
        return Ok(Prepared::Answer { text: on_demand::search(call, &request.context, arguments(&request)?)? });
    }
    request.preview = None;
    Ok(match manager::perform(&call.dry(), &mut request)? {
        answer::Done { text, approval: None, .. } => Prepared::Answer { text },
        answer::Done { approval: Some(reason), loosens, .. } => {
            Prepared::Approval { reason, needs_user: loosens, call: Box::new(request) }
        }
    })
}

pub fn run(call: &Call<'_>, mut request: ToolCall) -> Result<String> {
    Ok(manager::perform(call, &mut request)?.text)
}
