// How the service and a child process talk: over a socket, in messages that are each a JSON list of texts and a NUL.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace sluice::server {

/// The child's end.
inline constexpr int kTetherOfChild = 3;

/// Its first word says what it is.
using Words = std::vector<std::string>;

/// The first word of each message but the child's first, which is its Task.
namespace said {
/// By the child, with a table's name and its rows so far.
inline constexpr const char* kProgress = "progress";
/// By the child, which then waits for `kGoOn`. From there on it is not killed, until it says `kScanned`.
inline constexpr const char* kMayRecord = "may record";
inline constexpr const char* kGoOn = "go on";
/// By the child, when a scan in a run of batches has ended, with its number if it was recorded.
inline constexpr const char* kScanned = "scanned";
/// By the child, last of all, with an Answer.
inline constexpr const char* kAnswer = "answer";
}  // namespace said

class Tether {
 public:
  /// It does not close `socket`.
  explicit Tether(int socket) : socket_(socket) {}

  /// A message that the other end does not take is lost, and receive() then tells why.
  void send(const Words& words) const;
  /// Nothing if none comes in that time, or the other end has closed.
  std::optional<Words> receive(std::chrono::milliseconds patience);
  /// Nothing only if the other end has closed.
  std::optional<Words> receive();
  /// Whether receive() has found that nothing more will come.
  [[nodiscard]] bool has_ended() const { return has_ended_; }
  /// Tells the other end that nothing more will come.
  void hang_up() const;

 private:
  int socket_;
  std::string received_;
  /// So much of that holds no end of a message.
  size_t searched_ = 0;
  bool has_ended_ = false;
};

}  // namespace sluice::server
