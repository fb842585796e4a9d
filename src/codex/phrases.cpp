#include "phrases.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "control_room/sys/text.hpp"

namespace control_room::codex {
namespace {

struct Pattern {
  std::string_view
      words;  // a word in capitals, or one that starts with --, is an option that takes that word
  std::string_view command;
  std::string_view flag;
};

// The console names the task that it means; a worker's thread need not.
constexpr std::array<Pattern, 36> patterns{{
    {"queue", "queue"},
    {"queue status", "queue"},
    {"help", "help"},
    {"status", "status"},
    {"exclude", "leave"},
    {"return to planning", "plan"},
    {"enqueue", "enqueue"},
    {"enqueue after --after", "enqueue"},
    {"run now", "run"},
    {"run TASK now", "run"},
    {"run isolated now", "run", "--isolated"},
    {"run TASK isolated now", "run", "--isolated"},
    {"move first", "move", "--first"},
    {"move TASK first", "move", "--first"},
    {"move to --position", "move"},
    {"move TASK to --position", "move"},
    {"move before --before", "move"},
    {"move TASK before --before", "move"},
    {"move after --after", "move"},
    {"move TASK after --after", "move"},
    {"depends on --on", "depend"},
    {"make TASK depend on --on", "depend"},
    {"remove dependency --remove", "depend"},
    {"approve", "approve"},
    {"approve and pause", "approve", "--pause"},
    {"resume", "resume"},
    {"cancel", "cancel"},
    {"reopen", "reopen"},
    {"status TASK", "status"},
    {"enqueue TASK", "enqueue"},
    {"enqueue TASK after --after", "enqueue"},
    {"return TASK to planning", "plan"},
    {"remove dependency --remove from TASK", "depend"},
    {"resume TASK", "resume"},
    {"cancel TASK", "cancel"},
    {"reopen TASK", "reopen"},
}};

std::optional<Fields> match(const Pattern& pattern, const std::vector<std::string_view>& words) {
  const auto expected = sys::split(pattern.words, ' ');
  if (expected.size() != words.size()) return std::nullopt;
  Fields options;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const bool is_option = expected[at] == "TASK" || expected[at].starts_with("--");
    const bool fits = expected[at] == "--position" ? parse_positive(words[at]).has_value()
                                                   : words[at].starts_with('t') && TaskId::parse(words[at]);
    if (is_option ? !fits : expected[at] != words[at]) return std::nullopt;
    if (is_option) options.emplace(expected[at], words[at]);
  }
  if (!pattern.flag.empty()) options.emplace(pattern.flag, "");
  return options;
}

// Codex writes a mention of the skill either plainly or as a link to its file.
bool strip_mention(std::string_view& text) {
  constexpr std::string_view plain = "$control-room ";
  if (text.starts_with(plain)) {
    text.remove_prefix(plain.size());
    return true;
  }
  if (!text.starts_with("[$control-room](") || text.find(')') == std::string_view::npos) return false;
  text.remove_prefix(text.find(')') + 1);
  return true;
}

}  // namespace

std::string_view own_words(std::string_view prompt) {
  for (const std::string_view heading : {"\n## My request for Codex:", "\n## My request:"}) {
    // Such context starts with a heading too. Without one, these are the
    // user's own words, perhaps a quotation.
    if (const auto at = prompt.rfind(heading);
        at != std::string_view::npos && sys::trim(prompt.substr(0, 64)).starts_with('#')) {
      return prompt.substr(at + heading.size());
    }
  }
  return prompt;
}

std::optional<Phrase> parse_phrase(std::string_view prompt) {
  constexpr std::size_t longest = 1000;
  if (own_words(prompt).size() > longest) return std::nullopt;
  auto lower = sys::ascii_lower(sys::trim(own_words(prompt)));
  std::replace_if(
      lower.begin(), lower.end(), [](char letter) { return letter >= '\t' && letter <= '\r'; }, ' ');
  std::string_view text = lower;
  const bool mentioned = strip_mention(text);
  if (text.ends_with('.')) text.remove_suffix(1);
  auto words = sys::split(text, ' ');
  std::erase(words, "");
  for (const auto& pattern : patterns) {
    if (auto options = match(pattern, words))
      return Phrase{&require_command(pattern.command), std::move(*options), !mentioned && words.size() == 1};
  }
  return std::nullopt;
}

std::optional<std::int64_t> parse_brief(std::string_view prompt) {
  if (!prompt.starts_with(brief_opening)) return std::nullopt;
  prompt.remove_prefix(brief_opening.size());
  return parse_positive(sys::trim(prompt.substr(0, prompt.find(',')))).value_or(0);
}

}  // namespace control_room::codex
