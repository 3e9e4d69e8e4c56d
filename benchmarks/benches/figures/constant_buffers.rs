//! Writing a derived `ConstantBuffer`, beside copying a struct that was padded by hand.

use std::hint::black_box;

use bytemuck::{Pod, Zeroable, bytes_of};
use dxschema::ConstantBuffer;

use crate::measure::race;

/// No padding.
#[derive(Clone, Default, ConstantBuffer)]
struct Camera {
    view: [[f32; 4]; 4],
    projection: [[f32; 4]; 4],
    position: [f32; 3],
    time: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PaddedCamera {
    view: [[f32; 4]; 4],
    projection: [[f32; 4]; 4],
    position: [f32; 3],
    time: f32,
}

/// The usual mix: a few padded vectors and a `bool`.
#[derive(Clone, Default, ConstantBuffer)]
struct Object {
    to_world: [[f32; 4]; 4],
    normal_matrix: [[f32; 3]; 3],
    tint: [f32; 3],
    uv_scale: [f32; 2],
    roughness: f32,
    is_skinned: bool,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PaddedObject {
    to_world: [[f32; 4]; 4],
    normal_matrix: [[f32; 4]; 3],
    tint: [f32; 3],
    _padding: f32,
    uv_scale: [f32; 2],
    roughness: f32,
    is_skinned: u32,
}

/// The worst case: every row is padded.
#[derive(Clone, Default, ConstantBuffer)]
struct Kernel {
    offsets: [[f32; 3]; 16],
    weights: [f32; 16],
    tint: [f32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PaddedKernel {
    offsets: [[f32; 4]; 16],
    weights: [[f32; 4]; 16],
    tint: [f32; 4],
}

pub fn writing() {
    // The first stays in the nearest cache. The second is a frame's worth of draws.
    for count in [16, 10_000] {
        compare::<Camera, PaddedCamera>("no padding", count);
        compare::<Object, PaddedObject>("some padding", count);
        compare::<Kernel, PaddedKernel>("every row padded", count);
    }
}

/// Writes `count` buffers at the multiples of 256 that Direct3D 12 asks for.
fn compare<Derived: ConstantBuffer + Clone + Default, Padded: Pod>(name: &str, count: usize) {
    const WRITES: usize = 100_000;
    assert_eq!(Derived::SIZE, size_of::<Padded>());
    let stride = Derived::SIZE.next_multiple_of(256);
    let (derived, padded) = (vec![Derived::default(); count], vec![Padded::zeroed(); count]);
    let mut memory = vec![0; (count + 1) * stride];
    let start = memory.as_ptr().align_offset(256);
    let memory = std::cell::RefCell::new(&mut memory[start..]);
    let mut ours = || {
        let mut memory = memory.borrow_mut();
        for _ in 0..WRITES / count {
            for (buffer, slot) in black_box(&derived).iter().zip(black_box(&mut memory).chunks_exact_mut(stride)) {
                buffer.write_to(slot).unwrap();
            }
        }
    };
    let mut copy = || {
        let mut memory = memory.borrow_mut();
        for _ in 0..WRITES / count {
            for (buffer, slot) in black_box(&padded).iter().zip(black_box(&mut memory).chunks_exact_mut(stride)) {
                slot[..size_of::<Padded>()].copy_from_slice(bytes_of(buffer));
            }
        }
    };
    let [ours, copy] = race(100, [&mut ours, &mut copy]).map(|time| time * 1e9 / WRITES as f64);
    let size = Derived::SIZE;
    println!("{count} of {size} bytes, {name}: {ours:.1} ns, a copy {copy:.1} ns: {:.2} times as long", ours / copy);
}
