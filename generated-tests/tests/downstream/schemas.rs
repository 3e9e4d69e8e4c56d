//! A schema of a downstream crate, through `schema!`.

use dxschema::container::PartType;
use dxschema::program::ShaderKind;
use dxschema::{Container, ContainerBuf, Part};

#[allow(dead_code, reason = "they only stand in the way")]
mod engine {
    // The expansion must survive any names around it.
    struct Option;
    struct Vec;
    mod dxschema {}
    mod support {}

    ::dxschema::schema!("schemas/engine.toml");
}

use engine::{EngineData, Keyword};

#[test]
fn a_private_part_goes_into_real_containers_and_back() {
    let keywords = vec![Keyword { name: "FOG".into(), r#match: 1 }, Keyword { name: "SKINNED".into(), r#match: 0 }];
    let data = EngineData { r#type: ShaderKind::VERTEX, keywords, ..Default::default() };
    for (_, bytes) in corpus::containers() {
        let original = Container::parse(&bytes).unwrap();
        assert!(original.find::<EngineData>().is_none());
        let mut edited = ContainerBuf::from(original);
        edited.set(&data).unwrap();
        edited.sign(original.digest_kind()).unwrap();

        let bytes = edited.to_bytes().unwrap();
        let container = Container::parse(&bytes).unwrap();
        assert_eq!(container.digest_kind(), original.digest_kind());
        assert_eq!(container.decode::<EngineData>().unwrap().as_ref(), Some(&data));
        let view = container.view::<EngineData>().unwrap().unwrap();
        assert_eq!(view.keywords.get(1).unwrap().unwrap().name, "SKINNED");

        let context = container.part(PartType::PRIV).unwrap().context();
        let is_misplaced = context.program_kind.is_some_and(|kind| kind != ShaderKind::VERTEX.0);
        assert_eq!(data.check_for(context).len(), usize::from(is_misplaced));
    }
}
