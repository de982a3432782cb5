#include "mockicd/observe/journal_file.hpp"

#include <cstring>

#include "support/error.hpp"
#include "support/os/files.hpp"
#include "support/os/shared_file.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {

JournalFile::JournalFile(const std::string& path)
    : overflow_path_(path + std::string(persona::overflow_suffix)) {
  const std::span<std::byte> bytes = os::map_shared_file(path);
  if (bytes.size() < sizeof *counters_) fail("{}: this is not a journal", path);
  counters_ = reinterpret_cast<persona::RunCounters*>(bytes.data());
  records_ = bytes.subspan(sizeof *counters_);
}

std::uint64_t* JournalFile::add_line(const std::string& line) const {
  persona::add_to_counter(counters_->lines, 1);
  const persona::RecordHeader header{line.size()};
  const std::uint64_t start =
      persona::add_to_counter(counters_->record_bytes, header.record_size());
  if (start <= records_.size() && header.record_size() <= records_.size() - start) {
    auto* record = new (&records_[start]) persona::RecordHeader(header);
    std::memcpy(&records_[start + sizeof header], line.data(), line.size());
    return &record->repeats;
  }
  try {
    os::append_to_file(overflow_path_, line + '\n');
  } catch (const Error& error) {
    os::write_standard_error(message_line(error.what()));
  }
  return nullptr;
}

}  // namespace clpersona::mockicd
