#include "connect/providers.h"

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "connect/drivers.h"
#include "formats/open_files.h"

namespace sluice {
namespace {

/// A data frame, a stream or an engine's table that the caller holds.
class FrameProvider final : public TableProvider {
 public:
  [[nodiscard]] bool claims(const TableOrigin& origin) const override { return origin.frame != nullptr; }

  [[nodiscard]] std::unique_ptr<Table> open(const TableOrigin& origin, const OpenRequest& open_request) const override {
    origin.frame->open(open_request);
    return std::make_unique<Table>(origin.frame);
  }
};

/// Files, folders and globs, on disk or in the stores of store/object_store.cc. One table may mix the two.
class FileProvider final : public TableProvider {
 public:
  [[nodiscard]] bool claims(const TableOrigin& /*origin*/) const override { return true; }

  [[nodiscard]] std::optional<FileListing> list(const TableOrigin& origin,
                                                const std::vector<std::string>& masked) const override {
    return find_files(origin.where, masked);
  }

  [[nodiscard]] std::unique_ptr<Table> open(const TableOrigin& origin, const OpenRequest& open_request) const override {
    if (!origin.options.query.empty())
      fail("the table {} has a `query`, but its source is not a database", quote(origin.name));
    return open_files(list(origin, open_request.masked).value(), open_request);
  }
};

}  // namespace

const TableProvider& provider_of(const TableOrigin& origin) {
  static const FrameProvider frames;
  static const FileProvider files;
  // The first that claims a table opens it.
  static const TableProvider* const providers[] = {&frames, &postgres_provider(), &driver_provider(),
                                                   &sqlite_provider(), &files};

  if (!origin.frame && origin.where.locations.empty())
    fail("the table {} has no data: give it a `source`, or name the data on the command line", quote(origin.name));
  for (const TableProvider* provider : providers) {
    if (provider->claims(origin)) return *provider;
  }
  unreachable();
}

}  // namespace sluice
