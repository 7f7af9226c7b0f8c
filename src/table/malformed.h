// Why a record is not well formed.
#pragma once

#include <string>
#include <string_view>

namespace sluice {

/// Each Source that can give a malformed record is also one of these.
class MalformedCauses {
 public:
  virtual ~MalformedCauses() = default;
  /// A clause such as "it has the wrong number of fields", given Record::malformed. It quotes nothing of the record.
  [[nodiscard]] virtual std::string why_malformed(std::string_view record) const = 0;
};

}  // namespace sluice
