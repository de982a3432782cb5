#include "tools/run/parallel.hpp"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "support/os/interruption.hpp"
#include "support/os/processes.hpp"

namespace clpersona::tools {

void check_parallel_command(const std::vector<std::string>& command, std::size_t jobs) {
  if (jobs == 0 || jobs > os::max_relayed_children) {
    fail("-j: expected a number from 1 to {}", os::max_relayed_children);
  }
  if (os::find_program(command[0]).empty()) {
    fail("cannot start {}: no such program, or it cannot be executed", command[0]);
  }
}

void in_parallel(std::size_t count, std::size_t jobs,
                 const std::function<void(std::size_t, std::size_t)>& work) {
  std::mutex lock;
  std::condition_variable worker_ended;
  std::exception_ptr first_error;
  std::atomic<std::size_t> next = 0;
  std::size_t ended = 0;
  std::vector<std::jthread> workers;
  for (std::size_t slot = 0; slot < jobs; ++slot) {
    workers.emplace_back([&, slot] {
      std::exception_ptr error;
      try {
        for (std::size_t at = next++; at < count && os::interruption() == 0; at = next++) {
          work(at, slot);
        }
      } catch (...) {
        error = std::current_exception();
        next = count;
      }
      const std::scoped_lock held(lock);
      if (!first_error) first_error = error;
      ++ended;
      worker_ended.notify_one();
    });
  }
  std::unique_lock held(lock);
  while (
      !worker_ended.wait_for(held, std::chrono::milliseconds(50), [&] { return ended == jobs; })) {
    os::repeat_interruption();
  }
  if (first_error) std::rethrow_exception(first_error);
}

}  // namespace clpersona::tools
