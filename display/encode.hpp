#pragma once

#include <string>

#include "display/frame.hpp"

namespace screenhost::display {

std::string encode_png(const Frame& frame);
/// `quality` is 1 to 100.
std::string encode_jpeg(const Frame& frame, int quality);
std::string encode_webp(const Frame& frame, int quality);

}  // namespace screenhost::display
