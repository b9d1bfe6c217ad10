// Sky, lamps, shadows and translucent things. Part of synth_shade.comp.

layout(binding = SHADE_SHADOW) uniform sampler2D shadow_map;

vec3 sky_radiance(vec3 direction)
{
    float height = max(direction.y, 0.0), low = 1.0 - height;
    vec3 sky = mix(frame.zenith.rgb, frame.horizon.rgb, low * low * low * low * low);

    vec2 chart = direction.xz / (1.0 + height) * 150.0;
    vec4 star = cell_hash(ivec2(floor(chart)));
    if (star.x > 0.96 && distance(fract(chart), 0.3 + 0.4 * star.yz) < 0.2)
        sky += frame.zenith.w * star.w * star.w * height;

    float towards = dot(direction, frame.disc_direction.xyz);
    sky += frame.disc.rgb * (float(towards > frame.disc_direction.w) + 2e-5 / (1.002 - towards));

    float density = texture_bilinear(0.13 * direction.xz / (height + 0.15) + 1e-5 * frame.time, 0).x;
    float cover = smoothstep(0.0, 0.3, density - 1.0 + frame.cloud.w) * smoothstep(0.0, 0.1, height);
    sky = mix(sky, frame.cloud.rgb * (1.35 - 0.7 * density), cover);
    return mix(sky, 0.4 * frame.ambient.rgb, smoothstep(0.0, 0.1, -direction.y));
}

// A function of the world position alone, so it is the same under every jitter.
float shadow_visibility(vec3 position, vec3 normal, vec3 to_lamp)
{
    float texel = frame.shadow_texel * (frame.lamps[0].position.w > 0.0 ? length(to_lamp) : 1.0);
    vec4 clip = frame.to_shadow * vec4(position + texel * (1.8 * normal + normalize(to_lamp)), 1.0);
    vec3 place = clip.xyz / clip.w;
    if (clip.w <= 0.0 || max(abs(place.x), abs(place.y)) > 0.99 || place.z <= 0.0)
        return 1.0;
    vec2 corner = (0.5 * place.xy + 0.5) * textureSize(shadow_map, 0) - 0.5, share = fract(corner);
    ivec2 low = ivec2(corner);
    vec4 lit = step(vec4(texelFetch(shadow_map, low, 0).x, texelFetch(shadow_map, low + ivec2(1, 0), 0).x,
                         texelFetch(shadow_map, low + ivec2(0, 1), 0).x, texelFetch(shadow_map, low + 1, 0).x),
                    vec4(place.z));
    return smoothstep(0.15, 0.85, mix(mix(lit.x, lit.y, share.x), mix(lit.z, lit.w, share.x), share.y));
}

// Lambert and normalised Blinn-Phong. `smooth_normal` is the normal before ripples tilt it.
vec3 lamp_light(vec3 position, vec3 normal, vec3 smooth_normal, vec3 to_eye, vec3 diffuse, vec3 specular, float gloss)
{
    float exponent = exp2(3.0 + 8.0 * gloss);
    vec4 key = frame.lamps[0].position;
    float visibility = shadow_visibility(position, smooth_normal, key.xyz - key.w * position);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < SYNTH_MAX_LAMPS && frame.lamps[i].colour.w != 0.0; i++) {
        vec3 to_lamp = frame.lamps[i].position.xyz - frame.lamps[i].position.w * position;
        float falloff = 1.0 / (dot(to_lamp, to_lamp) + frame.lamps[i].position.w);
        to_lamp = normalize(to_lamp);
        float highlight = pow(max(dot(normal, normalize(to_lamp + to_eye)), 1e-6), exponent) * (exponent + 8.0) / 8.0;
        sum += frame.lamps[i].colour.rgb * (diffuse + specular * highlight) *
               (visibility * falloff * max(dot(normal, to_lamp), 0.0));
        visibility = 1.0;
    }
    return sum;
}

// The veils that may cover the pixel whose centre is at `place`, a bit for each.
uint veils_near(vec2 place, vec2 margin)
{
    uint near = 0;
    for (int i = 0; i < SYNTH_MAX_VEILS && frame.veils[i].centre.w != VEIL_NONE; i++) {
        vec4 bounds = frame.veils[i].bounds;
        if (all(greaterThan(place + margin, bounds.xy)) && all(lessThan(place - margin, bounds.zw)))
            near |= 1u << i;
    }
    return near;
}

// `behind` and the result hold radiance and the reactive mask.
vec4 blend_veil(vec4 behind, synth_veil veil, vec3 ray, float depth)
{
    vec3 normal = cross(veil.across.xyz, veil.up.xyz), to_centre = veil.centre.xyz - frame.eye.xyz;
    float reach = dot(to_centre, normal) / dot(ray, normal);
    vec3 offset = reach * ray - to_centre;
    vec2 place = vec2(dot(offset, veil.across.xyz), dot(offset, veil.up.xyz));
    if (!(reach > 0.0 && reach < depth && max(abs(place.x), abs(place.y)) < 1.0))
        return behind;

    float inside = max(1.0 - dot(place, place), 0.0), density;
    if (veil.centre.w == VEIL_PUFF)
        density = inside * inside * 1.5 * texture_bilinear(0.2 * place + veil.up.w, 1).x * min(depth - reach, 1.0);
    else if (veil.centre.w == VEIL_BUBBLE)
        density = inside > 0.0 ? 1.0 - 0.7 * sqrt(inside) : 0.0;
    else
        density = fract(0.9 * place.x + 0.4 * place.y + 2.0 * ray.x + veil.up.w) < 0.2 ? 1.4 : 0.8;
    float opacity = min(veil.colour.a * density, 1.0);
    return vec4(behind.rgb * (1.0 - opacity) + veil.colour.rgb * density,
                max(behind.a, min(veil.across.w * density, 1.0)));
}
