// Random dependency graphs, decisions and kills. Whatever happens, the base holds exactly the approved
// changes.
#include <random>
#include <thread>

#include "support/night.hpp"
#include "support/victim.hpp"

namespace control_room::test {
namespace {

class RandomNight : public Night {
 public:
  explicit RandomNight(unsigned seed) : random_(seed) {
    set_check();
    for (std::size_t at = 0; at < task_count; ++at) {
      Words dependencies;
      for (const auto& earlier : jobs_) {
        if (below(3) == 0) dependencies.push_back(earlier.id);
      }
      Job job{.name = "job" + std::to_string(at), .adds_to_log = below(2) == 0};
      write(root / "notes" / job.name, "0\n");
      job.id = queue(job.name, dependencies, job.adds_to_log ? logs(job.name) : "");
      jobs_.push_back(job);
    }
    work_ahead("2");
    approve({&jobs_[0], &jobs_[1]});
  }

  void take_random_step() {
    auto& job = jobs_[below(task_count)];
    const auto kind = below(12);
    history += " " + std::to_string(kind) + ":" + job.id;
    if (kind < 4) approve({&job, &jobs_[below(task_count)]});
    if (kind == 4 && run({"rework", job.id, "--summary", "Again"}).status == 0) {
      job.approved.reset();
      write(root / "notes" / job.name, std::to_string(++serial_) + "\n");
    }
    if (kind == 5 && run({"cancel", job.id}).status == 0) job.approved.reset();
    if (kind == 6 || kind == 7) undo(job);
    if (kind == 8) move_base();
    if (kind == 9 && !task(job.id).at("dependencies").empty())
      std::ignore = run({"depend", job.id, "--remove", task(job.id).at("dependencies").front()});
    if (kind >= 9) run_and_perhaps_kill({"work", "--until-idle", "--ahead", "--jobs", "2"}, 400);
  }

  // Whatever has happened, every task can still be landed.
  void finish() {
    for (int round = 0; round < 8; ++round) {
      std::vector<Job*> open;
      for (auto& job : jobs_) {
        if (state(job.id) == "CANCELED") {
          ok({"reopen", job.id});
          ok({"enqueue", job.id});
        }
        if (state(job.id) != "DONE") open.push_back(&job);
      }
      if (open.empty()) return;
      work_ahead("2");
      approve(open);
      check_base();
    }
    FAIL(run({"queue"}).out);
  }

  void check_base() {
    ok({"settle"});
    // A background landing may be under way, so look again until the base has stood still.
    std::string tip;
    Json tasks;
    await("a quiet moment", [&] {
      tip = git({"rev-parse", "main"});
      tasks = ok({"queue", "--all"});
      return ok({"status"}).at("commitTaskId").is_null() && tasks == ok({"queue", "--all"}) &&
             tip == git({"rev-parse", "main"});
    });
    const auto landed = subjects();
    for (const auto& job : jobs_) {
      CAPTURE(job.id);
      const bool is_done = state(job.id) == "DONE";
      CHECK(on_main(job.name + ".txt") == (is_done ? job.approved.value_or("<not approved>") : "<missing>"));
      CHECK(count(sys::split(on_main("CHANGELOG"), '\n'), job.name) == (is_done && job.adds_to_log ? 1 : 0));
      CHECK(count(landed, "Add " + job.name) - count(landed, "Revert \"Add " + job.name + "\"") ==
            (is_done ? 1 : 0));
    }
    const auto log = git({"log", "--format=%T %s", "-" + std::to_string(landed.size()), "main"});
    for (const auto line : sys::split(log, '\n')) {
      if (line.find("job") != std::string_view::npos)
        CHECK(has(note("checked"), std::string(line.substr(0, line.find(' ')))));
    }
    CHECK(changes() == "");
  }

  std::string history;

 private:
  static constexpr std::size_t task_count = 5;

  struct Job {
    std::string id;
    std::string name;
    bool adds_to_log = false;
    std::optional<std::string> approved;  // what its file held when the user last approved it
  };

  static std::ptrdiff_t count(const auto& items, const std::string& item) {
    return std::count(items.begin(), items.end(), item);
  }
  std::size_t below(std::size_t limit) { return random_() % limit; }

  void run_and_perhaps_kill(const Words& words, std::size_t most_milliseconds) {
    const Victim victim(*this, words);
    const auto delay = std::chrono::milliseconds(below(most_milliseconds));
    if (below(3) != 0) {
      victim.wait();
      return;
    }
    std::this_thread::sleep_for(delay);
    std::ignore = victim.kill(Blow::Group);
  }

  void approve(const std::vector<Job*>& chosen) {
    Words words{"approve"};
    for (auto* job : chosen) {
      if (state(job->id) != "REVIEW") continue;
      job->approved = read(worktree(job->id) / (job->name + ".txt"));
      words.push_back(job->id);
    }
    if (words.size() > 1) run_and_perhaps_kill(words, 120);
  }

  void undo(Job& job) {
    if (state(job.id) != "DONE") return;
    run_and_perhaps_kill({"undo", job.id}, 80);
    ok({"settle"});
    if (state(job.id) != "DONE") job.approved.reset();
  }

  void move_base() {
    const auto text = "other" + std::to_string(++serial_);

    const auto* file = below(2) == 0 ? "CHANGELOG" : "a.txt";
    commit(file, read(file) + text + "\n");
  }

  std::mt19937 random_;
  std::vector<Job> jobs_;
  int serial_ = 0;
};

}  // namespace

TEST_CASE("After any night and morning the base is the approved changes and each was checked") {
  for (const auto seed : list_seeds(1, 4)) {
    RandomNight night(seed);
    for (int step = 0; step < 16; ++step) {
      night.take_random_step();
      CAPTURE(seed, night.history);
      night.check_base();
    }
    CAPTURE(seed, night.history);
    night.finish();
  }
}

}  // namespace control_room::test
