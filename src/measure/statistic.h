#pragma once

#include <cstdint>

namespace sluice {

enum class Statistic : uint8_t { Min, Max, Sum, Mean, Stddev, Count, Commonest };

/// In the order of the enum.
inline constexpr Statistic kStatistics[] = {Statistic::Min,    Statistic::Max,   Statistic::Sum,      Statistic::Mean,
                                            Statistic::Stddev, Statistic::Count, Statistic::Commonest};

inline const Statistic& min_statistic() { return kStatistics[0]; }
inline const Statistic& max_statistic() { return kStatistics[1]; }
inline const Statistic& sum_statistic() { return kStatistics[2]; }
inline const Statistic& count_statistic() { return kStatistics[5]; }
inline const Statistic& commonest_statistic() { return kStatistics[6]; }

}  // namespace sluice
