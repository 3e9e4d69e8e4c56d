// Calls the methods of Direct3D's interfaces that walk.cpp does not. `.ci/c` runs it under a leak checker.
#include <dxschema_d3d12.hpp>

#include "expect.h"

template <typename Interface>
static Interface* reflect(const char* path, REFIID iid) {
    size_t size;
    char* bytes = read_file(path, &size);
    void* made = nullptr;
    EXPECT(dxschema::CreateReflection(bytes, size, iid, &made) == S_OK);
    memset(bytes, 0, size);
    return static_cast<Interface*>(made);
}

static ID3D12ShaderReflection* shader(const char* path) {
    return reflect<ID3D12ShaderReflection>(path, dxschema::shader_reflection_id);
}

static ID3D12LibraryReflection* library(const char* path) {
    return reflect<ID3D12LibraryReflection>(path, dxschema::library_reflection_id);
}

static void finds_by_name(const char* path) {
    ID3D12ShaderReflection* lit = shader(path);
    D3D12_SHADER_INPUT_BIND_DESC binding;
    D3D12_SHADER_VARIABLE_DESC variable;
    D3D12_SHADER_BUFFER_DESC buffer;
    D3D12_SHADER_TYPE_DESC type;
    EXPECT(lit->GetResourceBindingDescByName("Object", &binding) == S_OK && binding.BindPoint == 1);
    EXPECT(lit->GetVariableByName("sun")->GetDesc(&variable) == S_OK && variable.StartOffset == 80);
    EXPECT(lit->GetVariableByName("sun")->GetBuffer() == lit->GetConstantBufferByName("Frame"));
    ID3D12ShaderReflectionType* sun = lit->GetConstantBufferByName("Frame")->GetVariableByName("sun")->GetType();
    EXPECT(sun->GetMemberTypeByName("colour")->GetDesc(&type) == S_OK && type.Offset == 16);
    EXPECT(sun->GetMemberTypeByName("colour")->IsEqual(sun->GetMemberTypeByName("direction")) == S_OK);
    EXPECT(sun->IsEqual(lit->GetVariableByName("camera")->GetType()) == S_FALSE && sun->IsOfType(sun) == S_OK);
    EXPECT(!sun->GetBaseClass() && !sun->GetNumInterfaces() && sun->ImplementsInterface(sun) == S_FALSE);

    // What is not there can still be asked.
    EXPECT(FAILED(lit->GetResourceBindingDescByName("absent", &binding)));
    EXPECT(lit->GetResourceBindingDesc(99, &binding) == E_INVALIDARG);
    EXPECT(lit->GetVariableByName(nullptr)->GetBuffer()->GetDesc(&buffer) == E_FAIL);
    EXPECT(lit->GetConstantBufferByIndex(99)->GetVariableByIndex(0)->GetType()->GetSubType()->GetDesc(&type) == E_FAIL);
    EXPECT(FAILED(lit->GetDesc(nullptr)) && FAILED(lit->GetInputParameterDesc(0, nullptr)));
    EXPECT(lit->Release() == 0);
}

static void compares_types_across_compilers() {
    ID3D12ShaderReflection *dxc = shader("dxc/pipelines/lit_vs.dxil"), *fxc = shader("fxc/lit_vs.dxbc");
    EXPECT(dxc->GetVariableByName("sun")->GetType()->IsEqual(fxc->GetVariableByName("sun")->GetType()) == S_OK);
    dxc->Release();
    fxc->Release();
}

static bool needs_level(const char* path, D3D_FEATURE_LEVEL expected) {
    ID3D12ShaderReflection* it = shader(path);
    D3D_FEATURE_LEVEL level;
    return it->GetMinFeatureLevel(&level) == S_OK && it->Release() == 0 && level == expected;
}

static void counts_references() {
    ID3D12ShaderReflection* blur = shader("dxc/pipelines/blur_cs.dxil");
    void* other = blur;
    EXPECT(blur->QueryInterface(dxschema::library_reflection_id, &other) == E_NOINTERFACE && !other);
    EXPECT(blur->QueryInterface(dxschema::detail::unknown_id, &other) == S_OK && other == blur);
    EXPECT(blur->Release() == 1 && blur->GetThreadGroupSize(nullptr, nullptr, nullptr) == 64 && blur->Release() == 0);
}

static void describes_the_functions_of_fxc() {
    ID3D12LibraryReflection* functions = library("fxc/lib_functions.dxbc");
    D3D12_LIBRARY_DESC whole;
    D3D12_FUNCTION_DESC function;
    D3D12_PARAMETER_DESC parameter;
    EXPECT(functions->GetDesc(&whole) == S_OK && whole.FunctionCount == 2 && strstr(whole.Creator, "Microsoft"));
    ID3D12FunctionReflection* first = functions->GetFunctionByIndex(0);
    EXPECT(first->GetDesc(&function) == S_OK && function.HasReturn && function.FunctionParameterCount > 0);
    EXPECT(first->GetFunctionParameter(D3D_RETURN_PARAMETER_INDEX)->GetDesc(&parameter) == S_OK);
    EXPECT(SAME(parameter.Name, function.Name) && parameter.Flags == D3D_PF_OUT);
    EXPECT(first->GetFunctionParameter(function.FunctionParameterCount)->GetDesc(&parameter) == E_FAIL);
    EXPECT(functions->GetFunctionByIndex(-1)->GetDesc(&function) == E_FAIL);
    EXPECT(functions->GetFunctionByIndex(2)->GetVariableByName("any")->GetInterfaceSlot(0) == UINT32_MAX);
    functions->Release();
}

static void refuses() {
    size_t size;
    const char* bytes = read_file("dxc/pipelines/blur_cs.dxil", &size);
    void* made = &size;
    EXPECT(dxschema::CreateReflection(bytes, size, dxschema::library_reflection_id, &made) == E_NOINTERFACE && !made);
    EXPECT(dxschema::CreateReflection(bytes, size - 1, dxschema::shader_reflection_id, &made) == E_INVALIDARG);
    EXPECT(dxschema::CreateReflection(nullptr, size, dxschema::shader_reflection_id, &made) == E_INVALIDARG);
    EXPECT(dxschema::CreateReflection(bytes, size, dxschema::shader_reflection_id, nullptr) == E_POINTER);
}

int main() {
    finds_by_name("dxc/pipelines/lit_vs.dxil");
    finds_by_name("fxc/lit_vs.dxbc");
    compares_types_across_compilers();
    EXPECT(needs_level("dxc/pipelines/blur_cs.dxil", D3D_FEATURE_LEVEL_12_0));
    EXPECT(needs_level("fxc/blur_cs.dxbc", D3D_FEATURE_LEVEL_11_0));
    EXPECT(needs_level("fxc/ps_level9_debug.dxbc", D3D_FEATURE_LEVEL_9_3));
    counts_references();
    describes_the_functions_of_fxc();
    refuses();
}
