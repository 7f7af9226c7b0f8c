// How a batch stands, as the command and the service both give it.
#pragma once

#include "base/json_writer.h"
#include "sluice/history.h"

namespace sluice {

/// Its keys but for `table`, into an object that is open.
void write_standing(JsonWriter& json, const BatchStanding& batch);

}  // namespace sluice
