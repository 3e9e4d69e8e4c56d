#version 450

struct Light {
    vec3 position;
    float range;
    vec3 colour;
    float falloff;
};

layout(set = 0, binding = 0) uniform Scene {
    vec3 eye;
    uint light_count;
    Light lights[8];
} scene;
layout(set = 1, binding = 0) uniform sampler2D albedo;
layout(set = 1, binding = 1) uniform sampler2D roughness;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 colour;

vec3 shade(Light light, vec3 base, float gloss) {
    vec3 to_light = light.position - position;
    float reach = pow(clamp(1.0 - length(to_light) / light.range, 0.0, 1.0), light.falloff);
    vec3 direction = normalize(to_light);
    vec3 halfway = normalize(direction + normalize(scene.eye - position));
    float diffuse = max(dot(normalize(normal), direction), 0.0);
    float specular = pow(max(dot(normalize(normal), halfway), 0.0), gloss);
    return light.colour * reach * (base * diffuse + specular);
}

void main() {
    vec4 base = texture(albedo, uv);
    if (base.a < 0.5) {
        discard;
    }
    float gloss = exp2(10.0 * (1.0 - texture(roughness, uv).r));
    vec3 sum = vec3(0.0);
    for (uint at = 0; at < scene.light_count; at++) {
        sum += shade(scene.lights[at], base.rgb, gloss);
    }
    colour = vec4(sum, base.a);
}
