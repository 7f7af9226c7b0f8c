#include "plan/open_table.h"

#include "connect/open.h"
#include "formats/arrow/lazy_frame.h"

namespace sluice {

std::unique_ptr<Table> open_table(const TableSpec& spec, const OpenRequest& open_request,
                                  const std::vector<std::string>& masked) {
  if (auto* frame = dynamic_cast<LazyFrame*>(spec.source.get())) frame->open(open_request);
  if (spec.source) return std::make_unique<Table>(spec.source);
  if (spec.where.locations.empty())
    fail("the table {} has no data: give it a `source`, or name the data on the command line", quote(spec.name));
  if (is_database(spec.where, spec.options))
    return std::make_unique<Table>(open_database(spec.where, spec.named ? spec.name : "", open_request));
  if (!spec.options.query.empty())
    fail("the table {} has a `query`, but its source is not a database", quote(spec.name));
  return std::make_unique<Table>(locate(spec.where, masked), open_request);
}

}  // namespace sluice
