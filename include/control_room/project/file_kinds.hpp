// Guessing, by its name, what a file that Git does not track is for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "control_room/git/location.hpp"

namespace control_room {

// Whether a name in the path is a usual one for build output, installed packages, a cache or a log.
bool looks_generated(const std::string& path);
bool looks_like_source(const std::string& path);

// The files below `folder`, from the top of the checkout, with each repository or generated-looking folder as
// one item that ends in a slash. Every entry that is read costs one of `budget`; nothing if that runs out.
std::optional<std::vector<std::string>> list_small_folder(const git::Checkout& checkout,
                                                          const std::string& folder, std::size_t& budget);

}  // namespace control_room
