// Converting our types to and from JSON, through nlohmann's `adl_serializer`.
//
// A type that is only written has a plain `to_json`. One that is also read back lists its keys once, for
// both directions:
//
//   void list_fields(JsonFields& fields, Fact& fact) { fields.required("text", fact.text); }
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <type_traits>

#include <nlohmann/json.hpp>

#include "control_room/sys/enum_names.hpp"
#include "control_room/sys/json.hpp"

namespace control_room {

// Whether it is an empty text or list, false, 0, or an optional with no value.
template <typename Value>
bool is_blank(const Value& value) {
  if constexpr (requires { value.empty(); }) {
    return value.empty();
  } else {
    return !value;
  }
}

// The protocol writes an absent value as null.
template <typename Value>
Json or_null(const Value& value) {
  return is_blank(value) ? Json() : Json(value);
}

class JsonFields {
 public:
  static JsonFields writing(Json& object) { return {&object, &object}; }
  static JsonFields reading(const Json& object) { return {&object, nullptr}; }

  [[nodiscard]] bool is_reading() const { return target_ == nullptr; }

  // Reading throws if the key is missing.
  void required(const char* key, auto&& value) {
    if (is_reading()) {
      source_->at(key).get_to(value);
    } else {
      (*target_)[key] = value;
    }
  }

  // For a key that an older release did not write. If it is missing, the value keeps its default.
  void added(const char* key, auto&& value) {
    if (!is_reading() || !member(*source_, key).is_null()) required(key, value);
  }

  // A blank value is written as null.
  void nullable(const char* key, auto&& value) {
    if (!is_reading()) (*target_)[key] = nullptr;
    optional(key, value);
  }

  // A blank value is left out.
  void optional(const char* key, auto&& value) {
    if (is_reading() || !is_blank(value)) added(key, value);
  }

  // For a key that follows from the others, and so is never read.
  void derived(const char* key, const auto& value) {
    if (!is_reading()) (*target_)[key] = value;
  }

 private:
  JsonFields(const Json* source, Json* target) : source_(source), target_(target) {}

  const Json* source_;
  Json* target_;
};

template <typename Value>
concept HasFields = std::is_class_v<Value> && requires(JsonFields& fields, Value& value) {
  list_fields(fields, value);
};

}  // namespace control_room

template <control_room::HasFields Value>
struct nlohmann::adl_serializer<Value> {
  static void to_json(control_room::Json& json, const Value& value) {
    json = control_room::Json::object();
    auto fields = control_room::JsonFields::writing(json);
    list_fields(fields, const_cast<Value&>(value));  // writing changes nothing in it
  }

  static void from_json(const control_room::Json& json, Value& value) {
    auto fields = control_room::JsonFields::reading(json);
    list_fields(fields, value);
  }
};

template <control_room::NamedEnum Enum>
struct nlohmann::adl_serializer<Enum> {
  static void to_json(control_room::Json& json, Enum value) { json = control_room::name_of(value); }

  static void from_json(const control_room::Json& json, Enum& value) {
    const auto name = json.get<std::string>();
    const auto named = control_room::parse_name<Enum>(name);
    if (!named) throw std::invalid_argument("unknown name '" + name + "'");
    value = *named;
  }
};

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(control_room::Json& json, const std::optional<Value>& value) {
    json = value ? control_room::Json(*value) : control_room::Json();
  }

  static void from_json(const control_room::Json& json, std::optional<Value>& value) {
    value.reset();
    if (!json.is_null()) json.get_to(value.emplace(Value{}));
  }
};

// A stored time is its clock's count of ticks. Replies use `sys::timestamp` instead.
template <typename Clock, typename Duration>
struct nlohmann::adl_serializer<std::chrono::time_point<Clock, Duration>> {
  static void to_json(control_room::Json& json, std::chrono::time_point<Clock, Duration> time) {
    json = static_cast<std::int64_t>(time.time_since_epoch().count());
  }

  static void from_json(const control_room::Json& json, std::chrono::time_point<Clock, Duration>& time) {
    time = std::chrono::time_point<Clock, Duration>(Duration(json.get<std::int64_t>()));
  }
};
