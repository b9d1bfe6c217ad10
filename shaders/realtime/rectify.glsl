// Rectification: pulls a history that the new samples cannot explain back into their range.

// ITU-R BT.2100, from Rec. 709 primaries, with 1.0 taken as 100 cd/m2.
const mat3 LMS_FROM_RGB = mat3(0.295810, 0.156252, 0.035135, 0.623100, 0.727260, 0.156570, 0.081090, 0.116488, 0.808295);
const mat3 ICTCP_FROM_PQ = mat3(2048.0, 6610.0, 17933.0, 2048.0, -13613.0, -17390.0, 0.0, 7003.0, -543.0) / 4096.0;
const float PQ_M1 = 2610.0 / 16384.0, PQ_M2 = 2523.0 / 32.0;
const float PQ_C1 = 3424.0 / 4096.0, PQ_C2 = 2413.0 / 128.0, PQ_C3 = 2392.0 / 128.0;

vec3 ictcp_from_rgb(vec3 rgb)
{
    vec3 power = pow(max(LMS_FROM_RGB * rgb * 0.01, 1e-30), vec3(PQ_M1));
    return ICTCP_FROM_PQ * pow((PQ_C1 + PQ_C2 * power) / (1.0 + PQ_C3 * power), vec3(PQ_M2));
}

vec3 rgb_from_ictcp(vec3 ictcp)
{
    vec3 root = pow(max(inverse(ICTCP_FROM_PQ) * ictcp, 1e-30), vec3(1.0 / PQ_M2));
    vec3 power = max(root - PQ_C1, 1e-30) / max(PQ_C2 - PQ_C3 * root, 1e-4);
    return inverse(LMS_FROM_RGB) * pow(power, vec3(1.0 / PQ_M1)) * 100.0;
}

// Compression stops one glint from opening the box to every ghost. ICtCp has a curve of its own, and
// clamping each of R, G and B needs none.
bool is_compressed()
{
    return hdr_weights && rectify_space != SPACE_ICTCP && (rectify_space != SPACE_RGB || rectification != RECTIFY_CLAMP);
}

vec3 to_box_space(vec3 rgb, float level)
{
    if (is_compressed())
        rgb /= level + max_of(abs(rgb));
    return rectify_space == SPACE_YCOCG ? ycocg_from_rgb(rgb) : rectify_space == SPACE_ICTCP ? ictcp_from_rgb(rgb) : rgb;
}

vec3 from_box_space(vec3 point, float level)
{
    vec3 rgb = rectify_space == SPACE_YCOCG ? rgb_from_ycocg(point) : rectify_space == SPACE_ICTCP ? rgb_from_ictcp(point) : point;
    return is_compressed() ? rgb * level / max(1.0 - max_of(abs(rgb)), 1e-4) : rgb;
}

// Towards the box's centre: the new sample may itself lie outside a variance box.
vec3 clip_to_box(vec3 point, vec3 lowest, vec3 highest)
{
    vec3 centre = 0.5 * (lowest + highest);
    // The slack keeps rounding on an axis with no extent, as in a grey picture, from clipping the others.
    vec3 extent = 0.5 * (highest - lowest);
    extent += 1e-3 * max_of(extent) + DARKEST;
    float excess = max_of(abs(point - centre) / extent);
    return excess > 1.0 ? centre + (point - centre) / excess : point;
}

vec4 rectify(vec4 history, Neighbourhood near)
{
    if (rectification == RECTIFY_OFF)
        return history;
    vec4 clamped = clamp(history, near.lowest, near.highest);
    if (rectification == RECTIFY_CLAMP && rectify_space == SPACE_RGB)
        return clamped;

    float level = max_of(abs(near.mean.rgb)) + DARKEST;
    // Moments about the middle sample, so that a bright, nearly flat area does not cancel to noise.
    vec3 middle = to_box_space(near.samples[MIDDLE].rgb, level);
    vec3 lowest = middle, highest = middle, sum = vec3(0.0), squares = vec3(0.0);
    [[unroll]] for (int i = 0; i < 9; i++) {
        vec3 point = to_box_space(near.samples[i].rgb, level);
        lowest = min(lowest, point);
        highest = max(highest, point);
        sum += point - middle;
        squares += (point - middle) * (point - middle);
    }
    if (rectification == RECTIFY_VARIANCE) {
        vec3 mean = sum / 9.0;
        vec3 reach = params.gamma * sqrt(max(squares / 9.0 - mean * mean, 0.0));
        lowest = max(lowest, middle + mean - reach);
        highest = min(highest, middle + mean + reach);
    }

    vec3 point = to_box_space(history.rgb, level);
    vec3 moved = rectification == RECTIFY_CLAMP ? clamp(point, lowest, highest) : clip_to_box(point, lowest, highest);
    // The corners of a box in another space are colours that no sample has; the RGB range cuts them off.
    vec3 rgb = moved == point ? history.rgb : from_box_space(moved, level);
    return vec4(clamp(rgb, near.lowest.rgb, near.highest.rgb), clamped.a);
}
