// What the service's own routes, and a test on loopback, cannot bring about.
#include "server/http/dispatcher.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

namespace sluice::server {
namespace {

constexpr const char* kToken = "a-token-for-the-tests";

class DispatcherTest : public testing::Test {
 protected:
  static std::string new_suite() {
    std::string folder = testing::TempDir() + "sluice-dispatcher-XXXXXX";
    const std::string path = std::string(mkdtemp(folder.data())) + "/sluice.yaml";
    std::ofstream(path) << "tables: {t: {source: t.csv, checks: [not_null: a]}}";
    return path;
  }

  void TearDown() override {
    std::filesystem::remove_all(std::filesystem::path(workspace_.options().suite).parent_path());
  }

  [[nodiscard]] Response respond(const Routes& routes, const std::string& method, const std::string& target,
                                 const Site& site = Site({}, {})) const {
    const Dispatcher dispatcher(routes, site, accounts_);
    Exchange exchange{.request = {.method = method, .target = target}};
    const std::string bearer = std::string("Bearer ") + kToken;
    exchange.request.headers = {{"host", "localhost"}, {"authorization", bearer}};
    read_target(exchange.request);
    dispatcher.route(exchange);
    if (dispatcher.admit(exchange)) dispatcher.answer(exchange);
    dispatcher.add_safety_headers(exchange.response);
    return exchange.response;
  }

 private:
  Workspace workspace_{{.suite = new_suite()}};
  Accounts accounts_{workspace_, kToken};
};

TEST_F(DispatcherTest, WhateverAHandlerThrowsIsA500ThatShowsOnlyAnErrorAndOnlyToAUser) {
  const auto error = [](const Request&) -> Response { throw Error("the cause"); };
  const Routes routes = {
      {"GET", "/api/error", Role::Viewer, error},
      {"GET", "/api/open", Role::Anyone, error},
      {"GET", "/api/library", Role::Viewer, [](const Request&) -> Response { throw std::out_of_range("the cause"); }},
      {"GET", "/api/number", Role::Viewer, [](const Request&) -> Response { throw 1; }}};
  for (const Route& route : routes) {
    const Response response = respond(routes, "GET", route.pattern);
    EXPECT_EQ(response.status, 500) << route.pattern;
    EXPECT_EQ(response.body.find("the cause") != std::string::npos, route.pattern == "/api/error") << response.body;
  }
}

TEST_F(DispatcherTest, AFixedSegmentWinsWhateverTheOrderAndTheMethod) {
  const Routes routes = {
      {"GET", "/api/{id}", Role::Viewer,
       [](const Request& request) { return Response::json(request.captures.at("id")); }},
      {"POST", "/api/validate", Role::Viewer, [](const Request&) { return Response::json("fixed"); }}};
  EXPECT_EQ(respond(routes, "GET", "/api/a%2Fb+c").body, "a/b+c");
  EXPECT_EQ(respond(routes, "POST", "/api/validate").body, "fixed");
  EXPECT_EQ(field_of(respond(routes, "GET", "/api/validate").headers, "Allow"), "POST");
  EXPECT_EQ(respond(routes, "GET", "/api/").status, 404);
}

TEST_F(DispatcherTest, BrowsersAreHeldToTlsOnlyBeyondLoopback) {
  const NetworkOptions options{.host = "0.0.0.0", .tls_cert = "cert.pem"};
  const Site everywhere(options, {.port = 8417, .is_loopback = false, .is_everywhere = true});
  EXPECT_EQ(everywhere.address(), "https://localhost:8417");
  EXPECT_TRUE(field_of(respond({}, "GET", "/api", everywhere).headers, "Strict-Transport-Security"));
  EXPECT_FALSE(field_of(respond({}, "GET", "/api", Site(options, {})).headers, "Strict-Transport-Security"));
}

}  // namespace
}  // namespace sluice::server
