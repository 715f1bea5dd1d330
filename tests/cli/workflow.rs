//! The GitHub Actions workflow that `init` writes.

use super::project::Project;

#[test]
fn a_project_in_a_larger_repository_gets_its_workflow_at_the_top() {
    let project = Project::new();
    project.git(&["init"]);
    let stdout = project.run(&["init", "art/../game/town"]).exits(0).stdout;
    assert!(stdout.contains("housegen-game-town.yml"), "{stdout}");
    project.run(&["init", "village"]).exits(0);
    for (file, folder) in [("housegen-game-town.yml", "game/town"), ("housegen-village.yml", "village")] {
        let workflow = project.text(&format!(".github/workflows/{file}"));
        assert!(workflow.contains(&format!("working-directory: \"{folder}\"")), "{workflow}");
        assert!(project.path(folder).join("housegen.json").exists() && !project.path(folder).join(".github").exists());
    }

    project.write(".github/workflows/housegen-city.yml", "mine");
    project.run(&["init", "city"]).exits(2).complains(&["housegen-city.yml is there already"]);
    assert!(!project.path("city").exists());
}

#[test]
fn the_workflow_needs_nothing_that_a_forks_pull_request_lacks() {
    let project = Project::new();
    project.run(&["init"]).exits(0);
    let workflow = project.text(".github/workflows/housegen.yml");
    let expressions = Vec::from_iter(workflow.split("${{").skip(1).map(|rest| rest.split("}}").next().unwrap().trim()));
    let is_given =
        |expression: &&str| ["runner.", "env.", "github.event."].iter().any(|prefix| expression.starts_with(prefix));
    assert!(!expressions.is_empty() && expressions.iter().all(is_given), "{expressions:?}");
    assert!(workflow.contains("working-directory: \".\"") && !workflow.contains("HOUSEGEN_REV: \"\""), "{workflow}");
}
