#include "server/scans/tether.h"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <string_view>

#include "result/json.h"

namespace sluice::server {

void Tether::send(const Words& words) const {
  const std::string message = write_part(words) + '\0';
  for (std::string_view rest = message; !rest.empty();) {
    const ssize_t sent = ::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    if (sent > 0) rest.remove_prefix(sent);
  }
}

std::optional<Words> Tether::receive(std::chrono::milliseconds patience) {
  size_t end = received_.find('\0', searched_);
  while (end == std::string::npos) {
    searched_ = received_.size();
    pollfd readable{socket_, POLLIN, 0};
    if (has_ended_ || poll(&readable, 1, static_cast<int>(patience.count())) != 1) return std::nullopt;
    std::array<char, 16384> block{};
    const ssize_t size = recv(socket_, block.data(), block.size(), 0);
    has_ended_ = size <= 0;
    if (!has_ended_) received_.append(block.data(), size);
    end = received_.find('\0', searched_);
  }
  Words words = read_part<Words>(std::string_view(received_).substr(0, end));
  received_.erase(0, end + 1);
  searched_ = 0;
  return words;
}

std::optional<Words> Tether::receive() {
  std::optional<Words> words;
  while (!words && !has_ended_) words = receive(std::chrono::minutes(1));
  return words;
}

void Tether::hang_up() const { shutdown(socket_, SHUT_WR); }

}  // namespace sluice::server
