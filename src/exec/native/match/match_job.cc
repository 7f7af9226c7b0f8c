#include "exec/native/job.h"

namespace sluice {

std::unique_ptr<Job> job_for(const Match& /*kind*/, const ExprPtr& /*filter*/, const JobSetting& /*setting*/) {
  unreachable();
}

}  // namespace sluice
