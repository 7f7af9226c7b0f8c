// The process's own terminal and streams.
#pragma once

#include <string_view>

#include "sluice/options.h"
#include "sluice/report.h"

namespace sluice {

/// Keeps a file that is opened later from taking the place of a closed standard stream, and receiving its text.
void occupy_closed_streams();
/// Whether a reader of standard output sees standard error too.
bool streams_are_joined();

/// For Options::on_progress. After the first second it shows the progress, if standard error is a terminal.
/// Throws Interrupted after Ctrl-C or SIGTERM.
void on_progress(const Progress& progress);

/// The width and the colours that suit a stream.
Terminal terminal_of(int fd);

/// Throws Error if standard output cannot be written.
void print(std::string_view text);
/// The same for a suite or a script. A terminal is shown its control characters as escapes.
void print_document(std::string_view text);
/// Returns whether it could be written.
bool print_aside(std::string_view text);
/// `sluice: error: message` on standard error.
bool print_problem(std::string_view label, std::string_view message);

}  // namespace sluice
