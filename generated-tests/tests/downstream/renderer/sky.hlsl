struct Params { float3 sun; };
static const uint TAPS = 9;
#include "common.hlsli"
cbuffer Sky { Params params; row_major float4x4 view; float3 tints[2]; };
