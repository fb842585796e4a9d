// The prompt hook: records who began the turn, then carries out a chat
// command or tells the model where it stands.
#include <algorithm>

#include "briefing.hpp"
#include "control_room/domain/admission.hpp"
#include "control_room/knowledge/context.hpp"
#include "control_room/notify/outbox.hpp"
#include "control_room/review/task_change.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"
#include "hook_handlers.hpp"
#include "phrases.hpp"

namespace control_room::codex {
namespace {

bool mentions_approval(std::string_view prompt) {
  const auto text = " " + sys::ascii_lower(own_words(prompt));
  for (auto at = text.find("approve"); at != std::string::npos; at = text.find("approve", at + 1)) {
    if (text[at - 1] < 'a' || text[at - 1] > 'z') return true;  // not "disapprove"
  }
  return false;
}

// A reply as the chat shows it, with advice in the chat's own words.
std::string phrase_answer(const Command& command, const Reply& reply) {
  const auto text = as_text(reply, {.chat = true});
  const auto& failure = reply.failure;
  if (!failure) return std::string(sys::trim(text));
  const bool is_busy = failure->code() == ErrorCode::CheckoutBusy && command.requests(EventKind::Run);
  const auto advice = is_busy ? "Say Enqueue to wait, or Run isolated now." : failure->hint();
  return text + sys::printable(failure->what() + (" " + advice), sys::Layout::Lines);
}

class Prompt {
 public:
  Prompt(Project& project, const HookEvent& event)
      : project_(project), event_(event), text_(event.prompt), origin_(event.origin()) {}

  HookAnswer respond() {
    if (origin_.speaker == Speaker::Agent) return {};
    const auto activation = parse_brief(text_);
    record_turn(activation.has_value());
    if (origin_.speaker == Speaker::SideChat) return {.context = side_chat_notice};
    membership_ = load_membership(project_, event_.thread);
    if (activation) return receive_brief(*activation);

    const auto phrase = parse_phrase(text_);
    const bool is_command = phrase && is_meant(*phrase);
    if (task() && task()->awaiting_user && origin_.trigger != "queue")
      deliveries_ = describe_deliveries(run_as(project_, event_.thread, require_command("answered")));
    if (!is_command) return set_to_work("");
    if (phrase->command->requests(EventKind::Approve) && !proposed_subject_holds()) {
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

  void record_turn(bool is_terse) {
    update_turn(project_, event_.thread, [&](Turn& turn) {
      mid_turn_ = turn.open && turn.id == event_.turn;
      if (!mid_turn_) {
        turn = next_turn(turn, event_.turn);
        turn.typed = origin_.is_typed() && !is_terse;
        turn.side_chat = turn.side_chat || origin_.speaker == Speaker::SideChat;
        if (origin_.is_typed()) turn.desktop = origin_.is_desktop();
      }
      turn.mentions_approval = turn.mentions_approval || (!is_terse && mentions_approval(text_));
    });
  }

  // A bare word may be the answer to a question, so it counts only where it can mean nothing else.
  bool is_meant(const Phrase& phrase) {
    const auto& events = phrase.command->events;
    const bool needs_own_task = !events.empty() && !phrase.command->requests(EventKind::Exclude) &&
                                !phrase.options.contains(task_argument.name);
    if (needs_own_task && task() == nullptr) return false;
    if (!phrase.bare) return true;
    if (mid_turn_ || (task() == nullptr ? membership_.role != Role::Console : task()->awaiting_user))
      return false;
    if (events.empty()) return true;
    // Approving a finished task again is harmless, but the word is then more likely to mean something else.
    return task() != nullptr && !admit(project_.tasks(), {events.front(), task()->id}) &&
           (!is_approval(events.front()) || task()->is_at_work());
  }

  bool proposed_subject_holds() {
    // Where the approval will be refused or is a repeat, no subject is needed to say so.
    if (!origin_.is_typed() || !task()->is_editable()) return true;
    const auto review = find_review(project_, task()->id).value_or(ReviewRecord{});
    const bool needs_no_subject = !review.tree.empty() && review.changed_file_count == 0;
    if (task()->state != TaskState::Review || (task()->proposed_subject.empty() && !needs_no_subject))
      return false;
    try {
      return read_current_tree(project_, *task()) == review.tree;
    } catch (const Error&) {
      return true;  // the approval itself returns, and says what is wrong with the workspace
    }
  }

  HookAnswer receive_brief(std::int64_t activation) {
    if (task() != nullptr && acknowledge_brief(project_, task()->id, activation)) {
      // Include the context now, so that the model need not run `control-room context`.
      const bool points_to_context = has_more_than_brief(project_, *task());
      return tell_model(points_to_context ? "Here is its context, so do not run that:\n\n" +
                                                build_context(project_, *task(), usual_context_bytes).text
                                          : "");
    }
    return end_turn("ControlRoom dropped a brief that was repeated or is out of date.");
  }

  HookAnswer carry_out(const Phrase& phrase) {
    const auto reply = run_as(project_, event_.thread, *phrase.command, phrase.options);
    const auto answer = phrase_answer(*phrase.command, reply);
    deliveries_ += describe_deliveries(reply);
    const auto now = project_.find_task_of_thread(event_.thread);
    const bool has_work = now && now->state == TaskState::Running &&
                          (task() == nullptr || task()->state != TaskState::Running) && !reply.failure;
    if (origin_.is_terminal() && !mid_turn_ && deliveries_.empty() && !has_work) {
      auto output = end_turn(answer);
      // The prompt leaves no trace in the history, and the user's next message
      // may well be about this failure.
      if (reply.failure)
        output.context = "ControlRoom, on the user's last command: " + sys::shorten(answer, longest_answer);
      return output;
    }
    const auto news =
        sys::format("ControlRoom has already handled this command; do not run it again. Result: {}\n{}",
                    sys::shorten(answer, longest_answer),
                    has_work ? "Now do this task's work." : "Tell the user, briefly.");
    return has_work ? set_to_work(news) : tell_model(news);
  }

  // The titles and briefs that only the model can deliver.
  std::string describe_deliveries(const Reply& reply) {
    if (!reply.handover) return "";
    const auto& [titles, own_titles, own_briefs] = *reply.handover;
    std::string deliveries;
    for (const auto& title : titles) {
      if (std::find(own_titles.begin(), own_titles.end(), title.task) != own_titles.end())
        deliveries += "\nApply this title: " + as_json_text(title);
    }
    for (const auto id : own_briefs) {
      const auto started = project_.require_task(id);
      if (started.thread_id != event_.thread)
        deliveries += "\nSend to thread " + started.thread_id + ": " + write_instruction(project_, started);
    }
    return deliveries;
  }

  HookAnswer end_turn(const std::string& answer) {
    // Stopping a message in mid-turn would stop the work in progress with it.
    if (mid_turn_) return {.context = answer + " Ignore that message."};
    update_turn(project_, event_.thread, [](Turn& turn) { turn.open = false; });
    return {.stop_reason = answer};
  }

  // A message that lets the model work delivers any pending brief, whatever its words were.
  HookAnswer set_to_work(const std::string& news) {
    const auto own = project_.find_task_of_thread(event_.thread);
    const bool starts =
        own && own->pending_brief != 0 && acknowledge_brief(project_, own->id, own->pending_brief);
    return tell_model(std::string(
        sys::trim((starts ? "This task has just started: implement the agreed plan.\n" : "") + news)));
  }

  HookAnswer tell_model(const std::string& news) {
    const auto role = describe_role(project_, load_membership(project_, event_.thread));
    return {.context = role + (news.empty() ? "" : "\n" + news) + deliveries_};
  }

  static constexpr std::size_t longest_answer = 4000;

  Project& project_;
  const HookEvent& event_;
  const std::string& text_;
  Origin origin_;
  Membership membership_;
  bool mid_turn_ = false;
  std::string deliveries_;
};

}  // namespace

HookAnswer on_prompt(Project& project, const HookEvent& event) { return Prompt(project, event).respond(); }

}  // namespace control_room::codex
