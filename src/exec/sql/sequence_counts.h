#pragma once

#include <memory>

#include "exec/sql/queried_table.h"
#include "exec/sql/sequence_sql.h"

namespace sluice {

struct SequenceAnswers {
  /// Those that fail, but for the unreadable ones.
  Answer<uint64_t> rows_at_fault;
  Answer<std::shared_ptr<const Neighbours>> neighbours;
};

SequenceAnswers ask_about_sequence(const QueriedTable& table, SharedQuery& query, const SequenceSql& sql);

}  // namespace sluice
