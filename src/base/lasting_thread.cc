#include "base/lasting_thread.h"

#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <thread>
#include <utility>

namespace sluice {

void load_on_lasting_thread(std::function<void()> load) {
  std::packaged_task<void()> task(std::move(load));
  std::future<void> loaded = task.get_future();
  std::thread([task = std::move(task)]() mutable {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    task();
    for (;;) pause();
  }).detach();
  loaded.get();
}

}  // namespace sluice
