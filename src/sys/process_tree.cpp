#include "process_tree.hpp"

#include <csignal>
#include <fstream>
#include <map>
#include <sstream>
#include <vector>

#include "control_room/sys/clock.hpp"
#include "control_room/sys/files.hpp"

#ifdef __APPLE__
#include <libproc.h>
#endif

namespace control_room::sys {
namespace {

// Each living process, with its parent.
std::map<pid_t, pid_t> list_processes() {
  std::map<pid_t, pid_t> parents;
#ifdef __APPLE__
  std::vector<pid_t> ids(2 * static_cast<std::size_t>(proc_listallpids(nullptr, 0)));
  ids.resize(
      static_cast<std::size_t>(proc_listallpids(ids.data(), static_cast<int>(ids.size() * sizeof(pid_t)))));
  for (const pid_t id : ids) {
    if (proc_bsdinfo info{}; proc_pidinfo(id, PROC_PIDTBSDINFO, 0, &info, sizeof(info)) > 0)
      parents[id] = static_cast<pid_t>(info.pbi_ppid);
  }
#else
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator("/proc", unreadable)) {
    const pid_t id = std::atoi(entry.path().filename().c_str());
    // <id> (<name, which may hold anything>) <state> <parent>
    std::string line;
    if (id == 0 || !std::getline(std::ifstream(entry.path() / "stat"), line, '\0')) continue;
    char state = 0;
    pid_t parent = 0;
    if (std::istringstream(line.substr(line.rfind(')') + 1)) >> state >> parent && state != 'Z')
      parents[id] = parent;
  }
#endif
  return parents;
}

}  // namespace

void ProcessTree::refresh() {
  const auto parents = list_processes();
  std::erase_if(members_, [&](pid_t id) { return !parents.contains(id); });
  for (std::size_t known = 0; known != members_.size();) {
    known = members_.size();
    for (const auto& [id, parent] : parents) {
      if (members_.contains(parent)) members_.insert(id);
    }
  }
}

void ProcessTree::signal(int number) {
  refresh();
  for (const pid_t id : members_) kill(id, number);
}

bool ProcessTree::wait_for_end(std::chrono::milliseconds patience) {
  return wait_until(
      [&] {
        refresh();
        return members_.empty();
      },
      patience);
}

}  // namespace control_room::sys
