// The wording that reports share.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "sluice/report.h"

namespace sluice {

/// The format that a report's file name asks for. Throws Error if it asks for none.
Format report_format(const std::string& path);

/// How many checks, of all the tables, have the status.
uint64_t count_checks(const Result& result, Status status);
/// `2 of 5 checks failed, 1 warning`.
std::string summary_of(const Result& result);
/// `batch 2026-11-01, `, or nothing for a full scan.
std::string batch_before_scan(const ScanInfo& scan);
/// `held back by customers`. Empty if no other table holds it back.
std::string hold_of(const TableResult& table);
/// That, or `gate closed` for a table whose own gate is. Empty if it is open, or the suite has one gate.
std::string closure_of(const TableResult& table);
/// `owner finance, tags daily, tier1`, or as much of it as there is.
std::string labels_of(const std::string& owner, const std::vector<std::string>& tags);
/// `10,000 rows`, with how many were published and quarantined, or its closure_of().
std::string rows_of(const TableResult& table);
/// What there is to say of a check in one line: its message or error, or else what it counted or observed.
std::string outcome_of(const CheckResult& check);
/// The same for a reader who sees the whole result, so that an error which stops several checks is told once.
std::string outcome_in(const Result& result, const TableResult& table, const CheckResult& check);
/// A table's error, or which earlier table has it too.
std::string error_in(const Result& result, const TableResult& table);
/// `published 37 rows of events to out/events.csv, replacing a file of 1,024 bytes`.
std::string outcome_of(const Written& written);
/// Sentences on what the run wrote, and that it was a dry run if it was.
std::vector<std::string> deeds_of(const Result& result);
/// `new in this scan` or `failing since scan #12`. Empty if it holds, or has no past.
std::string novelty_of(const CheckResult& check, const Result& result);
/// That and its triage, each in brackets after a space, to end a line with.
std::string bracketed_past_of(const CheckResult& check, const Result& result);
/// `passed`, `no rows`, ...
std::string_view label_of(Status status);
/// `✓`, `✗`, `!`, ...
std::string_view symbol_of(Status status);
/// A cell where only text can tell a missing value, an empty string and spaces apart: `∅`, `""`, `" a"`.
std::string plain_cell(const Cell& cell);

}  // namespace sluice
