#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace control_room::sys {

std::string sha256_hex(std::string_view bytes);
// Takes the same time wherever the two differ.
bool is_same_secret(std::string_view left, std::string_view right);
std::string random_hex(std::size_t byte_count);

}  // namespace control_room::sys
