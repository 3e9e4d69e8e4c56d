/* Lists the parts and signature elements of each container named. It trusts its input. */

#include <stdio.h>
#include <stdlib.h>

#include "dxschema.h"

static const char *or_unknown(const char *name) { return name ? name : "?"; }

/* The layouts of an element have the same names for what they have in common. */
#define PRINT_ELEMENTS(type, stream)                                                                        \
    for (uint32_t at = 0; at < signature.element_count; at++) {                                             \
        type element;                                                                                       \
        memcpy(&element, data + signature.elements_offset + at * sizeof element, sizeof element);           \
        long row = element.register_ == DX_SIGNATURE_ELEMENT_REGISTER_NULL ? -1 : (long)element.register_;  \
        printf("  %s%u %s row %ld mask %u stream %u\n", data + element.name_offset, element.semantic_index, \
               or_unknown(dx_system_value_name(element.system_value)), row, element.mask, stream);          \
    }

static void print_part(dxschema_tag tag, const char *data) {
    dx_signature_part signature;
    dx_program program;
    switch (tag) {
    case DX_PART_TYPE_DXIL:
        memcpy(&program, data, sizeof program);
        printf("  %s %u.%u\n", dx_shader_kind_name(dx_program_get_kind(&program)),
               dx_program_get_major_version(&program), dx_program_get_minor_version(&program));
        break;
#define CASE(value, text) case value:
        DX_SIGNATURE_PART_EACH_TAG(CASE)
        memcpy(&signature, data, sizeof signature);
        if (tag == DX_PART_TYPE_ISG1 || tag == DX_PART_TYPE_OSG1 || tag == DX_PART_TYPE_PSG1) {
            PRINT_ELEMENTS(dx_signature_element_isg1, element.stream)
        } else if (tag == DX_PART_TYPE_OSG5) {
            PRINT_ELEMENTS(dx_signature_element_osg5, element.stream)
        } else {
            PRINT_ELEMENTS(dx_signature_element_isgn, 0u)
        }
        break;
    default:
        break;
    }
}

int main(int count, char **paths) {
    for (int path = 1; path < count; path++) {
        dx_container_header header;
        FILE *stream = fopen(paths[path], "rb");
        if (!stream || fread(&header, sizeof header, 1, stream) != 1) return 1;
        if (header.magic != DX_CONTAINER_HEADER_MAGIC_DEFAULT) return 1;
        char *file = (char *)malloc(header.file_size);
        rewind(stream);
        if (fread(file, header.file_size, 1, stream) != 1) return 1;
        fclose(stream);

        for (uint32_t at = 0; at < header.part_count; at++) {
            uint32_t offset;
            dx_part_header part;
            memcpy(&offset, file + sizeof header + at * sizeof offset, sizeof offset);
            memcpy(&part, file + offset, sizeof part);
            printf("%s %u\n", or_unknown(dx_part_type_name(part.tag)), part.size);
            print_part(part.tag, file + offset + sizeof part);
        }
        free(file);
    }
    return 0;
}
