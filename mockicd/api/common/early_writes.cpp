#include "mockicd/api/common/early_writes.hpp"

#include "mockicd/core/call.hpp"
#include "mockicd/core/defects.hpp"
#include "mockicd/core/hooks.hpp"
#include "persona/conduct/defects.hpp"

namespace clpersona::mockicd {
namespace {

bool runs_at_once(const Submission& command) {
  return command.queue.is_idle() && !command.details.has(Detail::waiting);
}

std::string buffer_bytes(Memory& buffer, std::size_t offset, std::size_t size) {
  std::string bytes(size, '\0');
  buffer.read({offset}, {size}, bytes.data(), {});
  return bytes;
}

}  // namespace

std::unique_ptr<EarlyWrite> early_write_of(const Submission& command, Memory& buffer,
                                           std::size_t offset, std::size_t size) {
  const NamedDefect* named = defect_of_call(command.device);
  if (named == nullptr || named->second.outcome != persona::returns_early ||
      !runs_at_once(command) || buffer.type != CL_MEM_OBJECT_BUFFER) {
    return nullptr;
  }
  return std::make_unique<EarlyWrite>(EarlyWrite{named, command.queue.handle(), buffer.handle(),
                                                 offset, buffer_bytes(buffer, offset, size)});
}

UnseenWrite::UnseenWrite(Submission& command, Memory* buffer, std::size_t offset,
                         std::size_t size) {
  const std::unique_ptr<EarlyWrite> write = std::move(command.queue.context->early_write);
  if (!write || buffer == nullptr || buffer->handle() != write->buffer ||
      command.queue.handle() == write->queue || !runs_at_once(command) ||
      Call::current().ranking.holds_rejection() || offset >= write->offset + write->before.size() ||
      write->offset >= saturating_add(offset, size)) {
    return;
  }
  written_ = buffer_bytes(*buffer, write->offset, write->before.size());
  if (written_ == write->before) return;
  report_finding(
      Call::current().function(),
      {.cause = write->defect->first,
       .message = "the command does not see what a blocking write on another queue has just "
                  "written; call clFinish on that queue first" +
                  persona::defect_notice(*write->defect),
       .kind = FindingKind::inferred,
       .setting = write->defect->first + "=off"});
  buffer->write({write->offset}, {written_.size()}, write->before.data(), {});
  buffer_ = buffer;
  offset_ = write->offset;
}

// The same bytes were written a moment ago, so this needs no memory and cannot throw.
UnseenWrite::~UnseenWrite() {
  if (buffer_) buffer_->write({offset_}, {written_.size()}, written_.data(), {});
}

}  // namespace clpersona::mockicd
