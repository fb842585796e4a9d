#include "control_room/board/serve.hpp"

#include <algorithm>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "api.hpp"
#include "control_room/domain/settings.hpp"
#include "control_room/engine/callers.hpp"
#include "control_room/engine/runs.hpp"
#include "control_room/engine/secrets.hpp"
#include "control_room/sys/child.hpp"
#include "control_room/sys/identifiers.hpp"
#include "gate.hpp"
#include "http_server.hpp"
#include "page_files.hpp"

namespace control_room::board {
namespace {

constexpr std::int64_t usual_port = 8787;

std::string choose_token() {
  constexpr std::size_t shortest = 16;
  auto token = engine::find_secret(engine::board_token_variable).value_or(sys::random_hex(shortest));
  if (token.size() >= shortest &&
      std::all_of(token.begin(), token.end(), [](char letter) { return letter > ' ' && letter <= '~'; }))
    return token;
  throw Error("INVALID_ARGUMENT", "CONTROL_ROOM_TOKEN must have 16 or more ASCII characters, and no space.",
              "Choose another, or unset it to get a random one.");
}

Answer route(const Request& request, const Gate& gate, const engine::Site& home) {
  if (auto refused = gate.check_site(request)) return std::move(*refused);
  if (request.target.starts_with("/api/")) {
    auto refused = gate.check_token(request);
    return refused ? std::move(*refused) : answer_api(request, home);
  }
  auto file = request.target.starts_with('/')
                  ? find_page_file(request.target.substr(0, request.target.find('?')))
                  : std::nullopt;
  if (!file)
    return refusal(Status::NotFound, "UNKNOWN_ROUTE", "There is no such page.", "The board is at /.");
  if (request.method == "GET" || request.method == "HEAD") return std::move(*file);
  return refusal(Status::WrongMethod, usage_error_code, "A page takes GET.",
                 "Commands are under /api/commands.");
}

// `work`, as a child that ends with us. What it says goes to stderr, since stdout is for the address.
class HostedRunner {
 public:
  HostedRunner(const engine::Site& site, const commands::Invocation& call) : call_(call) {
    const auto jobs = commands::find_number(call, "--jobs", 1, engine::most_jobs).value_or(1);
    command_ = engine::own_command(site, {"work", "--jobs=" + std::to_string(jobs)});
    command_.environment[engine::telegram_token_variable] =
        engine::find_secret(engine::telegram_token_variable);
  }

  void keep_going() {
    try {
      if (!child_ && Clock::now() >= next_start_) start();
      if (child_) relay();
    } catch (const std::exception& failure) {
      call_.narrate("warning: " + Error::from(failure).message_and_hint());
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  void start() {
    next_start_ = Clock::now() + std::chrono::seconds(30);
    child_.emplace(command_, sys::Child::Options{.merges_errors = true});
  }

  void relay() {
    for (const auto& line : child_->read_lines()) call_.narrate(line);
    if (!child_->status()) return;
    call_.narrate("The runner has stopped, and will be started again.");
    child_.reset();
  }

  const commands::Invocation& call_;
  sys::Command command_;
  std::optional<sys::Child> child_;
  Clock::time_point next_start_;
};

}  // namespace

commands::Reply serve(const commands::Invocation& call) {
  if (call.has("--jobs") && !call.has("--work"))
    throw Error(usage_error_code, "--jobs goes with --work.", "Add --work.");
  const auto port = commands::find_number(call, "--port", 0, UINT16_MAX).value_or(usual_port);
  const auto token = choose_token();
  auto project = std::optional(commands::open_project(call, engine::Access::Write));
  const auto home = project->site();
  const auto other_hosts = list_setting(project->store().load_settings(), "board.host");
  project.reset();
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 128 << 10);  // or glibc would keep the memory of the largest diff ever sent
#endif

  HttpServer server(static_cast<std::uint16_t>(port));
  const Gate gate(token, server.port(), other_hosts);
  std::optional<HostedRunner> runner;
  if (call.has("--work")) runner.emplace(home, call);

  Json address{{"url", "http://127.0.0.1:" + std::to_string(server.port()) + "/"}};
  // A token that the user chose outlives this run, and a service's output is a log.
  if (call.has("--json") || !engine::find_secret(engine::board_token_variable)) address["token"] = token;
  if (runner) runner->keep_going();
  call.emit(address);
  server.run([&](const Request& request) { return route(request, gate, home); },
             [&] {
               if (runner) runner->keep_going();
             });
}

}  // namespace control_room::board
