/* Glue to OpenEXR's C++ interface; its C one lacks DWA and gets B44 wrong. No exception leaves this file. */
#include <algorithm>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <vector>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfTiledInputPart.h>

extern "C" {
#include "formats/exr_read_layout.h"
}

namespace
{

// The reader's open file. OpenEXR takes headers and tables a few bytes at a time, hence the buffer.
class reader_stream : public Imf::IStream
{
  public:
    explicit reader_stream(const exr_reader *source) : Imf::IStream(source->file.path), reader(source)
    {
    }

    bool read(char *bytes, int count) override
    {
        const size_t size = count;
        if (size > BUFFER_BYTES) {
            read_at_position(bytes, size);
        } else {
            if (position < buffer_start || position + size > buffer_start + buffer.size()) {
                const uint64_t left = reader->size - std::min(position, reader->size);
                buffer_start = position;
                buffer.resize(std::clamp<uint64_t>(left, size, BUFFER_BYTES));
                read_at_position(buffer.data(), buffer.size());
            }
            std::copy_n(buffer.data() + (position - buffer_start), size, bytes);
        }
        position += size;
        return position < reader->size;
    }

    uint64_t tellg() override
    {
        return position;
    }

    void seekg(uint64_t target) override
    {
        position = target;
    }

  private:
    static constexpr size_t BUFFER_BYTES = 4096;

    void read_at_position(char *bytes, size_t size)
    {
        struct error error;
        if (!exr_read_bytes(reader, position, bytes, size, &error))
            throw std::runtime_error(error.message);
    }

    const exr_reader *reader;
    uint64_t position = 0, buffer_start = 0;
    std::vector<char> buffer;
};

// Runs `action`, and turns what it throws into an error.
template <typename Action> bool attempt(struct error *error, Action action)
{
    try {
        action();
        return true;
    } catch (const std::bad_alloc &) {
        return FAIL(error, ERROR_SYSTEM, "out of memory");
    } catch (const std::exception &exception) {
        return FAIL(error, ERROR_INPUT, "damaged; write or copy it again (OpenEXR: %s)", exception.what());
    }
}

} // namespace

struct exr_library {
  public:
    exr_library(const exr_reader *reader, const exr_part *source)
        : part(source), index(static_cast<int>(source - reader->parts)),
          pixel_bytes(reader->grids[index].pixel_bytes), stream(reader),
          file(stream, /*numThreads=*/0, /*reconstructChunkOffsetTable=*/false)
    {
        // OpenEXR sorts the names and takes the data to be in that order, but writers built on tinyexr
        // store both in whatever order they are given. Going by position is right for either.
        const Imf::ChannelList &channels = file.header(index).channels();
        for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
            const int position = static_cast<int>(names.size());
            if (position < part->channel_count &&
                channel.channel().type == static_cast<Imf::PixelType>(part->channels[position].stored_type))
                names.push_back(channel.name());
            else
                break;
        }
        if (static_cast<int>(names.size()) != part->channel_count)
            throw std::runtime_error("its channels are not in alphabetical order");
    }

    void unpack(const exr_chunk &chunk, const exr_plane *planes, int plane_count, unsigned char *lines)
    {
        const exr_window &window = chunk.window;
        const size_t width = window.width;
        Imf::FrameBuffer slices;
        for (int i = 0; i < plane_count; i++) {
            const exr_channel *channel = planes[i].channel;
            slices.insert(names[channel - part->channels],
                          Imf::Slice::Make(static_cast<Imf::PixelType>(channel->stored_type),
                                           lines + channel->bytes_before * width,
                                           Imath::V2i(window.x, window.y), window.width, window.height,
                                           exr_type_size(channel->stored_type), pixel_bytes * width));
        }
        if (part->is_tiled) {
            Imf::TiledInputPart input(file, index);
            input.setFrameBuffer(slices);
            input.readTile(chunk.column, chunk.row, 0, 0);
        } else {
            Imf::InputPart input(file, index);
            input.setFrameBuffer(slices);
            input.readPixels(window.y, window.y + window.height - 1);
        }
    }

  private:
    const exr_part *part;
    int index;
    int pixel_bytes;
    reader_stream stream;
    Imf::MultiPartInputFile file;
    std::vector<const char *> names; // the library's, by position
};

exr_library *exr_library_open(const exr_reader *reader, const exr_part *part, struct error *error)
{
    exr_library *library = nullptr;
    attempt(error, [&] { library = new exr_library(reader, part); });
    return library;
}

void exr_library_close(exr_library *library)
{
    delete library;
}

bool exr_library_unpack(exr_library *library, const exr_chunk *chunk, const exr_plane *planes,
                        int plane_count, unsigned char *lines, struct error *error)
{
    return attempt(error, [&] { library->unpack(*chunk, planes, plane_count, lines); });
}
