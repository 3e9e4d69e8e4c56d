# Every construct of format version 1. version_1.dxil holds what it means.
format_version: 1
digest: debug
minor_version: 1
parts:
  - tag: ISG1
    content:
      elements:
        - { name: POSITION, register: 0, mask: [X, Y, Z] }
        - name: { hex: fffe41 }
          system_value: 999
          mask: [X, 0x80]
          exclusive_mask: W
          register: null
          padding: 0xABCD
  - tag: OSGN
    gap: '0102 03'
    content:
      elements: [{ name: 'null', register: 0 }]
      layout: { size: 40, offsets: [16, 8], filler: [{ at: 13, bytes: ababab }] }
  - tag: RTS0
    content:
      version: V1_2
      flags: [LocalRootSignature, 0x10000]
      parameters:
        - { parameter_type: Constants, payload: { constants: { count: 2 } } }
        - { parameter_type: UAV, visibility: Pixel, payload: { descriptor: { register: 1 } } }
        - payload: { table: { ranges: [{ class: Sampler, count: null }, { table_offset: 4 }] } }
      static_samplers:
        - { mip_lod_bias: { bits: 0xffc00123 }, min_lod: -0.0, max_lod: .inf }
        - {}
  - tag: STAT
    type: Statistics
  - tag: { hex: '00ff7f20' }
    raw: [1, 2, 0xff]
  - tag: SFI0
    content: { flags: [Doubles], tail: '0708' }
  - tag: DXIL
    content:
      kind: Hull
      minor_version: 8
      size_in_words: 99
      bitcode: |
        4243c0de 00010203
        04050607
  - tag: PSV0
    content:
      stage_info:
        hull:
          input_control_points: 4
          output_control_points: 16
          domain: Quad
          output_primitive: TriangleCCW
      min_wave_lanes: 0
      max_wave_lanes: 0xffffffff
      stage: Hull
      uses_view_id: 1
      stage_extra:
        patch:
          vectors: 6
      input_vectors: 1
      output_vectors: [1, 0, 0, 0]
      num_threads: [0, 0, 0]
      entry_name: main
      group_shared_bytes: 0
      inputs:
        - name: POSITION
          semantic_indices: [0]
          start_row: 0
          columns: 3
          start_column: 0
          allocated: true
          kind: Arbitrary
          component_type: Float32
          interpolation: Linear
          dynamic_mask: []
          stream: 0
      outputs:
        - name: CONTROL
          semantic_indices: [0]
          start_row: 0
          columns: 4
          start_column: 0
          allocated: true
          kind: Arbitrary
          component_type: Float32
          interpolation: Linear
          dynamic_mask: []
          stream: 0
      patch_or_primitive:
        - name: ''
          semantic_indices: [0, 1, 2, 3]
          start_row: 0
          columns: 1
          start_column: 3
          allocated: true
          kind: TessFactor
          component_type: Float32
          interpolation: Undefined
          dynamic_mask: []
          stream: 0
        - name: ''
          semantic_indices: [0, 1]
          start_row: 4
          columns: 1
          start_column: 3
          allocated: true
          kind: InsideTessFactor
          component_type: Float32
          interpolation: Undefined
          dynamic_mask: []
          stream: 0
        - name: PATCH
          semantic_indices: [0]
          start_row: 0
          columns: 1
          start_column: 0
          allocated: true
          kind: Arbitrary
          component_type: UInt32
          interpolation: Undefined
          dynamic_mask: []
          stream: 0
      view_id_outputs:
        - [8]
        - []
        - []
        - []
      view_id_patch_or_primitive: [557056]
      input_to_outputs:
        - [1, 2, 4, 0]
        - []
        - []
        - []
      input_to_patch: [2048, 0, 0, 0]
  - tag: RDAT
    content:
      version: 16
      resources:
        - class: CBV
          kind: CBuffer
          id: 0
          space: 1
          lower_bound: 0
          upper_bound: 0
          name: Object
          flags: []
      functions:
        - name: "\u0001?blocked@@YAXUShadow@@UBox@@@Z"
          unmangled_name: blocked
          resources: [0]
          kind: ClosestHit
          payload_size: 4
          attribute_size: 8
          features: []
          stages: [ClosestHit]
          target_kind: ClosestHit
          min_major_version: 6
          min_minor_version: 3
          min_wave_lanes: 0
          max_wave_lanes: 0
          flags: []
          stage_row:
            unused: null
        - name: "\u0001?touchBox@@YAXXZ"
          unmangled_name: touchBox
          kind: Intersection
          payload_size: 0
          attribute_size: 0
          features: []
          stages: [Intersection]
          target_kind: Intersection
          min_major_version: 6
          min_minor_version: 3
          min_wave_lanes: 0
          max_wave_lanes: 0
          flags: []
          stage_row:
            unused: null
        - name: "\u0001?open@@YAXUShadow@@@Z"
          unmangled_name: open
          kind: Miss
          payload_size: 4
          attribute_size: 0
          features: []
          stages: [Miss]
          target_kind: Miss
          min_major_version: 6
          min_minor_version: 3
          min_wave_lanes: 0
          max_wave_lanes: 0
          flags: []
          stage_row:
            unused: null
      subobjects:
        - kind: GlobalRootSignature
          name: everyone
          content:
            root_signature:
              data: |
                02000000 02000000 18000000 00000000 5c000000 00000000 03000000 00000000
                30000000 00000000 00000000 3c000000 00000000 00000000 00000000 01000000
                44000000 01000000 01000000 00000000 00000000 00000000 ffffffff
        - kind: LocalRootSignature
          name: perObject
          content:
            root_signature:
              data: |
                02000000 01000000 18000000 00000000 30000000 80000000 01000000 00000000
                24000000 00000000 01000000 01000000
        - kind: StateObjectConfig
          name: config
          content:
            state_object_config:
              flags: [AllowLocalDependenciesOnExternalDefinitions]
        - kind: RaytracingShaderConfig
          name: sizes
          content:
            shader_config:
              max_payload_size: 4
              max_attribute_size: 8
        - kind: RaytracingPipelineConfig
          name: shallow
          content:
            pipeline_config:
              max_recursion_depth: 1
        - kind: RaytracingPipelineConfig1
          name: noBoxes
          content:
            pipeline_config1:
              max_recursion_depth: 2
              flags: [SkipProceduralPrimitives]
        - kind: HitGroup
          name: solid
          content:
            hit_group:
              geometry: Triangle
              any_hit: ''
              closest_hit: blocked
              intersection: ''
        - kind: HitGroup
          name: boxes
          content:
            hit_group:
              geometry: ProceduralPrimitive
              any_hit: ''
              closest_hit: blocked
              intersection: touchBox
        - kind: SubobjectToExportsAssociation
          name: uses
          content:
            association:
              subobject: perObject
              exports:
                - name: solid
                - name: boxes
  - tag: VERS
    content:
      major_version: 1
      minor_version: 10
      flags: []
      commit_count: 0
      strings:
        - '00000000'
        - '1.9.0.0'
  - tag: SRCI
    content:
      sections:
        - kind: Names
          content:
            names:
              files:
                - content_size: 138
                  name: debug_slim_pdb.hlsl
        - kind: Contents
          content:
            contents:
              compression: Zlib
              files:
                - text: |
                    // dxc -T ps_6_5 -E main -Zs -Fd debug_slim_pdb.pdb -D GREY=0.25
                    float4 main(float a : FADE) : SV_Target { return float4(GREY.xxx, a); }
        - kind: Arguments
          content:
            arguments:
              arguments:
                - name: E
                  value: main
                - name: T
                  value: ps_6_5
                - name: Zs
                  value: ''
                - name: Fd
                  value: debug_slim_pdb.pdb
                - name: D
                  value: 'GREY=0.25'
                - name: Fo
                  value: debug_slim_pdb.dxil
                - name: D
                  value: 'GREY=0.25'
      layout:
        streams:
          - |
            7801258e c10a8240 00443bfb 15735468 d788ec50 74085cbb 97047559 d6761341
            4d765758 887ea02f f0735d75 6098b9bc 6186d5a2 bf771c43 ba17488e cef03d4f
            40181a51 b5204f03 92494855 f4253775 d5f04e16 d41b24c5 e5ca1ea7 0ddd26c1
            bbfe08bb 9b9970ee 1038203b a72cf279 bbf35ce8 52597ca1 95ed758b 0508a705
            ea9c5b43 4447fc02 ff650457 b82b19
  - tag: ILDN
    content:
      name: debug_slim_pdb.pdb
  - tag: HASH
    content:
      flags: []
      digest: '95de4184691310e8c45fb842fe9730eb'
file_order: [1, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
slack: '0000cc'
trailing: ee
