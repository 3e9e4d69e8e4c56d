//! A part that only the user's schema describes.

#![allow(missing_docs, dead_code, reason = "a schema need not be documented, or used whole")]

use dxschema_runtime::{Container, ContainerBuf};
use dxschema_text::{Inspection, Json, Schemas, diff, outline, yaml};
use serde_json::json;

dxschema::schema!("engine.toml");

const BRICK: &str = "stage: Pixel
passes: [Opaque, Shadow]
textures:
  - name: albedo
    slot: 3
    bias: -0.5
";

fn in_container(material: &Material) -> Vec<u8> {
    let mut container = ContainerBuf::new();
    container.set(material).unwrap();
    container.to_bytes().unwrap()
}

#[test]
fn a_model_goes_to_yaml_and_back() {
    let brick: Material = yaml::from_str(BRICK).unwrap();
    assert_eq!((brick.passes, brick.textures[0].slot), (Passes::OPAQUE | Passes::SHADOW, 3));
    assert_eq!(yaml::to_string(&brick), BRICK);
    assert_eq!(yaml::from_str::<Material>(&format!("\u{feff}# Ours.\n{BRICK}").replace('\n', "\r\n")).unwrap(), brick);
    assert_eq!(yaml::from_str::<Material>("").unwrap(), Material::default());
    assert_eq!(yaml::from_str::<Vec<Texture>>(&yaml::to_string(&brick.textures)).unwrap(), brick.textures);

    let error = yaml::from_str::<Material>(&BRICK.replace("slot", "solt")).unwrap_err();
    assert_eq!(error.to_string(), "5:5: unknown key `solt`; did you mean `slot`?");
    assert_eq!(&error.text()[error.span()], "solt");
}

#[test]
fn a_model_is_shown_and_compared() {
    let brick: Material = yaml::from_str(BRICK).unwrap();
    let shown = "stage   Pixel\npasses  Opaque | Shadow\ntextures:\n  #  name    slot  bias\n  0  albedo  3     -0.5\n";
    assert_eq!(outline::plain(&brick), shown);
    let textures = json!([{"name": "albedo", "slot": 3, "bias": -0.5}]);
    assert_eq!(json!(Json(&brick)), json!({"stage": "Pixel", "passes": ["Opaque", "Shadow"], "textures": textures}));

    let stone: Material = yaml::from_str(&(BRICK.replace("slot: 3", "slot: 4") + "  - name: normal")).unwrap();
    let changes = ["textures[0].slot changed from 3 to 4", "textures[1] (`normal`) was added"];
    assert_eq!(diff::fields(&brick, &stone), changes);
}

#[test]
fn a_container_spells_the_part_out_once_it_knows_the_schema() {
    let schemas = Schemas::default().with::<Material>();
    let old = in_container(&yaml::from_str(BRICK).unwrap());
    assert!(yaml::from_container(&old, &Schemas::default()).unwrap().output.contains("raw:"));
    let text = yaml::from_container(&old, &schemas).unwrap().output;
    let mut reading = yaml::Options::default();
    assert!(yaml::to_container(&text, &reading).unwrap_err().message().contains("no table describes a part `MATL`"));
    reading.schemas = schemas.clone();
    assert_eq!(yaml::to_container(&text, &reading).unwrap().output, old);

    let new = yaml::to_container(&text.replace("albedo", "base_color"), &reading).unwrap().output;
    let (old, new) = (Container::parse(&old).unwrap(), Container::parse(&new).unwrap());
    assert!(Inspection::of(new, &schemas).to_string().contains("MATL  Material\n  stage   Pixel\n"));
    let mut comparing = diff::Options::default();
    comparing.schemas = schemas;
    let report = diff::containers(&old, &new, &comparing);
    assert_eq!(report.to_string(), "MATL textures[0].name changed from `albedo` to `base_color`\n");
}
