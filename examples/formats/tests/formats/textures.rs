//! KTX2 files whose header, index and descriptor the `ktx2` crate wrote, laid out as the specification demands.

use dxschema::Record;
use dxschema_formats::ktx2::Texture;
use ktx2::dfd::{Basic, Block};
use ktx2::{Format, Header, Index, LevelIndex};

/// Each format, with the size of a texel and what its levels are aligned to.
const FORMATS: [(Format, usize, usize); 4] = [
    (Format::R8_UNORM, 1, 4),
    (Format::R8G8B8_SRGB, 3, 12),
    (Format::R8G8B8A8_SRGB, 4, 4),
    (Format::R32G32B32A32_SFLOAT, 16, 16),
];

/// A square texture with all its levels, whose bytes are their level's width.
fn file((format, texel_size, alignment): (Format, usize, usize), width: u32, metadata: &[(&str, &str)]) -> Vec<u8> {
    let (basic, type_size) = Basic::from_format(format).unwrap();
    let (block, level_count) = (Block::Basic(basic).to_vec(), width.ilog2() + 1);
    let descriptor_at = Header::LENGTH + level_count as usize * LevelIndex::LENGTH;
    let mut bytes = [vec![0; descriptor_at], (block.len() as u32 + 4).to_le_bytes().into(), block].concat();
    let metadata_at = bytes.len();
    for pair in metadata.iter().map(|(key, value)| format!("{key}\0{value}")) {
        bytes.extend((pair.len() as u32).to_le_bytes().into_iter().chain(pair.bytes()));
        bytes.resize(bytes.len().next_multiple_of(4), 0);
    }
    let index = Index {
        dfd_byte_offset: descriptor_at as u32,
        dfd_byte_length: (metadata_at - descriptor_at) as u32,
        kvd_byte_offset: if metadata.is_empty() { 0 } else { metadata_at as u32 },
        kvd_byte_length: (bytes.len() - metadata_at) as u32,
        sgd_byte_offset: 0,
        sgd_byte_length: 0,
    };
    let header = Header {
        format: Some(format),
        type_size,
        pixel_width: width,
        pixel_height: width,
        pixel_depth: 0,
        layer_count: 0,
        face_count: 1,
        level_count,
        supercompression_scheme: None,
        index,
    };
    bytes[..Header::LENGTH].copy_from_slice(&header.as_bytes());
    for level in (0..level_count as usize).rev() {
        let (at, width) = (bytes.len().next_multiple_of(alignment), width as usize >> level);
        let size = width * width * texel_size;
        bytes.resize(at, 0);
        bytes.resize(at + size, width as u8);
        let entry =
            LevelIndex { byte_offset: at as u64, byte_length: size as u64, uncompressed_byte_length: size as u64 };
        bytes[Header::LENGTH + level * LevelIndex::LENGTH..][..LevelIndex::LENGTH].copy_from_slice(&entry.as_bytes());
    }
    bytes
}

const WRITER: (&str, &str) = ("KTXwriter", "a test\0");

#[test]
fn a_texture_comes_back_byte_for_byte_with_or_without_its_layout() {
    for format in FORMATS {
        let bytes = file(format, 8, &[WRITER]);
        let mut texture = Texture::decode(&bytes).unwrap();
        assert_eq!((texture.encode().unwrap(), texture.check()), (bytes.clone(), Vec::new()));
        texture.layout = Default::default();
        assert_eq!(texture.encode().unwrap(), bytes);
    }
    crate::damage_is_refused_or_kept::<Texture>(&file(FORMATS[2], 4, &[WRITER]));
}

#[test]
fn a_view_borrows_the_texels() {
    let bytes = file(FORMATS[2], 4, &[]);
    let texture = Texture::view(&bytes).unwrap();
    assert_eq!(texture.levels.get(0).unwrap().unwrap().data.as_ptr_range(), bytes[bytes.len() - 64..].as_ptr_range());
    let basic = texture.descriptor.get().unwrap().blocks.get(0).unwrap().unwrap().basic.unwrap();
    assert_eq!(basic.samples.iter().map(|sample| sample.unwrap().channel).collect::<Vec<u8>>(), [0, 1, 2, 15]);
}

#[test]
fn an_edit_gives_the_file_that_would_have_been_written_so() {
    for format in FORMATS {
        let mut texture = Texture::decode(&file(format, 8, &[])).unwrap();
        texture.set_value(WRITER.0, WRITER.1.as_bytes());
        texture.set_value("KTXorientation", b"rd\0");
        let metadata = [("KTXorientation", "rd\0"), WRITER];
        assert_eq!(texture.encode().unwrap(), file(format, 8, &metadata));
        for width in [4, 2, 1] {
            assert!(texture.halve());
            let bytes = texture.encode().unwrap();
            assert_eq!(bytes, file(format, width, &metadata));
            assert_eq!(ktx2::Reader::new(&bytes).unwrap().levels().len() as u32, width.ilog2() + 1);
        }
        assert!(!texture.halve());
    }
}

#[test]
fn rules_find_what_the_layout_allows() {
    let mut texture = Texture::decode(&file(FORMATS[0], 4, &[])).unwrap();
    texture.extent = [2, 2, 0];
    assert_eq!(texture.check()[0].to_string(), "levels: 3 levels are too many for a width of 2");
}
