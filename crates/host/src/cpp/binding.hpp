#ifndef DXSCHEMA_BINDING
#define DXSCHEMA_BINDING
namespace dxschema {

// Numbered like D3D12_DESCRIPTOR_RANGE_TYPE and, but for the last two, D3D12_ROOT_PARAMETER_TYPE.
enum class Class : std::uint32_t { SRV, UAV, CBV, Sampler };
enum class Parameter : std::uint32_t { DescriptorTable, Constants, CBV, SRV, UAV, StaticSampler, Absent };

// A number that a binding lacks. As a count, it is unbounded.
inline constexpr std::uint32_t Absent = 0xffffffff;

struct Binding {
    const char* name = "";
    Class register_class = Class::SRV;
    std::uint32_t first_register = Absent, space = Absent, count = Absent;
    std::uint32_t size = 0, stride = 0;
    bool has_counter = false;
    Parameter parameter_kind = Parameter::Absent;
    std::uint32_t parameter = Absent, table_offset = Absent;
};

template <std::size_t... Counts>
constexpr auto join(const Binding (&... lists)[Counts]) {
    std::array<Binding, (0 + ... + Counts)> all{};
    std::size_t at = 0;
    [[maybe_unused]] auto append = [&](const auto& list) { for (const Binding& binding : list) all[at++] = binding; };
    (append(lists), ...);
    return all;
}

} // namespace dxschema
#endif
