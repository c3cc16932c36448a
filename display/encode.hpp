#pragma once

#include <string>

#include "display/frame.hpp"

namespace screenhost::display {

/// Whether most of the frame is like a photograph, which PNG compresses badly.
bool is_photographic(const Frame& frame);

std::string encode_png(const Frame& frame);
/// `quality` is 1 to 100.
std::string encode_jpeg(const Frame& frame, int quality);
std::string encode_webp(const Frame& frame, int quality);

}  // namespace screenhost::display
