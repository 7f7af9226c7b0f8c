// Sends a payload over HTTP or SMTP.
#include <arpa/inet.h>
#include <curl/curl.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <memory>
#include <string_view>

#include "base/fail.h"
#include "base/text.h"
#include "notify/transport.h"
#include "sluice/sluice.h"

namespace sluice {
namespace {

constexpr long kConnectMilliseconds = 5000;
/// Of a response's body, none of which is kept.
constexpr size_t kMostBytesRead = size_t{64} << 10;
constexpr curl_off_t kLongestRetryAfter = 3600;

using List = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

void require(CURLcode code) {
  if (code != CURLE_OK) fail("libcurl could not be set up: {}", curl_easy_strerror(code));
}

List list_of(const std::vector<std::string>& texts) {
  List list(nullptr, curl_slist_free_all);
  for (const std::string& text : texts) {
    curl_slist* head = curl_slist_append(list.get(), text.c_str());
    if (head == nullptr) throw std::bad_alloc();
    if (!list) list.reset(head);
  }
  return list;
}

CURL* new_handle() {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  require(started);
  CURL* handle = curl_easy_init();
  if (handle == nullptr) throw std::bad_alloc();
  return handle;
}

/// As libcurl reads it, so that what is decided here is about the host that it will reach.
class Url {
 public:
  explicit Url(const std::string& text) {
    const CURLUcode code = curl_url_set(url_.get(), CURLUPART_URL, text.c_str(), 0);
    if (code != CURLUE_OK) fail("its URL is not valid: {}", curl_url_strerror(code));
  }

  [[nodiscard]] CURLU* get() const { return url_.get(); }
  [[nodiscard]] bool has_login() const { return !part(CURLUPART_USER).empty() || !part(CURLUPART_PASSWORD).empty(); }

  [[nodiscard]] bool is_loopback() const {
    const std::string host = lower(part(CURLUPART_HOST));
    in_addr address{};
    if (inet_pton(AF_INET, host.c_str(), &address) == 1)
      return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return host == "localhost" || host == "[::1]";
  }

 private:
  [[nodiscard]] std::string part(CURLUPart which) const {
    char* text = nullptr;
    if (curl_url_get(url_.get(), which, &text, 0) != CURLUE_OK) return "";
    const std::unique_ptr<char, decltype(&curl_free)> owner(text, curl_free);
    return text;
  }

  std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url_{curl_url(), curl_url_cleanup};
};

/// libcurl's own account of a fault names the host, so only its fixed words are used.
SendFault fault_of(CURLcode code) {
  constexpr CURLcode kPassing[] = {CURLE_COULDNT_RESOLVE_PROXY,
                                   CURLE_COULDNT_RESOLVE_HOST,
                                   CURLE_COULDNT_CONNECT,
                                   CURLE_OPERATION_TIMEDOUT,
                                   CURLE_SSL_CONNECT_ERROR,
                                   CURLE_GOT_NOTHING,
                                   CURLE_SEND_ERROR,
                                   CURLE_RECV_ERROR,
                                   CURLE_HTTP2,
                                   CURLE_HTTP2_STREAM};
  if (code == CURLE_USE_SSL_FAILED) return {"the server offers no TLS, and a password is not sent without it"};
  if (code == CURLE_PEER_FAILED_VERIFICATION) return {"the server's certificate could not be verified"};
  std::string words = curl_easy_strerror(code);
  if (!words.starts_with("SSL") && !words.starts_with("URL")) words.replace(0, 1, lower(words.substr(0, 1)));
  return {words, std::ranges::count(kPassing, code) > 0};
}

class Transfer {
 public:
  Transfer(const std::string& url, std::chrono::milliseconds limit, Heartbeat& heartbeat)
      : url_(url), heartbeat_(heartbeat) {
    set(CURLOPT_CURLU, url_.get());
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT_MS, kConnectMilliseconds);
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(limit.count()));
    // Or else the end of a transfer waits for a look-up of the host that has timed out.
    set(CURLOPT_QUICK_EXIT, 1L);
    set(CURLOPT_WRITEFUNCTION, discard);
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_XFERINFOFUNCTION, beat);
    set(CURLOPT_XFERINFODATA, this);
    set(CURLOPT_NOPROGRESS, 0L);
    if (url_.is_loopback()) set(CURLOPT_PROXY, "");
    const char* authorities = std::getenv("SSL_CERT_FILE");
    if (authorities != nullptr && *authorities != '\0') set(CURLOPT_CAINFO, authorities);
  }

  std::optional<SendFault> post(const Parcel& parcel) {
    std::vector<std::string> headers = parcel.headers;
    headers.emplace_back("Content-Type: application/json");
    headers.push_back(format("User-Agent: Sluice/{}", version()));
    list_ = list_of(headers);
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_HTTPHEADER, list_.get());
    set(CURLOPT_POSTFIELDS, parcel.payload.c_str());
    set(CURLOPT_POSTFIELDSIZE, static_cast<long>(parcel.payload.size()));
    const CURLcode code = perform();
    // Once there is a status, what became of the body does not matter.
    const long status = last_status();
    if (status < 200) return fault_of(code == CURLE_OK ? CURLE_WEIRD_SERVER_REPLY : code);
    if (status < 300) return std::nullopt;
    if (status < 400) return SendFault{format("the server answered HTTP {}, and redirects are not followed", status)};
    curl_off_t retry_after = 0;
    curl_easy_getinfo(handle_.get(), CURLINFO_RETRY_AFTER, &retry_after);
    return SendFault{format("the server answered HTTP {}", status), status == 408 || status == 429 || status >= 500,
                     std::chrono::seconds(std::clamp<curl_off_t>(retry_after, 0, kLongestRetryAfter))};
  }

  std::optional<SendFault> mail(const Channel& channel, const Parcel& parcel) {
    const bool needs_tls = (!channel.user.empty() || url_.has_login()) && !url_.is_loopback();
    list_ = list_of(channel.to);
    unsent_ = parcel.payload;
    set(CURLOPT_PROTOCOLS_STR, "smtp,smtps");
    set(CURLOPT_USE_SSL, static_cast<long>(needs_tls ? CURLUSESSL_ALL : CURLUSESSL_TRY));
    if (!channel.user.empty()) {
      set(CURLOPT_USERNAME, channel.user.c_str());
      set(CURLOPT_PASSWORD, channel.password.c_str());
    }
    set(CURLOPT_MAIL_FROM, channel.from.c_str());
    set(CURLOPT_MAIL_RCPT, list_.get());
    set(CURLOPT_UPLOAD, 1L);
    set(CURLOPT_READFUNCTION, supply);
    set(CURLOPT_READDATA, this);
    const CURLcode code = perform();
    if (code == CURLE_OK) return std::nullopt;
    const long status = last_status();
    if (status < 400 || code == CURLE_USE_SSL_FAILED) return fault_of(code);
    const std::string_view to_what = code == CURLE_LOGIN_DENIED ? " to the login" : "";
    return SendFault{format("the server answered SMTP {}{}", status, to_what), status < 500};
  }

 private:
  void set(CURLoption option, auto value) { require(curl_easy_setopt(handle_.get(), option, value)); }

  CURLcode perform() {
    const CURLcode code = curl_easy_perform(handle_.get());
    if (cancelled_) std::rethrow_exception(cancelled_);
    return code;
  }

  /// 0 if the server gave none.
  [[nodiscard]] long last_status() const {
    long status = 0;
    curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &status);
    return status;
  }

  static size_t discard(char* /*bytes*/, size_t /*one*/, size_t count, void* self) {
    size_t& read = static_cast<Transfer*>(self)->bytes_read_;
    read += count;
    return read > kMostBytesRead ? CURL_WRITEFUNC_ERROR : count;
  }

  static size_t supply(char* bytes, size_t /*one*/, size_t room, void* self) {
    std::string_view& unsent = static_cast<Transfer*>(self)->unsent_;
    const size_t count = unsent.copy(bytes, room);
    unsent.remove_prefix(count);
    return count;
  }

  /// An exception must not pass through libcurl.
  static int beat(void* self, curl_off_t /*unused*/, curl_off_t /*unused*/, curl_off_t /*unused*/,
                  curl_off_t /*unused*/) {
    auto& transfer = *static_cast<Transfer*>(self);
    try {
      if (!transfer.cancelled_) transfer.heartbeat_.beat(0);
    } catch (...) {
      transfer.cancelled_ = std::current_exception();
    }
    return transfer.cancelled_ ? 1 : 0;
  }

  const Url url_;
  Heartbeat& heartbeat_;
  /// The headers, or the recipients.
  List list_{nullptr, curl_slist_free_all};
  std::string_view unsent_;
  size_t bytes_read_ = 0;
  std::exception_ptr cancelled_;
  /// Last, since it refers to the others until it is gone.
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{new_handle(), curl_easy_cleanup};
};

std::optional<SendFault> send_parcel(const Channel& channel, const Parcel& parcel, std::chrono::milliseconds limit,
                                     Heartbeat& heartbeat) {
  Transfer transfer(channel.url, limit, heartbeat);
  return channel.kind == Channel::Kind::Email ? transfer.mail(channel, parcel) : transfer.post(parcel);
}

}  // namespace
}  // namespace sluice

extern "C" const sluice::Transport sluice_transport = {sluice::send_parcel};
