#include "cli/signals.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <csignal>
#include <string_view>

#include "base/fail.h"
#include "report/escape.h"

namespace sluice {
namespace {

volatile std::sig_atomic_t caught_signal = 0;
volatile std::sig_atomic_t signals_held = 0;
/// For a signal handler to read, so it is set only once the text is whole.
std::atomic<const std::string*> words_at_death = nullptr;
constexpr unsigned kGraceSeconds = 2;

/// The run gets a moment to clear up. If it is blocked, as on a pipe, or is asked twice, the signal takes its course.
extern "C" void note_signal(int signal) {
  if (caught_signal != 0 && signals_held == 0) die_by(caught_signal);
  if (caught_signal == 0) caught_signal = signal;
  std::signal(SIGALRM, note_signal);
  alarm(kGraceSeconds);
}

/// Safe in a signal handler. Standard error may be the very pipe that is blocked.
void say_last_words() {
  const std::string* words = words_at_death.exchange(nullptr);
  if (words == nullptr) return;
  for (std::string_view rest = *words; !rest.empty();) {
    pollfd stream{STDERR_FILENO, POLLOUT, 0};
    if (poll(&stream, 1, 1000) != 1) return;
    const ssize_t written = write(STDERR_FILENO, rest.data(), std::min<size_t>(rest.size(), PIPE_BUF));
    if (written <= 0) return;
    rest.remove_prefix(written);
  }
}

}  // namespace

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, note_signal);
  // These become errors of the write that caused them.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

void throw_if_interrupted() {
  if (caught_signal != 0) throw Interrupted{caught_signal};
}

void die_by(int signal) {
  say_last_words();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  _exit(128 + signal);
}

void hold_signals() { signals_held = 1; }

void release_signals(const std::string& last_words) {
  static std::string kept;
  if (!last_words.empty()) {
    words_at_death = nullptr;
    kept = format("sluice: interrupted. {}\n", printable(last_words));
    words_at_death = &kept;
  }
  if (caught_signal != 0) alarm(kGraceSeconds);
  signals_held = 0;
}

void obey_signals() {
  if (caught_signal != 0) die_by(caught_signal);
  words_at_death = nullptr;
}

}  // namespace sluice
