// Ctrl-C and SIGTERM, which end the process only once what is half done has been cleared away or committed.
#pragma once

#include <string>

namespace sluice {

struct Interrupted {
  int signal;
};

void handle_signals();
/// Throws Interrupted if a signal has been noted.
void throw_if_interrupted();
[[noreturn]] void die_by(int signal);
/// From here on, Ctrl-C and SIGTERM are only noted, so that a commit is never cut short.
void hold_signals();
/// Lets them end the process again, which then first writes `last_words` to standard error.
void release_signals(const std::string& last_words);
/// Ends the process if one has been noted.
void obey_signals();

}  // namespace sluice
