#include "control_room/sys/child.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/text.hpp"
#include "transport.hpp"

namespace control_room::agents {
namespace {

using namespace std::chrono_literals;

class ChildServer final : public Transport {
 public:
  explicit ChildServer(const sys::Command& command) : child_(command, {.has_grace = true}) {}

  // It saves its threads and ends its commands once its input closes.
  ~ChildServer() override {
    child_.close_input();
    for (const auto deadline = std::chrono::steady_clock::now() + 2s;
         !child_.status() && std::chrono::steady_clock::now() < deadline;) {
      child_.read(20ms);
    }
  }

  void send(const std::string& message) override { child_.write(message + "\n"); }

  std::optional<std::string> receive(std::chrono::milliseconds patience) override {
    if (auto line = sys::take_line(unread_)) return line;
    if (const auto status = child_.status()) {
      throw Error(ErrorCode::CodexFailed,
                  "`codex app-server` ended with status " + std::to_string(*status) + ". " +
                      std::string(sys::trim(complaints_)),
                  "Check that `codex` runs, and is signed in.");
    }
    const auto output = child_.read(patience);
    unread_ += output.out;
    complaints_ = sys::tail(complaints_ + output.err, complaint_bytes);
    return output.out.find('\n') == std::string::npos ? std::nullopt : sys::take_line(unread_);
  }

 private:
  static constexpr std::size_t complaint_bytes = 600;

  sys::Child child_;
  std::string unread_;
  std::string complaints_;
};

}  // namespace

std::unique_ptr<Transport> start_child_server(sys::Command setting) {
  setting.arguments = {"codex", "app-server"};
  return std::make_unique<ChildServer>(setting);
}

}  // namespace control_room::agents
