//! The method table: every request by name, for callers that speak JSON.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;
use skillhelm_message::{Class, Result, text};
use ts_rs::TS;

use crate::{
    Call, agents, chat, doctor, files, history, host, install, library, migrate, policy, release, review, settings,
    team, typescript::Declarations, usage,
};

/// The request of a method that takes nothing.
#[derive(Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

type Handler<Request, Answer> = fn(&Call<'_>, Request) -> Result<Answer>;

fn handle<Request: DeserializeOwned, Answer: Serialize>(
    handler: Handler<Request, Answer>,
    call: &Call<'_>,
    request: &str,
) -> Result<Box<RawValue>> {
    let request = serde_json::from_str(request).map_err(|error| {
        Class::Invalid.error("invalid-request", text!("The request is not valid: {error}.", "请求无效：{error}。"))
    })?;
    Ok(serde_json::value::to_raw_value(&handler(call, request)?)?)
}

macro_rules! methods {
    ($($name:literal, $is_routed:literal => $handler:path;)*) => {
        pub fn dispatch(call: &Call<'_>, method: &str, request: &str) -> Result<Box<RawValue>> {
            match method {
                $($name => handle($handler, call, request),)*
                _ => Err(Class::NotFound.error("unknown-method", text!("There is no method {method:?}.", "不存在方法 {method:?}。"))),
            }
        }

        pub(crate) fn declare(declarations: &mut Declarations) {
            $(declarations.method($name, $is_routed, $handler);)*
        }
    };
}

// `true` is a route of the HTTP API; `false` is for the adapter alone.
methods! {
    "list", true => library::listing::list;
    "show", true => library::details::show;
    "search", true => library::search::search;
    "overview", true => library::overview::overview;
    "refresh", true => library::overview::refresh;
    "project.open", true => library::overview::open_project;
    "set", true => policy::set::set;
    "off.replace", true => policy::set::replace_off;
    "select", true => policy::select::select;
    "choose", true => policy::select::choose;
    "why", true => policy::why::why;
    "budget.set", true => policy::budget::set;
    "budget.preview", true => policy::budget::preview;
    "missing.list", true => policy::missing::list;
    "missing.clear", true => policy::missing::clear;
    "mode-manager.handed-over", true => policy::mode_manager::handed_over;
    "log", true => history::log;
    "undo", true => history::undo;
    "create", true => files::create::create;
    "copy", true => files::create::copy;
    "remove", true => files::remove::remove;
    "label", true => files::labels::set;
    "draft.check", true => files::draft::check;
    "draft.reconcile", true => files::draft::reconcile;
    "file.list", true => files::browse::list;
    "file.read", true => files::browse::read;
    "file.write", true => files::edit::write;
    "file.delete", true => files::edit::delete;
    "version.list", true => files::versions::list;
    "version.save", true => files::versions::save;
    "version.show", true => files::versions::show;
    "version.restore", true => files::versions::restore;
    "version.delete", true => files::versions::delete;
    "trash.list", true => files::trash::list;
    "trash.restore", true => files::trash::restore;
    "trash.erase", true => files::trash::erase;
    "doctor", true => doctor::diagnose;
    "doctor.fix", true => doctor::fix;
    "source.open", true => install::preview::open;
    "source.list", true => install::offers::list;
    "source.read", true => install::preview::read;
    "source.review", true => install::preview::review;
    "source.install", true => install::add::install;
    "store.search", true => install::store::search;
    "outdated", true => install::check::outdated;
    "pin", true => install::pin::pin;
    "update.preview", true => install::update::preview;
    "update.apply", true => install::apply::apply;
    "agents.list", true => agents::list;
    "agents.mend", true => agents::mend;
    "audience", true => agents::audience::set;
    "migrate.preview", true => migrate::preview;
    "migrate.apply", true => migrate::apply;
    "usage", true => usage::report::usage;
    "review", true => review::installed;
    "sync.status", true => team::status::status;
    "sync", true => team::sync::sync;
    "sync.adopt", true => team::adopt::adopt;
    "settings.get", true => settings::get;
    "settings.change", true => settings::change;
    "host.start", false => host::start::start;
    "host.report", false => host::profile::report;
    "host.session", false => host::session::introduce;
    "host.table", false => host::gate::table;
    "host.export", false => files::browse::export;
    "host.upload", false => install::preview::open_upload;
    "chat.prepare", false => chat::prepare;
    "chat.run", false => chat::run;
    "release.check", false => release::check;
    "release.begin", false => release::begin_upgrade;
    "release.dismiss", false => release::dismiss;
}
