// Runs statements on an ADBC connection, so that each call into the driver can time out or be interrupted.
#pragma once

#include <memory>
#include <string>

#include "base/resources.h"
#include "formats/arrow/stream.h"
#include "sluice/error.h"

namespace sluice {

struct AdbcLink;

class TimedOut : public Error {
 public:
  using Error::Error;
};

/// For a statement that returns no rows.
void run_statement(const std::shared_ptr<AdbcLink>& link, const std::string& sql, const Resources& resources);

/// Whether the first row is all nulls, and is to be left out.
enum class FirstRow { Data, Blank };

ArrowStream run_query(const std::shared_ptr<AdbcLink>& link, const std::string& sql, FirstRow first_row,
                      const Resources& resources);

}  // namespace sluice
