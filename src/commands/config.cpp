#include "control_room/dispatch/authority.hpp"
#include "control_room/notify/channels.hpp"
#include "control_room/project/setup_advice.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/sys/suggestion.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::config_command {
namespace {

constexpr Option action{"ACTION", "list|get|set|unset", "list, get, set or unset", true};
constexpr Option value{"VALUE", "VALUE", "Its new value"};

enum class Verb { List, Get, Set, Unset };
constexpr auto names_of(Verb) { return std::array{"list", "get", "set", "unset"}; }

std::optional<Verb> verb_of(const Invocation& call) { return parse_name<Verb>(call.value(action)); }

std::vector<Candidate> offer_settings(const Invocation& typed_so_far) {
  std::vector<Candidate> candidates;
  if (verb_of(typed_so_far) == Verb::List) return candidates;
  for (const auto& name : list_setting_names(open_project(typed_so_far, Access::Read).load_settings()))
    candidates.push_back({name});
  return candidates;
}

constexpr Option setting{
    .name = "SETTING", .value = "SETTING", .help = "The setting", .candidates = offer_settings};

struct Listing {
  Settings settings;
};

void to_json(Json& json, const Listing& listing) { json["settings"] = listing.settings; }

void show(Page& page, const Listing& listing) {
  std::vector<Row> rows;
  for (const auto& [name, text] : listing.settings) rows.push_back({{name}, {text}});
  page.table(rows);
}

struct OneSetting {
  std::string name;
  std::string text;  // empty if it is not set
  bool changed = false;
  std::string hint;
};

void to_json(Json& json, const OneSetting& one) {
  json = {{"name", one.name}, {"value", or_null(one.text)}, {"changed", one.changed}};
  if (!one.hint.empty()) json["hint"] = one.hint;
}

void show(Page& page, const OneSetting& one) {
  if (one.changed) page.line(one.name + (one.text.empty() ? " is no longer set." : " is now: " + one.text));
  if (!one.changed && !one.text.empty()) page.line(one.text);
  if (!one.hint.empty()) page.line(one.hint, Colour::Yellow);
}

Reply run(const Invocation& call) {
  const auto verb = verb_of(call);
  if (!verb || call.has(setting) == (verb == Verb::List) || call.has(value) != (verb == Verb::Set)) {
    throw Error(ErrorCode::Usage, "That is not a form of `config`.",
                (verb ? "" : sys::suggest(call.value(action), sys::split(action.value, '|'))) +
                    "Use list, get SETTING, set SETTING VALUE or unset SETTING.");
  }
  if (verb == Verb::List) return reply_with(Listing{open_project(call, Access::Read).load_settings()});

  const auto name = call.value(setting);
  require_setting_name(name);
  auto project = open_project(call, verb == Verb::Get ? Access::Read : Access::Write);
  if (verb == Verb::Get) return reply_with(OneSetting{name, project.load_settings()[name]});

  if (name.starts_with("agent.")) throw_if(authorize_starting_agents(project, call.caller));
  const auto text = verb == Verb::Set ? require_setting_value(name, call.value(value)) : "";
  change_setting(project, name, text);
  return reply_with(OneSetting{name, text, true,
                               verb == Verb::Set && name.starts_with("check.") ? advise_setup(project) : ""});
}

std::optional<Permission> permission_of_form(const Invocation& call) {
  return verb_of(call) == Verb::Get ? std::optional(Permission{.thread = true, .script = true})
                                    : std::nullopt;
}

}  // namespace

Command define() {
  return {.name = "config",
          .group = Group::Project,
          .permission = for_threads_that_ask,
          .summary = "Read or change the project's settings",
          .examples = {"config list", "config set check.test 'make test'"},
          .options = {action, setting, value},
          .run = run,
          .permission_of_form = permission_of_form};
}

}  // namespace control_room::config_command
