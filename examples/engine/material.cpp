// material SHADER NAME: says where a constant lies, as an engine does before it fills a material's buffer.
#include <dxschema_d3d12.hpp>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <vector>

static bool locate(const std::vector<char>& bytes, const char* name) {
    ID3D12ShaderReflection* shader = nullptr;
    const GUID& iid = dxschema::shader_reflection_id;
    if (FAILED(dxschema::CreateReflection(bytes.data(), bytes.size(), iid, (void**)&shader))) return false;

    ID3D12ShaderReflectionVariable* constant = shader->GetVariableByName(name);
    D3D12_SHADER_VARIABLE_DESC place;
    D3D12_SHADER_BUFFER_DESC buffer;
    const bool found = SUCCEEDED(constant->GetDesc(&place)) && SUCCEEDED(constant->GetBuffer()->GetDesc(&buffer));
    if (found) std::printf("%s: %u bytes at %u of %s\n", name, place.Size, place.StartOffset, buffer.Name);
    shader->Release();
    return found;
}

int main(int count, char** arguments) {
    if (count != 3) {
        std::fputs("usage: material SHADER NAME\n", stderr);
        return 2;
    }
    std::ifstream file(arguments[1], std::ios::binary);
    if (locate({std::istreambuf_iterator<char>(file), {}}, arguments[2])) return 0;
    std::fprintf(stderr, "%s is no shader with a constant %s\n", arguments[1], arguments[2]);
    return 1;
}
