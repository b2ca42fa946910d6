//! The skills.sh directory, and a few repositories to start from.

use serde::{Deserialize, Serialize};
use skillhelm_message::{Class, Result, Text, text};
use ts_rs::TS;

use crate::{Network, http};

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    pub name: String,
    /// `owner/repo`.
    pub source: String,
    #[serde(default)]
    pub skill_id: String,
    #[serde(default)]
    pub installs: u64,
}

#[derive(Debug, Serialize, TS)]
pub struct Featured {
    pub source: &'static str,
    pub about: Text,
}

pub fn featured() -> Vec<Featured> {
    [
        (
            "anthropics/skills",
            text!("Office documents, PDFs, design and skill authoring", "Office 文档、PDF、设计与技能编写"),
        ),
        (
            "obra/superpowers",
            text!(
                "A way to build software: planning, tests first, debugging, review",
                "一套软件开发方法：规划、测试先行、调试与评审"
            ),
        ),
        ("jnMetaCode/superpowers-zh", text!("That way of building software, in Chinese", "上述软件开发方法的中文版")),
        (
            "vercel-labs/agent-skills",
            text!("React, Next.js and web interface practice", "React、Next.js 与网页界面实践"),
        ),
        (
            "github/awesome-copilot",
            text!("A large community collection for everyday coding", "面向日常编程的大型社区合集"),
        ),
        (
            "wshobson/agents",
            text!(
                "Back ends, infrastructure, data and security, by topic",
                "按主题整理的后端、基础设施、数据与安全技能"
            ),
        ),
        (
            "K-Dense-AI/claude-scientific-skills",
            text!("Scientific libraries, databases and research writing", "科研用的程序库、数据库与论文写作"),
        ),
    ]
    .map(|(source, about)| Featured { source, about })
    .into()
}

impl Network {
    /// The most installed first. Only the search text is sent.
    pub fn search_store(&self, query: &str) -> Result<Vec<Listed>> {
        #[derive(Deserialize)]
        struct Answer {
            skills: Vec<Listed>,
        }
        if query.trim().chars().count() < 2 {
            return Err(
                Class::Invalid.error("short-query", text!("Type at least two characters.", "请至少输入两个字符。"))
            );
        }
        let parameters = url::form_urlencoded::Serializer::new(String::new())
            .append_pair("q", query.trim())
            .append_pair("limit", "50")
            .finish();
        let answer =
            http::get_json::<Answer>(&format!("{}/api/search?{parameters}", self.store.trim_end_matches('/')))?;
        let missing = || {
            Class::Unreachable
                .error("bad-answer", text!("The store has no search at this address.", "该地址没有商店搜索服务。"))
        };
        let mut skills = answer.ok_or_else(missing)?.skills;
        // Some entries name a web site rather than a repository, and cannot be installed from.
        let is_word = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_alphanumeric())
                && word.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_.".contains(&b))
        };
        skills.retain(|skill| {
            skill
                .source
                .split_once('/')
                .is_some_and(|(owner, name)| is_word(owner) && !owner.contains('.') && is_word(name))
        });
        skills.sort_by_key(|skill| std::cmp::Reverse(skill.installs));
        Ok(skills)
    }
}
