# A hull shader's parts in LLVM's form, written as obj2yaml never would: sizes left out, elements out of order.
--- !dxcontainer
Header:
  Hash: [ 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 ]
  Version: { Major: 1, Minor: 0 }
  PartCount: 5
Parts:
  - Name: ISG1
    Size: 96
    Signature:
      Parameters:
        - { Stream: 0, Name: LATE, Index: 0, SystemValue: Undefined, CompType: UInt32, Register: 4294967295,
            Mask: 1, ExclusiveMask: 0, MinPrecision: Any16 }
        - { Stream: 0, Name: SV_Position, Index: 0, SystemValue: Position, CompType: Float32, Register: 0,
            Mask: 15, ExclusiveMask: 3, MinPrecision: Default }
  - Name: PSV0
    Size: 220
    PSVInfo:
      Version: 2
      ShaderStage: [[STAGE=3]]
      InputControlPointCount: 3
      OutputControlPointCount: 0x10
      TessellatorDomain: 2
      TessellatorOutputPrimitive: 3
      MinimumWaveLaneCount: 0
      MaximumWaveLaneCount: 4294967295
      UsesViewID: 1
      SigPatchConstOrPrimVectors: 1
      SigInputVectors: 1
      SigOutputVectors: [ 1 ]
      NumThreadsX: 0
      NumThreadsY: 0
      NumThreadsZ: 0
      ResourceStride: 24
      Resources:
        - { Type: UAVRaw, Space: 1, LowerBound: 2, UpperBound: 3, Kind: RawBuffer, Flags: { UsedByAtomic64: true } }
      SigInputElements:
        - { Name: '', Indices: [ 0 ], StartRow: 0, Cols: 4, StartCol: 0, Allocated: true, Kind: Position,
            ComponentType: Float32, Interpolation: Linear, DynamicMask: 0x0, Stream: 0 }
      SigOutputElements:
        - { Name: COLOR, Indices: [ 1, 2 ], StartRow: 0, Cols: 2, StartCol: 1, Allocated: true, Kind: Arbitrary,
            ComponentType: Float16, Interpolation: Constant, DynamicMask: 0x3, Stream: 0 }
      SigPatchOrPrimElements:
        - { Name: EDGECOLOR, Indices: [ 2 ], StartRow: 0, Cols: 1, StartCol: 3, Allocated: false, Kind: Arbitrary,
            ComponentType: SInt32, Interpolation: Undefined, DynamicMask: 0x0, Stream: 1 }
      OutputVectorMasks: [ [ 0x5 ] ]
      PatchOrPrimMasks: [ 0x8 ]
      InputOutputMap: [ [ 1, 2, 3, 4 ] ]
      InputPatchMap: [ 5, 6, 7, 8 ]
  - Name: RTS0
    Size: 172
    RootSignature:
      Version: 3
      NumRootParameters: 3
      NumStaticSamplers: 1
      Parameters:
        - ParameterType: DescriptorTable
          ShaderVisibility: Hull
          Table:
            NumRanges: 1
            Ranges:
              - { RangeType: CBuffer, NumDescriptors: -1, BaseShaderRegister: 1, RegisterSpace: 2,
                  OffsetInDescriptorsFromTableStart: 4294967295, DESCRIPTORS_VOLATILE: true }
        - ParameterType: Constants32Bit
          ShaderVisibility: All
          Constants: { Num32BitValues: 4, RegisterSpace: 0, ShaderRegister: 0 }
        - ParameterType: SRV
          ShaderVisibility: All
          Descriptor: { RegisterSpace: 0, ShaderRegister: 7, DATA_STATIC: true }
      Samplers:
        - { MaxLOD: 8.5, ShaderRegister: 0, RegisterSpace: 0, ShaderVisibility: All, SAMPLER_FLAG_UINT_BORDER_COLOR: true }
      AllowStreamOutput: true
  - Name: HASH
    Size: 20
    Hash: { IncludesSource: true, Digest: [ 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16 ] }
  - Name: DXIL
    Size: 28
    Program:
      MajorVersion: 6
      MinorVersion: 5
      ShaderKind: 3
      DXILMajorVersion: 1
      DXILMinorVersion: 5
      DXIL: [ 0x42, 0x43, 0xC0, 0xDE, ]
...
