#include "notify/payloads.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "base/text.h"
#include "notify/prose.h"
#include "yaml/node.h"

namespace sluice {
namespace {

using ChannelKind = Channel::Kind;
using Texts = std::vector<std::string>;

constexpr ChannelKind kKinds[] = {ChannelKind::Webhook, ChannelKind::Slack, ChannelKind::Teams, ChannelKind::Email};

Channel channel_of(ChannelKind kind, bool rows = true) {
  return {.name = "channel 1", .rows = rows, .kind = kind, .to = {"to@x.test"}, .from = "from@x.test"};
}

std::string payload_for(const Channel& channel, const Alert& alert) {
  return payload_of(channel, message_of(channel, alert), 0);
}

bool has(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

Alert usual_alert() {
  const SourceRecord record{.line = 7,
                            .values = {{"id", {Cell::Kind::Number, "6"}}, {"total", {Cell::Kind::Number, "-999"}}},
                            .highlight = {"total"}};
  const CheckResult failed{
      .name = "positive",
      .status = Status::Failed,
      .message = "total is below 0",
      .asserted_rows = 9000,
      .failed_rows = 412,
      .explanation = Explanation{{"total"}, {{{{Cell::Kind::Number, "-999"}}, 400}}, "partner=acme", 412},
      .triage = Triage{.assignee = "kim"}};
  const CheckResult passed{.name = "largest", .status = Status::Passed, .observed = Cell{Cell::Kind::Number, "31337"}};
  const TableResult orders{.name = "orders",
                           .checks = {failed, passed},
                           .anomalies = {{.failed_checks = {{.check = "positive"}}, .source_records = {record}}}};
  return {.result = {.scan = {.id = 12,
                              .started_at = "2027-01-01T03:00:00Z",
                              .suite = "shop",
                              .env = "prod",
                              .user = "etl",
                              .host = "w1"},
                     .tables = {orders, {.name = "users", .error = "no such file"}}},
          .changes = {{Change::Kind::Recovered, Event::Recovered, "orders", "largest", 1, {3}},
                      {Change::Kind::Returned, Event::Warned, "gone", "absent", 1, {}},
                      {Change::Kind::Opened, Event::Error, "users", "", 0, {}},
                      {Change::Kind::Grew, Event::Closed, "orders", "positive", 11, {4, 5}}}};
}

/// Every text is `text`, and every list is long.
Alert alert_full_of(const std::string& text, size_t changes = 1) {
  const Cell cell{Cell::Kind::Text, text};
  SourceRecord record{.file = text, .line = 2, .text = text};
  for (int i = 0; i < 12; ++i) record.values.emplace_back(std::to_string(i) + text, cell);
  const CheckResult check{.name = text,
                          .status = Status::Failed,
                          .message = text,
                          .explanation = Explanation{{text}, {{{cell}, 1}}, text, 1},
                          .triage = Triage{.assignee = text}};
  const Anomaly anomaly{.failed_checks = {{.check = text}}, .source_records = std::vector(5, record)};
  const Change change{Change::Kind::Opened, Event::Closed, text, text, 100, std::vector<int64_t>(100, INT64_MAX)};
  return {.result = {.scan = {.suite = text, .env = text, .user = text, .host = text},
                     .tables = {{.name = text, .checks = {check}, .anomalies = {anomaly}}}},
          .changes = std::vector(changes, change)};
}

std::string repeated(std::string_view text, size_t times) {
  std::string out;
  while (times-- > 0) out += text;
  return out;
}

TEST(Payloads, TellTheGravestFirst) {
  const Prose prose = prose_of(message_of(channel_of(ChannelKind::Slack), usual_alert()));
  EXPECT_EQ(prose.subject, "Gate closed: shop (prod), 1 opened, 1 returned, 1 grew, 1 recovered");
  EXPECT_EQ(prose.opening, (Texts{"1 of 2 checks failed, 1 table could not be read.",
                                  "Scan #12 started at 2027-01-01T03:00:00Z on w1, run by etl."}));
  Texts lines;
  for (const Prose::Paragraph& paragraph : prose.paragraphs) {
    lines.push_back(paragraph.heading);
    lines.insert(lines.end(), paragraph.lines.begin(), paragraph.lines.end());
  }
  EXPECT_EQ(lines, (Texts{"✗ Grew: positive on orders (failed)", "total is below 0",
                          "412 of 9,000 rows failed (4.58%). Anomalies 4, 5 and 9 more. Assigned to kim.",
                          "commonest total: -999 ×400; all 412 are in partner=acme", "Line 7: total = -999, id = 6",
                          "? Opened: an error of users", "no such file", "! Returned: absent on gone (warned)",
                          "✓ Recovered: largest on orders", "Anomaly 3."}));
  EXPECT_EQ(prose.closing, Texts{"To see more: sluice show 12"});
}

TEST(Payloads, QuoteCellsOnlyIfTheChannelAsks) {
  for (const ChannelKind kind : kKinds) {
    EXPECT_TRUE(has(payload_for(channel_of(kind), usual_alert()), "-999"));
    const std::string payload = payload_for(channel_of(kind, false), usual_alert());
    EXPECT_FALSE(has(payload, "-999") || has(payload, "acme") || has(payload, "31337")) << payload;
  }
}

TEST(Payloads, TellOfARunThatFailedAndIsInNoHistory) {
  const Alert alert{.result = {.error = "out of memory"}, .changes = {{.event = Event::Error}}, .is_recorded = false};
  for (const ChannelKind kind : kKinds) {
    const std::string payload = payload_for(channel_of(kind), alert);
    EXPECT_TRUE(has(payload, "out of memory"));
    EXPECT_FALSE(has(payload, "sluice show") || has(payload, "#1")) << payload;
  }
}

TEST(Payloads, KeepTheirIdWhenSentAgain) {
  const Channel channel = channel_of(ChannelKind::Webhook);
  Alert alert = usual_alert();
  const std::string id = message_of(channel, alert).id;
  alert.result.tables.clear();
  EXPECT_EQ(message_of(channel, alert).id, id);
  ++alert.result.scan.id;
  EXPECT_NE(message_of(channel, alert).id, id);
}

TEST(Payloads, FitWhateverTheyQuote) {
  // Each grows the most under some channel's escaping.
  for (const std::string_view unit : {"\x01", "&", "😀", "\xff"}) {
    const Alert alert = alert_full_of(repeated(unit, 700), 21);
    for (const ChannelKind kind : kKinds) {
      Channel channel = channel_of(kind);
      channel.to.assign(3000 / 5, "a@b");
      const std::string payload = payload_for(channel, alert);
      EXPECT_LT(payload.size(), kPayloadLimit);
      EXPECT_TRUE(is_utf8(payload));
      EXPECT_TRUE(has(payload, "pened:") || has(payload, R"("kind":"opened")")) << payload;
      EXPECT_TRUE(has(payload, " more change") || has(payload, "more_changes"));
    }
  }
}

TEST(Payloads, CountWhatTheyLeaveOut) {
  const Node json = parse_yaml(payload_for(channel_of(ChannelKind::Webhook), alert_full_of(repeated("a", 40), 30)), "");
  const std::vector<Node>& changes = json.find("changes")->children;
  EXPECT_EQ(changes.size() + json.find("more_changes")->as_count(), 30);
  const Node& row = changes.at(0).find("rows")->children.at(0);
  EXPECT_EQ(row.find("values")->children.size() + row.find("more_values")->as_count(), 12);
}

TEST(Payloads, AreCutBetweenCharacters) {
  EXPECT_EQ(clipped("aéé", 5), "aéé");
  EXPECT_EQ(clipped("aééé", 5), "a…");
  EXPECT_EQ(clipped("😀😀😀", 9), "😀…");
  EXPECT_EQ(clipped("a\xff", 9), "a\\xff");
}

TEST(Payloads, LetNoTextActInAChat) {
  for (const std::string_view text :
       {"<!channel>", "<@U1>", "@here", " @kim", "<at>", "https://x.test", "www.x.test", "](x", "{{DATE("}) {
    for (const ChannelKind kind : {ChannelKind::Slack, ChannelKind::Teams})
      EXPECT_FALSE(has(payload_for(channel_of(kind), alert_full_of(std::string(text))), text)) << text;
  }
  EXPECT_EQ(inert("kim@x.test has a < b"), "kim@x.test has a < b");
}

TEST(Payloads, LetNoTextAddToAMail) {
  const std::string text = "\r\nBcc: a@x.test\r\n\r\n.\r\né" + repeated("long", 300);
  const Texts lines = split(payload_for(channel_of(ChannelKind::Email), alert_full_of(text)), '\n');
  EXPECT_EQ(lines[0], "Date: Thu, 01 Jan 1970 00:00:00 +0000\r");
  const auto body = std::ranges::find(lines, "\r");
  EXPECT_EQ(std::count_if(lines.begin(), body, [](const std::string& line) { return line[0] != ' '; }), 9);
  for (const std::string& line : lines) {
    EXPECT_LE(line.size(), 77);
    EXPECT_TRUE(line.empty() || line.find('\r') == line.size() - 1);
    EXPECT_TRUE(std::ranges::all_of(line, [](unsigned char c) { return c < 0x80; }));
  }
}

}  // namespace
}  // namespace sluice
