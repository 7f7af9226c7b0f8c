// One client's connection, with or without TLS. It is part of listener.cc, since Asio is slow to compile.
#pragma once

#include <array>
#include <boost/asio/awaitable.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <chrono>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace sluice::server {

namespace asio = boost::asio;

/// Its reads and writes throw once it is closed, by either end.
class Wire {
 public:
  using Clock = std::chrono::steady_clock;

  struct Wait {
    Clock::time_point start;
    Clock::time_point deadline;
  };

  /// It is among `open` until it is closed. `tls` may be null.
  Wire(asio::ip::tcp::socket socket, asio::ssl::context* tls, std::set<Wire*>& open)
      : socket_(std::move(socket)), open_(open) {
    socket_.set_option(asio::ip::tcp::no_delay(true));
    if (tls != nullptr) tls_ = std::make_unique<Tls>(socket_, *tls);
    open_.insert(this);
  }
  Wire(const Wire&) = delete;
  Wire& operator=(const Wire&) = delete;
  ~Wire() { open_.erase(this); }

  /// Unset while it is the client that waits.
  [[nodiscard]] const std::optional<Wait>& wait() const { return wait_; }
  void allow(Clock::duration time) { wait_ = {Clock::now(), Clock::now() + time}; }
  void stop_waiting() { wait_.reset(); }

  /// What has been read and not yet used.
  std::string& received() { return received_; }

  asio::awaitable<void> shake_hands() {
    if (tls_) co_await tls_->async_handshake(Tls::server, asio::use_awaitable);
  }

  asio::awaitable<void> read_more() {
    const asio::mutable_buffer room = asio::buffer(block_);
    const size_t count = co_await (tls_ ? tls_->async_read_some(room, asio::use_awaitable)
                                        : socket_.async_read_some(room, asio::use_awaitable));
    received_.append(block_.data(), count);
  }

  asio::awaitable<void> write(std::string_view bytes) {
    while (!bytes.empty()) {
      const asio::const_buffer rest(bytes.data(), bytes.size());
      const size_t count = co_await (tls_ ? tls_->async_write_some(rest, asio::use_awaitable)
                                          : socket_.async_write_some(rest, asio::use_awaitable));
      bytes.remove_prefix(count);
    }
  }

  /// Reads on until the client closes. To close with bytes unread would reset the connection, and lose the response.
  asio::awaitable<void> part() {
    boost::system::error_code ended;
    if (tls_) co_await tls_->async_shutdown(asio::redirect_error(asio::use_awaitable, ended));
    socket_.shutdown(asio::socket_base::shutdown_send);
    tls_.reset();
    while (true) {
      received_.clear();
      co_await read_more();
    }
  }

  void close() {
    open_.erase(this);
    socket_.close();
  }

 private:
  using Tls = asio::ssl::stream<asio::ip::tcp::socket&>;

  asio::ip::tcp::socket socket_;
  std::unique_ptr<Tls> tls_;
  std::set<Wire*>& open_;
  std::optional<Wait> wait_;
  std::array<char, 16384> block_;
  std::string received_;
};

}  // namespace sluice::server
