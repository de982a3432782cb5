#include <nlohmann/json.hpp>
#include <set>

#include "persona/exchange/results.hpp"
#include "persona/exchange/results_layout.hpp"
#include "persona/model/answers.hpp"
#include "support/compression.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

std::string with_length(std::string_view part) {
  return number_bytes(part.size(), results_length_bytes).append(part);
}

}  // namespace

OrderedJson launch_json(const LaunchKey& key, const std::vector<Writes>& outcomes) {
  OrderedJson all_writes = OrderedJson::array();
  for (const Writes& writes : outcomes) {
    OrderedJson& list = all_writes.emplace_back(OrderedJson::array());
    for (const Write& write : writes) list.push_back({write.argument, write.offset, write.chunk});
  }
  return {{"program", key.program},     {"kernel", key.kernel},   {"sizes", key.sizes},
          {"arguments", key.arguments}, {"history", key.history}, {"writes", all_writes}};
}

std::string results_bytes(const Results& results) {
  std::string index;
  std::set<std::string> named;
  for (const auto& [key, outcomes] : results.launches) {
    index += json_line(launch_json(key, outcomes)) + '\n';
    for (const Writes& writes : outcomes) {
      for (const Write& write : writes) named.insert(write.chunk);
    }
  }
  std::string body = with_length(compress(index));
  for (const std::string& hash : named) {
    body += from_hex(hash).value() + with_length(results.chunks.at(hash));
  }
  std::string file = std::string(results_magic) + hash_bytes(body) + with_length(body);
  if (std::max(file.size(), index.size()) > max_results_bytes) {
    fail("the results exceed the limit of {}", byte_size(max_results_bytes));
  }
  return file;
}

}  // namespace clpersona::persona
