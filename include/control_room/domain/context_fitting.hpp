// Fitting a Markdown text into a number of bytes, by dropping what matters least.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace control_room {

struct ContextSection {
  std::string heading;
  int importance = 0;
  std::vector<std::string> items;  // the last is dropped first
};

struct Context {
  std::string text;
  std::vector<std::string> dropped;  // the headings that lost anything
};

inline constexpr std::size_t smallest_context = 100;

// Never longer than `most_bytes`, which is at least `smallest_context`.
Context fit_context(const std::string& opening, std::vector<ContextSection> sections, std::size_t most_bytes);

}  // namespace control_room
