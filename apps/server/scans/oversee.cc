#include "server/scans/oversee.h"

#include "server/scans/process.h"

namespace sluice::server {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kBetweenLooks(50);

void tell_of_scan(const Words& words, const Overseer& overseer) {
  overseer.on_scan(words.size() > 1 ? std::optional<int64_t>(std::stoll(words[1])) : std::nullopt);
}

/// After it has been let record. Nothing if that scan has ended, and another may follow.
std::optional<Ending> await_end_of_scan(Tether& tether, const Overseer& overseer) {
  while (const std::optional<Words> words = tether.receive()) {
    if (words->at(0) == said::kAnswer) return Ending{.answer = answer_in(*words)};
    if (words->at(0) != said::kScanned) continue;
    tell_of_scan(*words, overseer);
    return std::nullopt;
  }
  return Ending{Ending::Kind::Died};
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
    if (kind == said::kScanned) {
      tell_of_scan(*words, overseer);
      continue;
    }
    if (!overseer.may_record()) break;
    tether.send({said::kGoOn});
    if (std::optional<Ending> ending = await_end_of_scan(tether, overseer)) return std::move(*ending);
    last_word = Clock::now();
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
