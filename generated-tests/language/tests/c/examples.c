/* Includes the header of every schema, checks some constants and names, and prints two records in hexadecimal. */

#include <stdio.h>

#include "all.h"
#include "dxschema.h"

#define SUM(number, name, doc) +(number)
static_assert(0 FLAGS_DEVICE_NEEDS_EACH(SUM) == 4, "flags are listed by their bits");
static_assert(FLAGS_DEVICE_NEEDS_MIN_PRECISION == 16, "a flag's constant is its mask");
static_assert(ENUMS_CHANNEL_DIFFUSE == ENUMS_CHANNEL_ALBEDO, "an alias has its row's value");
static_assert(sizeof(growth_light) == GROWTH_LIGHT_REVISION_1_SIZE, "a struct has every revision");
static_assert(sizeof(optional_and_computed_fields_slot_base) == 8, "version 1 has no flags");
static_assert(sizeof(optional_and_computed_fields_slot_version_2) == 12, "version 2 has");
static_assert(offsetof(unions_collider, shape) == 4, "a union has its stated size");

static void print(const void *record, size_t size, const char *rest) {
    for (size_t at = 0; at < size; at++) printf("%02x", ((const uint8_t *)record)[at]);
    puts(rest);
}

int main(void) {
    enums_channel channel = ENUMS_CHANNEL_MASK;
    assert(enums_channel_from_name("Diffuse", &channel) && !enums_channel_from_name("albedo", &channel));
    assert(strcmp(enums_channel_name(channel), "Albedo") == 0 && !enums_channel_name(7));
    assert(strcmp(enums_channel_llvm_name(ENUMS_CHANNEL_UVS), "TexCoords") == 0);

    records_and_parts_header header;
    memset(&header, 0, sizeof header);
    header.magic = RECORDS_AND_PARTS_HEADER_MAGIC_DEFAULT;
    header.scale[2] = 1.5f;
    records_and_parts_header_set_skinned(&header, true);
    records_and_parts_header_set_lod(&header, 0xFF);
    records_and_parts_header_set_lod(&header, 5);
    records_and_parts_header_set_fallback(&header, RECORDS_AND_PARTS_QUALITY_HIGH);
    assert(records_and_parts_header_get_lod(&header) == 5 && records_and_parts_header_get_skinned(&header));
    print(&header, sizeof header, "");

    byte_order_and_magic_values_chunk_head chunk;
    memset(&chunk, 0, sizeof chunk);
    memcpy(chunk.signature, BYTE_ORDER_AND_MAGIC_VALUES_CHUNK_SIGNATURE_BYTES, sizeof chunk.signature);
    memcpy(chunk.version, BYTE_ORDER_AND_MAGIC_VALUES_CHUNK_VERSION_BYTES, sizeof chunk.version);
    chunk.checksum = 7;
    byte_order_and_magic_values_chunk_head_set_level(&chunk, 0x123);
    byte_order_and_magic_values_chunk_head_set_packed(&chunk, true);
    byte_order_and_magic_values_chunk_head_set_samples_count(&chunk, 1);
    assert(byte_order_and_magic_values_chunk_head_get_level(&chunk) == 0x123);
    print(&chunk, sizeof chunk, "fffe");
    return 0;
}
