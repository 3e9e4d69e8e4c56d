struct Params { float radius; };
static const uint TAPS = 5;
#include "common.hlsli"
