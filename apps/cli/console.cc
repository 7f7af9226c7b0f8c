#include "cli/console.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <climits>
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
volatile std::sig_atomic_t signals_held = 0;
/// For a signal handler to read, so it is set only once the text is whole.
std::atomic<const std::string*> words_at_death = nullptr;
constexpr unsigned kGraceSeconds = 2;
bool progress_shown = false;
const auto kStart = std::chrono::steady_clock::now();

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
  say_last_words();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  _exit(128 + signal);
}

void hold_signals() { signals_held = 1; }

void release_signals(const std::string& last_words) {
  static std::string kept;
  if (!last_words.empty()) {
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

void occupy_closed_streams() {
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // It is opened the wrong way round, so that using it still fails.
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

bool streams_are_joined() {
  struct stat out{};
  struct stat err{};
  if (fstat(STDOUT_FILENO, &out) != 0 || fstat(STDERR_FILENO, &err) != 0) return false;
  return out.st_dev == err.st_dev && out.st_ino == err.st_ino;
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

void print_document(std::string_view text) {
  print(isatty(STDOUT_FILENO) != 0 ? printable_lines(text) : std::string(text));
}

bool print_aside(std::string_view text) {
  clear_progress();
  return std::fwrite(text.data(), 1, text.size(), stderr) == text.size();
}

bool print_problem(std::string_view label, std::string_view message) {
  return print_aside(format("sluice: {}: {}\n", label, printable(message)));
}

}  // namespace sluice
