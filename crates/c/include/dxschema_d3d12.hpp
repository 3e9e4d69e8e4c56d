// Direct3D 12's reflection interfaces over dxschema, for the output of DXC and of FXC.
//
//     ID3D12ShaderReflection* reflection = nullptr;
//     HRESULT result = dxschema::CreateReflection(bytes, size, dxschema::shader_reflection_id, (void**)&reflection);
//
// The answers are those of Microsoft's libraries. It needs C++11, throws nothing, and uses the d3d12shader.h that you
// include before it, or else the one on your include path. Any number of threads can use one reflection.
#ifndef DXSCHEMA_D3D12_HPP
#define DXSCHEMA_D3D12_HPP

#ifndef __D3D12SHADER_H__
#ifndef _WIN32
#include <wsl/winadapter.h>
#endif
#include <d3d12shader.h>
#endif

#include <atomic>
#include <cstring>
#include <memory>
#include <new>

#include "dxschema.h"

namespace dxschema {

// Frees whatever the library made, as in `std::unique_ptr<dxschema_shader, dxschema::Free>`.
struct Free {
    void operator()(const void* owned) const noexcept { dxschema_free(owned); }
};

// IID_ID3D12ShaderReflection and IID_ID3D12LibraryReflection, which DirectX-Headers declares but has no library for.
constexpr GUID shader_reflection_id = {
    0x5a58797d, 0xa72c, 0x478d, {0x8b, 0xa2, 0xef, 0xc6, 0xb0, 0xef, 0xe8, 0x8e}};
constexpr GUID library_reflection_id = {
    0x8e349d19, 0x54db, 0x4a56, {0x9d, 0xc9, 0x11, 0x9d, 0x87, 0xbd, 0xb8, 0x04}};

namespace detail {

constexpr GUID unknown_id = {0x00000000, 0x0000, 0x0000, {0xc0, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x46}};
constexpr HRESULT not_found = static_cast<HRESULT>(0x80070490);

inline bool same(const GUID& left, const GUID& right) noexcept { return std::memcmp(&left, &right, sizeof left) == 0; }

inline bool same(const char* left, const char* right) noexcept { return left && right && std::strcmp(left, right) == 0; }

inline bool answers_to(REFIID iid, bool is_library) noexcept {
    return same(iid, unknown_id) || same(iid, is_library ? library_reflection_id : shader_reflection_id);
}

// What stands for something that is not there. As in Direct3D, calls on it fail and can be chained.
template <typename Interface>
Interface* missing() noexcept {
    static Interface object;
    return &object;
}

// Stores a number in a field of any of Direct3D's enums.
template <typename Field>
void set(Field& field, uint32_t value) noexcept {
    static_assert(sizeof field == sizeof value, "Direct3D's enums have 32 bits");
    std::memcpy(&field, &value, sizeof value);
}

template <typename Item>
bool allocate(std::unique_ptr<Item[]>& items, size_t count) noexcept {
    items.reset(count ? new (std::nothrow) Item[count] : nullptr);
    return items || !count;
}

class Type final : public ID3D12ShaderReflectionType {
public:
    const dxschema_d3d12_type* own = nullptr;
    Type* all = nullptr;
    bool is_dxil = false;

    HRESULT STDMETHODCALLTYPE GetDesc(D3D12_SHADER_TYPE_DESC* desc) noexcept override {
        if (!own) return E_FAIL;
        if (!desc) return E_POINTER;
        set(desc->Class, own->variable_class);
        set(desc->Type, own->variable_type);
        desc->Rows = own->rows;
        desc->Columns = own->columns;
        desc->Elements = own->elements;
        desc->Members = static_cast<UINT>(own->member_count);
        desc->Offset = own->offset;
        desc->Name = own->name;
        return S_OK;
    }

    ID3D12ShaderReflectionType* STDMETHODCALLTYPE GetMemberTypeByIndex(UINT index) noexcept override {
        return own && index < own->member_count ? &member(index) : missing<Type>();
    }

    ID3D12ShaderReflectionType* STDMETHODCALLTYPE GetMemberTypeByName(LPCSTR name) noexcept override {
        for (size_t at = 0; own && at < own->member_count; at++)
            if (same(member(at).own->member_name, name)) return &member(at);
        return is_dxil ? nullptr : missing<Type>();
    }

    LPCSTR STDMETHODCALLTYPE GetMemberTypeName(UINT index) noexcept override {
        if (!own) return "$Invalid";
        return index < own->member_count ? member(index).own->member_name : nullptr;
    }

    HRESULT STDMETHODCALLTYPE IsEqual(ID3D12ShaderReflectionType* other) noexcept override {
        if (!own || !other) return E_FAIL;
        return equals(other) ? S_OK : S_FALSE;
    }

    ID3D12ShaderReflectionType* STDMETHODCALLTYPE GetSubType() noexcept override {
        return own ? at(own->sub_type) : this;
    }

    ID3D12ShaderReflectionType* STDMETHODCALLTYPE GetBaseClass() noexcept override {
        return own ? at(own->base_class) : this;
    }

    UINT STDMETHODCALLTYPE GetNumInterfaces() noexcept override {
        return own ? static_cast<UINT>(own->interface_count) : 0;
    }

    ID3D12ShaderReflectionType* STDMETHODCALLTYPE GetInterfaceByIndex(UINT index) noexcept override {
        if (own && index < own->interface_count) return at(own->first_interface + index);
        return is_dxil ? nullptr : missing<Type>();
    }

    HRESULT STDMETHODCALLTYPE IsOfType(ID3D12ShaderReflectionType* other) noexcept override {
        if (!own || !other) return E_FAIL;
        for (Type* type = this; type; type = at(type->own->base_class))
            if (type->equals(other)) return S_OK;
        return S_FALSE;
    }

    HRESULT STDMETHODCALLTYPE ImplementsInterface(ID3D12ShaderReflectionType* other) noexcept override {
        if (!own || !other) return E_FAIL;
        for (Type* type = this; type; type = at(type->own->base_class))
            for (size_t index = 0; index < type->own->interface_count; index++)
                if (at(type->own->first_interface + index)->equals(other)) return S_OK;
        return S_FALSE;
    }

private:
    Type* at(size_t place) const noexcept { return place == SIZE_MAX ? nullptr : all + place; }

    Type& member(size_t index) const noexcept { return all[own->first_member + index]; }

    // `other` may come from another shader or another library, so it is only asked through its interface.
    bool equals(ID3D12ShaderReflectionType* other) noexcept {
        D3D12_SHADER_TYPE_DESC left = {}, right = {};
        if (other == this) return true;
        if (GetDesc(&left) != S_OK || other->GetDesc(&right) != S_OK) return false;
        if (std::memcmp(&left.Class, &right.Class, sizeof left.Class) != 0 ||
            std::memcmp(&left.Type, &right.Type, sizeof left.Type) != 0 || left.Rows != right.Rows ||
            left.Columns != right.Columns || left.Elements != right.Elements || left.Members != right.Members ||
            !(left.Name == right.Name || same(left.Name, right.Name)))
            return false;
        for (UINT index = 0; index < left.Members; index++) {
            ID3D12ShaderReflectionType* inner = other->GetMemberTypeByIndex(index);
            if (inner->GetDesc(&right) != S_OK || right.Offset != member(index).own->offset ||
                !same(member(index).own->member_name, other->GetMemberTypeName(index)) || !member(index).equals(inner))
                return false;
        }
        return true;
    }
};

class Variable final : public ID3D12ShaderReflectionVariable {
public:
    const dxschema_d3d12_variable* own = nullptr;
    Type* type = nullptr;
    ID3D12ShaderReflectionConstantBuffer* buffer = nullptr;

    HRESULT STDMETHODCALLTYPE GetDesc(D3D12_SHADER_VARIABLE_DESC* desc) noexcept override {
        if (!own) return E_FAIL;
        if (!desc) return E_POINTER;
        desc->Name = own->name;
        desc->StartOffset = own->start_offset;
        desc->Size = own->size;
        desc->uFlags = own->flags;
        desc->DefaultValue = const_cast<uint8_t*>(own->default_value);
        desc->StartTexture = own->start_texture;
        desc->TextureSize = own->texture_size;
        desc->StartSampler = own->start_sampler;
        desc->SamplerSize = own->sampler_size;
        return S_OK;
    }

    ID3D12ShaderReflectionType* STDMETHODCALLTYPE GetType() noexcept override { return own ? type : missing<Type>(); }

    inline ID3D12ShaderReflectionConstantBuffer* STDMETHODCALLTYPE GetBuffer() noexcept override;

    UINT STDMETHODCALLTYPE GetInterfaceSlot(UINT index) noexcept override {
        const bool has_slot = own && (own->flags & D3D_SVF_INTERFACE_POINTER) && index < own->size;
        return has_slot ? own->start_offset + index : UINT32_MAX;
    }
};

class Buffer final : public ID3D12ShaderReflectionConstantBuffer {
public:
    const dxschema_d3d12_buffer* own = nullptr;
    std::unique_ptr<Variable[]> variables;

    HRESULT STDMETHODCALLTYPE GetDesc(D3D12_SHADER_BUFFER_DESC* desc) noexcept override {
        if (!own) return E_FAIL;
        if (!desc) return E_POINTER;
        desc->Name = own->name;
        set(desc->Type, own->buffer_type);
        desc->Variables = static_cast<UINT>(own->variable_count);
        desc->Size = own->size;
        desc->uFlags = own->flags;
        return S_OK;
    }

    ID3D12ShaderReflectionVariable* STDMETHODCALLTYPE GetVariableByIndex(UINT index) noexcept override {
        return own && index < own->variable_count ? &variables[index] : missing<Variable>();
    }

    ID3D12ShaderReflectionVariable* STDMETHODCALLTYPE GetVariableByName(LPCSTR name) noexcept override {
        Variable* found = find(name);
        return found ? found : missing<Variable>();
    }

    Variable* find(LPCSTR name) const noexcept {
        for (size_t at = 0; own && at < own->variable_count; at++)
            if (same(own->variables[at]->name, name)) return &variables[at];
        return nullptr;
    }
};

ID3D12ShaderReflectionConstantBuffer* STDMETHODCALLTYPE Variable::GetBuffer() noexcept {
    return own ? buffer : missing<Buffer>();
}

// A description, with an object for each of its buffers, variables and types.
struct Objects {
    std::unique_ptr<dxschema_d3d12_description, Free> description;
    std::unique_ptr<Type[]> types;
    std::unique_ptr<Buffer[]> buffers;

    bool create() noexcept {
        if (!allocate(types, description->type_count) || !allocate(buffers, description->buffer_count)) return false;
        for (size_t at = 0; at < description->type_count; at++) {
            types[at].own = description->types[at];
            types[at].all = types.get();
            types[at].is_dxil = description->is_dxil;
        }
        for (size_t at = 0; at < description->buffer_count; at++) {
            Buffer& buffer = buffers[at];
            buffer.own = description->buffers[at];
            if (!allocate(buffer.variables, buffer.own->variable_count)) return false;
            for (size_t index = 0; index < buffer.own->variable_count; index++) {
                Variable& variable = buffer.variables[index];
                variable.own = buffer.own->variables[index];
                variable.type = &types[variable.own->variable_type];
                variable.buffer = &buffer;
            }
        }
        return true;
    }
};

// The methods that a shader and a function have in common.
template <typename Interface>
class Program : public Interface {
public:
    const dxschema_d3d12_program* own = nullptr;
    const Objects* objects = nullptr;

    ID3D12ShaderReflectionConstantBuffer* STDMETHODCALLTYPE GetConstantBufferByIndex(UINT index) noexcept override {
        return own && index < own->buffer_count ? &objects->buffers[own->buffers[index]] : missing<Buffer>();
    }

    ID3D12ShaderReflectionConstantBuffer* STDMETHODCALLTYPE GetConstantBufferByName(LPCSTR name) noexcept override {
        for (size_t at = 0; at < visible_buffers(); at++)
            if (same(visible_buffer(at).own->name, name)) return &visible_buffer(at);
        return missing<Buffer>();
    }

    ID3D12ShaderReflectionVariable* STDMETHODCALLTYPE GetVariableByName(LPCSTR name) noexcept override {
        for (size_t at = 0; at < visible_buffers(); at++)
            if (Variable* found = visible_buffer(at).find(name)) return found;
        return missing<Variable>();
    }

    HRESULT STDMETHODCALLTYPE GetResourceBindingDesc(UINT index, D3D12_SHADER_INPUT_BIND_DESC* desc) noexcept override {
        if (!own) return E_FAIL;
        return index < own->binding_count ? describe(own->bindings[index], desc) : E_INVALIDARG;
    }

    HRESULT STDMETHODCALLTYPE GetResourceBindingDescByName(LPCSTR name,
                                                           D3D12_SHADER_INPUT_BIND_DESC* desc) noexcept override {
        if (!own) return E_FAIL;
        for (size_t at = 0; at < (is_dxil() ? objects->description->binding_count : own->binding_count); at++) {
            const size_t place = is_dxil() ? at : own->bindings[at];
            if (same(objects->description->bindings[place]->name, name)) return describe(place, desc);
        }
        return name && is_dxil() ? not_found : E_INVALIDARG;
    }

protected:
    ~Program() = default;

    // The fields that both descriptions have.
    template <typename Desc>
    HRESULT start(Desc* desc) const noexcept {
        if (!own) return E_FAIL;
        if (!desc) return E_POINTER;
        const dxschema_d3d12_statistics& counts = *own->statistics;
        *desc = Desc();
        desc->Version = own->version;
        desc->Creator = own->creator;
        desc->Flags = own->flags;
        desc->ConstantBuffers = static_cast<UINT>(own->buffer_count);
        desc->BoundResources = static_cast<UINT>(own->binding_count);
        desc->InstructionCount = counts.instructions;
        desc->TempRegisterCount = counts.temp_registers;
        desc->TempArrayCount = counts.temp_arrays;
        desc->DefCount = counts.defines;
        desc->DclCount = counts.declarations;
        desc->TextureNormalInstructions = counts.texture_samples;
        desc->TextureLoadInstructions = counts.texture_loads;
        desc->TextureCompInstructions = counts.texture_comparisons;
        desc->TextureBiasInstructions = counts.texture_biases;
        desc->TextureGradientInstructions = counts.texture_gradients;
        desc->FloatInstructionCount = counts.float_instructions;
        desc->IntInstructionCount = counts.int_instructions;
        desc->UintInstructionCount = counts.uint_instructions;
        desc->StaticFlowControlCount = counts.static_flow_control;
        desc->DynamicFlowControlCount = counts.dynamic_flow_control;
        desc->MacroInstructionCount = counts.macro_instructions;
        desc->ArrayInstructionCount = counts.array_instructions;
        return S_OK;
    }

private:
    // By name, DXC finds whatever is in the library, and FXC only what the function has.
    bool is_dxil() const noexcept { return objects->description->is_dxil; }

    size_t visible_buffers() const noexcept {
        return !own ? 0 : is_dxil() ? objects->description->buffer_count : own->buffer_count;
    }

    Buffer& visible_buffer(size_t at) const noexcept { return objects->buffers[is_dxil() ? at : own->buffers[at]]; }

    HRESULT describe(size_t place, D3D12_SHADER_INPUT_BIND_DESC* desc) const noexcept {
        if (!desc) return E_INVALIDARG;
        const dxschema_d3d12_binding& binding = *objects->description->bindings[place];
        desc->Name = binding.name;
        set(desc->Type, binding.input_type);
        desc->BindPoint = binding.bind_point;
        desc->BindCount = binding.bind_count;
        desc->uFlags = binding.flags;
        set(desc->ReturnType, binding.return_type);
        set(desc->Dimension, binding.dimension);
        desc->NumSamples = binding.samples;
        desc->Space = binding.space;
        desc->uID = binding.id;
        return S_OK;
    }
};

// `IUnknown`, for the object that owns all others.
template <typename Self, typename Base>
class Counted : public Base {
public:
    Objects owned;

    HRESULT STDMETHODCALLTYPE QueryInterface(REFIID iid, void** object) noexcept override {
        if (!object) return E_POINTER;
        *object = nullptr;
        if (!answers_to(iid, owned.description->is_library)) return E_NOINTERFACE;
        AddRef();
        *object = static_cast<IUnknown*>(this);
        return S_OK;
    }

    ULONG STDMETHODCALLTYPE AddRef() noexcept override { return ++references; }

    ULONG STDMETHODCALLTYPE Release() noexcept override {
        const ULONG left = --references;
        if (left == 0) delete static_cast<Self*>(this);
        return left;
    }

protected:
    ~Counted() = default;

private:
    std::atomic<ULONG> references{1};
};

class Shader final : public Counted<Shader, Program<ID3D12ShaderReflection>> {
public:
    bool create() noexcept {
        own = owned.description->programs[0];
        objects = &owned;
        return true;
    }

    HRESULT STDMETHODCALLTYPE GetDesc(D3D12_SHADER_DESC* desc) noexcept override {
        const HRESULT result = start(desc);
        if (result != S_OK) return result;
        const dxschema_d3d12_statistics& counts = *own->statistics;
        desc->InputParameters = static_cast<UINT>(own->input_count);
        desc->OutputParameters = static_cast<UINT>(own->output_count);
        desc->PatchConstantParameters = static_cast<UINT>(own->patch_constant_count);
        desc->CutInstructionCount = counts.cut_instructions;
        desc->EmitInstructionCount = counts.emit_instructions;
        set(desc->GSOutputTopology, counts.output_topology);
        desc->GSMaxOutputVertexCount = counts.max_vertex_count;
        set(desc->InputPrimitive, counts.input_primitive);
        desc->cGSInstanceCount = counts.geometry_instances;
        desc->cControlPoints = counts.control_points;
        set(desc->HSOutputPrimitive, counts.output_primitive);
        set(desc->HSPartitioning, counts.partitioning);
        set(desc->TessellatorDomain, counts.domain);
        desc->cBarrierInstructions = counts.barriers;
        desc->cInterlockedInstructions = counts.atomics;
        desc->cTextureStoreInstructions = counts.texture_stores;
        return S_OK;
    }

    HRESULT STDMETHODCALLTYPE GetInputParameterDesc(UINT index, D3D12_SIGNATURE_PARAMETER_DESC* desc) noexcept override {
        return index < own->input_count ? describe(*own->inputs[index], desc) : E_INVALIDARG;
    }

    HRESULT STDMETHODCALLTYPE GetOutputParameterDesc(UINT index, D3D12_SIGNATURE_PARAMETER_DESC* desc) noexcept override {
        return index < own->output_count ? describe(*own->outputs[index], desc) : E_INVALIDARG;
    }

    HRESULT STDMETHODCALLTYPE GetPatchConstantParameterDesc(UINT index,
                                                            D3D12_SIGNATURE_PARAMETER_DESC* desc) noexcept override {
        return index < own->patch_constant_count ? describe(*own->patch_constants[index], desc) : E_INVALIDARG;
    }

    UINT STDMETHODCALLTYPE GetMovInstructionCount() noexcept override { return own->statistics->moves; }

    UINT STDMETHODCALLTYPE GetMovcInstructionCount() noexcept override { return own->statistics->conditional_moves; }

    UINT STDMETHODCALLTYPE GetConversionInstructionCount() noexcept override { return own->statistics->conversions; }

    UINT STDMETHODCALLTYPE GetBitwiseInstructionCount() noexcept override {
        return own->statistics->bitwise_instructions;
    }

    D3D_PRIMITIVE STDMETHODCALLTYPE GetGSInputPrimitive() noexcept override {
        D3D_PRIMITIVE primitive = D3D_PRIMITIVE_UNDEFINED;
        if (D3D12_SHVER_GET_TYPE(own->version) == D3D12_SHVER_GEOMETRY_SHADER || !owned.description->is_dxil)
            set(primitive, own->statistics->input_primitive);
        return primitive;
    }

    BOOL STDMETHODCALLTYPE IsSampleFrequencyShader() noexcept override { return own->statistics->sample_frequency != 0; }

    UINT STDMETHODCALLTYPE GetNumInterfaceSlots() noexcept override { return own->interface_slots; }

    HRESULT STDMETHODCALLTYPE GetMinFeatureLevel(D3D_FEATURE_LEVEL* level) noexcept override {
        if (!level) return E_POINTER;
        set(*level, own->min_feature_level);
        return S_OK;
    }

    UINT STDMETHODCALLTYPE GetThreadGroupSize(UINT* x, UINT* y, UINT* z) noexcept override {
        if (x) *x = own->thread_group[0];
        if (y) *y = own->thread_group[1];
        if (z) *z = own->thread_group[2];
        return own->thread_group[0] * own->thread_group[1] * own->thread_group[2];
    }

    UINT64 STDMETHODCALLTYPE GetRequiresFlags() noexcept override { return own->required_features; }

private:
    static HRESULT describe(const dxschema_d3d12_signature_parameter& row, D3D12_SIGNATURE_PARAMETER_DESC* desc) noexcept {
        if (!desc) return E_INVALIDARG;
        desc->SemanticName = row.semantic_name;
        desc->SemanticIndex = row.semantic_index;
        desc->Register = row.register_index;
        set(desc->SystemValueType, row.system_value);
        set(desc->ComponentType, row.component_type);
        desc->Mask = row.mask;
        desc->ReadWriteMask = row.read_write_mask;
        desc->Stream = row.stream;
        set(desc->MinPrecision, row.min_precision);
        return S_OK;
    }
};

class Parameter final : public ID3D12FunctionParameterReflection {
public:
    const dxschema_d3d12_parameter* own = nullptr;

    HRESULT STDMETHODCALLTYPE GetDesc(D3D12_PARAMETER_DESC* desc) noexcept override {
        if (!own) return E_FAIL;
        if (!desc) return E_POINTER;
        desc->Name = own->name;
        desc->SemanticName = own->semantic_name;
        set(desc->Type, own->variable_type);
        set(desc->Class, own->variable_class);
        desc->Rows = own->rows;
        desc->Columns = own->columns;
        set(desc->InterpolationMode, own->interpolation);
        set(desc->Flags, own->flags);
        desc->FirstInRegister = own->first_in_register;
        desc->FirstInComponent = own->first_in_component;
        desc->FirstOutRegister = own->first_out_register;
        desc->FirstOutComponent = own->first_out_component;
        return S_OK;
    }
};

class Function final : public Program<ID3D12FunctionReflection> {
public:
    // The result comes first.
    std::unique_ptr<Parameter[]> parameters;

    HRESULT STDMETHODCALLTYPE GetDesc(D3D12_FUNCTION_DESC* desc) noexcept override {
        const HRESULT result = start(desc);
        if (result != S_OK) return result;
        desc->MovInstructionCount = own->statistics->moves;
        desc->MovcInstructionCount = own->statistics->conditional_moves;
        desc->ConversionInstructionCount = own->statistics->conversions;
        desc->BitwiseInstructionCount = own->statistics->bitwise_instructions;
        set(desc->MinFeatureLevel, own->min_feature_level);
        desc->RequiredFeatureFlags = own->required_features;
        desc->Name = own->name;
        desc->FunctionParameterCount = own->parameter_count ? static_cast<INT>(own->parameter_count - 1) : 0;
        desc->HasReturn = own->parameter_count && own->parameters[0]->variable_type != D3D_SVT_VOID;
        desc->Has10Level9VertexShader = own->has_level_9_vertex_shader;
        desc->Has10Level9PixelShader = own->has_level_9_pixel_shader;
        return S_OK;
    }

    ID3D12FunctionParameterReflection* STDMETHODCALLTYPE GetFunctionParameter(INT index) noexcept override {
        const size_t place = static_cast<size_t>(index) + 1;
        const bool exists = own && index >= D3D_RETURN_PARAMETER_INDEX && place < own->parameter_count;
        return exists ? &parameters[place] : missing<Parameter>();
    }
};

class Library final : public Counted<Library, ID3D12LibraryReflection> {
public:
    bool create() noexcept {
        if (!allocate(functions, owned.description->program_count)) return false;
        for (size_t at = 0; at < owned.description->program_count; at++) {
            Function& function = functions[at];
            function.own = owned.description->programs[at];
            function.objects = &owned;
            if (!allocate(function.parameters, function.own->parameter_count)) return false;
            for (size_t index = 0; index < function.own->parameter_count; index++)
                function.parameters[index].own = function.own->parameters[index];
        }
        return true;
    }

    HRESULT STDMETHODCALLTYPE GetDesc(D3D12_LIBRARY_DESC* desc) noexcept override {
        if (!desc) return E_POINTER;
        desc->Creator = owned.description->creator;
        desc->Flags = owned.description->flags;
        desc->FunctionCount = static_cast<UINT>(owned.description->program_count);
        return S_OK;
    }

    ID3D12FunctionReflection* STDMETHODCALLTYPE GetFunctionByIndex(INT index) noexcept override {
        const size_t place = static_cast<size_t>(index);
        return index >= 0 && place < owned.description->program_count ? &functions[place] : missing<Function>();
    }

private:
    std::unique_ptr<Function[]> functions;
};

template <typename Reflection>
HRESULT create(std::unique_ptr<dxschema_d3d12_description, Free> description, REFIID iid, void** object) noexcept {
    Reflection* made = new (std::nothrow) Reflection;
    if (!made) return E_OUTOFMEMORY;
    made->owned.description = std::move(description);
    const HRESULT result = made->owned.create() && made->create() ? made->QueryInterface(iid, object) : E_OUTOFMEMORY;
    made->Release();
    return result;
}

inline bool failed(dxschema_error* error) noexcept { return std::unique_ptr<dxschema_error, Free>(error) != nullptr; }

}  // namespace detail

// Takes the place of `D3DReflect`, `D3DReflectLibrary` and `IDxcUtils::CreateReflection`. The bytes are not kept.
//
// It gives `ID3D12LibraryReflection` for a library and `ID3D12ShaderReflection` for any other shader, and fails with
// `E_NOINTERFACE` if you ask for the other. Bytes that cannot be reflected give `E_INVALIDARG`;
// `dxschema_shader_parse` and `dxschema_shader_describe` say why.
inline HRESULT STDMETHODCALLTYPE CreateReflection(const void* data, SIZE_T size, REFIID iid, void** reflection) noexcept {
    if (!reflection) return E_POINTER;
    *reflection = nullptr;
    dxschema_shader* parsed = nullptr;
    if (detail::failed(dxschema_shader_parse(data, size, &parsed))) return E_INVALIDARG;
    const std::unique_ptr<dxschema_shader, Free> shader(parsed);
    if (!detail::answers_to(iid, dxschema_shader_is_library(parsed))) return E_NOINTERFACE;

    dxschema_d3d12_description* described = nullptr;
    if (detail::failed(dxschema_shader_describe(parsed, &described))) return E_INVALIDARG;
    std::unique_ptr<dxschema_d3d12_description, Free> description(described);
    return described->is_library ? detail::create<detail::Library>(std::move(description), iid, reflection)
                                 : detail::create<detail::Shader>(std::move(description), iid, reflection);
}

}  // namespace dxschema

#endif
