#include "base/digest.h"

#include <xxhash.h>

void digest_add(struct digest *digest, const void *bytes, size_t size)
{
    const XXH128_hash_t pair[] = {{digest->low, digest->high}, XXH3_128bits(bytes, size)};
    XXH128_hash_t sum = XXH3_128bits(pair, sizeof pair);
    *digest = (struct digest){sum.low64, sum.high64};
}
