#include "support/os/shared_segment.hpp"

#include <sys/shm.h>

#include <climits>

#include "support/text.hpp"

namespace clpersona::os {

SharedSegment::SharedSegment(std::size_t size) : id_(::shmget(IPC_PRIVATE, size, 0666)) {
  if (id_ < 0) return;
  attach();
  // Linux lets processes attach until the last has left, so a crash leaves nothing behind.
  ::shmctl(id_, IPC_RMID, nullptr);
}

SharedSegment::SharedSegment(const std::string& name, std::size_t size) {
  const auto id = parse_unsigned(name);
  if (!id || *id > INT_MAX) return;
  id_ = static_cast<int>(*id);
  shmid_ds state{};
  if (::shmctl(id_, IPC_STAT, &state) == 0 && state.shm_segsz == size) attach();
}

SharedSegment::~SharedSegment() {
  if (data_ != nullptr) ::shmdt(data_);
}

std::size_t SharedSegment::other_users() const {
  shmid_ds state{};
  return data_ != nullptr && ::shmctl(id_, IPC_STAT, &state) == 0 ? state.shm_nattch - 1 : 0;
}

void SharedSegment::attach() {
  void* const address = ::shmat(id_, nullptr, 0);
  if (reinterpret_cast<std::intptr_t>(address) != -1) data_ = address;
}

}  // namespace clpersona::os
