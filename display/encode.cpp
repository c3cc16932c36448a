#include "display/encode.hpp"

#include <turbojpeg.h>
#include <webp/encode.h>

#include "common/error.hpp"
#include "display/scratch.hpp"

namespace screenhost::display {

std::string encode_jpeg(const Frame& frame, int quality) {
    // Chroma subsampling (4:2:0) smears small coloured text, so it is used only at low qualities.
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

std::string encode_webp(const Frame& frame, int quality) {
    WebPConfig config;
    WebPPicture picture;
    if (WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, static_cast<float>(quality)) == 0 ||
        WebPPictureInit(&picture) == 0) {
        throw Error(Code::Internal, "The installed libwebp does not match this build. Rebuild screenhost.");
    }
    const std::unique_ptr<WebPPicture, void (*)(WebPPicture*)> planes(&picture, WebPPictureFree);
    config.method = 2;

    WebPMemoryWriter output;
    WebPMemoryWriterInit(&output);
    const std::unique_ptr<WebPMemoryWriter, void (*)(WebPMemoryWriter*)> bytes(&output,
                                                                               WebPMemoryWriterClear);

    picture.width = frame.size.width;
    picture.height = frame.size.height;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &output;
    if (WebPPictureImportRGB(&picture, frame.rgb.data(), static_cast<int>(rgb_bytes(picture.width))) == 0 ||
        WebPEncode(&config, &picture) == 0) {
        throw Error(Code::Internal,
                    "WebP encoding failed with code " + std::to_string(picture.error_code) + ".");
    }
    return {reinterpret_cast<const char*>(output.mem), output.size};
}

}  // namespace screenhost::display
