//! Prints what a renderer would hand to Direct3D for one lit mesh. Run it with `cargo run -p dxschema-example`.
//!
//! `d3d12/` passes the same values to `CreateRootSignature` and `CreateGraphicsPipelineState`.
//!
//! To see a check fail, swap two fields in `mesh.rs` or remove `row_major`.

mod lighting;
mod mesh;

use dxschema::ConstantBuffer;
use dxschema::included::Binding;
use dxschema::varyings::{Attribute, VertexInput};
use lighting::{Frame, Material, pixel};
use mesh::{Object, Vertex, vertex};

/// Direct3D 12 places each constant buffer at a multiple of this.
const PLACEMENT: usize = 256;

const UNMOVED: Object = Object {
    to_world: [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]],
    normal_to_world: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
    uv_scale: [4.0, 2.0],
};

/// Appends a buffer to what stands for a mapped upload heap, and returns its offset.
fn upload<T: ConstantBuffer>(heap: &mut Vec<u8>, value: &T) -> usize {
    let offset = heap.len();
    heap.resize(offset + T::SIZE.next_multiple_of(PLACEMENT), 0);
    value.write_to(&mut heap[offset..]).expect("the heap has grown to fit");
    offset
}

/// How the host sets a binding.
fn place(binding: &Binding) -> String {
    match (binding.root_parameter, binding.table_offset) {
        (Some(parameter), Some(offset)) => format!("descriptor {offset} of the table at root parameter {parameter}"),
        (Some(parameter), None) => format!("root parameter {parameter}"),
        (None, _) => "a static sampler".to_owned(),
    }
}

fn main() {
    println!("CreateRootSignature: {} bytes", vertex::ROOT_SIGNATURE.len());
    for binding in vertex::BINDINGS.iter().chain(pixel::BINDINGS.iter().filter(|own| !vertex::BINDINGS.contains(own))) {
        println!("  {}: {}", binding.name, place(binding));
    }

    println!("CreateGraphicsPipelineState");
    println!("  VS: {} bytes\n  PS: {} bytes", vertex::BYTES.len(), pixel::BYTES.len());
    println!("  InputLayout, with {} bytes a vertex", Vertex::STRIDE);
    for Attribute { semantic_name, index, format, slot, offset, .. } in Vertex::ATTRIBUTES {
        println!("    {semantic_name:?} {index}: {format} at {offset} of slot {slot}");
    }

    println!("Upload heap");
    let mut heap = Vec::new();
    for (binding, offset) in [
        (vertex::bindings::FRAME, upload(&mut heap, &Frame::default())),
        (vertex::bindings::OBJECT, upload(&mut heap, &UNMOVED)),
        (pixel::bindings::MATERIAL, upload(&mut heap, &Material { tint: [1.0; 4], ..Material::default() })),
    ] {
        println!("  {} at {offset}", binding.name);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buffers_are_written_where_the_shaders_read() {
        let mut heap = Vec::new();
        assert_eq!([upload(&mut heap, &Frame::default()), upload(&mut heap, &UNMOVED)], [0, 512]);
        let float = |offset: usize| f32::from_le_bytes(*heap[512 + offset..].first_chunk().unwrap());
        // DXC's listing has `normalToWorld` at 48, with columns 16 bytes apart, and `uvScale` at 96.
        assert_eq!([48, 68, 88, 96, 100].map(float), [1.0, 1.0, 1.0, 4.0, 2.0]);
        assert_eq!(vertex::bindings::OBJECT.size, Some(Object::SIZE as u32));
        assert_eq!((pixel::bindings::MATERIAL.register, pixel::bindings::MATERIAL.space), (1, 1));
    }

    #[test]
    fn both_stages_share_one_root_signature() {
        assert_eq!(vertex::ROOT_SIGNATURE, pixel::ROOT_SIGNATURE);
        assert_eq!(place(&pixel::bindings::SHADOW_MAP), "descriptor 3 of the table at root parameter 3");
        assert_eq!(place(&vertex::bindings::OBJECT), "root parameter 1");
    }
}
