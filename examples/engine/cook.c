/* cook IN OUT: checks a shader, lists its bindings, and writes it without its names. */
#include <dxschema.h>
#include <stdio.h>
#include <stdlib.h>

static void check(dxschema_error *error) {
    if (!error) return;
    fprintf(stderr, "%s\n", error->message);
    dxschema_free(error);
    exit(1);
}

static int cook(const void *data, size_t size, FILE *out) {
    dxschema_shader *shader, *stripped;
    dxschema_reflection *reflection;
    dxschema_findings *findings;
    check(dxschema_shader_parse(data, size, &shader));

    check(dxschema_shader_reflect(shader, &reflection));
    for (size_t i = 0; i < reflection->binding_count; i++) {
        const dxschema_binding *it = reflection->bindings[i];
        printf("%s: %s %u\n", it->name, dxschema_resource_class_name(it->resource_class), it->first_register);
    }
    dxschema_free(reflection);

    check(dxschema_shader_validate(shader, NULL, &findings));
    for (size_t i = 0; i < findings->count; i++) fprintf(stderr, "%s\n", findings->items[i]->message);
    int ok = findings->ok;
    dxschema_free(findings);

    check(dxschema_shader_strip(shader, DXSCHEMA_STRIP_NAMES, &stripped));
    ok = ok && fwrite(dxschema_shader_bytes(stripped), dxschema_shader_size(stripped), 1, out) == 1;
    dxschema_free(stripped);
    dxschema_free(shader);
    return ok;
}

int main(int count, char **arguments) {
    static char data[1 << 24];
    FILE *in = count == 3 ? fopen(arguments[1], "rb") : NULL;
    FILE *out = in ? fopen(arguments[2], "wb") : NULL;
    if (!out) {
        fputs("usage: cook IN OUT, with files that can be opened\n", stderr);
        return 2;
    }
    int ok = cook(data, fread(data, 1, sizeof data, in), out);
    fclose(in);
    return fclose(out) == 0 && ok ? 0 : 1;
}
