#version 460
// Compares two pictures sample by sample. Vectors here hold one channel of four neighbouring pixels.
#include "shaders/lib/planes.glsl"
#include "shaders/diff_compare.h"

layout(local_size_x = DIFF_COMPARE_GROUP) in;
layout(push_constant) uniform block { diff_compare_params params; };
layout(binding = DIFF_COMPARE_TALLIES) restrict writeonly buffer results { tally tallies[]; };
layout(binding = DIFF_COMPARE_REFERENCE, rgba32f) uniform restrict writeonly image2D reference_image;
layout(binding = DIFF_COMPARE_TEST, rgba32f) uniform restrict writeonly image2D test_image;
layout(binding = DIFF_COMPARE_ERRORS, r32f) uniform restrict writeonly image2D error_image;

layout(constant_id = DIFF_COMPARE_TYPES + 0) const int reference_red = PLANE_ABSENT;
layout(constant_id = DIFF_COMPARE_TYPES + 1) const int reference_green = PLANE_ABSENT;
layout(constant_id = DIFF_COMPARE_TYPES + 2) const int reference_blue = PLANE_ABSENT;
layout(constant_id = DIFF_COMPARE_TYPES + 3) const int reference_alpha = PLANE_ABSENT;
layout(constant_id = DIFF_COMPARE_TYPES + 4) const int test_red = PLANE_ABSENT;
layout(constant_id = DIFF_COMPARE_TYPES + 5) const int test_green = PLANE_ABSENT;
layout(constant_id = DIFF_COMPARE_TYPES + 6) const int test_blue = PLANE_ABSENT;
layout(constant_id = DIFF_COMPARE_TYPES + 7) const int test_alpha = PLANE_ABSENT;
layout(constant_id = DIFF_COMPARE_KEEPS) const bool keeps_images = false;

const uint INFINITY_BITS = 0x7f800000u;
const uint MAGNITUDE_BITS = 0x7fffffffu;
const float LARGEST_KEPT = 1e15; // later passes add up squares

// What the channels seen so far say of four pixels.
struct findings {
    vec4 squares, absolute, relative;
    uvec4 flags; // a bit for each of the COMPARE_ counts
};

uvec4 flag(int count, bvec4 condition)
{
    return mix(uvec4(0u), uvec4(1u << count), condition);
}

bvec4 both(bvec4 a, bvec4 b)
{
    return mix(bvec4(false), a, b);
}

vec4 load(int plane, int type, uint quad, float absent)
{
    vec4 samples = plane_load_four(params.planes[plane], type, quad, absent);
    // A device may round v / 255 and 257 v / 65535 differently, and they must be equal.
    if (type == PLANE_UNORM8 || type == PLANE_UNORM16)
        return roundEven(samples * 65535.0) * (1.0 / 65535.0);
    return samples;
}

// Equality and finiteness are read from the bits: a device may flush tiny values and assume away NaN.
void compare_channel(inout vec4 reference, inout vec4 test, inout findings found)
{
    uvec4 reference_size = floatBitsToUint(reference) & MAGNITUDE_BITS;
    uvec4 test_size = floatBitsToUint(test) & MAGNITUDE_BITS;
    uvec4 larger = max(reference_size, test_size);
    bvec4 reference_nan = greaterThan(reference_size, uvec4(INFINITY_BITS));
    bvec4 test_nan = greaterThan(test_size, uvec4(INFINITY_BITS));
    bvec4 both_nan = both(reference_nan, test_nan);
    bvec4 differs = both(notEqual(floatBitsToUint(reference), floatBitsToUint(test)),
                         both(notEqual(larger, uvec4(0u)), not(both_nan)));
    found.flags |= flag(COMPARE_DIFFERENT, differs) | flag(COMPARE_NAN_IN_BOTH, both_nan) |
                   flag(COMPARE_NAN_IN_REFERENCE, both(reference_nan, differs)) |
                   flag(COMPARE_NAN_IN_TEST, both(test_nan, differs)) |
                   flag(COMPARE_LONE_INFINITY, both(equal(larger, uvec4(INFINITY_BITS)), differs));

    bvec4 finite = lessThan(larger, uvec4(INFINITY_BITS));
    reference = mix(vec4(0.0), reference, finite);
    test = mix(vec4(0.0), test, finite);
    vec4 error = abs(test - reference);
    found.squares += error * error;
    found.absolute = max(found.absolute, error);
    // Scaled down, because some devices divide by a number above 2^126 as if it were infinite.
    found.relative = max(found.relative, 0.25 * error / (0.25 * max(abs(reference), 1.0)));
}

findings compare_quad(uint quad, out mat4 reference, out mat4 test)
{
    reference = mat4(load(0, reference_red, quad, 0.0), load(1, reference_green, quad, 0.0),
                     load(2, reference_blue, quad, 0.0), load(3, reference_alpha, quad, 1.0));
    test = mat4(load(4, test_red, quad, 0.0), load(5, test_green, quad, 0.0), load(6, test_blue, quad, 0.0),
                load(7, test_alpha, quad, 1.0));
    findings found = findings(vec4(0.0), vec4(0.0), vec4(0.0), uvec4(0u));
    [[unroll]] for (int channel = 0; channel < 4; channel++)
        compare_channel(reference[channel], test[channel], found);

    const uint lone_non_finite =
        1u << COMPARE_NAN_IN_REFERENCE | 1u << COMPARE_NAN_IN_TEST | 1u << COMPARE_LONE_INFINITY;
    bvec4 broken = notEqual(found.flags & lone_non_finite, uvec4(0u));
    found.absolute = mix(found.absolute, vec4(uintBitsToFloat(INFINITY_BITS)), broken);
    found.relative = mix(found.relative, vec4(uintBitsToFloat(INFINITY_BITS)), broken);
    found.flags |= flag(COMPARE_PAST_TOLERANCE, greaterThan(found.relative, vec4(params.tolerance))) |
                   flag(COMPARE_TRANSPARENT, notEqual(reference[3], vec4(1.0))) |
                   flag(COMPARE_TRANSPARENT, notEqual(test[3], vec4(1.0)));
    return found;
}

void keep(ivec2 pixel, vec4 reference, vec4 test, float error)
{
    imageStore(reference_image, pixel, clamp(reference, -LARGEST_KEPT, LARGEST_KEPT));
    imageStore(test_image, pixel, clamp(test, -LARGEST_KEPT, LARGEST_KEPT));
    imageStore(error_image, pixel, vec4(error));
}

#if TALLY_PIXELS > 255
#error "a count must fit in a byte"
#endif

// Moves each of four bits to a byte of its own.
uvec2 bytes_from_bits(uvec2 bits)
{
    return bits * 0x00204081u & 0x01010101u;
}

void main()
{
    const uint quads_each = TALLY_PIXELS / 4;
    uint width = uint(params.size.x);
    uint pixel_count = width * uint(params.size.y);
    float squares = 0.0, peak = -1.0;
    uint peak_index = 0u;
    // A byte for each count, since a software device pays for every variable that a loop carries.
    uvec2 counts = uvec2(0u);

    // Neighbouring invocations read neighbouring quads, so that the bus carries whole lines.
    uint quad = gl_WorkGroupID.x * quads_each * DIFF_COMPARE_GROUP + gl_LocalInvocationID.x;
    for (uint turn = 0; turn < quads_each && 4u * quad < pixel_count; turn++, quad += DIFF_COMPARE_GROUP) {
        mat4 reference, test;
        findings found = compare_quad(quad, reference, test);
        ivec2 pixel = ivec2(4u * quad % width, 4u * quad / width);

        [[unroll]] for (int i = 0; i < 4; i++) {
            uint index = 4u * quad + i;
            bool inside = index < pixel_count;
            uint flags = mix(0u, found.flags[i], inside);
            squares += mix(0.0, found.squares[i], inside);
            counts += bytes_from_bits(uvec2(flags & 15u, flags >> 4));
            bool is_peak = all(bvec2((flags & 1u << COMPARE_DIFFERENT) != 0u, found.absolute[i] > peak));
            peak = mix(peak, found.absolute[i], is_peak);
            peak_index = mix(peak_index, index, is_peak);
            if (keeps_images && inside)
                keep(pixel, transpose(reference)[i], transpose(test)[i], found.relative[i]);
            pixel = mix(ivec2(0, pixel.y + 1), pixel + ivec2(1, 0), bvec2(pixel.x + 1 < params.size.x));
        }
    }

    tally total;
    [[unroll]] for (int count = 0; count < TALLY_SUMS; count++)
        total.sums[count] = float(counts[count / 4] >> 8 * (count % 4) & 255u);
    total.sums[COMPARE_SQUARES] = squares;
    total.peak = peak;
    total.peak_index = peak_index;
    tallies[gl_GlobalInvocationID.x] = total;
}
