/* Calls every function of dxschema.h. `.ci/c` runs it under a leak checker. */
#include <dxschema.h>
#include <pthread.h>

#include "expect.h"

#define OK(call) EXPECT(succeeds(call))

static bool succeeds(dxschema_error *error) {
    if (error) fprintf(stderr, "%s\n", error->message);
    return !error;
}

static bool fails(dxschema_error *error, dxschema_error_kind kind, const char *words) {
    bool is_right = error && error->kind == kind && strstr(error->message, words);
    if (error && !is_right) fprintf(stderr, "kind %u: %s\n", error->kind, error->message);
    dxschema_free(error);
    return is_right;
}

/* Whether one of them is an error of this rule. It frees them. */
static bool has_error(dxschema_findings *findings, const char *rule) {
    bool found = false;
    for (size_t i = 0; i < findings->count; i++) found |= findings->items[i]->is_error && SAME(findings->items[i]->rule, rule);
    if (!found && findings->count) fprintf(stderr, "found %s\n", findings->items[0]->rule);
    found &= !findings->ok;
    dxschema_free(findings);
    return found;
}

static dxschema_shader *open_shader(const char *path) {
    size_t size;
    const char *bytes = read_file(path, &size);
    dxschema_shader *shader;
    OK(dxschema_shader_parse(bytes, size, &shader));
    return shader;
}

/* Reflects a shader and frees it, since a result does not depend on it. */
static dxschema_reflection *into_reflection(dxschema_shader *shader) {
    dxschema_reflection *reflection;
    OK(dxschema_shader_reflect(shader, &reflection));
    dxschema_free(shader);
    return reflection;
}

static bool is_valid(const dxschema_shader *shader) {
    dxschema_findings *findings;
    OK(dxschema_shader_validate(shader, NULL, &findings));
    bool ok = findings->ok;
    dxschema_free(findings);
    return ok;
}

static void reflects(void) {
    dxschema_reflection *blur = into_reflection(open_shader("dxc/pipelines/blur_cs.dxil"));
    EXPECT(blur->stage == DXSCHEMA_SHADER_KIND_COMPUTE && SAME(dxschema_shader_kind_name(blur->stage), "Compute"));
    EXPECT(blur->shader_model[0] == 6 && blur->group_shared_bytes == 1248 && blur->hash[0] == 0x16);
    EXPECT(blur->entry_point_count == 1 && blur->entry_points[0]->thread_group[0] == 64 && blur->binding_count == 3);
    const dxschema_binding *target = blur->bindings[2];
    EXPECT(target->resource_class == DXSCHEMA_RESOURCE_CLASS_UAV && target->kind == DXSCHEMA_RESOURCE_KIND_TEXTURE_2D);
    EXPECT(SAME(target->element_type, "float4") && !target->buffer);
    const dxschema_member *weights = blur->bindings[0]->buffer->members[2];
    EXPECT(SAME(weights->scalar, "float") && weights->columns == 4 && weights->count == 2 && weights->stride == 16);
    dxschema_free(blur);

    dxschema_reflection *lit = into_reflection(open_shader("dxc/pipelines/lit_vs.dxil"));
    const dxschema_member *camera = lit->bindings[0]->buffer->members[0];
    EXPECT(!camera->scalar && camera->member_count == 3 && camera->members[1]->offset == 64);
    EXPECT(lit->entry_points[0]->outputs[0]->system_value == DXSCHEMA_SYSTEM_VALUE_POSITION);
    dxschema_free(lit);

    dxschema_reflection *look = into_reflection(open_shader("cases/engines/fxc_defaults.dxbc"));
    const dxschema_member *steps = look->bindings[look->binding_count - 1]->buffer->members[2];
    EXPECT(steps->default_size == 4 && steps->default_value[0] == 7 && !look->hash);
    dxschema_free(look);

    dxschema_shader *bindless = open_shader("cases/engines/heap_struct.dxil");
    dxschema_text *json;
    OK(dxschema_shader_reflect_json(bindless, &json));
    EXPECT(strlen(json->data) == json->size && strstr(json->data, "\"stride\":20"));
    dxschema_free(json);
    dxschema_free(bindless);
}

static void counts_costs(void) {
    dxschema_shader *lit = open_shader("dxc/pipelines/lit_ps.dxil");
    dxschema_stats *stats;
    OK(dxschema_shader_stats(lit, &stats));
    dxschema_free(lit);
    uint32_t samples = 0;
    for (size_t i = 0; i < stats->counter_count; i++)
        if (SAME(stats->counters[i]->name, "tex_norm")) samples = stats->counters[i]->value;
    EXPECT(stats->loops == 1 && samples == 3);
    dxschema_free(stats);
}

static void validates_under_a_policy(void) {
    dxschema_shader *shader = open_shader("dxc/flags/doubles_divide.dxil");
    dxschema_findings *findings;
    dxschema_validate_options options = {.struct_size = sizeof options};
    EXPECT(is_valid(shader));
    options.denied_features = DXSCHEMA_FEATURE_FLAGS_DOUBLES;
    OK(dxschema_shader_validate(shader, &options, &findings));
    EXPECT(has_error(findings, "feature-denied"));

    /* A caller from before that field existed, and then one from a later version. */
    options.struct_size = offsetof(dxschema_validate_options, denied_features);
    OK(dxschema_shader_validate(shader, &options, &findings));
    EXPECT(findings->ok);
    dxschema_free(findings);
    struct {
        dxschema_validate_options known;
        uint64_t later;
    } longer = {.known.struct_size = sizeof longer};
    OK(dxschema_shader_validate(shader, &longer.known, &findings));
    dxschema_free(findings);
    longer.later = 1;
    EXPECT(fails(dxschema_shader_validate(shader, &longer.known, &findings), DXSCHEMA_ERROR_KIND_ARGUMENT, "newer"));
    options.struct_size = 0;
    EXPECT(fails(dxschema_shader_validate(shader, &options, &findings), DXSCHEMA_ERROR_KIND_ARGUMENT, "struct_size"));
    dxschema_free(shader);
}

static void links(void) {
    const dxschema_shader *stages[] = {open_shader("dxc/pipelines/link_vs.dxil"), open_shader("dxc/pipelines/link_ps_same.dxil")};
    dxschema_findings *findings;
    OK(dxschema_shader_link(stages, 2, 0, &findings));
    EXPECT(findings->ok);
    dxschema_free(findings);
    dxschema_free(stages[1]);
    stages[1] = open_shader("dxc/pipelines/link_ps_missing_semantic.dxil");
    OK(dxschema_shader_link(stages, 2, 0, &findings));
    EXPECT(!findings->ok);
    dxschema_free(findings);
    dxschema_free(stages[0]);
    dxschema_free(stages[1]);
}

static void edits(void) {
    dxschema_shader *shader = open_shader("dxc/pipelines/blur_cs.dxil"), *edited, *lenient;
    const char *moves[] = {"source=t7,space2"};
    OK(dxschema_shader_rebind(shader, moves, 1, &edited));
    EXPECT(is_valid(edited));
    dxschema_reflection *reflection = into_reflection(edited);
    EXPECT(reflection->bindings[1]->first_register == 7 && reflection->bindings[1]->space == 2);
    dxschema_free(reflection);
    moves[0] = "source";
    EXPECT(fails(dxschema_shader_rebind(shader, moves, 1, &edited), DXSCHEMA_ERROR_KIND_ARGUMENT, "source") && !edited);

    OK(dxschema_shader_strip(shader, DXSCHEMA_STRIP_NAMES | DXSCHEMA_STRIP_PRIVATE, &edited));
    EXPECT(is_valid(edited) && dxschema_shader_size(edited) < dxschema_shader_size(shader));
    reflection = into_reflection(edited);
    EXPECT(reflection->names_stripped);
    dxschema_free(reflection);
    EXPECT(fails(dxschema_shader_strip(shader, 1 << 20, &edited), DXSCHEMA_ERROR_KIND_ARGUMENT, "0x100000"));

    OK(dxschema_shader_sign(shader, &edited));
    EXPECT(memcmp(dxschema_shader_bytes(edited), dxschema_shader_bytes(shader), dxschema_shader_size(shader)) == 0);
    dxschema_free(edited);

    dxschema_error *refusal = dxschema_shader_set_part(shader, "PSV0", NULL, 0, &edited);
    EXPECT(refusal && refusal->kind == DXSCHEMA_ERROR_KIND_INVALID && !refusal->findings->ok && !edited);
    dxschema_free(refusal);
    dxschema_findings *notes;
    OK(dxschema_shader_with_strictness(shader, DXSCHEMA_STRICTNESS_ALLOW_INVALID, &lenient));
    OK(dxschema_shader_set_part(lenient, "PSV0", NULL, 0, &edited));
    OK(dxschema_shader_notes(edited, &notes));
    EXPECT(has_error(notes, "part-unreadable"));
    dxschema_free(edited);
    dxschema_free(lenient);
    dxschema_free(shader);
}

static void specializes(void) {
    dxschema_shader *shader = open_shader("cases/engines/patch_me.dxil"), *plain;
    const char *constants[] = {"fancy=0"};
    dxschema_text *before, *after;
    OK(dxschema_shader_specialize(shader, constants, 1, NULL, &plain));
    OK(dxschema_shader_disassemble(shader, &before));
    OK(dxschema_shader_disassemble(plain, &after));
    EXPECT(strstr(before->data, "Sin(") && !strstr(after->data, "Sin("));
    dxschema_free(before);
    dxschema_free(after);
    dxschema_free(plain);
    dxschema_free(shader);

    shader = open_shader("dxc/pipelines/blur_cs.dxil");
    OK(dxschema_shader_specialize(shader, NULL, 0, (uint32_t[]){32, 2, 1}, &plain));
    dxschema_reflection *reflection = into_reflection(plain);
    EXPECT(reflection->entry_points[0]->thread_group[1] == 2);
    dxschema_free(reflection);
    dxschema_free(shader);
}

static void assembles(void) {
    dxschema_shader *shader = open_shader("dxc/pipelines/link_vs.dxil"), *built;
    dxschema_text *listing;
    OK(dxschema_shader_disassemble(shader, &listing));
    OK(dxschema_shader_assemble(listing->data, listing->size, DXSCHEMA_STRICTNESS_NORMAL, &built));
    EXPECT(is_valid(built));
    dxschema_free(built);
    OK(dxschema_shader_with_program(shader, listing->data, listing->size, &built));
    EXPECT(is_valid(built));
    dxschema_free(built);
    EXPECT(fails(dxschema_shader_assemble("\ndefine", 7, 0, &built), DXSCHEMA_ERROR_KIND_MALFORMED, "line 2 of the listing"));
    dxschema_free(listing);
    dxschema_free(shader);
}

static void makes_root_signatures(void) {
    const dxschema_shader *shader = open_shader("dxc/pipelines/blur_cs.dxil");
    dxschema_shader *root;
    dxschema_text *text;
    dxschema_findings *findings;
    dxschema_validate_options options = {.struct_size = sizeof options};
    OK(dxschema_root_signature_derive(&shader, 1, &root));
    OK(dxschema_root_signature_text(root, &text));
    dxschema_free(root);
    OK(dxschema_root_signature_compile(text->data, &root));
    dxschema_free(text);
    options.root_signature = root;
    OK(dxschema_shader_validate(shader, &options, &findings));
    EXPECT(findings->ok);
    dxschema_free(findings);
    dxschema_free(root);

    OK(dxschema_root_signature_compile("CBV(b0)", &root));
    options.root_signature = root;
    OK(dxschema_shader_validate(shader, &options, &findings));
    EXPECT(!findings->ok);
    dxschema_free(findings);
    dxschema_free(root);
    EXPECT(fails(dxschema_root_signature_compile("CBV(b0), CBV(b0)", &root), DXSCHEMA_ERROR_KIND_INVALID, "b0"));
    EXPECT(fails(dxschema_root_signature_compile("CBV(", &root), DXSCHEMA_ERROR_KIND_MALFORMED, "line 1, column 5: "));
    dxschema_free(shader);
}

static void refuses_an_unknown_rule(void) {
    dxschema_shader *blur = open_shader("dxc/pipelines/blur_cs.dxil");
    const char *rule = "digest-wong";
    dxschema_validate_options options = {.struct_size = sizeof options, .allowed_rules = &rule, .allowed_rule_count = 1};
    dxschema_findings *findings;
    EXPECT(fails(dxschema_shader_validate(blur, &options, &findings), DXSCHEMA_ERROR_KIND_ARGUMENT, "`digest-wrong`?"));
    dxschema_free(blur);
}

static void refuses_bad_arguments(void) {
    dxschema_shader *shader = open_shader("dxc/pipelines/blur_cs.dxil"), *result = shader;
    const dxschema_shader *stages[] = {shader, NULL};
    dxschema_findings *findings;
    dxschema_text *text;
    EXPECT(fails(dxschema_shader_parse(dxschema_shader_bytes(shader), 99, &result), DXSCHEMA_ERROR_KIND_TRUNCATED, ""));
    EXPECT(!result);
    EXPECT(fails(dxschema_shader_parse(NULL, 4, &result), DXSCHEMA_ERROR_KIND_ARGUMENT, "data is null"));
    EXPECT(fails(dxschema_shader_sign(shader, NULL), DXSCHEMA_ERROR_KIND_ARGUMENT, "result is null"));
    EXPECT(fails(dxschema_shader_disassemble(NULL, &text), DXSCHEMA_ERROR_KIND_ARGUMENT, "shader is null"));
    EXPECT(fails(dxschema_shader_link(stages, 2, 0, &findings), DXSCHEMA_ERROR_KIND_ARGUMENT, "is null"));
    EXPECT(fails(dxschema_root_signature_compile("\xff", &result), DXSCHEMA_ERROR_KIND_ARGUMENT, "UTF-8"));
    EXPECT(!dxschema_shader_bytes(NULL) && !dxschema_shader_size(NULL) && !dxschema_shader_is_library(NULL));
    dxschema_free(NULL);
    dxschema_free(shader);
}

static void *read_shared(void *shader) {
    dxschema_reflection *reflection;
    OK(dxschema_shader_reflect(shader, &reflection));
    EXPECT(reflection->binding_count == 3 && is_valid(shader));
    return reflection;
}

static void serves_threads(void) {
    dxschema_shader *shader = open_shader("dxc/pipelines/blur_cs.dxil");
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) EXPECT(pthread_create(&threads[i], NULL, read_shared, shader) == 0);
    for (int i = 0; i < 4; i++) {
        void *reflection;
        EXPECT(pthread_join(threads[i], &reflection) == 0);
        dxschema_free(reflection);
    }
    dxschema_free(shader);
}

int main(void) {
    EXPECT(strchr(dxschema_version(), '.'));
    reflects();
    counts_costs();
    validates_under_a_policy();
    links();
    edits();
    specializes();
    assembles();
    makes_root_signatures();
    refuses_an_unknown_rule();
    refuses_bad_arguments();
    serves_threads();
    return 0;
}
