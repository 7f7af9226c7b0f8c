#include "server/scans/task.h"

#include "base/fail.h"

namespace sluice::server {
namespace {

/// All but its variables, in the order in which they are sent.
void for_each_member(auto& task, auto visit) {
  [&](auto&... members) { (visit(members), ...); }(task.kind, task.served.suite, task.served.history, task.served.env,
                                                   task.scans.publish, task.scans.threads, task.scans.memory_limit,
                                                   task.table, task.job, task.user, task.failure, task.batches.batch,
                                                   task.batches.all, task.follows_a_scan, task.yaml);
}

std::string word_of(const std::string& text) { return text; }
std::string word_of(const auto& number) { return std::to_string(static_cast<int64_t>(number)); }

void read_word(const std::string& word, std::string& text) { text = word; }
template <typename Number>
void read_word(const std::string& word, Number& number) {
  number = static_cast<Number>(std::stoll(word));
}

}  // namespace

Options Task::options() const {
  return {.table = table,
          .vars = served.vars,
          .batch = batches.batch,
          .all_batches = batches.all,
          .dry_run = kind == Kind::DryRun,
          .history = served.history,
          .env = served.env,
          .threads = scans.threads,
          .memory_limit = scans.memory_limit};
}

Words to_words(const Task& task) {
  Words words = {std::string(version())};
  for_each_member(task, [&](const auto& member) { words.push_back(word_of(member)); });
  for (const auto& [name, value] : task.served.vars) words.insert(words.end(), {name, value});
  return words;
}

Task task_in(const Words& words) {
  if (words.at(0) != version())
    fail("Sluice {} has replaced the {} that the service runs; restart the service", version(), words[0]);
  Task task;
  size_t next = 1;
  for_each_member(task, [&](auto& member) { read_word(words.at(next++), member); });
  for (; next < words.size(); next += 2) task.served.vars[words[next]] = words.at(next + 1);
  return task;
}

Words to_words(const Answer& answer) {
  Words words = {said::kAnswer, answer.error};
  words.insert(words.end(), answer.texts.begin(), answer.texts.end());
  return words;
}

Answer answer_in(const Words& words) { return {words.at(1), {words.begin() + 2, words.end()}}; }

}  // namespace sluice::server
