// The process's own terminal, streams and signals.
#pragma once

#include <string_view>

#include "sluice/options.h"
#include "sluice/report.h"

namespace sluice {

/// Thrown by on_progress() after Ctrl-C or SIGTERM, so that what is half done is cleared away.
struct Interrupted {
  int signal;
};

void handle_signals();
[[noreturn]] void die_by(int signal);

/// For Options::on_progress. After the first second it shows the progress, if standard error is a terminal.
void on_progress(const Progress& progress);

/// The width and the colours that suit a stream.
Terminal terminal_of(int fd);

/// Throws Error if standard output cannot be written.
void print(std::string_view text);
void print_aside(std::string_view text);
/// `sluice: error: message` on standard error.
void print_problem(std::string_view label, std::string_view message);

}  // namespace sluice
