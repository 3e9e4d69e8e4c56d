//! The modules of a folder of schemas.

use dxschema::Record;
use language_tests::folder::{mesh_pack, r#type, unrelated};

#[test]
fn a_type_that_two_schemas_import_is_one_type() {
    let mut header = r#type::Header::default();
    header.quality = mesh_pack::MeshPack::default().quality;
    assert_eq!(header.encode().unwrap(), [1, 0]);
    assert_eq!(unrelated::Header::decode(&[1, 1]).unwrap().size, 257);
}
