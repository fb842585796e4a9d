// UTF-8 text: measuring it, cutting it, and making it safe to show.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace control_room::sys {

enum class Layout { OneLine, Lines };

// Nothing if `text` is not UTF-8.
std::optional<std::u32string> decode_utf8(std::string_view text);
// True of control and bidirectional-override characters, which change how their neighbours display.
bool is_unsafe_to_show(char32_t character, Layout layout);
// Spells unsafe characters and stray bytes as escapes, so that a terminal shows them instead of obeying.
std::string printable(std::string_view text, Layout layout = Layout::OneLine);
// A program's output without its colours, window titles and carriage returns.
std::string without_styling(std::string_view text);
// Terminal columns: two for CJK and emoji, none for combining marks.
std::size_t display_width(std::string_view text);

// Without white space, in any script, or a byte order mark at either end.
std::string_view trim(std::string_view text);
std::string ascii_lower(std::string_view text);
std::string ascii_upper(std::string_view text);
// A final separator ends the last field; it does not start another.
std::vector<std::string_view> split(std::string_view text, char separator);
// Removes the first whole line from `text`, and returns it without its newline.
std::optional<std::string> take_line(std::string& text);
std::string join(const std::vector<std::string>& items, std::string_view separator);
// Cut between characters, with "..." if anything was cut.
std::string shorten(std::string text, std::size_t most_bytes);
// What a user typed, fit to repeat in a message.
std::string echo(std::string_view text);
// The end of `text`, cut between characters.
std::string tail(std::string_view text, std::size_t most_bytes);
// In single quotes, so that a shell takes it as it is.
std::string shell_quote(std::string_view text);
// Quoted, if a shell would not take it as one plain word. For commands that we advise.
std::string shell_word(std::string_view text);

// "a, b, c and 7 more"
std::string abbreviate_list(const std::vector<std::string>& items);

}  // namespace control_room::sys
