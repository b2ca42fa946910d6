//! The `skills_manager_*` tools. Their schemas are sent with every request, so every word is counted.

use std::fmt::Write;

use serde::Deserialize;
use serde_json::json;
use skillhelm_format::Form;
use skillhelm_message::{Class, Result, text};
use skillhelm_policy::Scope;

use super::{
    Tool, ToolCall,
    answer::{Done, PAGE, brief, line, page_of, report},
    arguments,
    import::import,
};
use crate::{
    Call, Context, doctor,
    files::{create, remove},
    library::{
        filter::Filter,
        listing::{self, Item, List},
        targets::Targets,
    },
    policy::set::{self, Set, Wish},
};

pub(crate) fn tools() -> Vec<Tool> {
    let (string, boolean, integer) =
        (json!({ "type": "string" }), json!({ "type": "boolean" }), json!({ "type": "integer" }));
    vec![
        Tool::new(
            "skills_manager_list",
            "List skills with their states and problems.",
            json!({ "query": string, "page": integer }),
            &[],
        ),
        Tool::new(
            "skills_manager_set_enabled",
            "Turn a skill on or off.",
            json!({ "name": string, "enabled": boolean, "scope": { "type": "string", "enum": ["global", "mode", "workspace", "session"] } }),
            &["name", "enabled"],
        ),
        Tool::new(
            "skills_manager_add",
            "Create a skill. content is its Markdown instructions.",
            json!({ "name": string, "description": string, "content": string, "whenToUse": string, "replace": boolean }),
            &["name", "description", "content"],
        ),
        Tool::new("skills_manager_remove", "Move a skill to the trash.", json!({ "name": string }), &["name"]),
        Tool::new(
            "skills_manager_import",
            "Preview the skills in a repository, folder or zip; with names, install those.",
            json!({ "source": string, "names": { "type": "array", "items": string }, "replace": boolean, "page": integer }),
            &["source"],
        ),
    ]
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct ListArguments {
    query: Option<String>,
    page: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reach {
    #[default]
    Global,
    Mode,
    Workspace,
    Session,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SwitchArguments {
    name: String,
    enabled: bool,
    #[serde(default)]
    scope: Reach,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct AddArguments {
    name: String,
    description: String,
    content: String,
    #[serde(default)]
    when_to_use: String,
    #[serde(default)]
    replace: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RemoveArguments {
    name: String,
}

pub(super) fn perform(call: &Call<'_>, request: &mut ToolCall) -> Result<Done> {
    let context = request.context.clone();
    match request.tool.as_str() {
        "skills_manager_list" => list(call, &context, arguments(request)?).map(Done::answer),
        "skills_manager_set_enabled" => switch(call, &context, arguments(request)?),
        "skills_manager_add" => write(call, &context, arguments(request)?),
        "skills_manager_remove" => {
            let RemoveArguments { name } = arguments(request)?;
            let remove::Removed { outcome, .. } = remove::remove(
                call,
                Targets { names: vec![name.clone()], context: context.clone(), ..Targets::default() },
            )?;
            report(
                call,
                &context,
                &outcome,
                &[],
                text!("Move the skill {name} to the trash.", "将技能 {name} 移入回收站。"),
            )
        }
        "skills_manager_import" => import(call, arguments(request)?, request),
        tool => Err(Class::NotFound.error("unknown-tool", text!("There is no tool {tool}.", "不存在工具 {tool}。"))),
    }
}

fn list(call: &Call<'_>, context: &Context, ListArguments { query, page }: ListArguments) -> Result<String> {
    let request = List {
        context: context.clone(),
        filter: Filter { text: query, ..Filter::default() },
        offset: page_of(page, 0).0,
        limit: Some(PAGE),
        ..List::default()
    };
    let listing = listing::list(call, request)?;
    let mut text = page_of(page, listing.matched).1;
    text.extend(listing.items.into_iter().filter_map(Item::into_row).map(|row| line(&row)));
    let problems = doctor::problems(&call.library(&call.situation(context)?));
    if !problems.is_empty() {
        writeln!(text, "{} not loaded (`skillhelm doctor` has all):", problems.len()).ok();
        text.extend(problems.iter().take(5).map(|found| format!("- {}\n", found.report.describe().en)));
    }
    Ok(text)
}

fn switch(
    call: &Call<'_>,
    context: &Context,
    SwitchArguments { name, enabled, scope }: SwitchArguments,
) -> Result<Done> {
    let scope = match scope {
        Reach::Global => Some(Scope::Global),
        Reach::Mode => context.mode.clone().map(Scope::Mode),
        Reach::Workspace => context.workspace.clone().map(Scope::Workspace),
        Reach::Session => context.session.clone().map(Scope::Session),
    };
    let scope = scope.ok_or_else(|| {
        Class::Invalid.error("invalid-arguments", text!("This conversation has no such scope.", "此对话没有该范围。"))
    })?;
    let approval = if enabled {
        text!("Turn on the skill {name} <>.", "<>开启技能 {name}。")
    } else {
        text!("Turn off the skill {name} <>.", "<>关闭技能 {name}。")
    };
    let approval = approval.with(&scope.describe());
    let switched = set::set(
        call,
        Set::new(vec![name.clone()], if enabled { Wish::Enable } else { Wish::Off }, scope, context.clone()),
    )?;
    Ok(Done { loosens: switched.loosens, ..report(call, context, &switched.outcome, &[name], approval)? })
}

fn write(
    call: &Call<'_>,
    context: &Context,
    AddArguments { name, description, content, when_to_use, replace }: AddArguments,
) -> Result<Done> {
    let findings = skillhelm_review::review(
        skillhelm_format::SKILL_FILE,
        format!("{description}\n{when_to_use}\n{content}").as_bytes(),
        false,
    );
    if findings.iter().any(|finding| finding.is_high()) {
        return Err(crate::install::needs_consent(&name));
    }
    // The switches in a skill's file are its owner's, so rewriting it keeps them.
    let old = call
        .library(&call.situation(context)?)
        .named(&name)
        .find(|skill| replace && skill.root.source.is_own())
        .map(|skill| skill.header().clone());
    let (model_invocable, user_invocable) =
        old.as_ref().map_or((true, true), |old| (old.model_invocable, old.user_invocable));
    let about = brief(&description);
    let approval = match old {
        Some(_) => text!(
            "Rewrite the skill {name}, keeping a version of it: {about}",
            "重写技能 {name}（保留原版本）：{about}"
        ),
        None => text!("Create the skill {name}: {about}", "创建技能 {name}：{about}"),
    };
    let form =
        Form { name: name.clone(), description, when_to_use, instructions: content, model_invocable, user_invocable };
    let created =
        create::create(call, create::Create { form, replace, context: context.clone(), ..create::Create::default() })?;
    report(call, context, &created.outcome, &[name], approval)
}
