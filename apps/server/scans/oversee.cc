#include "server/scans/oversee.h"

#include "server/scans/process.h"

namespace sluice::server {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kBetweenLooks(50);

/// After it has been let record.
Ending await_answer(Tether& tether) {
  while (const std::optional<Words> words = tether.receive()) {
    if (words->at(0) == said::kAnswer) return {.answer = answer_in(*words)};
  }
  return {Ending::Kind::Died};
}

Ending watch(Tether& tether, const Overseer& overseer) {
  Clock::time_point last_word = Clock::now();
  while (!overseer.wants_to_stop()) {
    const std::optional<Words> words = tether.receive(kBetweenLooks);
    if (!words) {
      if (tether.has_ended()) return {Ending::Kind::Died};
      if (Clock::now() - last_word > overseer.patience.length) return {Ending::Kind::TimedOut};
      continue;
    }
    last_word = Clock::now();
    const std::string& kind = words->at(0);
    if (kind == said::kAnswer) return {.answer = answer_in(*words)};
    if (kind == said::kProgress) {
      overseer.on_progress({words->at(1), std::stoull(words->at(2))});
      continue;
    }
    if (!overseer.may_record()) break;
    tether.send({said::kGoOn});
    return await_answer(tether);
  }
  return {Ending::Kind::Stopped};
}

}  // namespace

Ending oversee(const Task& task, const Overseer& overseer) {
  Process process(overseer.program);
  process.tether().send(to_words(task));
  Ending ending = watch(process.tether(), overseer);
  ending.death = process.end();
  return ending;
}

}  // namespace sluice::server
