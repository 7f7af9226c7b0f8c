#include "server/http/listener.h"

#include <fcntl.h>
#include <sys/socket.h>

#include <algorithm>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <csignal>
#include <cstdlib>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "server/http/codec.h"
#include "server/http/limits.h"
#include "server/http/wire.h"

namespace sluice::server {
namespace {

using asio::awaitable;
using asio::ip::tcp;
using boost::system::error_code;

static_assert(3 * limits::kRequestsInLane < limits::kConnections, "there must always be a connection that can go");

/// How long a second of the limits lasts. Tests shorten it.
std::chrono::milliseconds length_of_second() {
  const char* given = std::getenv("SLUICE_HTTP_SECOND_MS");
  return std::chrono::milliseconds(given != nullptr ? std::max(std::strtol(given, nullptr, 10), 1L) : 1000);
}

/// Runs a call of Asio's, and turns its failure into an Error that starts with `context`.
void attempt(const std::string& context, const std::function<void()>& call) {
  try {
    call();
  } catch (const boost::system::system_error& problem) {
    fail("{}: {}", context, problem.code().message());
  }
}

std::unique_ptr<asio::ssl::context> tls_of(const NetworkOptions& options) {
  if (options.tls_cert.empty() != options.tls_key.empty()) fail("--tls-cert and --tls-key go together");
  if (options.tls_cert.empty()) return nullptr;
  auto tls = std::make_unique<asio::ssl::context>(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(tls->native_handle(), TLS1_2_VERSION);
  // OpenSSL would otherwise ask the terminal.
  tls->set_password_callback([](size_t, asio::ssl::context::password_purpose) { return std::string(); });
  attempt(format("cannot use {} as a PEM key with no passphrase", options.tls_key),
          [&] { tls->use_private_key_file(options.tls_key, asio::ssl::context::pem); });
  attempt(format("cannot use {} as a PEM certificate", options.tls_cert),
          [&] { tls->use_certificate_chain_file(options.tls_cert); });
  if (SSL_CTX_check_private_key(tls->native_handle()) != 1)
    fail("{} is not the key of the certificate {}", options.tls_key, options.tls_cert);
  return tls;
}

tcp::endpoint endpoint_of(const NetworkOptions& options, asio::io_context& io) {
  tcp::endpoint endpoint;
  attempt("cannot find the --host " + quote(options.host), [&] {
    const auto flags = tcp::resolver::passive | tcp::resolver::numeric_service;
    endpoint = *tcp::resolver(io).resolve(options.host, std::to_string(options.port), flags).begin();
  });
  if (!endpoint.address().is_loopback() && options.tls_cert.empty() && !options.behind_proxy) {
    fail(
        "--host {} is beyond loopback, where tokens and data need TLS; give --tls-cert and --tls-key, or "
        "--behind-proxy if a proxy provides it",
        quote(options.host));
  }
  return endpoint;
}

/// The threads of one Lane.
struct Workers {
  explicit Workers(size_t threads) : pool(threads) {}

  asio::thread_pool pool;
  size_t requests = 0;
};

awaitable<void> as_coroutine(std::function<void()> work) {
  work();
  co_return;
}

}  // namespace

class Listener::Loop {
 public:
  explicit Loop(const NetworkOptions& options) : tls_(tls_of(options)) {
    const tcp::endpoint endpoint = endpoint_of(options, io_);
    attempt(format("cannot listen on port {} of {}", options.port, options.host), [&] {
      acceptor_ = tcp::acceptor(io_, endpoint);
      acceptor_.non_blocking(true);
      endpoint_ = acceptor_.local_endpoint();
    });
    fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);
    for (const int signal : {SIGINT, SIGTERM}) signals_.add(signal, asio::signal_set::flags::restart);
  }

  [[nodiscard]] Binding binding() const {
    return {endpoint_.port(), endpoint_.address().is_loopback(), endpoint_.address().is_unspecified()};
  }

  void run(const Dispatcher& dispatcher, const std::function<void()>& release_handlers) {
    dispatcher_ = &dispatcher;
    signals_.async_wait([this](error_code, int) { io_.stop(); });
    asio::co_spawn(io_, accept_clients(), asio::detached);
    asio::co_spawn(io_, close_overdue_wires(), asio::detached);
    io_.run();

    stop_listening();
    release_handlers();
    io_.restart();
    io_.run_for(limits::kPartingSeconds * second_);
    for (Workers* workers : {&open_, &reading_, &changing_}) workers->pool.stop();
    for (Workers* workers : {&open_, &reading_, &changing_}) workers->pool.join();
  }

 private:
  [[nodiscard]] bool is_listening() const { return acceptor_.is_open(); }

  /// A second signal then ends the process.
  void stop_listening() {
    signals_.clear();
    acceptor_.close();
    sweep_.cancel();
    close_wires_due_by(Wire::Clock::time_point::max());
  }

  awaitable<void> accept_clients() {
    while (is_listening()) {
      // Asio's own accept would leave a moment in which a scan's process could inherit the socket.
      const int client = accept4(acceptor_.native_handle(), nullptr, nullptr, SOCK_CLOEXEC);
      if (client >= 0) {
        asio::co_spawn(io_, converse(client), asio::detached);
        co_await asio::post(io_, asio::use_awaitable);
      } else if (errno == EAGAIN) {
        co_await acceptor_.async_wait(tcp::acceptor::wait_read, asio::use_awaitable);
      } else {
        // Most likely, the process has no descriptor left.
        close_longest_waiting();
        asio::steady_timer pause(io_, std::chrono::milliseconds(10));
        co_await pause.async_wait(asio::use_awaitable);
      }
    }
  }

  void close_longest_waiting() {
    Wire* longest = nullptr;
    auto earliest = Wire::Clock::time_point::max();
    for (Wire* wire : wires_) {
      const std::optional<Wire::Wait>& wait = wire->wait();
      if (!wait || wait->start >= earliest) continue;
      longest = wire;
      earliest = wait->start;
    }
    if (longest != nullptr) longest->close();
  }

  void close_wires_due_by(Wire::Clock::time_point time) {
    for (Wire* wire : std::vector(wires_.begin(), wires_.end())) {
      const std::optional<Wire::Wait>& wait = wire->wait();
      if (wait && wait->deadline <= time) wire->close();
    }
  }

  awaitable<void> close_overdue_wires() {
    while (is_listening()) {
      sweep_.expires_after(second_);
      co_await sweep_.async_wait(asio::use_awaitable);
      close_wires_due_by(Wire::Clock::now());
    }
  }

  /// It mostly ends by what the wire throws.
  awaitable<void> converse(int client) {
    if (wires_.size() >= limits::kConnections) close_longest_waiting();
    Wire wire(tcp::socket(io_, endpoint_.protocol(), client), tls_.get(), wires_);
    wire.allow(limits::kHeadSeconds * second_);
    co_await wire.shake_hands();
    for (bool goes_on = true; goes_on && is_listening();) {
      wire.allow(limits::kIdleSeconds * second_);
      if (wire.received().empty()) co_await wire.read_more();
      goes_on = co_await serve_request(wire);
    }
    wire.allow(limits::kPartingSeconds * second_);
    if (is_listening()) co_await wire.part();
  }

  /// Returns whether another may follow.
  awaitable<bool> serve_request(Wire& wire) {
    RequestReader reader;
    Exchange exchange;
    try {
      co_await read_and_answer(wire, reader, exchange);
    } catch (const HttpError& error) {
      exchange.response = error_as_json(error);
      if (error.status() == 503) exchange.response.headers.emplace_back("Retry-After", "1");
      exchange.is_last = true;
    }
    dispatcher_->add_safety_headers(exchange.response);
    const bool goes_on = !exchange.is_last && reader.keeps_alive() && is_listening();
    const std::string bytes = bytes_of(exchange.response, exchange.request, goes_on);
    for (size_t sent = 0; sent < bytes.size(); sent += limits::kSliceBytes) {
      wire.allow(limits::kSliceSeconds * second_);
      co_await wire.write(std::string_view(bytes).substr(sent, limits::kSliceBytes));
    }
    co_return goes_on;
  }

  awaitable<void> read_and_answer(Wire& wire, RequestReader& reader, Exchange& exchange) {
    wire.allow(limits::kHeadSeconds * second_);
    while (!reader.take_head(wire.received(), exchange.request)) co_await wire.read_more();
    const Lane lane = dispatcher_->route(exchange);
    const bool has_body = !reader.is_done();

    bool is_admitted = false;
    co_await work_in(lane, wire, [&] {
      is_admitted = dispatcher_->admit(exchange);
      if (is_admitted && !has_body) dispatcher_->answer(exchange);
    });
    if (!is_admitted || !has_body) co_return;

    reader.limit_body(exchange.route->role == Role::Anyone ? limits::kOpenBodyBytes : limits::kBodyBytes);
    wire.allow(limits::kBodySeconds * second_);
    if (reader.expects_continue()) co_await wire.write("HTTP/1.1 100 Continue\r\n\r\n");
    while (!reader.take_body(wire.received(), exchange.request)) co_await wire.read_more();
    co_await work_in(lane, wire, [&] { dispatcher_->answer(exchange); });
  }

  /// `work` must not throw.
  awaitable<void> work_in(Lane lane, Wire& wire, std::function<void()> work) {
    Workers& workers = workers_of(lane);
    if (workers.requests >= limits::kRequestsInLane) throw HttpError(503, "the service is busy; try again");
    wire.stop_waiting();
    ++workers.requests;
    co_await asio::co_spawn(workers.pool, as_coroutine(std::move(work)), asio::use_awaitable);
    --workers.requests;
  }

  Workers& workers_of(Lane lane) {
    switch (lane) {
      case Lane::Open:
        return open_;
      case Lane::Reading:
        return reading_;
      case Lane::Changing:
        return changing_;
    }
    unreachable();
  }

  const std::chrono::milliseconds second_ = length_of_second();
  const Dispatcher* dispatcher_ = nullptr;
  // Unfinished conversations end with `io_`, and use these two until then.
  std::unique_ptr<asio::ssl::context> tls_;
  std::set<Wire*> wires_;
  asio::io_context io_{1};
  tcp::acceptor acceptor_{io_};
  tcp::endpoint endpoint_;
  asio::signal_set signals_{io_};
  asio::steady_timer sweep_{io_};
  Workers open_{1};
  Workers reading_{6};
  Workers changing_{6};
};

Listener::Listener(const NetworkOptions& options) : loop_(std::make_unique<Loop>(options)) {}

Listener::~Listener() = default;

Binding Listener::binding() const { return loop_->binding(); }

void Listener::run(const Dispatcher& dispatcher, const std::function<void()>& release_handlers) {
  loop_->run(dispatcher, release_handlers);
}

}  // namespace sluice::server
