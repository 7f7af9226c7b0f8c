#include "server/scans/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <utility>

#include "base/fail.h"

namespace sluice::server {
namespace {

constexpr std::chrono::seconds kTimeToClearUp(1);
/// For a child that never reads its task.
constexpr timeval kTimeToSend = {.tv_sec = 30};

std::vector<char*> environment_without_token() {
  std::vector<char*> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("SLUICE_TOKEN=")) variables.push_back(*variable);
  }
  variables.push_back(nullptr);
  return variables;
}

/// Standard error stays the service's, since a crash is told there.
pid_t spawn(std::string program, const Descriptor& tether) {
  const std::vector<char*> environment = environment_without_token();
  std::string command = "serve-child";
  const std::array<char*, 3> arguments = {program.data(), command.data(), nullptr};

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, tether.fd(), kTetherOfChild);
  posix_spawn_file_actions_addclosefrom_np(&files, kTetherOfChild + 1);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  // In a group of its own, it does not get the terminal's Ctrl-C.
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);

  pid_t id = 0;
  const int problem = posix_spawn(&id, program.c_str(), &files, &attributes, arguments.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (problem != 0) fail("cannot start {}: {}", program, std::generic_category().message(problem));
  return id;
}

/// Returns what waitpid() tells.
int kill_and_reap(pid_t id) {
  // With whatever a driver has started.
  kill(-id, SIGKILL);
  int status = 0;
  while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

std::string words_for(int status) {
  if (!WIFSIGNALED(status)) return format("ended with status {} and no answer", WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGKILL)
    return "was killed, perhaps for lack of memory; a lower --memory-limit keeps more keys on disk";
  const char* name = sigdescr_np(WTERMSIG(status));
  return format("died of signal {} ({})", WTERMSIG(status), name != nullptr ? name : "unknown");
}

}  // namespace

std::string own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

struct Process::Sockets {
  static Sockets joined() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_errno("cannot start a process");
    setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &kTimeToSend, sizeof kTimeToSend);
    return {{ends[0], "a socket"}, {ends[1], "a socket"}};
  }

  Descriptor ours;
  Descriptor theirs;
};

Process::Process(const std::string& program) : Process(program, Sockets::joined()) {}

Process::Process(const std::string& program, Sockets sockets)
    : socket_(std::move(sockets.ours)), tether_(socket_.fd()), id_(spawn(program, sockets.theirs)) {}

Process::~Process() {
  if (id_) kill_and_reap(*id_);
}

std::string Process::end() {
  tether_.hang_up();
  // Its end closes only as it exits, when a kill no longer changes its status.
  const auto deadline = std::chrono::steady_clock::now() + kTimeToClearUp;
  while (!tether_.has_ended() && std::chrono::steady_clock::now() < deadline) tether_.receive(kTimeToClearUp);
  return words_for(kill_and_reap(std::exchange(id_, std::nullopt).value()));
}

}  // namespace sluice::server
