// Fitting a Markdown document into a number of bytes, by dropping what matters least.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace control_room {

struct CapsuleSection {
  std::string heading;
  int importance = 0;
  std::vector<std::string> items;  // the last is dropped first
};

struct Capsule {
  std::string text;
  std::vector<std::string> dropped;  // the headings that lost anything
};

inline constexpr std::size_t smallest_capsule = 100;

// Never longer than `most_bytes`, which is at least `smallest_capsule`.
Capsule fit_capsule(const std::string& opening, std::vector<CapsuleSection> sections, std::size_t most_bytes);

}  // namespace control_room
