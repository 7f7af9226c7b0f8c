// What the system lets this process use, and what it uses now.
#pragma once

#include <cstdint>
#include <string>

namespace sluice::os {

/// The machine's, or less if a control group says so. In bytes.
uint64_t available_memory();
/// The same for cores. At least 1.
unsigned available_cores();

/// The process's pages that are in memory, in bytes. Both are 0 if the system does not tell.
struct Resident {
  uint64_t all = 0;
  uint64_t of_files = 0;
};
Resident resident_memory();

bool is_main_thread();

/// The name of the account that the process runs as, or else its number.
std::string account_name();
std::string host_name();

}  // namespace sluice::os
