//! `skillhelm engine`: JSON-RPC on stdio, one message a line. Requests run side by side.

use std::{
    collections::HashMap,
    io::{BufRead, Write},
    panic::AssertUnwindSafe,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{json, value::RawValue};
use skillhelm_engine::{Actor, Call, Engine, methods};
use skillhelm_message::{Class, Error, Monitor, Progress, Result, text};

/// A request, or the notification `cancel`, whose parameter is a request's id.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    id: Option<u64>,
    method: String,
    params: Box<RawValue>,
    actor: Option<Actor>,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Serialize)]
struct Answer<'a> {
    jsonrpc: &'static str,
    id: u64,
    result: &'a RawValue,
}

fn send(message: &impl Serialize) {
    if let Ok(mut line) = serde_json::to_vec(message) {
        line.push(b'\n');
        std::io::stdout().lock().write_all(&line).ok();
    }
}

struct Job {
    id: u64,
    is_cancelled: AtomicBool,
}

impl Monitor for Job {
    fn progress(&self, progress: Progress) {
        send(&json!({ "jsonrpc": "2.0", "method": "progress", "params": { "id": self.id, "progress": progress } }));
    }

    fn check_cancelled(&self) -> Result<()> {
        if self.is_cancelled.load(Relaxed) { Err(Error::cancelled()) } else { Ok(()) }
    }
}

fn answer(engine: &Engine, request: &Request, job: &Job) {
    let call = Call { engine, actor: request.actor.unwrap_or(Actor::Plugin), dry_run: request.dry_run, monitor: job };
    let method = &request.method;
    let outcome = std::panic::catch_unwind(AssertUnwindSafe(|| methods::dispatch(&call, method, request.params.get())));
    // Before the answer, so that whoever made a change never sees the gate without it.
    engine.announce();
    match outcome.unwrap_or_else(|_| {
        Err(Class::Failed.error("bug", text!("Skillhelm failed in {method}.", "Skillhelm 在执行 {method} 时出错。")))
    }) {
        Ok(result) => send(&Answer { jsonrpc: "2.0", id: job.id, result: &result }),
        Err(error) => send(
            &json!({ "jsonrpc": "2.0", "id": job.id, "error": { "code": error.status, "message": error.message.en, "data": error } }),
        ),
    }
}

/// Serves until stdin closes, and then lets the operations in flight end.
pub fn run(engine: Engine) {
    let engine = Arc::new(engine);
    engine.watch(|change| send(&json!({ "jsonrpc": "2.0", "method": "changed", "params": change })));
    let jobs: Mutex<HashMap<u64, Arc<Job>>> = Mutex::default();
    std::thread::scope(|threads| {
        for line in std::io::stdin().lock().lines().map_while(Result::ok) {
            match serde_json::from_str::<Request>(&line) {
                Ok(request @ Request { id: Some(id), .. }) => {
                    let job = jobs
                        .lock()
                        .entry(id)
                        .or_insert(Arc::new(Job { id, is_cancelled: AtomicBool::new(false) }))
                        .clone();
                    let (engine, jobs) = (&engine, &jobs);
                    threads.spawn(move || {
                        answer(engine, &request, &job);
                        jobs.lock().remove(&id);
                    });
                }
                Ok(cancel) => drop(
                    cancel
                        .params
                        .get()
                        .parse()
                        .map(|id| jobs.lock().get(&id).map(|job| job.is_cancelled.store(true, Relaxed))),
                ),
                Err(error) => send(
                    &json!({ "jsonrpc": "2.0", "id": null, "error": { "code": -32700, "message": error.to_string() } }),
                ),
            }
        }
        jobs.lock().values().for_each(|job| job.is_cancelled.store(true, Relaxed));
    });
    engine.finish();
}
