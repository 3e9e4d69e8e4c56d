// Names that mean something else in Rust.
struct Option { float self, type, _, fn; };
struct Self { Option Some; uint aB : 3; uint : 2; int a_b : 4; };
struct Base { float a; };
struct Binding : Base { float base; Self crate[2]; float empty[0]; };
cbuffer dxschema : register(b0) { Binding super; float4 u32; };
StructuredBuffer<Binding> BINDINGS : register(t0);
StructuredBuffer<Option> binding : register(t1);
Texture2D Binding_, Some;
[numthreads(1, 1, 1)] void main() {}
[numthreads(2, 1, 1)] void MAIN() {}
