// Which provider takes a table, and what the provider of files tells without opening them.
#include "connect/providers.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "connect/drivers.h"
#include "sluice/error.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

const TableProvider* provider_for(const std::string& location, const std::string& driver = "") {
  const TableLocation where{{location}};
  const ReadOptions options{.driver = driver};
  return &provider_of({.where = where, .options = options});
}

TEST(Providers, ADriverOutranksTheScheme) {
  EXPECT_EQ(provider_for("postgresql://127.0.0.1/shop"), &postgres_provider());
  EXPECT_EQ(provider_for("Postgres:/shop"), &postgres_provider());
  EXPECT_EQ(provider_for("dbname=shop", "postgresql"), &postgres_provider());
  EXPECT_EQ(provider_for("postgresql://127.0.0.1/shop", "other"), &driver_provider());
  EXPECT_EQ(provider_for("sqlite:///shop.db"), &sqlite_provider());
  EXPECT_EQ(provider_for("sqlite:///shop.db", "sqlite"), &driver_provider());
  EXPECT_FALSE(provider_for("shop.db")->is_database());
  EXPECT_FALSE(provider_for("s3://lake/orders")->is_database());
}

TEST(Providers, ADatabaseHasNoFilesToList) {
  const TableLocation where{{"sqlite:///shop.db"}};
  const ReadOptions options;
  const TableOrigin origin{.where = where, .options = options};
  EXPECT_FALSE(provider_of(origin).list(origin, {}).has_value());
}

class FileProviderTest : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = fs::temp_directory_path() / "providers-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
    where_.locations = {pattern};
  }
  void TearDown() override { fs::remove_all(folder_); }

  void write(const std::string& name, const std::string& text) const { std::ofstream(folder_ / name) << text; }
  [[nodiscard]] std::vector<FoundFile> list() const { return provider_of(origin_).list(origin_, {}).value().files; }
  [[nodiscard]] std::unique_ptr<Table> open() const { return provider_of(origin_).open(origin_, {}); }

  fs::path folder_;
  TableLocation where_;
  ReadOptions options_;
  TableOrigin origin_{.where = where_, .options = options_};
};

TEST_F(FileProviderTest, ListsFilesThatCannotBeOpened) {
  write("part-10.parquet", "not Parquet");
  write("part-9.parquet", "nor this");
  const std::vector<FoundFile> files = list();
  ASSERT_EQ(files.size(), 2U);
  EXPECT_EQ(files[0].file->relative, "part-9.parquet");
  EXPECT_EQ(files[1].file->relative, "part-10.parquet");
  EXPECT_THROW((void)open(), Error);
}

TEST_F(FileProviderTest, OnlyAFileThatWasReplacedHasANewFingerprint) {
  write("a.csv", "id\n1\n");
  write("b.csv", "id\n2\n");
  const std::vector<FoundFile> before = list();
  // With the same size and the same time of modification.
  write("new", "id\n3\n");
  fs::last_write_time(folder_ / "new", fs::last_write_time(folder_ / "b.csv"));
  fs::rename(folder_ / "new", folder_ / "b.csv");
  const std::vector<FoundFile> after = list();

  EXPECT_EQ(after.at(0).file->fingerprint, before.at(0).file->fingerprint);
  EXPECT_NE(after.at(1).file->fingerprint, before.at(1).file->fingerprint);
  EXPECT_NO_THROW(before[0].file->require_unchanged());
  EXPECT_THROW(before[1].file->require_unchanged(), Error);
}

TEST_F(FileProviderTest, ATableHasRowsIfAnyOfItsFilesHas) {
  write("a.csv", "id\n");
  EXPECT_FALSE(open()->has_rows({}));
  write("b.csv", "id\n1\n");
  EXPECT_TRUE(open()->has_rows({}));
  EXPECT_EQ(open()->residence(), Residence::Files);
}

}  // namespace
}  // namespace sluice
