#include "formats/exr_write_library.h"

#include <algorithm>
#include <cstring>
#include <exception>
#include <new>
#include <string>

#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfXdr.h>

namespace
{

class bytes_stream : public Imf::OStream
{
  public:
    explicit bytes_stream(struct bytes *target) : Imf::OStream("memory"), file(target)
    {
        file->size = 0;
    }

    void write(const char *data, int size) override
    {
        size_t end = position + size;
        struct error ignored;
        if (end > file->size && !bytes_reserve(file, end - file->size, &ignored))
            throw std::bad_alloc();
        std::memcpy(file->data + position, data, size);
        file->size = std::max(file->size, end);
        position = end;
    }

    uint64_t tellp() override
    {
        return position;
    }

    void seekp(uint64_t target) override
    {
        position = target;
    }

  private:
    struct bytes *file;
    size_t position = 0;
};

Imf::Header parse_header(const struct bytes *file)
{
    Imf::StdISStream stream;
    stream.str(std::string(reinterpret_cast<const char *>(file->data), file->size));
    int magic = 0;
    int version = 0;
    Imf::Xdr::read<Imf::StreamIO>(stream, magic);
    Imf::Xdr::read<Imf::StreamIO>(stream, version);
    Imf::Header header;
    header.readFrom(stream, version);
    return header;
}

} // namespace

bool exr_encode_with_library(const struct exr_picture *picture, struct bytes *file, struct error *error)
{
    try {
        const Imf::Header header = parse_header(file);
        Imf::FrameBuffer planes;
        for (int i = 0; i < picture->channel_count; i++) {
            const struct exr_picture_channel *channel = &picture->channels[i];
            planes.insert(channel->name, Imf::Slice::Make(static_cast<Imf::PixelType>(channel->type),
                                                          channel->samples, header.dataWindow(),
                                                          exr_type_size(channel->type), channel->row_stride));
        }
        bytes_stream stream(file);
        Imf::OutputFile output(stream, header, 0);
        output.setFrameBuffer(planes);
        output.writePixels(picture->height);
        return true;
    } catch (const std::bad_alloc &) {
        return FAIL(error, ERROR_SYSTEM, "out of memory");
    } catch (const std::exception &exception) {
        return FAIL(error, ERROR_INPUT, "OpenEXR cannot write it: %s", exception.what());
    }
}
