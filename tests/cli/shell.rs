//! How the commands behave in a shell.

use std::process::Stdio;

use serde_json::json;

use super::project::Project;

#[test]
fn quiet_leaves_only_errors_and_no_color_leaves_no_escapes() {
    let project = Project::of(&json!({ "wings": [{ "size": [2, 2] }] }));
    let loud = project.bake().exits(0).complains(&["note["]);
    assert!(!loud.stderr.contains(['\r', '\u{1b}']), "a pipe gets no colour and no progress bar");
    let quiet = project.run(&["bake", "plan.json", "--verify", "--quiet"]).exits(0);
    assert_eq!(quiet.stdout + &quiet.stderr, "");
    project.run(&["-q", "bake", "plan.json", "--deny", "default-name"]).exits(1).complains(&["error[default-name]"]);

    let is_colored = |no_color: &str| {
        let run = project.command(&["bake", "plan.json"]).env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).output();
        run.unwrap().stderr.contains(&0x1b)
    };
    assert_eq!([is_colored(""), is_colored("1")], [true, false]);
}

#[test]
fn a_closed_pipe_is_no_error_and_shells_get_their_completions() {
    let project = Project::of(&json!({ "wings": [{ "size": [2, 2] }] }));
    let commands: [&[&str]; 6] = [
        &["bake", "plan.json"],
        &["inspect"],
        &["diff", "out", "out"],
        &["schema"],
        &["completions", "zsh"],
        &["--help"],
    ];
    for arguments in commands {
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        assert_eq!(
            project.command(arguments).stdout(closed()).stderr(closed()).status().unwrap().code(),
            Some(0),
            "{arguments:?}"
        );
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(project.run(&["completions", shell]).exits(0).stdout.contains("level-distances"));
    }
}

#[cfg(not(feature = "bevy"))]
#[test]
fn without_its_feature_the_viewer_says_how_to_get_it() {
    Project::new().run(&["view", "out"]).exits(2).complains(&["--features bevy", "housegen preview"]);
}
