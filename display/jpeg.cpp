#include <turbojpeg.h>

#include "common/error.hpp"
#include "display/encode.hpp"
#include "display/scratch.hpp"

namespace screenhost::display {

std::string encode_jpeg(const Frame& frame, int quality) {
    // Halving the colour's resolution smears small coloured text, so it waits until size matters.
    const int sampling = quality >= 80 ? TJSAMP_444 : TJSAMP_420;
    const std::unique_ptr<void, int (*)(tjhandle)> encoder(tjInitCompress(), tjDestroy);
    unsigned long size = tjBufSize(frame.size.width, frame.size.height, sampling);
    const Scratch output(size);
    unsigned char* bytes = output.data();
    if (!encoder || tjCompress2(encoder.get(), frame.rgb.data(), frame.size.width, 0, frame.size.height,
                                TJPF_RGB, &bytes, &size, sampling, quality, TJFLAG_NOREALLOC) != 0) {
        throw Error(Code::Internal, std::string("JPEG encoding failed: ") + tjGetErrorStr2(encoder.get()));
    }
    return {reinterpret_cast<const char*>(bytes), size};
}

}  // namespace screenhost::display
