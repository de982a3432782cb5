#include "support/os/threads.hpp"

#include <pthread.h>
#include <semaphore.h>

#include <csignal>

#include "support/error.hpp"
#include "support/os/posix/descriptor.hpp"

namespace clpersona::os {

void start_background_thread(void (*run)()) {
  sigset_t blocked;
  sigset_t before;
  ::sigfillset(&blocked);
  // A thread raises these itself. If they were blocked, the application's handlers would not run.
  for (const int number : {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP}) {
    ::sigdelset(&blocked, number);
  }
  const auto start = [](void* function) -> void* {
    reinterpret_cast<void (*)()>(function)();
    return nullptr;
  };
  pthread_t thread{};
  ::pthread_sigmask(SIG_SETMASK, &blocked, &before);
  const int cause = ::pthread_create(&thread, nullptr, start, reinterpret_cast<void*>(run));
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (cause != 0) fail("cannot start a thread: {}", error_text(cause));
  ::pthread_detach(thread);
}

struct Semaphore::Handle {
  sem_t semaphore;
};

Semaphore::Semaphore() : handle_(std::make_unique<Handle>()) {
  ::sem_init(&handle_->semaphore, 0, 0);
}

Semaphore::~Semaphore() { ::sem_destroy(&handle_->semaphore); }

void Semaphore::post() { ::sem_post(&handle_->semaphore); }

void Semaphore::wait(std::chrono::steady_clock::time_point deadline) {
  const std::chrono::nanoseconds time = deadline.time_since_epoch();
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
  const timespec until{seconds.count(), (time - seconds).count()};
  ::sem_clockwait(&handle_->semaphore, CLOCK_MONOTONIC, &until);
}

CancellationGuard::CancellationGuard() {
  ::pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &previous_state_);
}

CancellationGuard::~CancellationGuard() { ::pthread_setcancelstate(previous_state_, nullptr); }

void allow_cancellation() { ::pthread_testcancel(); }

}  // namespace clpersona::os
