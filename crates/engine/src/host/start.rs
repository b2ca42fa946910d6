//! What happens once each time DSH starts the engine.

use serde::{Deserialize, Serialize};
use skillhelm_message::{Class, Result, text};
use ts_rs::TS;

use super::session;
use crate::{Call, Context, chat, files::seed};

/// The plugin's options, as a profile gives them.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
struct Options {
    tools: bool,
    github_token: Option<String>,
    skills: Vec<seed::Seed>,
}

impl Default for Options {
    fn default() -> Self {
        Self { tools: true, github_token: None, skills: Vec::new() }
    }
}

#[derive(Debug, Deserialize, TS)]
pub struct Start {
    #[ts(type = "unknown")]
    pub options: serde_json::Value,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Started {
    pub tools: Vec<chat::Tool>,
    /// Where the last conversation was, which is where DSH is worth scanning ahead.
    pub last_used: Option<Context>,
}

pub fn start(call: &Call<'_>, Start { options }: Start) -> Result<Started> {
    let options = serde_json::from_value::<Options>(options).map_err(|error| {
        Class::Invalid
            .error("invalid-options", text!("The plugin's options are not valid: {error}.", "插件选项无效：{error}。"))
    });
    let options = options.inspect_err(|error| *call.start_fault.lock() = Some(error.clone()))?;
    *call.github_token.lock() = options.github_token;
    // A damaged state is reported by every later call; it must not keep the tools from the model.
    session::forget_unstarted(call, skillhelm_state::now()).ok();
    *call.start_fault.lock() = seed::seed(call, options.skills).err();
    Ok(Started { tools: if options.tools { chat::tools() } else { Vec::new() }, last_used: session::last_used(call) })
}
