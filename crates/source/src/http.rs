//! Requests. Proxies come from the usual variables, and only silence times out.

use std::{
    io::{self, Read},
    time::{Duration, Instant},
};

use serde::de::DeserializeOwned;
use skillhelm_message::{Class, Error, Monitor, Progress, Result, Text, text};
use ureq::{
    Agent, Body,
    config::RedirectAuthHeaders,
    http::Response,
    tls::{RootCerts, TlsConfig},
};

use crate::limits;

const SILENCE: Duration = Duration::from_secs(30);
const REPORT_EVERY: Duration = Duration::from_millis(100);

fn host_of(url: &str) -> String {
    url::Url::parse(url).ok().and_then(|url| url.host_str().map(str::to_owned)).unwrap_or_default()
}

fn unreachable(host: &str, cause: impl std::fmt::Display) -> Error {
    Class::Unreachable.error("unreachable", text!("Cannot reach {host}: {cause}.", "无法连接 {host}：{cause}。")).hint(
        text!(
            "Check the network. Behind a proxy, set HTTPS_PROXY; for GitHub there is also a mirror setting.",
            "请检查网络。使用代理时请设置 HTTPS_PROXY；GitHub 还可以设置镜像。"
        ),
    )
}

/// `None` is "not found". A token is dropped at the first redirect, wherever that leads.
pub(crate) fn get(url: &str, token: Option<&str>) -> Result<Option<Response<Body>>> {
    let agent: Agent = Agent::config_builder()
        .http_status_as_error(false)
        .redirect_auth_headers(RedirectAuthHeaders::Never)
        .user_agent(concat!("skillhelm/", env!("CARGO_PKG_VERSION")))
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .timeout_resolve(Some(SILENCE))
        .timeout_connect(Some(SILENCE))
        .timeout_per_read(Some(SILENCE))
        .build()
        .into();
    let host = host_of(url);
    let request = token
        .iter()
        .fold(agent.get(url), |request, token| request.header("authorization", format!("Bearer {}", token.trim())));
    let response = request.call().map_err(|error| unreachable(&host, error))?;
    match response.status().as_u16() {
        200..300 => Ok(Some(response)),
        404 => Ok(None),
        status @ (403 | 429) => {
            let message = text!("{host} refused the request ({status}). <>", "{host} 拒绝了请求（{status}）。<>");
            Err(Class::Unreachable.error("rate-limited", message.with(&when_to_retry(&response))))
        }
        401 => Err(Class::Unreachable.error(
            "unauthorized",
            text!("{host} did not accept the credentials (401).", "{host} 不接受所提供的凭据（401）。"),
        )),
        status => Err(Class::Unreachable
            .error("http-error", text!("{host} answered with status {status}.", "{host} 返回了状态码 {status}。"))),
    }
}

fn when_to_retry(response: &Response<Body>) -> Text {
    let header = |name| response.headers().get(name)?.to_str().ok();
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let reset = header("x-ratelimit-reset").and_then(|at| at.parse::<u64>().ok()).map(|at| at.saturating_sub(now));
    match (header("retry-after").and_then(|after| after.parse().ok()).or(reset), header("retry-after")) {
        (Some(seconds), _) => text!("Try again in {seconds} seconds.", "请在 {seconds} 秒后重试。"),
        (None, Some(date)) => text!("Try again after {date}.", "请在 {date} 之后重试。"),
        (None, None) => text!("Try again in a few minutes.", "请几分钟后重试。"),
    }
}

pub(crate) fn get_json<T: DeserializeOwned>(url: &str) -> Result<Option<T>> {
    let Some(mut response) = get(url, None)? else { return Ok(None) };
    let host = host_of(url);
    let bytes = response.body_mut().read_to_vec().map_err(|error| unreachable(&host, error))?;
    serde_json::from_slice(&bytes).map_err(|error| {
        Class::Unreachable.error(
            "bad-answer",
            text!("The answer from {host} cannot be read: {error}.", "无法解析 {host} 的响应：{error}。"),
        )
    })
}

/// A response's body, which reports its progress, can be cancelled, and ends at the limit on a source.
pub(crate) struct Download<'a> {
    body: ureq::BodyReader<'static>,
    host: String,
    monitor: &'a dyn Monitor,
    bytes: u64,
    total: Option<u64>,
    next_report: Instant,
}

impl<'a> Download<'a> {
    pub fn new(url: &str, response: Response<Body>, monitor: &'a dyn Monitor) -> Result<Self> {
        let total = response.body().content_length();
        limits::check_source(0, total.unwrap_or_default())?;
        Ok(Self {
            body: response.into_body().into_reader(),
            host: host_of(url),
            monitor,
            bytes: 0,
            total,
            next_report: Instant::now(),
        })
    }
}

impl Read for Download<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.monitor.check_cancelled().and_then(|()| limits::check_source(0, self.bytes)).map_err(io::Error::other)?;
        let count = self.body.read(buffer).map_err(|error| io::Error::other(unreachable(&self.host, error)))?;
        self.bytes += count as u64;
        if Instant::now() >= self.next_report {
            self.next_report = Instant::now() + REPORT_EVERY;
            let activity = text!("Downloading from {}", "正在从 {} 下载", self.host);
            self.monitor.progress(Progress { activity, bytes: self.bytes, total: self.total });
        }
        Ok(count)
    }
}
