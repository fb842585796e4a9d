#include "control_room/reports/diagnosis.hpp"

#include "control_room/domain/landing_order.hpp"
#include "control_room/project/base.hpp"
#include "control_room/project/git_lock.hpp"
#include "control_room/project/leases.hpp"
#include "control_room/project/project_files.hpp"
#include "control_room/project/setup_advice.hpp"
#include "control_room/review/lost_landings.hpp"
#include "control_room/store/store.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/workspace/saved_work.hpp"
#include "control_room/workspace/start_obstacles.hpp"
#include "control_room/workspace/workspace.hpp"

namespace control_room {
namespace {

class Examination {
 public:
  explicit Examination(const Location& location) : location_(location) {}

  std::vector<Finding> run() && {
    check("database", [&] { return examine_database(); });
    if (!project_) return std::move(findings_);
    check("routing", [&] { return examine_file(ProjectFile::Instructions, "the routing block"); });
    check("ignore", [&] { return examine_file(ProjectFile::Ignore, "the ignore line"); });
    check("repository", [&] { return examine_repository(); });
    check("console", [&] { return examine_console(); });
    check("setup", [&] { return examine_setup(); });
    if (!repository_) return std::move(findings_);
    check("workspaces", [&] { return examine_workspaces(); });
    check("queue", [&] { return examine_queue(); });
    check("landings", [&] { return examine_landings(); });
    check("saved work", [&] { return examine_saved_work(); });
    return std::move(findings_);
  }

 private:
  // `examine` reports or throws what is wrong, and returns what to say if nothing was.
  void check(const char* name, const std::function<std::string()>& examine) {
    current_ = name;
    const auto before = findings_.size();
    attempt([&] {
      const auto fine = examine();
      if (findings_.size() == before) report(Health::Ok, fine, "");
    });
  }

  void attempt(const std::function<void()>& examine) {
    try {
      examine();
    } catch (const std::exception& failure) {
      const auto cause = Error::from(failure);
      report(Health::Fault, cause.what(), cause.hint());
    }
  }

  void report(Health health, std::string message, std::string remedy) {
    findings_.push_back({current_, health, std::move(message), std::move(remedy)});
  }

  Project& project() { return project_.value(); }

  std::string examine_database() {
    auto opened = Project::require(location_, Access::Read);
    const auto file = opened.database();
    if (const auto complaints = opened.store().check_integrity(); !complaints.empty()) {
      throw store::damaged(file, complaints.front());
    }
    for (const auto& task : opened.load_engaged_tasks()) load_workspace_record(opened, task);
    project_.emplace(std::move(opened));
    if (project().record().root != project().root())
      report(Health::Fault, "The project is only partly relinked.", "Run `control-room init`.");
    return file.string();
  }

  std::string examine_file(ProjectFile file, const std::string& what) {
    const auto state = inspect_project_file(project().root(), file);
    if (state.failure) throw Error(*state.failure);
    if (!state.up_to_date)
      report(Health::Fault, state.path.string() + " lacks " + what + ", or has an old one.",
             "Run `control-room init`.");
    return state.path.string() + " has " + what + ".";
  }

  std::string examine_repository() {
    auto& repository = repository_.emplace(project().primary());
    const auto tip = require_base_exists(project(), repository);
    if (const auto lock = project().primary().git_dir / "index.lock"; sys::is_present(lock)) {
      report(Health::Note, lock.string() + " exists.",
             "If no Git program is running, run `control-room settle`; if it stays, delete it.");
    }
    return sys::format("The base branch is {}{}.", project().base().name,
                       tip.empty() ? ", with no commit yet" : "");
  }

  std::string examine_console() {
    const auto& thread = project().record().console_thread;
    return (thread.empty() ? "There is none, and none is needed." : "It is thread " + thread + ".") +
           std::string(" `control-room init --control-room-thread ID` attaches a new one.");
  }

  std::string examine_setup() {
    if (const auto advice = advise_setup(project()); !advice.empty())
      report(Health::Note, "The project has a lock file, and no `setup`.", advice);
    const auto settings = project().load_settings();
    return settings.contains("setup") ? "It is `" + settings.at("setup") + "`."
                                      : "There is none, and no lock file calls for one.";
  }

  std::string examine_workspaces() {
    const auto engaged = project().load_engaged_tasks();
    for (const auto& task : engaged) {
      const auto id = task.id.text();
      const bool is_early = task.git_work == GitWork::Land && !task.stands_on.empty();
      const bool unfinished = task.interrupted || (task.git_work != GitWork::None &&
                                                   task.state != TaskState::Queued && !is_early);
      if (unfinished && is_leased(project(), task.id, Lease::Landing)) {
        report(Health::Note,
               id + " is in the hands of " + lease_holder(project(), task.id, Lease::Landing) + ".",
               "Wait for it, or withdraw the approval with `control-room rework " + id + "`.");
      } else if (unfinished && is_leased(project(), task.id, Lease::Setup)) {
        report(Health::Note, id + "'s worktree is being set up.", "Wait for that to end.");
      } else if (unfinished && GitLock::has_living_holder(project())) {
        report(Health::Note, id + " is in the hands of " + GitLock::holder(project()) + ".",
               "Wait for it; if it is suspended, resume or end it.");
      } else if (unfinished) {
        report(
            Health::Fault,
            id + " has Git work that is not finished." + (task.obstacle.empty() ? "" : " " + task.obstacle),
            "Run `control-room settle`.");
      } else if (task.has_workspace && !is_active(task.state)) {
        report(Health::Note,
               sys::format("{} is {}, and its work is kept on {} in {}.", id, name_of(task.state),
                           worker_branch(task.id).name, project().workspace_of(task).string()),
               sys::format("Go on with `control-room {} {}`.",
                           task.state == TaskState::Planning
                               ? "run"
                               : (task.state == TaskState::Paused ? "resume" : "reopen"),
                           id));
      } else if (task.has_workspace) {
        attempt([&] { require_steady_workspace(project(), task); });
      }
    }
    return engaged.empty() ? "No task has one." : sys::format("{} in use, and sound.", engaged.size());
  }

  std::string examine_queue() {
    auto& store = project().store();
    if (store.events().find_first_pending())
      report(Health::Note, "Requests are waiting to be applied.", "Run `control-room settle`.");
    const auto queue = store.load_queue();
    for (const auto& task : queue) examine_waiting(task);
    if (find_next_for_checkout(project()) && !store.find_checkout_occupant()) {
      const auto obstacle = find_checkout_obstacle(project(), repository_.value());
      report(obstacle.empty() ? Health::Note : Health::Fault,
             obstacle.empty() ? "A task is ready and the shared checkout is free."
                              : "Queued tasks cannot start: " + obstacle + ".",
             "Run `control-room settle`" + std::string(obstacle.empty() ? "." : " when that is put right."));
    }
    return sys::format("{} active, and none is stuck.", queue.size());
  }

  void examine_waiting(const Task& task) {
    const auto id = task.id.text();
    if (task.state == TaskState::Blocked)
      report(Health::Note, id + " is blocked: " + task.blocked_reason,
             "Go on with `control-room resume " + id + "`.");
    for (const auto below : task.stands_on) {
      if (project().require_task(below).state != TaskState::Canceled) continue;
      const auto problem = stands_on_canceled(task.id, below);
      report(Health::Fault, problem.what(), problem.hint());
    }
    if (task.state != TaskState::Queued) return;
    // While another task has the checkout, nothing tries this one again, so its obstacle may be long gone.
    if (!task.obstacle.empty() &&
        (task.git_work == GitWork::Start || !project().store().find_checkout_occupant()))
      report(Health::Fault, cannot_start(task.id, task.obstacle),
             "Run `control-room settle` when that is put right.");
    for (const auto& dependency : project().store().load_unmet_dependencies(task)) {
      if (dependency.state != TaskState::Canceled) continue;
      report(Health::Fault, sys::format("{} waits for {}, which is canceled.", id, dependency.id.text()),
             sys::format("Run `control-room depend {0} --remove {1}`, or `control-room reopen {1}`.", id,
                         dependency.id.text()));
    }
  }

  std::string examine_landings() {
    for (const auto& task : list_lost_landings(project(), repository_.value())) {
      report(Health::Fault,
             sys::format("{} is {}, but {} no longer has what it landed, {}.", task.id.text(),
                         name_of(task.state), project().base().name, task.landed_commit.brief()),
             sys::format("`control-room undo {}` returns it to review with its work.", task.id.text()));
    }
    return "None has been reset away.";
  }

  std::string examine_saved_work() {
    auto saved = list_saved_work(project(), std::nullopt);
    std::erase_if(saved.refs, std::mem_fn(&SavedItem::in_use));
    if (!saved.leftovers.empty() || !saved.refs.empty()) {
      report(Health::Note,
             sys::format("Kept from finished tasks: {} leftovers folder(s), {} ref(s).",
                         saved.leftovers.size(), saved.refs.size()),
             "`control-room clean` lists them.");
    }
    return "Nothing is set aside.";
  }

  const Location& location_;
  std::optional<Project> project_;
  std::optional<git::Repository> repository_;
  std::string current_;
  std::vector<Finding> findings_;
};

}  // namespace

Finding diagnose_git() {
  constexpr const char* remedy = "Install Git 2.38 or later.";
  if (!sys::find_program("git")) return {"git", Health::Fault, "Git is not on the PATH.", remedy};
  const auto version = git::program_version();
  const auto message = sys::format("Git {}.{}", version.first, version.second);
  if (version < git::oldest_program_version) return {"git", Health::Fault, message + " is too old.", remedy};
  return {"git", Health::Ok, message};
}

std::vector<Finding> diagnose_project(const Location& location) { return Examination(location).run(); }

}  // namespace control_room
