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

#[test]
fn a_list_that_an_offset_leads_back_to_is_refused() {
    use language_tests::folder::tree::Tree;
    assert_eq!(Tree::decode(b"\0\x02\x03a\0\xFF").unwrap().root.children[0].name, "a");
    assert_eq!(Tree::view(b"\0\x02\x03a\0\x02").unwrap_err().reason(), "it nests deeper than the limit of 64");
}
