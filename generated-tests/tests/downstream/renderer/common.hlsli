// Each shader declares `Params` before it includes this.
static const float PI = 3.14159265;
static const int2 STEP = int2(1, -1);
enum class Side : uint { Left, Right };
struct Handle { uint index; };
struct Wrapper { Params params; Handle handle; };
StructuredBuffer<Wrapper> wrappers;
