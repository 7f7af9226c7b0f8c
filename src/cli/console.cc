#include "cli/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "report/escape.h"
#include "report/format.h"

namespace sluice {
namespace {

volatile std::sig_atomic_t caught_signal = 0;
bool progress_shown = false;
const auto kStart = std::chrono::steady_clock::now();

/// The run gets a moment to clear up. If it is blocked, as on a pipe, or is asked twice, the signal takes its course.
extern "C" void note_signal(int signal) {
  if (caught_signal != 0) die_by(caught_signal);
  caught_signal = signal;
  std::signal(SIGALRM, note_signal);
  alarm(2);
}

std::string_view setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void clear_progress() {
  if (std::exchange(progress_shown, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, note_signal);
  // These become errors of the write that caused them.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

void die_by(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  _exit(128 + signal);
}

void on_progress(const Progress& progress) {
  if (caught_signal != 0) throw Interrupted{caught_signal};
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - kStart).count();
  if (seconds < 1 || isatty(STDERR_FILENO) == 0 || setting("TERM") == "dumb") return;
  const std::string rows = progress.rows > 0 ? grouped(progress.rows) + " rows, " : "";
  const std::string text = format("checking {}… {}{:.0f} s", printable(progress.table), rows, seconds);
  std::fputs(format("\r\x1b[K{}", fitting_prefix(text, terminal_of(STDERR_FILENO).width - 1)).c_str(), stderr);
  progress_shown = true;
}

Terminal terminal_of(int fd) {
  const bool is_terminal = isatty(fd) != 0;
  winsize size{};
  Terminal terminal;
  if (is_terminal) terminal.width = ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
  if (const auto columns = std::strtoul(setting("COLUMNS").data(), nullptr, 10); columns > 0) terminal.width = columns;
  terminal.colour =
      setting("NO_COLOR").empty() && (!setting("FORCE_COLOR").empty() || (is_terminal && setting("TERM") != "dumb"));
  return terminal;
}

void print(std::string_view text) {
  clear_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    fail_errno("cannot write to standard output");
}

void print_aside(std::string_view text) {
  clear_progress();
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void print_problem(std::string_view label, std::string_view message) {
  print_aside(format("sluice: {}: {}\n", label, printable(message)));
}

}  // namespace sluice
