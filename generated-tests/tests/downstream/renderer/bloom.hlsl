#include "blur.hlsl"
