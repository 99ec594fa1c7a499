#pragma once

#include <string>

#include "groups.hpp"

namespace bench {

/// The group that times frames between two processes.
void processes(const Settings& settings, Report& report);

/// The group runs the program again with this option and a socket, for it to call `send_frames`.
inline constexpr const char* sender_option = "--send-frames";
void send_frames(const std::string& socket);

}  // namespace bench
