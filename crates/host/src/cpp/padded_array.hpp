#ifndef DXSCHEMA_PADDED_ARRAY
#define DXSCHEMA_PADDED_ARRAY
namespace dxschema {

// An array in a constant buffer. Each element starts a 16-byte row, but the next member may follow the last at once.
template <typename T, std::size_t Count, std::size_t Stride>
struct PaddedArray {
    struct Padded {
        T value;
        std::uint8_t padding[Stride - sizeof(T)];
    };

    Padded head[Count - 1];
    T last;

    static constexpr std::size_t size() { return Count; }
    constexpr T& operator[](std::size_t index) { return index < Count - 1 ? head[index].value : last; }
    constexpr const T& operator[](std::size_t index) const { return index < Count - 1 ? head[index].value : last; }
};

} // namespace dxschema
#endif
