//! Creates the example's root signature and pipeline state, and binds its buffers.
//!
//! `cargo check --target x86_64-pc-windows-gnu`, in this folder, holds it to the types of the `windows` crate on any
//! system. It has not been run on a GPU.

#[path = "../../src/lighting.rs"]
pub mod lighting;
#[path = "../../src/mesh.rs"]
pub mod mesh;

use std::mem::ManuallyDrop;

use dxschema::varyings::{Attribute, VertexInput};
use lighting::pixel;
use mesh::{Vertex, vertex};
use windows::Win32::Graphics::Direct3D12::*;
use windows::Win32::Graphics::Dxgi::Common::*;
use windows::core::{PCSTR, Result};

/// Creates both from what the compiled shaders and the vertex type say.
pub fn create(device: &ID3D12Device) -> Result<(ID3D12RootSignature, ID3D12PipelineState)> {
    // SAFETY: the slice is a whole serialized root signature.
    let root_signature: ID3D12RootSignature = unsafe { device.CreateRootSignature(0, vertex::ROOT_SIGNATURE)? };

    let elements: Vec<_> = Vertex::ATTRIBUTES.iter().map(input_element).collect();
    let mut description = D3D12_GRAPHICS_PIPELINE_STATE_DESC {
        pRootSignature: ManuallyDrop::new(Some(root_signature.clone())),
        VS: bytecode(vertex::BYTES),
        PS: bytecode(pixel::BYTES),
        InputLayout: D3D12_INPUT_LAYOUT_DESC {
            pInputElementDescs: elements.as_ptr(),
            NumElements: elements.len() as u32,
        },
        RasterizerState: D3D12_RASTERIZER_DESC {
            FillMode: D3D12_FILL_MODE_SOLID,
            CullMode: D3D12_CULL_MODE_BACK,
            DepthClipEnable: true.into(),
            ..Default::default()
        },
        PrimitiveTopologyType: D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
        NumRenderTargets: 1,
        SampleMask: u32::MAX,
        SampleDesc: DXGI_SAMPLE_DESC { Count: 1, Quality: 0 },
        ..Default::default()
    };
    description.RTVFormats[0] = DXGI_FORMAT_R8G8B8A8_UNORM;
    description.BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL.0 as u8;

    // SAFETY: the description points only at `elements` and at static data.
    let pipeline = unsafe { device.CreateGraphicsPipelineState(&description) };
    drop(ManuallyDrop::into_inner(description.pRootSignature));
    Ok((root_signature, pipeline?))
}

/// Sets a material's constants and the table of its textures.
///
/// # Safety
///
/// The list must have the root signature from [`create`], and the address and the table must stay valid while it runs.
pub unsafe fn bind_material(list: &ID3D12GraphicsCommandList, constants: u64, textures: D3D12_GPU_DESCRIPTOR_HANDLE) {
    use pixel::bindings::{MAPS, MATERIAL};
    // SAFETY: the caller vouches for the arguments. A binding without a root parameter would not compile.
    unsafe {
        list.SetGraphicsRootConstantBufferView(const { MATERIAL.root_parameter.unwrap() }, constants);
        list.SetGraphicsRootDescriptorTable(const { MAPS.root_parameter.unwrap() }, textures);
    }
}

fn input_element(attribute: &Attribute<'static>) -> D3D12_INPUT_ELEMENT_DESC {
    D3D12_INPUT_ELEMENT_DESC {
        SemanticName: PCSTR(attribute.semantic_name.as_ptr().cast()),
        SemanticIndex: attribute.index,
        Format: DXGI_FORMAT(attribute.format.0 as i32),
        InputSlot: attribute.slot,
        AlignedByteOffset: attribute.offset,
        InputSlotClass: match attribute.step_rate {
            Some(_) => D3D12_INPUT_CLASSIFICATION_PER_INSTANCE_DATA,
            None => D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA,
        },
        InstanceDataStepRate: attribute.step_rate.unwrap_or(0),
    }
}

fn bytecode(bytes: &'static [u8]) -> D3D12_SHADER_BYTECODE {
    D3D12_SHADER_BYTECODE { pShaderBytecode: bytes.as_ptr().cast(), BytecodeLength: bytes.len() }
}
