#include "base/json_writer.h"

#include <gtest/gtest.h>

#include "sluice/result.h"

namespace sluice {
namespace {

using JsonLayout = JsonWriter::Layout;

std::string sample(JsonLayout outer, JsonLayout inner) {
  JsonWriter json;
  json.begin_object(outer);
  json.key("a").begin_array(inner).boolean(true).null().end_array();
  json.key("b").begin_object(inner).end_object();
  return json.end_object().take();
}

TEST(JsonWriter, LaysOutEachContainerAsAsked) {
  EXPECT_EQ(sample(JsonLayout::Compact, JsonLayout::Compact), R"({"a":[true,null],"b":{}})");
  EXPECT_EQ(sample(JsonLayout::Spaced, JsonLayout::Spaced), R"({"a": [true, null], "b": {}})");
  EXPECT_EQ(sample(JsonLayout::Lines, JsonLayout::Spaced), "{\n  \"a\": [true, null],\n  \"b\": {}\n}");
  EXPECT_EQ(sample(JsonLayout::Lines, JsonLayout::Lines), "{\n  \"a\": [\n    true,\n    null\n  ],\n  \"b\": {}\n}");
}

TEST(JsonWriter, KeepsEveryDigit) {
  JsonWriter json;
  json.begin_array().number(INT64_MIN).number(UINT64_MAX).cell({Cell::Kind::Number, "99999999999999999999.10"});
  EXPECT_EQ(json.end_array().take(), "[-9223372036854775808,18446744073709551615,99999999999999999999.10]");
}

TEST(JsonWriter, EscapesKeysAndStrings) {
  JsonWriter json;
  json.begin_object().key("\"\\").string(std::string("a\n\t\r\x7f") + '\0' + "é").end_object();
  EXPECT_EQ(json.take(), R"({"\"\\":"a\n\t\u000d\u007f\u0000é"})");
}

TEST(JsonWriter, WritesOneValueALine) {
  JsonWriter json;
  json.cell({Cell::Kind::Missing, "NA"}).end_line().cell({Cell::Kind::Text, "1"}).end_line();
  EXPECT_EQ(json.take(), "null\n\"1\"\n");
}

}  // namespace
}  // namespace sluice
