//! `import` of OpenStreetMap's own files.

use serde_json::{Value, json};

use super::project::{Project, items, numbers};

const XML: &str = include_str!("../fixtures/hamlet.osm");
const PBF: &[u8] = include_bytes!("../fixtures/hamlet.osm.pbf");

/// Imports a file that has no extension, as a download often has none. Returns the project and what `--json` prints.
fn import(map: impl AsRef<[u8]>, flags: &[&str]) -> (Project, Value) {
    let project = Project::new();
    project.write("map", map);
    let run = project.run(&[&["import", "map", "--out", "town.json", "--json"], flags].concat()).exits(0);
    let answer = serde_json::from_str(&run.stdout).unwrap();
    (project, answer)
}

fn names(project: &Project) -> Vec<String> {
    items(&project.json("town.json")["houses"]).map(|house| house["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_export_becomes_a_town_that_can_be_walked_and_all_that_is_lost_is_listed() {
    let (project, answer) = import(XML, &[]);
    project.run(&["bake", "town.json", "--verify"]).exits(0);
    assert_eq!(names(&project), ["way/102", "way/103", "way/108", "relation/201"]);
    let town = project.json("town.json");
    assert_eq!([&town["streets"][0]["name"], &town["streets"][0]["surface"]], ["Mill & Main", "asphalt"]);
    assert!(town["attribution"].as_str().unwrap().contains("OpenStreetMap contributors"));
    assert!(!town.to_string().contains("mapper_jo"));

    let [house, shop, church, flats] = [0, 1, 2, 3].map(|index| &town["houses"][index]);
    assert_eq!(house["doors"][0]["side"], "east", "the entrance prevails over the road");
    assert_eq!([&shop["use"], &church["use"], &flats["use"]], ["shop", "church", "flats"]);
    assert!(items(&flats["wings"]).any(|wing| wing["lowest"] == 1));
    let spire = &church["wings"][0];
    let top = 3.0 * spire["storeys"].as_f64().unwrap()
        + numbers(&spire["size"])[0] * libm::tan(spire["pitch"].as_f64().unwrap().to_radians());
    assert!((top - 30.0).abs() < 1.0, "{spire}");

    let remarks = Vec::from_iter(items(&answer["remarks"]).map(|remark| json!([remark["id"], remark["fate"]])));
    let expected = [
        ["way/112", "dropped"],
        ["relation/202", "dropped"],
        ["way/111", "changed"],
        ["way/115", "dropped"],
        ["way/113", "changed"],
    ];
    assert_eq!(json!(remarks), json!(expected));
    assert_eq!(answer["skipped"], 1);
}

#[test]
fn every_form_of_the_file_gives_the_same_plans() {
    let plans = |map: &[u8]| import(map, &[]).0.text("town.json");
    let expected = plans(XML.as_bytes());
    // Overpass lists the ways before their nodes.
    let (nodes, others): (Vec<&str>, Vec<&str>) = XML.lines().partition(|line| line.contains("<node"));
    let nodes_last = others.join("\r\n").replace("</osm>", &format!("{}</osm>", nodes.concat()));
    let deleted =
        r#"<way id="-1" action="delete"><nd ref="1"/><nd ref="5"/><tag k="highway" v="primary"/></way></osm>"#;
    let edited = XML.replace("</osm>", deleted).replace('"', "'");
    let utf16 = Vec::from_iter(format!("\u{feff}{XML}").encode_utf16().flat_map(u16::to_le_bytes));
    let without_roles = XML.replace(r#"role="inner""#, r#"role="""#);
    assert_ne!(without_roles, XML);
    for map in [PBF, nodes_last.as_bytes(), edited.as_bytes(), &utf16, without_roles.as_bytes()] {
        assert_eq!(plans(map), expected);
    }
}

#[test]
fn a_piece_has_the_buildings_whose_middles_are_in_it_and_lines_up_with_the_whole() {
    let origin = "--origin=10,50";
    let (whole, _) = import(XML, &[origin]);
    for map in [XML.as_bytes(), PBF] {
        let (piece, _) = import(map, &[origin, "--bbox", "10.0007,50,10.0009,50.0002"]);
        assert_eq!(names(&piece), ["relation/201"]);
        assert_eq!(piece.json("town.json")["houses"][0]["wings"], whole.json("town.json")["houses"][3]["wings"]);
    }
    whole
        .run(&["import", "map", "--out", "other.json", "--bbox", "50,10,51,11"])
        .exits(2)
        .complains(&["longitudes first"]);
}

#[test]
fn a_damaged_file_is_refused_with_its_line() {
    let project = Project::new();
    let cut = XML.find("<way").unwrap();
    for (bytes, complaint) in [
        (XML.as_bytes()[..cut].to_vec(), "cut short"),
        (XML.replacen("lat=\"5", "lat=\"x5", 1).into_bytes(), "map.osm:4: `lat`"),
        (b"<html><body>429</body></html>".to_vec(), "not <osm>"),
        (b"<osm><remark> runtime error: Query timed out </remark></osm>".to_vec(), "Overpass stopped early"),
        (b"BZh91AY".to_vec(), "bunzip2"),
        (PBF[..PBF.len() - 20].to_vec(), "cut short"),
    ] {
        project.write("map.osm", bytes);
        project.run(&["import", "map.osm", "--out", "town.json"]).exits(2).complains(&[complaint]);
    }
    assert!(!project.path("town.json").exists());
}
