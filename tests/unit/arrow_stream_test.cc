// What a C++ caller sees of a stream that fails.
#include <arrow/c/abi.h>
#include <gtest/gtest.h>

#include <cerrno>
#include <exception>
#include <string>

#include "sluice/sluice.h"

namespace sluice {
namespace {

TEST(ArrowStream, KeepsItsOwnWordsOutOfTheError) {
  ArrowArrayStream stream{.get_schema = [](ArrowArrayStream*, ArrowSchema*) { return EIO; },
                          .get_last_error = [](ArrowArrayStream*) { return "cannot cast ann@example.org"; },
                          .release = [](ArrowArrayStream* self) { self->release = nullptr; }};
  std::string ours;
  std::string theirs;
  try {
    Data::from_arrow(&stream);
  } catch (const Error& error) {
    ours = error.what();
    try {
      std::rethrow_if_nested(error);
    } catch (const Error& nested) {
      theirs = nested.what();
    }
  }
  EXPECT_TRUE(ours.starts_with("the Arrow stream failed with error 5"));
  EXPECT_EQ(ours.find("ann@"), std::string::npos);
  EXPECT_EQ(theirs, "cannot cast ann@example.org");
}

TEST(ArrowStream, IsRefusedIfThereIsNone) {
  EXPECT_THROW(Data::from_arrow(nullptr), Error);
  ArrowArrayStream released{};
  EXPECT_THROW(Data::from_arrow(&released), Error);
}

TEST(ArrowStream, IsRefusedIfItsSchemaIsBlank) {
  ArrowArrayStream stream{.get_schema = [](ArrowArrayStream*, ArrowSchema*) { return 0; },
                          .release = [](ArrowArrayStream* self) { self->release = nullptr; }};
  EXPECT_THROW(Data::from_arrow(&stream), Error);
  const Engine engine([](const std::string&, ArrowArrayStream*) {});
  EXPECT_THROW(static_cast<void>(engine.table("duckdb", "t", ArrowSchema{})), Error);
}

}  // namespace
}  // namespace sluice
