#include "control_room/domain/context_fitting.hpp"

#include <algorithm>

#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

std::string heading_text(const ContextSection& section) { return "\n## " + section.heading + "\n"; }

// Indenting its later lines keeps an item's text from passing for a heading of ours.
std::string item_text(const std::string& item) {
  std::string text;
  for (const auto line : sys::split(item, '\n')) text.append(text.empty() ? "- " : "  ").append(line) += '\n';
  return text;
}

std::string notice_text(const std::vector<std::string>& dropped) {
  return dropped.empty() ? "" : "\nDropped to fit, in whole or part: " + sys::join(dropped, ", ") + ".\n";
}

}  // namespace

Context fit_context(const std::string& opening, std::vector<ContextSection> sections,
                    std::size_t most_bytes) {
  std::erase_if(sections, [](const ContextSection& section) { return section.items.empty(); });
  auto size = opening.size();
  std::vector<ContextSection*> least_first;
  for (auto& section : sections) {
    least_first.push_back(&section);
    size += heading_text(section).size();
    for (auto& item : section.items) size += (item = item_text(item)).size();
  }
  std::stable_sort(least_first.begin(), least_first.end(),
                   [](const auto* left, const auto* right) { return left->importance < right->importance; });

  Context context{opening};
  const auto too_long = [&] { return size + notice_text(context.dropped).size() > most_bytes; };
  for (auto* section : least_first) {
    if (!too_long()) break;
    context.dropped.push_back(section->heading);
    for (; !section->items.empty() && too_long(); section->items.pop_back())
      size -= section->items.back().size();
    if (section->items.empty()) size -= heading_text(*section).size();
  }
  if (too_long()) {
    const std::string notice = "\n\nDropped to fit: all else.\n";
    context.text = sys::shorten(std::string(sys::trim(opening)),
                                most_bytes - notice.size() - std::string_view("...").size()) +
                   notice;
    return context;
  }
  for (const auto& section : sections) {
    if (!section.items.empty()) context.text += heading_text(section) + sys::join(section.items, "");
  }
  context.text += notice_text(context.dropped);
  return context;
}

}  // namespace control_room
