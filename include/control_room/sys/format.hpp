// fmt's `format`, with its implementation compiled once. Used header-only, it adds two seconds to each file
// that calls it; and as a shared library it would slow every start.
#pragma once

#include <string>
#include <string_view>

#if __has_include(<fmt/base.h>)
#include <fmt/base.h>
#else
#include <fmt/core.h>
#endif

namespace control_room::sys {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

template <typename... Values>
std::string format(fmt::format_string<const Values&...> pattern, const Values&... values) {
#if FMT_VERSION >= 100000
  return format_arguments(pattern.get(), fmt::make_format_args(values...));
#else
  return format_arguments(pattern, fmt::make_format_args(values...));
#endif
}

// For a pattern that is known only at run time.
template <typename... Values>
std::string fill_in(std::string_view pattern, const Values&... values) {
  return format_arguments({pattern.data(), pattern.size()}, fmt::make_format_args(values...));
}

}  // namespace control_room::sys
