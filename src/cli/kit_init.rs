//! `housegen kit init`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use housegen::internal::count;
use housegen::internal::kit_init::{Alias, Draft, Guess, Hints, Outside, Sureness, UpAxis};

use crate::arguments::within;
use crate::{Status, terminal};

/// The most models that the summary names in one list. The manifest lists them all.
const MAX_MODELS_NAMED: usize = 4;

#[derive(Args)]
pub struct Arguments {
    /// A folder of .glb, .gltf, .fbx or .obj files
    #[arg(value_name = "MODELS_DIR")]
    models: PathBuf,
    /// The manifest to write. If it is there already, new models are added and your edits are kept
    #[arg(long, short, value_name = "FILE", default_value = "kit.json")]
    out: PathBuf,
    /// The kit's name [default: the folder's]
    #[arg(long, value_parser = name)]
    name: Option<String>,
    /// The side of a square, after scaling [default: the width of the walls]
    #[arg(long, value_name = "METRES", value_parser = within::<f32>(0.5, 16.0))]
    square: Option<f32>,
    /// The height from floor to floor, after scaling [default: the height of the walls]
    #[arg(long, value_name = "METRES", value_parser = within::<f32>(2.0, 16.0))]
    storey: Option<f32>,
    /// The scale to apply to every model [default: what lets a body through the doors]
    #[arg(long, value_name = "FACTOR", value_parser = within::<f32>(0.0001, 1000.0))]
    scale: Option<f32>,
    /// The angle of the roofs [default: as they are modelled]
    #[arg(long, value_name = "DEGREES", value_parser = within::<f32>(5.0, 75.0))]
    pitch: Option<f32>,
    /// The axis that points up in the models: y or z [default: the one that gives walls]
    #[arg(long, value_name = "AXIS", value_parser = up_axis)]
    up: Option<UpAxis>,
    /// Where the street side of the walls faces, as they are modelled: +x, -x, +z or -z
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true)]
    outside: Option<Outside>,
    /// What some models are, where their names do not say, such as 'SM_01*=wall'; `none` leaves them out. May be repeated
    #[arg(long, value_name = "PATTERN=KIND")]
    kind: Vec<Alias>,
}

fn name(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("it is blank") } else { Ok(text.into()) }
}

fn up_axis(text: &str) -> Result<UpAxis, &'static str> {
    [UpAxis::Y, UpAxis::Z]
        .into_iter()
        .find(|axis| axis.to_string().eq_ignore_ascii_case(text.trim_start_matches('+')))
        .ok_or("use y or z")
}

pub fn run(arguments: Arguments) -> Result<Status> {
    let Arguments { models, out, name, square, storey, scale, pitch, up, outside, kind } = arguments;
    let mut hints = Hints::default();
    hints.name = name;
    hints.square = square;
    hints.storey = storey;
    hints.scale = scale;
    hints.pitch = pitch;
    hints.up = up;
    hints.outside = outside;
    hints.aliases = kind;
    let draft = match Draft::new(&models, &out, &hints) {
        Ok(draft) => draft,
        Err(faults) => return Ok(terminal::refuse(faults)),
    };
    draft.write()?;
    terminal::summary_lines(summary(&draft, &out))?;
    Ok(if draft.problems.is_empty() { Status::Done } else { Status::Faulty })
}

/// The lines that say what the draft holds, what was left out of it, and what to do next.
fn summary(draft: &Draft, out: &Path) -> Vec<String> {
    let Draft { square, storey, scale, kinds, unplaced, changes, .. } = draft;
    let member_count = kinds.values().sum();
    let members = count(member_count, "member");
    let grid = if draft.is_furniture { String::new() } else { format!(" square {square} m, storey {storey} m,") };
    let by_kind: Vec<String> = kinds.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
    let mut lines = vec![
        format!("Wrote {}: {members},{grid} scale {}", out.display(), (scale * 1e5).round() / 1e5),
        format!("  {}", by_kind.join(", ")),
    ];
    if changes.added < member_count {
        let counts = [
            (changes.added, "added"),
            (changes.updated, "updated"),
            (changes.removed, "removed"),
            (changes.kept, "kept as you wrote them"),
        ];
        lines.push(format!("  {}", counts.map(|(count, what)| format!("{count} {what}")).join(", ")));
    }
    for Guess { what, sureness, why, flag, .. } in
        draft.guesses.iter().filter(|guess| guess.sureness != Sureness::Given)
    {
        lines.push(format!("Guessed that {what} ({sureness}: {why}); {flag} can change that"));
    }
    if !unplaced.is_empty() {
        let models = count(unplaced.values().map(Vec::len).sum(), "model");
        lines.push(format!("Not placed: {models}, all listed under `unplaced`"));
    }
    for (reason, models) in unplaced {
        lines.push(format!("  {reason}:"));
        lines.push(format!("    {}", first_names(models)));
    }
    let gone = Vec::from_iter(draft.missing_files.clone());
    let cautions = [
        ("Placed by shape alone, so look at them", first_names(&draft.by_shape)),
        ("Look at the textures", first_names(&draft.missing_textures)),
        ("Plain shapes will stand in for", draft.missing_kinds.join(", ")),
        ("Your own members name files that are gone, and a bake will fail on them", first_names(&gone)),
    ];
    for (what, list) in cautions {
        if !list.is_empty() {
            lines.push(format!("{what}: {list}"));
        }
    }
    if !draft.problems.is_empty() {
        lines.push("This draft does not build a sound house:".into());
        lines.extend(draft.problems.iter().map(|problem| format!("  {problem}")));
        lines.push(
            "Say which models are walls with --kind 'NAME=wall', or give their size with --square, --storey or --scale"
                .into(),
        );
        return lines;
    }
    lines.push(format!("Next: housegen kit check {0}, or housegen bake PLANS --kit {0}", out.display()));
    if draft.is_furniture {
        lines.push("Alone it furnishes the built-in houses. For others, name it in their manifest's `extends`".into());
    }
    lines
}

/// Lists the first few names, and counts the rest.
fn first_names(names: &[String]) -> String {
    match names.split_at_checked(MAX_MODELS_NAMED).filter(|(_, rest)| !rest.is_empty()) {
        Some((first, rest)) => format!("{} and {} more", first.join(", "), rest.len()),
        None => names.join(", "),
    }
}
