//! What every command writes to stdout and stderr.

use std::process::Stdio;

use crate::support::sandbox::Sandbox;

const COMMANDS: [&[&str]; 12] = [
    &["check", "."],
    &["check", ".", "--format", "json"],
    &["check", ".", "--format", "github"],
    &["eval", ".", "1 + 1"],
    &["diff", ".", "."],
    &["explore", "."],
    &["explain"],
    &["schema", "book"],
    &["completions", "bash"],
    &["serve", ".", "--port", "0"],
    &["--help"],
    &["--version"],
];

fn assert_every_command_fails(create_stdout: impl Fn() -> Stdio, is_reported: bool) {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&["init", "."]).status, 0);
    for arguments in COMMANDS {
        let output = sandbox.create_command(arguments).stdout(create_stdout()).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{arguments:?}: {stderr}");
        assert_eq!(stderr.contains("os error"), is_reported, "{arguments:?}: {stderr}");
    }
}

#[test]
fn a_closed_pipe_exits_2_without_a_message() {
    assert_every_command_fails(|| std::io::pipe().unwrap().1.into(), false);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_device_exits_2_with_a_message() {
    assert_every_command_fails(|| std::fs::File::create("/dev/full").unwrap().into(), true);
}

#[test]
fn names_cannot_start_a_line_or_a_workflow_command() {
    let name = r#""::error::a\nINJECTED\r\u2028INJECTED\u0085\u009b\e[2J ##[error]b""#;
    let sandbox = Sandbox::new()
        .with_file("old/book.yaml", "title: T\n")
        .with_file("old/data/gear.yaml", "- { name: Rope, cost: 1 }\n")
        .with_file("new/book.yaml", format!("title: {name}\nversion: {name}\ndecks: {{ gear: {{}} }}\n"))
        .with_file(
            "new/data/gear.yaml",
            format!("- {{ name: {name}, cost: 2 }}\n- {{ name: Rope, {name}: 1 }}\n"),
        );
    let commands: [&[&str]; 6] = [
        &["diff", "old", "new"],
        &["diff", "old", "new", "--format", "json"],
        &["eval", "new", "gear"],
        &["eval", "new", "sum(gear.cost)"],
        &["check", "new"],
        &["check", "absent\nINJECTED"],
    ];
    for arguments in commands {
        let run = sandbox.run(arguments);
        let output = run.stdout + &run.stderr;
        assert!(arguments[0] != "diff" || output.contains("INJECTED"), "{output}");
        assert!(
            !output.contains(['\r', '\x1b', '\u{85}', '\u{9b}', '\u{2028}']),
            "{arguments:?}: {output:?}"
        );
        for line in output.lines().map(str::trim_start) {
            let is_injected = line.starts_with("::") || line.starts_with("INJECTED") || line.contains("##[");
            assert!(!is_injected, "{arguments:?}: {line}");
        }
    }
    let report: serde_json::Value = serde_json::from_str(&sandbox.run(commands[1]).stdout).unwrap();
    assert!(report["books"][0]["title"].as_str().unwrap().ends_with("##[error]b"));
}
