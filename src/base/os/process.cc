#include "base/os/process.h"

#include <pwd.h>
#include <sched.h>
#include <unistd.h>

#include <array>

#include <algorithm>
#include <fstream>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "base/os/pages.h"
#include "base/text.h"

namespace sluice::os {
namespace {

/// This process's control group and those above it, any of which may set a limit.
std::vector<std::string> control_groups() {
  constexpr std::string_view kRoot = "0::/";
  std::vector<std::string> folders = {"/sys/fs/cgroup"};
  std::ifstream membership("/proc/self/cgroup");
  for (std::string line; std::getline(membership, line);) {
    if (!line.starts_with(kRoot) || line == kRoot) continue;
    for (const std::string& name : split(line.substr(kRoot.size()), '/'))
      folders.push_back(folders.back() + "/" + name);
  }
  return folders;
}

uint64_t cores_with_affinity() {
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof set, &set) != 0) return std::thread::hardware_concurrency();
  return CPU_COUNT(&set);
}

}  // namespace

uint64_t available_memory() {
  uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * page_size();
  for (const std::string& group : control_groups()) {
    for (const char* name : {"/memory.max", "/memory/memory.limit_in_bytes"}) {
      std::ifstream file(group + name);
      uint64_t limit = 0;
      file >> limit;
      if (file) bytes = std::min(bytes, limit);
    }
  }
  return bytes;
}

unsigned available_cores() {
  uint64_t cores = cores_with_affinity();
  for (const std::string& group : control_groups()) {
    std::ifstream file(group + "/cpu.max");
    uint64_t quota = 0;
    uint64_t period = 0;
    file >> quota >> period;
    if (file && period > 0) cores = std::min(cores, (quota + period - 1) / period);
  }
  return std::max<unsigned>(cores, 1);
}

Resident resident_memory() {
  uint64_t mapped = 0;
  uint64_t resident = 0;
  uint64_t shared = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident >> shared;
  return {resident * page_size(), shared * page_size()};
}

std::string account_name() {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16384> texts{};
  getpwuid_r(geteuid(), &entry, texts.data(), texts.size(), &found);
  return found != nullptr ? found->pw_name : std::to_string(geteuid());
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

bool is_main_thread() { return gettid() == getpid(); }

}  // namespace sluice::os
