#pragma once

#include "machine/commands.hpp"

namespace screenhost::screens {

/// Values by name.
using SecretValues = std::map<std::string, std::string>;
/// What is to be hidden in the text of one screen.
using Mask = SecretValues;

/// The text, with "[NAME]" in the place of each value, and of what a cut has left of one.
std::string masked(std::string text, const SecretValues& secrets);
/// For a caller's own text: if parts were masked there, a value could be guessed letter by letter.
std::string masked_if_whole(std::string text, const SecretValues& secrets);

/// Hides values in a stream of output, wherever its pieces end. Each byte becomes a star, so offsets stay
/// right.
class StreamMask {
public:
    StreamMask() = default;
    explicit StreamMask(SecretValues secrets) : secrets_(std::move(secrets)) {}

    /// Holds back an end that may be the start of a value, unless the piece is the last.
    machine::OutputChunk pass(const machine::OutputChunk& piece, bool last);

private:
    std::size_t undecided() const;

    SecretValues secrets_;
    /// As they came, from `offset_` on. The first `passed_` have been passed on.
    std::string bytes_;
    std::uint64_t offset_ = 0;
    std::size_t passed_ = 0;
    /// Whether output was dropped just before `offset_`, perhaps with the start of a value.
    bool after_gap_ = false;
};

}  // namespace screenhost::screens
