#include "cli/console.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "base/fail.h"
#include "base/text.h"
#include "cli/signals.h"
#include "report/escape.h"
#include "report/format.h"

namespace sluice {
namespace {

bool progress_shown = false;
const auto kStart = std::chrono::steady_clock::now();

/// Empty if it is not set.
std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool understands_escapes(int fd) { return isatty(fd) != 0 && environment("TERM") != "dumb"; }

size_t width_of(int fd) {
  const size_t columns = std::strtoul(environment("COLUMNS").c_str(), nullptr, 10);
  if (columns > 0) return columns;
  if (isatty(fd) == 0) return 0;
  winsize size{};
  const bool tells_its_width = ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return tells_its_width ? size.ws_col : 80;
}

bool takes_colour(int fd) {
  if (!environment("NO_COLOR").empty()) return false;
  return !environment("FORCE_COLOR").empty() || understands_escapes(fd);
}

void clear_progress() {
  if (!progress_shown) return;
  std::fputs("\r\x1b[K", stderr);
  progress_shown = false;
}

}  // namespace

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
  throw_if_interrupted();
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - kStart).count();
  if (seconds < 1 || !understands_escapes(STDERR_FILENO)) return;
  const std::string rows = progress.rows > 0 ? grouped(progress.rows) + " rows, " : "";
  const std::string text = format("checking {}… {}{:.0f} s", printable(progress.table), rows, seconds);
  std::fputs(format("\r\x1b[K{}", fitting_prefix(text, terminal_of(STDERR_FILENO).width - 1)).c_str(), stderr);
  progress_shown = true;
}

Terminal terminal_of(int fd) { return {.width = width_of(fd), .colour = takes_colour(fd)}; }

void print(std::string_view text) {
  clear_progress();
  const bool is_written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (!is_written) fail_errno("cannot write to standard output");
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
