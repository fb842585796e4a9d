#include "control_room/sys/error.hpp"

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace control_room {
namespace {

Error file_error(std::string_view action, std::string_view object, const std::error_code& cause) {
  return {
      ErrorCode::FileSystem,
      "Cannot " + std::string(action) + " " + std::string(object) + ": " + cause.message() + ".",
      cause == std::errc::read_only_file_system
          ? "In Codex's sandbox, run control-room as one plain command: no pipe, redirection, variable or cd."
          : "Check the permissions and the free space there, then run the command again."};
}

}  // namespace

Error::Error(ErrorCode code, const std::string& message, std::string hint)
    : std::runtime_error(message), code_(code), hint_(std::move(hint)) {}

Error Error::from(const std::exception& failure) {
  if (const auto* ours = dynamic_cast<const Error*>(&failure)) return *ours;
  if (const auto* file = dynamic_cast<const std::filesystem::filesystem_error*>(&failure)) {
    return file_error("use", file->path1().string(), file->code());
  }
  return {ErrorCode::Internal, std::string("Unexpected failure: ") + failure.what(),
          "Run `control-room doctor`, and the command again with --verbose."};
}

Error Error::from_errno(std::string_view action, std::string_view object) {
  return file_error(action, object, {errno, std::generic_category()});
}

std::string Error::message_and_hint() const { return hint_.empty() ? what() : what() + (" " + hint_); }

void throw_if(const Refusal& refusal) {
  if (refusal) throw Error(*refusal);
}

}  // namespace control_room
