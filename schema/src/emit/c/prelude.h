#ifndef DXSCHEMA_PRELUDE_1
#define DXSCHEMA_PRELUDE_1
#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "these structs are for little-endian machines"
#endif

#ifdef __cplusplus
#define DXSCHEMA_CAST(type, value) static_cast<type>(value)
#define DXSCHEMA_NULL nullptr
#else
#define DXSCHEMA_CAST(type, value) ((type)(value))
#define DXSCHEMA_NULL NULL
#endif

#ifdef __GNUC__
#define DXSCHEMA_INLINE static inline __attribute__((unused))
#else
#define DXSCHEMA_INLINE static inline
#endif

/* Four characters, of which the first is the lowest byte. */
typedef uint32_t dxschema_tag;

/* A number that is stored with its highest byte first. */
DXSCHEMA_INLINE uint64_t dxschema_load_big(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t at = 0; at < size; at++) value = value << 8 | bytes[at];
    return value;
}
DXSCHEMA_INLINE void dxschema_store_big(uint8_t *bytes, size_t size, uint64_t value) {
    for (; size > 0; value >>= 8) bytes[--size] = DXSCHEMA_CAST(uint8_t, value);
}
#endif /* DXSCHEMA_PRELUDE_1 */
