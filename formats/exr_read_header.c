/* The part headers of an EXR file. tinyexr interprets the channels, windows and tiles. It is shown only
 * those attributes, because it refuses half of the compressions and empty values, keeps just 128 other
 * attributes, and asserts on some damage. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include <tinyexr.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "formats/exr_read_layout.h"

enum {
    VERSION_BYTES = 8,
    LONGEST_NAME = 255,
    FIRST_READ_BYTES = 16 << 10,
    MOST_CHANNEL_BYTES = LONGEST_NAME + 1 + 16, /* of one entry in a channel list */
    FARTHEST_COORDINATE = INT_MAX / 4,          /* so that sums and differences fit an int */
};

#define DAMAGED(error, ...)                                                                                  \
    (error_set(error, ERROR_INPUT, "damaged header: " __VA_ARGS__),                                          \
     error_append(error, "; write or copy it again"), false)

/* ---- Finding the attributes ---- */

/* Makes the file's first `size` bytes available in reader->header, which may move. */
static bool load_header(struct exr_reader *reader, size_t size, struct error *error)
{
    if (size <= reader->header_size)
        return true;
    if (size > reader->size)
        return FAIL(error, ERROR_INPUT, "the file is cut short in its header; write or copy it again");
    if (size > EXR_MAX_HEADER_BYTES)
        return FAIL(error, ERROR_INPUT, "the header is too large: the limit is %d MiB",
                    EXR_MAX_HEADER_BYTES >> 20);

    size_t loaded = reader->header_size;
    size_t generous = MIN(MAX(2 * size, (size_t)FIRST_READ_BYTES), reader->size);
    reader->header_size = MIN(generous, (size_t)EXR_MAX_HEADER_BYTES);
    unsigned char *header = realloc(reader->header, reader->header_size);
    if (!header)
        return FAIL(error, ERROR_SYSTEM, "out of memory");
    reader->header = header;
    return exr_read_bytes(reader, loaded, header + loaded, reader->header_size - loaded, error);
}

static bool skip_name(struct exr_reader *reader, size_t *position, struct error *error)
{
    for (int length = 0; length <= LONGEST_NAME; length++) {
        if (!load_header(reader, *position + 1, error))
            return false;
        if (reader->header[(*position)++] == 0)
            return true;
    }
    return DAMAGED(error, "a name is longer than %d bytes", LONGEST_NAME);
}

static bool skip_attribute(struct exr_reader *reader, size_t *position, struct error *error)
{
    uint32_t size;
    for (int i = 0; i < 2; i++) /* its name and its type's */
        if (!skip_name(reader, position, error))
            return false;
    if (!load_header(reader, *position + sizeof size, error))
        return false;
    memcpy(&size, reader->header + *position, sizeof size);
    *position += sizeof size + size;
    return load_header(reader, *position + 1, error); /* another attribute or the end mark follows */
}

/* Loads exactly the headers, checks that each attribute lies within them, and makes room for the parts.
 * A zero byte ends a part's attributes, and in a multi-part file one more ends the parts. */
static bool frame_headers(struct exr_reader *reader, struct error *error)
{
    size_t position = VERSION_BYTES;
    int part_count = 0, attribute_count = 0;
    if (!load_header(reader, position + 1, error))
        return false;
    do {
        while (reader->header[position] != 0) {
            if (++attribute_count > EXR_MAX_ATTRIBUTES)
                return FAIL(error, ERROR_INPUT, "too many attributes: the limit is %d", EXR_MAX_ATTRIBUTES);
            if (!skip_attribute(reader, &position, error))
                return false;
        }
        if (++part_count > EXR_MAX_PARTS)
            return FAIL(error, ERROR_INPUT, "too many parts: the limit is %d", EXR_MAX_PARTS);
        if (!load_header(reader, ++position + reader->is_multipart, error))
            return false;
    } while (reader->is_multipart && reader->header[position] != 0);

    reader->header_size = position + reader->is_multipart;
    reader->attributes = memory_zeroed(attribute_count + 1, sizeof *reader->attributes);
    reader->grids = memory_zeroed(part_count, sizeof *reader->grids);
    reader->file.parts = reader->parts = memory_zeroed(part_count, sizeof *reader->parts);
    reader->file.part_count = part_count;
    return true;
}

static int compare_attributes(const void *first, const void *second)
{
    const struct exr_attribute *a = first, *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : (a->name < b->name) - (a->name > b->name); /* the later of two comes first */
}

/* Lists one framed part's attributes by name, and steps past it. Of a repeated name the last counts. */
static struct exr_metadata list_attributes(const unsigned char **position, struct exr_attribute *attributes)
{
    int count = 0;
    const char *at = (const char *)*position;
    while (*at) {
        struct exr_attribute *attribute = &attributes[count++];
        attribute->name = at;
        attribute->type = strchr(attribute->name, 0) + 1;
        at = strchr(attribute->type, 0) + 1;
        memcpy(&attribute->size, at, sizeof(int32_t));
        attribute->value = (const unsigned char *)at + sizeof(int32_t);
        at += sizeof(int32_t) + attribute->size;
    }
    *position = (const unsigned char *)at + 1;

    qsort(attributes, count, sizeof *attributes, compare_attributes);
    struct exr_metadata list = {attributes, 0};
    for (int i = 0; i < count; i++)
        if (i == 0 || strcmp(attributes[i].name, attributes[list.count - 1].name) != 0)
            attributes[list.count++] = attributes[i];
    return list;
}

/* Whether it speaks of this file's storage, channels or pixels, and so would be untrue of another file. */
static bool describes_storage(const char *name)
{
    static const char *const names[] = {
        "BlenderMultiChannel",
        "channels",
        "chunkCount",
        "compression",
        "dataWindow",
        "displayWindow",
        "dwaCompressionLevel",
        "idManifest",
        "lineOrder",
        "maxSamplesPerPixel",
        "multiView",
        "name",
        "preview",
        "tiles",
        "type",
        "version",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return strncmp(name, "cryptomatte/", strlen("cryptomatte/")) == 0;
}

static void drop_storage_attributes(struct exr_metadata *list)
{
    int kept = 0;
    for (int i = 0; i < list->count; i++)
        if (!describes_storage(list->attributes[i].name))
            list->attributes[kept++] = list->attributes[i];
    list->count = kept;
}

/* ---- Interpreting them ---- */

/* A size of 0 stands for any but 0. */
static const struct exr_attribute *require(const struct exr_metadata *list, const char *name,
                                           const char *type, int size, struct error *error)
{
    const struct exr_attribute *attribute = exr_metadata_find(list, name, type);
    if (attribute && (size ? attribute->size == size : attribute->size > 0))
        return attribute;
    error_set(error, ERROR_INPUT, "damaged header: no valid \"%s\" attribute", name);
    return NULL;
}

static char *copy_string(const struct exr_metadata *list, const char *name)
{
    const struct exr_attribute *string = exr_metadata_find(list, name, "string");
    return memory_printf("%.*s", string ? string->size : 0, string ? (const char *)string->value : "");
}

static size_t stored_size(const struct exr_attribute *attribute)
{
    return attribute->value + attribute->size - (const unsigned char *)attribute->name;
}

static bool too_many_channels(struct error *error)
{
    return FAIL(error, ERROR_INPUT, "too many channels: the limit is %d", EXR_MAX_CHANNELS);
}

static bool parse_with_tinyexr(const struct exr_metadata *list, bool is_tiled, EXRHeader *header,
                               struct error *error)
{
    /* The version field, and plain values for what tinyexr insists on. */
    static const char start[] = "\0\0\0\0\0\0\0\0"
                                "compression\0compression\0\1\0\0\0\0"
                                "lineOrder\0lineOrder\0\1\0\0\0\0"
                                "pixelAspectRatio\0float\0\4\0\0\0\0\0\0\0"
                                "screenWindowCenter\0v2f\0\10\0\0\0\0\0\0\0\0\0\0\0"
                                "screenWindowWidth\0float\0\4\0\0\0\0\0\0\0";
    static const struct {
        const char *name, *type;
        int size;
    } wanted[] = {{"channels", "chlist", 0},
                  {"dataWindow", "box2i", 16},
                  {"displayWindow", "box2i", 16},
                  {"tiles", "tiledesc", 9}};

    const struct exr_attribute *found[COUNT_OF(wanted)];
    size_t count = COUNT_OF(wanted) - !is_tiled, size = sizeof start;
    for (size_t i = 0; i < count; i++) {
        found[i] = require(list, wanted[i].name, wanted[i].type, wanted[i].size, error);
        if (!found[i])
            return false;
        size += stored_size(found[i]);
    }
    if (found[0]->size > EXR_MAX_CHANNELS * MOST_CHANNEL_BYTES + 1)
        return too_many_channels(error);

    unsigned char *bytes = memory_zeroed(size, 1);
    unsigned char *end = mempcpy(bytes, start, sizeof start - 1);
    for (size_t i = 0; i < count; i++)
        end = mempcpy(end, found[i]->name, stored_size(found[i]));
    EXRVersion version = {.version = 2, .tiled = is_tiled};
    int status = ParseEXRHeaderFromMemory(header, &version, bytes, size, NULL);
    free(bytes);
    return status == TINYEXR_SUCCESS || DAMAGED(error, "its list of channels or its tile size is not valid");
}

static bool window_from_box(EXRBox2i box, struct exr_window *window, struct error *error)
{
    if (MIN(box.min_x, box.min_y) < -FARTHEST_COORDINATE || MAX(box.max_x, box.max_y) > FARTHEST_COORDINATE ||
        box.max_x < box.min_x || box.max_y < box.min_y)
        return DAMAGED(error, "a window runs from (%d, %d) to (%d, %d)", box.min_x, box.min_y, box.max_x,
                       box.max_y);
    *window = (struct exr_window){box.min_x, box.min_y, box.max_x - box.min_x + 1, box.max_y - box.min_y + 1};
    return true;
}

static bool take_windows(struct exr_file *file, struct exr_part *part, const EXRHeader *header,
                         struct error *error)
{
    struct exr_window display;
    if (!window_from_box(header->display_window, &display, error) ||
        !window_from_box(header->data_window, &part->data_window, error) ||
        !picture_check_size(display.width, display.height, error))
        return false;
    if (MAX(part->data_window.width, part->data_window.height) > 2 * PICTURE_MAX_SIDE)
        return FAIL(error, ERROR_INPUT, "a data window of %dx%d is too large: the limit is %d pixels a side",
                    part->data_window.width, part->data_window.height, 2 * PICTURE_MAX_SIDE);

    if (part == file->parts) {
        file->x = display.x;
        file->y = display.y;
        file->width = display.width;
        file->height = display.height;
    } else if (display.x != file->x || display.y != file->y || display.width != file->width ||
               display.height != file->height) {
        part->unreadable = "has another display window than the first part; save it as a file of its own";
    }
    return true;
}

static bool take_channels(struct exr_reader *reader, struct exr_part *part, struct exr_grid *grid,
                          const EXRHeader *header, struct error *error)
{
    int total = reader->file.channel_count + header->num_channels;
    if (total > EXR_MAX_CHANNELS)
        return too_many_channels(error);
    reader->channels = memory_resize(reader->channels, total, sizeof *reader->channels);

    for (int i = 0; i < header->num_channels; i++) {
        const EXRChannelInfo *info = &header->channels[i];
        if (info->pixel_type < EXR_UINT || info->pixel_type > EXR_FLOAT)
            return DAMAGED(error, "channel \"%s\" has the unknown type %d", info->name, info->pixel_type);
        if (info->x_sampling != 1 || info->y_sampling != 1)
            part->unreadable = "has subsampled channels (luminance and chroma); save it as RGB";
        enum exr_type type = (enum exr_type)info->pixel_type;
        reader->channels[reader->file.channel_count++] = (struct exr_channel){
            .name = memory_printf("%s", info->name),
            .part = part,
            .stored_type = type,
            .bytes_before = grid->pixel_bytes,
            .type = type == EXR_HALF ? EXR_HALF : EXR_FLOAT,
        };
        grid->pixel_bytes += (int)exr_type_size(type);
    }
    part->channel_count = header->num_channels;
    return true;
}

static bool take_grid(struct exr_part *part, struct exr_grid *grid, const EXRHeader *header,
                      struct error *error)
{
    struct exr_window data = part->data_window;
    grid->chunk_width = part->is_tiled ? MIN(header->tile_size_x, data.width) : data.width;
    grid->chunk_height =
        MIN(part->is_tiled ? header->tile_size_y : exr_chunk_rows(part->compression), data.height);
    if (grid->chunk_width < 1 || grid->chunk_height < 1)
        return DAMAGED(error, "its tiles are %dx%d", header->tile_size_x, header->tile_size_y);
    grid->columns = divide_up(data.width, grid->chunk_width);
    grid->rows = divide_up(data.height, grid->chunk_height);

    /* OpenEXR sizes its buffers by the stated tile, however little of it the picture fills. */
    double pixels = part->is_tiled ? (double)header->tile_size_x * header->tile_size_y
                                   : (double)data.width * exr_chunk_rows(part->compression);
    if (pixels * grid->pixel_bytes > EXR_MAX_CHUNK_BYTES)
        return FAIL(error, ERROR_INPUT,
                    "a chunk is too large: the limit is %d MiB; use ZIP, smaller tiles or fewer channels",
                    EXR_MAX_CHUNK_BYTES >> 20);
    return true;
}

/* Only a multi-part file needs the full length of a table: to find the next. */
static bool take_table_length(const struct exr_reader *reader, const struct exr_part *part,
                              struct exr_grid *grid, struct error *error)
{
    int least = part->unreadable ? 0 : grid->columns * grid->rows;
    grid->table_length = least;
    if (!reader->is_multipart)
        return true;
    const struct exr_attribute *count = require(&part->metadata, "chunkCount", "int", 4, error);
    if (!count)
        return false;
    memcpy(&grid->table_length, count->value, sizeof(int32_t));
    return grid->table_length >= least ||
           DAMAGED(error, "a part of %d chunks claims %d", least, grid->table_length);
}

static bool take_kind(struct exr_part *part, const EXRVersion *version, struct error *error)
{
    const struct exr_attribute *compression =
        require(&part->metadata, "compression", "compression", 1, error);
    if (!compression)
        return false;
    if (compression->value[0] < EXR_COMPRESSION_COUNT)
        part->compression = (enum exr_compression)compression->value[0];
    else
        part->unreadable = "uses a compression newer than DWAB, such as HTJ2K; save it with ZIP or PIZ";

    char *type = copy_string(&part->metadata, "type");
    part->is_tiled = version->multipart ? strcmp(type, "tiledimage") == 0 : version->tiled;
    bool is_flat =
        version->multipart ? part->is_tiled || strcmp(type, "scanlineimage") == 0 : !version->non_image;
    if (!is_flat)
        part->unreadable = "holds deep data; flatten it first";
    free(type);
    return true;
}

static bool read_part(struct exr_reader *reader, int index, const EXRVersion *version, struct error *error)
{
    struct exr_part *part = &reader->parts[index];
    struct exr_grid *grid = &reader->grids[index];
    part->name = copy_string(&part->metadata, "name");

    EXRHeader header;
    InitEXRHeader(&header);
    bool ok = take_kind(part, version, error) &&
              parse_with_tinyexr(&part->metadata, part->is_tiled, &header, error) &&
              take_windows(&reader->file, part, &header, error) &&
              take_channels(reader, part, grid, &header, error) && take_grid(part, grid, &header, error) &&
              take_table_length(reader, part, grid, error);
    FreeEXRHeader(&header);
    return ok;
}

static bool read_version(struct exr_reader *reader, EXRVersion *version, struct error *error)
{
    if (!load_header(reader, VERSION_BYTES, error))
        return false;
    int status = ParseEXRVersionFromMemory(version, reader->header, VERSION_BYTES);
    if (status == TINYEXR_ERROR_INVALID_MAGIC_NUMBER)
        return FAIL(error, ERROR_INPUT, "not an EXR file%s; save it as EXR",
                    memcmp(reader->header, "\x89PNG", 4) == 0 ? " but a PNG" : "");
    if (status != TINYEXR_SUCCESS)
        return FAIL(error, ERROR_INPUT, "EXR format version %d is unknown", reader->header[4]);
    reader->is_multipart = version->multipart;
    return true;
}

bool exr_read_headers(struct exr_reader *reader, struct error *error)
{
    EXRVersion version = {0};
    if (!read_version(reader, &version, error) || !frame_headers(reader, error))
        return false;

    const unsigned char *position = reader->header + VERSION_BYTES;
    struct exr_attribute *unused = reader->attributes;
    for (int i = 0; i < reader->file.part_count; i++) {
        struct exr_metadata *metadata = &reader->parts[i].metadata;
        *metadata = list_attributes(&position, unused);
        if (!read_part(reader, i, &version, error))
            return false;
        drop_storage_attributes(metadata);
        unused += metadata->count;
    }

    /* Only now has the array of channels stopped moving. */
    const struct exr_channel *channels = reader->file.channels = reader->channels;
    for (int i = 0; i < reader->file.part_count; i++) {
        reader->parts[i].channels = channels;
        channels += reader->parts[i].channel_count;
    }
    return true;
}
