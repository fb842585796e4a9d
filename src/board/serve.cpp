// The board: a page and an API on 127.0.0.1, with no logic of their own. Each API call runs one command in a
// process of its own, so a slow or dying command costs the server nothing.
#include <algorithm>

#include "api.hpp"
#include "control_room/dispatch/command.hpp"
#include "control_room/project/callers.hpp"
#include "control_room/project/secrets.hpp"
#include "control_room/sys/child.hpp"
#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/json_fields.hpp"
#include "control_room/tasks/runs.hpp"
#include "control_room/workspace/start.hpp"
#include "gate.hpp"
#include "http_server.hpp"
#include "page_files.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace control_room::board {
namespace {

constexpr Option port_option{"--port", "N", "Its port on 127.0.0.1; 8787 by default, and 0 picks one"};
constexpr Option work_option{"--work", "", "Also run `work`"};

constexpr std::int64_t usual_port = 8787;

struct Address {
  std::string url;
  std::string token;  // empty where it must not be shown
};

void to_json(Json& json, const Address& address) {
  json["url"] = address.url;
  if (!address.token.empty()) json["token"] = address.token;
}

void show(Page& page, const Address& address) {
  page.line("The board is at " + address.url +
            (address.token.empty() ? "; sign in with your CONTROL_ROOM_TOKEN." : "#token=" + address.token));
}

std::string choose_token() {
  constexpr std::size_t shortest = 16;
  auto token = find_secret(board_token_variable).value_or(sys::random_hex(shortest));
  if (token.size() >= shortest &&
      std::all_of(token.begin(), token.end(), [](char letter) { return letter > ' ' && letter <= '~'; }))
    return token;
  throw Error(ErrorCode::InvalidArgument,
              "CONTROL_ROOM_TOKEN must have 16 or more ASCII characters, and no space.",
              "Choose another, or unset it to get a random one.");
}

Answer route(const Request& request, const Gate& gate, const Location& home) {
  if (auto refused = gate.check_site(request)) return std::move(*refused);
  if (request.target.starts_with("/api/")) {
    auto refused = gate.check_token(request);
    return refused ? std::move(*refused) : answer_api(request, home);
  }
  auto file = request.target.starts_with('/')
                  ? find_page_file(request.target.substr(0, request.target.find('?')))
                  : std::nullopt;
  if (!file)
    return refusal(Status::NotFound, ErrorCode::UnknownRoute, "There is no such page.", "The board is at /.");
  if (request.method == "GET" || request.method == "HEAD") return std::move(*file);
  return refusal(Status::WrongMethod, ErrorCode::Usage, "A page takes GET.",
                 "Commands are under /api/commands.");
}

// `work`, as a child that ends with us. What it says goes to stderr, since stdout is for the address.
class HostedRunner {
 public:
  HostedRunner(const Location& location, const Invocation& call) : call_(call) {
    const auto jobs = call.number(jobs_option, 1, most_jobs).value_or(1);
    command_ = own_command(location, {"work", "--jobs=" + std::to_string(jobs)});
    if (call.has(ahead_option)) command_.arguments.emplace_back(ahead_option.name);
    command_.environment[telegram_token_variable] = find_secret(telegram_token_variable);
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

  const Invocation& call_;
  sys::Command command_;
  std::optional<sys::Child> child_;
  Clock::time_point next_start_;
};

Reply serve(const Invocation& call) {
  for (const auto& option : {jobs_option, ahead_option}) {
    if (call.has(option) && !call.has(work_option))
      throw Error(ErrorCode::Usage, std::string(option.name) + " goes with --work.", "Add --work.");
  }
  const auto port = call.number(port_option, 0, UINT16_MAX).value_or(usual_port);
  const auto token = choose_token();
  auto project = std::optional(open_project(call, Access::Write));
  const auto home = project->location();
  const auto other_hosts = list_setting(project->load_settings(), "board.host");
  project.reset();
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 128 << 10);  // or glibc would keep the memory of the largest diff ever sent
#endif

  HttpServer server(static_cast<std::uint16_t>(port));
  const Gate gate(token, server.port(), other_hosts);
  std::optional<HostedRunner> runner;
  if (call.has(work_option)) runner.emplace(home, call);

  Address address{"http://127.0.0.1:" + std::to_string(server.port()) + "/"};
  // A token that the user chose outlives this run, and a service's output is a log.
  if (call.has(json_option) || !find_secret(board_token_variable)) address.token = token;
  if (runner) runner->keep_going();
  call.emit(reply_with(address));
  server.run([&](const Request& request) { return route(request, gate, home); },
             [&] {
               if (runner) runner->keep_going();
             });
}

}  // namespace

}  // namespace control_room::board

namespace control_room::serve_command {

Command define() {
  return {.name = "serve",
          .group = Group::Unattended,
          .permission = for_terminal,
          .summary = "Show the board and the inbox in a browser",
          .examples = {"serve", "serve --work --jobs 2"},
          .options = {board::port_option, board::work_option, jobs_option, ahead_option},
          .run = board::serve,
          .runs_until_stopped = true};
}

}  // namespace control_room::serve_command
