#include "control_room/domain/capsule.hpp"

#include <algorithm>

#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

std::string heading_text(const CapsuleSection& section) { return "\n## " + section.heading + "\n"; }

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

Capsule fit_capsule(const std::string& opening, std::vector<CapsuleSection> sections,
                    std::size_t most_bytes) {
  std::erase_if(sections, [](const CapsuleSection& section) { return section.items.empty(); });
  auto size = opening.size();
  std::vector<CapsuleSection*> least_first;
  for (auto& section : sections) {
    least_first.push_back(&section);
    size += heading_text(section).size();
    for (auto& item : section.items) size += (item = item_text(item)).size();
  }
  std::stable_sort(least_first.begin(), least_first.end(),
                   [](const auto* left, const auto* right) { return left->importance < right->importance; });

  Capsule capsule{opening};
  const auto too_long = [&] { return size + notice_text(capsule.dropped).size() > most_bytes; };
  for (auto* section : least_first) {
    if (!too_long()) break;
    capsule.dropped.push_back(section->heading);
    for (; !section->items.empty() && too_long(); section->items.pop_back())
      size -= section->items.back().size();
    if (section->items.empty()) size -= heading_text(*section).size();
  }
  if (too_long()) {
    const std::string notice = "\n\nDropped to fit: all else.\n";
    capsule.text = sys::shorten(std::string(sys::trim(opening)),
                                most_bytes - notice.size() - std::string_view("...").size()) +
                   notice;
    return capsule;
  }
  for (const auto& section : sections) {
    if (!section.items.empty()) capsule.text += heading_text(section) + sys::join(section.items, "");
  }
  capsule.text += notice_text(capsule.dropped);
  return capsule;
}

}  // namespace control_room
