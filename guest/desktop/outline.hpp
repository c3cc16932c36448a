#pragma once

#include "guest/wire/tree.hpp"

// The Linux and Windows readers of accessibility trees share these functions.
namespace screenhost::guest {

/// Picks the informative nodes that the request asks for, with their ancestors. If they do not all fit,
/// visible nodes come first. If the request has a region, the visible nodes must already have their boxes.
wire::Tree choose_nodes(std::vector<wire::Node> nodes, const wire::ReadTree& request);

/// Truncates UTF-8 text to `length` + 1 characters. The extra character lets the host tell that the text was
/// longer than `length`.
std::string start_of(std::string text, std::size_t length);

/// Returns the end of a terminal's text, without the blank lines at the bottom.
std::string terminal_text(std::string text);

std::string number_text(double number);

}  // namespace screenhost::guest
