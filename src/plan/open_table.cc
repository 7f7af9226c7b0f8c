#include "plan/open_table.h"

#include "connect/providers.h"

namespace sluice {

std::unique_ptr<Table> open_table(const TableSpec& spec, const OpenRequest& open_request) {
  if (spec.opener) return spec.opener(open_request);
  const TableOrigin origin{
      .where = spec.where, .options = spec.options, .name = spec.name, .named = spec.named, .frame = spec.source};
  return provider_of(origin).open(origin, open_request);
}

}  // namespace sluice
