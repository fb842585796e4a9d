#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace control_room::sys {

// Owns a file descriptor, which is always close-on-exec.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  // `flags` and `mode` are those of open(2).
  static Descriptor open(const std::filesystem::path& file, int flags, unsigned mode = 0666);

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  // Appends what one read(2) gives. False at the end of the input, or if it failed.
  bool read_some(std::string& text) const;
  [[nodiscard]] bool write_all(std::string_view text) const;

 private:
  int number_ = -1;
};

}  // namespace control_room::sys
