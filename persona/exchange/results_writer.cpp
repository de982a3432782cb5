#include <set>

#include "persona/exchange/results_index.hpp"
#include "persona/exchange/results_layout.hpp"
#include "persona/model/answers.hpp"
#include "support/compression.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

constexpr std::size_t chunk_header_bytes = results_hash_bytes + results_length_bytes;

std::string length_of(std::string_view part) {
  return number_bytes(part.size(), results_length_bytes);
}

}  // namespace

void ResultsSize::add_launch(const LaunchKey& key, const std::vector<Writes>& outcomes) {
  constexpr std::size_t max_header_bytes = 1024;
  const std::size_t line_bytes = launch_line(key, outcomes).size() + 1;
  if (launches++ == 0) file_bytes += max_header_bytes;
  file_bytes += line_bytes;
  index_bytes += line_bytes;
  values += key.arguments.size() + outcomes.size();
  for (const Writes& writes : outcomes) values += writes.size();
}

void ResultsSize::add_chunk(std::string_view frame) {
  ++chunks;
  file_bytes += chunk_header_bytes + frame.size();
  unpacked_chunk_bytes += unpacked_size(frame);
}

std::string results_bytes(const Results& results) {
  std::string index;
  std::set<std::string> named;
  std::size_t chunks_size = 0;
  for (const auto& [key, outcomes] : results.launches) {
    index += launch_line(key, outcomes) + '\n';
    for (const Writes& writes : outcomes) {
      for (const Write& write : writes) {
        if (named.insert(write.chunk).second)
          chunks_size += chunk_header_bytes + results.chunks.at(write.chunk).size();
      }
    }
  }
  index = compress(index);
  const std::size_t body_start = results_magic.size() + results_hash_bytes + results_length_bytes;
  std::string file(body_start, '\0');
  file.reserve(body_start + results_length_bytes + index.size() + chunks_size);
  file.append(length_of(index)).append(index);
  for (const std::string& hash : named) {
    const std::string& frame = results.chunks.at(hash);
    file.append(from_hex(hash).value()).append(length_of(frame)).append(frame);
  }
  const std::string_view body = std::string_view(file).substr(body_start);
  file.replace(0, body_start, std::string(results_magic) + hash_bytes(body) + length_of(body));
  return file;
}

}  // namespace clpersona::persona
