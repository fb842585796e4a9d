#pragma once

namespace control_room {

// The values are the terminal's own codes.
enum class Colour {
  Plain = 0,
  Bold = 1,
  Dim = 2,
  Red = 31,
  Green = 32,
  Yellow = 33,
  Blue = 34,
  Magenta = 35,
  Cyan = 36
};

}  // namespace control_room
