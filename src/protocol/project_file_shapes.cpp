#include "control_room/protocol/project_file_shapes.hpp"

#include "control_room/domain/project_text.hpp"
#include "control_room/records/value_json.hpp"

namespace control_room {

Json project_file_json(ProjectFile file, const FileState& state) {
  Json json{{"installed", !state.failure}, {"updated", !state.failure && !state.up_to_date}};
  json[file == ProjectFile::Ignore ? "ignorePath" : "agentsPath"] = state.path.string();
  if (file == ProjectFile::Ignore) json["pattern"] = ignore_pattern;
  if (state.failure) json["error"] = state.failure->message_and_hint();
  return json;
}

}  // namespace control_room
