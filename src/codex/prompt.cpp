// The prompt hook: records who began the turn, then carries out a chat
// command or tells the model where it stands.
#include <algorithm>

#include <fmt/format.h>

#include "answers.hpp"
#include "briefing.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/engine/memory.hpp"
#include "control_room/engine/outbox.hpp"
#include "control_room/engine/reports.hpp"
#include "control_room/engine/task_change.hpp"
#include "control_room/sys/text.hpp"
#include "hook_event.hpp"
#include "phrases.hpp"

namespace control_room::codex {
namespace {

using engine::Role;

bool mentions_approval(std::string_view prompt) {
  const auto text = " " + sys::ascii_lower(own_words(prompt));
  for (auto at = text.find("approve"); at != std::string::npos; at = text.find("approve", at + 1)) {
    if (text[at - 1] < 'a' || text[at - 1] > 'z') return true;  // not "disapprove"
  }
  return false;
}

class Prompt {
 public:
  Prompt(engine::Project& project, const HookEvent& event, const std::string& text)
      : project_(project), event_(event), text_(text), origin_(event.origin()) {}

  Json respond() {
    if (origin_.speaker == Speaker::Agent) return {};
    const auto activation = parse_brief(text_);
    record_turn(activation.has_value());
    if (origin_.speaker == Speaker::SideChat) {
      return add_context(event_, side_chat_standing);
    }
    membership_ = engine::load_membership(project_, event_.thread);
    if (activation) return receive_brief(*activation);

    const auto phrase = parse_phrase(text_);
    const bool is_command = phrase && is_meant(*phrase);
    if (task() && task()->awaiting_user && origin_.trigger != "queue")
      errands_ = describe_errands(run_as(project_, event_.thread, "answered").body);
    if (!is_command) return set_to_work("");
    if (phrase->command == "approve" && !proposed_subject_holds()) {
      return tell_model(
          "The user's message is an approval, and no proposed subject matches the files as they are now. "
          "Look at `control-room diff`, then run `control-room approve" +
          std::string(phrase->options.contains("--pause") ? " --pause" : "") + " -m 'Subject' --json`.");
    }
    return carry_out(*phrase);
  }

 private:
  [[nodiscard]] const Task* task() const {
    return membership_.role == Role::Worker ? &membership_.task.value() : nullptr;
  }

  void record_turn(bool is_brief) {
    update_turn(project_, event_.thread, [&](Turn& turn) {
      mid_turn_ = turn.open && turn.id == event_.turn;
      if (!mid_turn_) {
        turn = next_turn(turn, event_.turn);
        turn.typed = origin_.is_typed() && !is_brief;
        turn.side_chat = turn.side_chat || origin_.speaker == Speaker::SideChat;
        if (origin_.is_typed()) turn.desktop = origin_.is_desktop();
      }
      turn.mentions_approval = turn.mentions_approval || (!is_brief && mentions_approval(text_));
    });
  }

  // A bare word may be the answer to a question, so it counts only where it can mean nothing else.
  bool is_meant(const Phrase& phrase) {
    const auto& specs = event_specs();
    const auto spec = std::find_if(specs.begin(), specs.end(),
                                   [&](const EventSpec& each) { return each.everyday == phrase.command; });
    const bool needs_own_task =
        spec != specs.end() && phrase.command != "leave" && !phrase.options.contains("TASK");
    if (needs_own_task && task() == nullptr) return false;
    if (!phrase.bare) return true;
    if (mid_turn_ || (task() == nullptr ? membership_.role != Role::Console : task()->awaiting_user))
      return false;
    if (spec == specs.end()) return true;
    try {
      if (task() != nullptr) admit(project_.store(), {spec->kind, task()->id});
      // Approving a finished task again is harmless, but the word is then more likely to mean something else.
      return task() != nullptr && (phrase.command != "approve" || task()->is_at_work());
    } catch (const Error&) {
      return false;
    }
  }

  bool proposed_subject_holds() {
    // Where the approval will be refused or is a repeat, no subject is needed to say so.
    if (!origin_.is_typed() || (task()->state != TaskState::Running && task()->state != TaskState::Review))
      return true;
    const auto reviewed = project_.store().load_document(task()->id, "review");
    if (task()->state != TaskState::Review ||
        (task()->proposed_subject.empty() && reviewed.value("changedFileCount", 1) != 0))
      return false;
    try {
      return engine::read_current_tree(project_, *task()).hex == text_at(reviewed, "tree");
    } catch (const Error&) {
      return true;  // the approval itself returns, and says what is wrong with the workspace
    }
  }

  Json receive_brief(std::int64_t activation) {
    if (task() != nullptr && engine::acknowledge_brief(project_, task()->id, activation)) {
      // That saves the model a call.
      const bool points_to_context = engine::has_more_than_brief(project_, *task());
      return tell_model(points_to_context
                            ? "Here is its context, so do not run that:\n\n" +
                                  engine::build_context(project_, *task(), engine::usual_capsule_bytes).text
                            : "");
    }
    return end_turn("ControlRoom dropped a brief that was repeated or is out of date.");
  }

  Json carry_out(const Phrase& phrase) {
    const auto reply = run_as(project_, event_.thread, phrase.command, phrase.options);
    const auto answer = phrase_answer(*commands::find_command(phrase.command), reply);
    errands_ += describe_errands(reply.body);
    const auto now = project_.store().find_task_of_thread(event_.thread);
    const bool has_work = now && now->state == TaskState::Running &&
                          (task() == nullptr || task()->state != TaskState::Running) && !reply.failure;
    if (origin_.is_terminal() && !mid_turn_ && errands_.empty() && !has_work) {
      auto output = end_turn(answer);
      // The prompt leaves no trace in the history, and the user's next message
      // may well be about this failure.
      if (reply.failure)
        output.update(add_context(
            event_, "ControlRoom, on the user's last command: " + sys::shorten(answer, longest_answer)));
      return output;
    }
    const auto news =
        fmt::format("ControlRoom has already handled this command; do not run it again. Result: {}\n{}",
                    sys::shorten(answer, longest_answer),
                    has_work ? "Now do this task's work." : "Tell the user, briefly.");
    return has_work ? set_to_work(news) : tell_model(news);
  }

  // The titles and briefs that only the model can deliver.
  std::string describe_errands(const Json& body) {
    if (!body.contains("leftForCaller")) return "";
    std::string errands;
    const auto& titles = body.at("leftForCaller").at("titles");
    for (const auto& update : body.at("titleUpdates")) {
      if (std::find(titles.begin(), titles.end(), update.at("taskId")) != titles.end())
        errands += "\nApply this title: " + to_text(update);
    }
    for (const auto& id : body.at("leftForCaller").at("briefs")) {
      const auto started = project_.store().require_task(TaskId::require(id.get<std::string>()));
      if (started.thread_id == event_.thread) continue;
      errands += "\nSend to thread " + started.thread_id + ": " +
                 text_at(engine::describe_brief(project_, started), "instruction");
    }
    return errands;
  }

  Json end_turn(const std::string& answer) {
    // Stopping a message in mid-turn would stop the work in progress with it.
    if (mid_turn_) return add_context(event_, answer + " Ignore that message.");
    update_turn(project_, event_.thread, [](Turn& turn) { turn.open = false; });
    return {{"continue", false}, {"stopReason", answer}};
  }

  // A message that lets the model work delivers any pending brief, whatever its words were.
  Json set_to_work(const std::string& news) {
    const auto own = project_.store().find_task_of_thread(event_.thread);
    const bool starts =
        own && own->pending_brief != 0 && engine::acknowledge_brief(project_, own->id, own->pending_brief);
    return tell_model(std::string(
        sys::trim((starts ? "This task has just started: implement the agreed plan.\n" : "") + news)));
  }

  Json tell_model(const std::string& news) {
    const auto standing = describe_standing(project_, engine::load_membership(project_, event_.thread));
    return add_context(event_, standing + (news.empty() ? "" : "\n" + news) + errands_);
  }

  static constexpr std::size_t longest_answer = 4000;

  engine::Project& project_;
  const HookEvent& event_;
  const std::string& text_;
  Origin origin_;
  engine::Membership membership_;
  bool mid_turn_ = false;
  std::string errands_;
};

}  // namespace

Json on_prompt(engine::Project& project, const HookEvent& event, const std::string& prompt) {
  return Prompt(project, event, prompt).respond();
}

}  // namespace control_room::codex
