#include "suite/channels.h"

#include <gtest/gtest.h>

#include "notify/alert.h"
#include "sluice/error.h"

namespace sluice {
namespace {

using Texts = std::vector<std::string>;

std::vector<Channel> channels_of(const std::string& notify, bool to_send = true) {
  const Variables variables({{"HOOK", "https://hidden.test/hidden\n"}, {"BOTH", "a@x.test, b@x.test"}, {"EMPTY", ""}});
  return read_channels(parse_yaml("notify:\n" + notify, "suite.yaml"), variables, to_send);
}

std::string refusal_of(const std::string& notify, bool to_send = true) {
  try {
    channels_of(notify, to_send);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Channels, TakeTheirKeysBesideTheKindOrUnderIt) {
  for (const char* notify : {"- webhook: ${HOOK}\n  secret: key\n  on: [closed, Warned]\n  rows: true",
                             "- webhook: {url: '${HOOK}', secret: key, on: 'closed, warned', rows: yes}",
                             "- rows: true\n  true: [closed, warned]\n  webhook:\n    url: ${HOOK}\n    secret: key",
                             "  webhook:\n  url: ${HOOK}\n  secret: key\n  True: [closed, warned]\n  rows: true"}) {
    const std::vector<Channel> channels = channels_of(notify);
    ASSERT_EQ(channels.size(), 1) << notify;
    EXPECT_EQ(channels[0].url, "https://hidden.test/hidden");
    EXPECT_EQ(channels[0].secret, "key");
    EXPECT_EQ(channels[0].on, (std::vector{Event::Closed, Event::Warned}));
    EXPECT_TRUE(channels[0].rows);
  }
}

TEST(Channels, AreNumberedWithinTheirKind) {
  Texts names;
  for (const Channel& channel : channels_of("- slack: ${HOOK}\n- teams: ${HOOK}\n- slack: ${HOOK}")) {
    names.push_back(channel.name);
    EXPECT_FALSE(channel.rows);
    EXPECT_EQ(channel.on.size(), kEvents.size());
  }
  EXPECT_EQ(names, (Texts{"slack 1", "teams 1", "slack 2"}));
  EXPECT_TRUE(channels_of("").empty());
}

TEST(Channels, EmailHasSeveralSpellings) {
  for (const char* notify :
       {"- email: [a@x.test, b@x.test]\n  smtp: smtps://mail.test\n  user: me\n  password: pw",
        "- email: smtps://mail.test\n  to: ${BOTH}\n  user: me\n  password: pw",
        "- email: {to: '${BOTH}', from: a@x.test, url: 'smtps://mail.test', username: me, password: pw}"}) {
    const Channel channel = channels_of(notify).at(0);
    EXPECT_EQ(channel.to, (Texts{"a@x.test", "b@x.test"})) << notify;
    EXPECT_EQ((Texts{channel.from, channel.url, channel.user, channel.password}),
              (Texts{"a@x.test", "smtps://mail.test", "me", "pw"}));
  }
}

TEST(Channels, AMistakeIsPlacedAndRepeatsNoSecret) {
  const std::string email = "- email: a@x.test\n  smtp: smtp://hidden.test\n";
  const std::pair<std::string, std::string> cases[] = {
      {"- slak: ${HOOK}", R"(line 2: unknown channel "slak"; did you mean "slack"?)"},
      {"- webhook: ${HOOK}\n  secrt: hidden", R"(line 3: unknown webhook key "secrt"; did you mean "secret"?)"},
      {"- slack: ${HOOK}\n  secret: hidden",
       R"(line 3: unknown slack key "secret"; the choices are url, on, rows, owner and tags)"},
      {"- slack: ${HOOK}\n  on: [close]", R"(line 3: unknown event "close"; did you mean "closed"?)"},
      {"- slack: ${HOOK}\n  on: ${HOOK}", "line 3: unknown event; the choices are"},
      {"- slack: ${HOOK}\n  on: []", "line 3: `on` lists nothing"},
      {"- slack: ${HOOK}\n  rows: ${HOOK}", "line 3: `rows` must be true or false"},
      {"- slack: ${HOOK}\n  url: ${HOOK}", "`url` is given twice"},
      {"- slack: ${HOOK}\n  teams: ${HOOK}", "names two channels"},
      {"- https://hidden.test", "line 2: a channel is"},
      {"- https://hidden.test: 1", "line 2: unknown channel;"},
      {"- webhook: {url: 'https://a.test', secret: a,hidden}", "line 2: unknown webhook key;"},
      {"- slack:", "line 2: slack needs `url`"},
      {"- slack: ${SLUICE_TEST_UNSET}", "line 2: ${SLUICE_TEST_UNSET} is not set"},
      {"- slack: ${EMPTY}", "line 2: `url` is empty"},
      {"- slack: ['${HOOK}']", "line 2: `url` must be one value"},
      {"- webhook: ${HOOK}\n  secret: ${EMPTY}", "line 3: `secret` is empty"},
      {"- webhook: file:///hidden", "http:// or https://"},
      {"- webhook: smtp://hidden.test", "http:// or https://"},
      {"- webhook: hidden.test/hook", "http:// or https://"},
      {"- webhook: https:///hidden", "http:// or https://"},
      {R"(- webhook: "https://hidden.test/\r\nA: b")", "http:// or https://"},
      {"- email: a@x.test\n  smtp: ${HOOK}", "line 3: email needs a URL that starts with smtp:// or smtps://"},
      {"- email: a@x.test", "email needs `smtp`"},
      {"- email: {smtp: 'smtp://hidden.test'}", "email needs `to`"},
      {email + "  password: hidden", "both `user` and `password`"},
      {email + "  from: ${BOTH}", "line 4: `from` must be one address"},
      {email + "  from: hidden", "line 4: each address in `from`"},
      {email + R"(  from: "a@x.test\r\nBcc: hidden@x.test")", "line 4: each address in `from`"},
      {email + "  from: a@x.test> <hidden@x.test", "line 4: each address in `from`"}};
  for (const auto& [notify, says] : cases) {
    const std::string refusal = refusal_of(notify);
    EXPECT_TRUE(refusal.starts_with("suite.yaml, line ")) << refusal;
    EXPECT_NE(refusal.find(says), std::string::npos) << notify << "\n" << refusal;
    EXPECT_EQ(refusal.find("hidden"), std::string::npos) << refusal;
  }
}

TEST(Channels, ThatWillNotSendNeedNoVariablesButAreStillChecked) {
  EXPECT_TRUE(channels_of("- slack: ${SLUICE_TEST_UNSET}\n- email: ${SLUICE_TEST_UNSET}\n  smtp: ${A}", false).empty());
  EXPECT_NE(refusal_of("- slack: ${SLUICE_TEST_UNSET}\n  on: shut", false).find("unknown event"), std::string::npos);
}

TEST(Channels, GetTheChangesThatTheyAskFor) {
  const auto events_for = [](const std::string& on) {
    std::vector<Change> all;
    all.reserve(kEvents.size());
    for (const Event event : kEvents) all.push_back({.event = event});
    Texts events;
    for (const Change& change : changes_for(channels_of("- slack: ${HOOK}\n  on: " + on).at(0), all))
      events.emplace_back(to_string(change.event));
    return events;
  };
  EXPECT_EQ(events_for("closed"), (Texts{"closed", "error"}));
  EXPECT_EQ(events_for("error"), Texts{"error"});
  EXPECT_EQ(events_for("[recovered, warned]"), (Texts{"warned", "recovered"}));
}

}  // namespace
}  // namespace sluice
