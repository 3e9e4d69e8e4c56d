//! `#[derive(Structured)]`, and its check against a shader.

use dxschema::cbuffer::Half;
use dxschema::{ConstantBuffer, Structured};
use dxschema_include::include_shader;

#[derive(Structured, Debug, PartialEq)]
struct Frames {
    #[structured(row_major)]
    a: [[f32; 3]; 2],
    b: [[f32; 2]; 3],
    #[structured(row_major)]
    c: [[i32; 1]; 4],
    #[structured(column_major)]
    d: [[u32; 1]; 4],
    e: [[bool; 2]; 2],
}

#[derive(Structured, Debug, PartialEq)]
struct Skeleton<const LINKS: usize> {
    frames: [Frames; 2],
    root: glam::Mat4,
    #[structured(row_major)]
    chain: [[[f32; 2]; 3]; LINKS],
}

/// The element of `StructuredBuffer<row_major float3x4>`, where DXC ignores the order.
#[derive(Structured)]
struct Bone {
    transform: glam::Affine3A,
}

include_shader!(
    "../../../fixtures/cases/operations/structured_matrices.dxil",
    buffers = { rest: Skeleton<3>, Skeleton<3>, palette: Bone, Frames?, gone?: Bone, "also gone"?: Bone },
);

#[test]
fn an_element_has_the_stride_of_its_buffer() {
    assert_eq!(structured_matrices::bindings::REST.stride, Some(Skeleton::<3>::ELEMENT_STRIDE as u32));
    let bone = Bone { transform: glam::Affine3A::from_translation(glam::vec3(5.0, 6.0, 7.0)) };
    let floats: Vec<f32> =
        Bone::elements_to_vec(&[bone]).as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    assert_eq!(floats, [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 5.0, 6.0, 7.0]);
}

#[derive(ConstantBuffer, Structured, Clone, Copy, Debug, PartialEq)]
struct Placed {
    at: f64,
    #[cbuffer(array)]
    turns: [Half; 3],
}

#[derive(Structured, Clone, Copy, Debug, PartialEq)]
struct Sprite {
    #[structured(base)]
    placed: Placed,
    #[structured(bits = 3)]
    layer: u16,
    #[structured(bits = 4)]
    tilt: i16,
    trail: [Placed; 2],
    shown: bool,
}

#[test]
fn padding_is_written_as_zero_and_values_come_back() {
    assert_eq!((Placed::SIZE, Placed::ELEMENT_STRIDE, Sprite::ELEMENT_STRIDE), (50, 16, 64));
    let placed = Placed { at: f64::from_bits(u64::MAX >> 2), turns: [Half::from_bits(0x1111); 3] };
    let sprite = Sprite { placed, layer: 5, tilt: -2, trail: [placed; 2], shown: true };
    let placed_bytes = [&[0xff; 7][..], &[0x3f], &[0x11; 6], &[0; 2]].concat();
    let expected =
        [&placed_bytes[..], &[0x75, 0, 0, 0, 0, 0, 0, 0], &placed_bytes, &placed_bytes, &[1, 0, 0, 0, 0, 0, 0, 0]]
            .concat();

    let mut buffer = [0xaa; 129];
    Sprite::write_elements(&[sprite; 2], &mut buffer).unwrap();
    assert_eq!(buffer[..], [&expected[..], &expected, &[0xaa]].concat());
    assert_eq!(Sprite::read_element(&buffer, 1), Ok(sprite));
}

#[test]
fn a_short_buffer_is_left_alone() {
    let (placed, mut buffer) = (Placed { at: 1.0, turns: [Half::default(); 3] }, [7; 31]);
    let error = Placed::write_elements(&[placed; 2], &mut buffer).unwrap_err();
    assert_eq!((error.needed, error.found, buffer), (32, 31, [7; 31]));
    assert!(Placed::read_element(&buffer, usize::MAX).is_err());
}
