#include "formats/limits.h"

bool picture_check_size(long long width, long long height, struct error *error)
{
    if (width < 1 || height < 1)
        return FAIL(error, ERROR_INPUT, "damaged header: the picture is %lldx%lld", width, height);
    if (width > PICTURE_MAX_SIDE || height > PICTURE_MAX_SIDE || width * height > PICTURE_MAX_PIXELS)
        return FAIL(error, ERROR_INPUT, "%lldx%lld is too large: the limit is %d pixels a side and %d in all",
                    width, height, PICTURE_MAX_SIDE, PICTURE_MAX_PIXELS);
    return true;
}
