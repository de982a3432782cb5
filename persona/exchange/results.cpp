#include "persona/exchange/results.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "persona/exchange/results_layout.hpp"
#include "persona/model/answers.hpp"
#include "support/compression.hpp"
#include "support/hash.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

std::string_view take_bytes(std::string_view& rest, std::uint64_t size) {
  if (size > rest.size()) fail("the file is cut short");
  const std::string_view taken = rest.substr(0, size);
  rest.remove_prefix(size);
  return taken;
}

std::string_view take_part(std::string_view& rest) {
  return take_bytes(rest, bytes_number(take_bytes(rest, results_length_bytes)));
}

std::string_view checked_body(std::string_view bytes) {
  if (take_bytes(bytes, results_magic.size()) != results_magic) {
    fail("this is not a results file of format 1");
  }
  const std::string_view checksum = take_bytes(bytes, results_hash_bytes);
  const std::string_view body = take_part(bytes);
  if (!bytes.empty() || hash_bytes(body) != checksum)
    fail("the file was altered: its checksum is wrong");
  return body;
}

template <class Read>
auto from_results_file(const std::string& path, const Read& read) {
  // An untrusted profile must not make us block on a pipe.
  if (!os::is_regular_file(path)) fail("{}: the file of recorded results is missing", path);
  const std::string bytes = os::read_file(path, max_results_bytes);
  try {
    return read(bytes);
  } catch (const Error& error) {
    fail("{}: {}", path, error.what());
  }
}

}  // namespace

std::string Results::chunk(const std::string& hash) const {
  const auto found = chunks.find(hash);
  if (found == chunks.end()) fail("the results lack the chunk {}", printable(hash));
  std::string content = decompress(found->second, chunk_bytes);
  if (to_hex(hash_bytes(content)) != hash) fail("the chunk {} of the results is damaged", hash);
  return content;
}

std::pair<LaunchKey, std::vector<Writes>> read_launch(const Node& node) {
  const LaunchKey key{node.at("program").text(), node.at("kernel").text(), node.at("sizes").text(),
                      node.at("arguments").texts(), node.at("history").text()};
  std::vector<Writes> outcomes;
  for (const Node& outcome : node.at("writes").items()) {
    Writes& writes = outcomes.emplace_back();
    for (const Node& write : outcome.items()) {
      const std::vector<Node> fields = write.items();
      if (fields.size() != 3) write.expected("an argument, an offset and a hash");
      writes.push_back(
          {fields[0].number(UINT32_MAX), fields[1].number(max_launch_bytes), fields[2].text()});
    }
  }
  if (outcomes.empty()) node.at("writes").expected("at least one outcome");
  return {key, std::move(outcomes)};
}

Results parse_results(std::string_view bytes) {
  std::string_view body = checked_body(bytes);
  const std::string index = decompress(take_part(body), max_results_bytes);
  Results results;
  for (std::string_view rest = index; !rest.empty();) {
    const Json line =
        parse_json_object(take_bytes(rest, std::min(rest.find('\n'), rest.size() - 1) + 1));
    results.launches.insert(read_launch(Node(line)));
  }
  while (!body.empty()) {
    const std::string hash = to_hex(take_bytes(body, results_hash_bytes));
    results.chunks[hash] = take_part(body);
  }
  return results;
}

Results load_results(const std::string& path) { return from_results_file(path, parse_results); }

void check_results(const Profile& profile) {
  std::set<std::string> seen{""};
  for (const Platform& platform : profile.platforms) {
    for (const Device& device : platform.devices) {
      if (seen.insert(device.results).second)
        from_results_file(device.results, [](std::string_view bytes) { checked_body(bytes); });
    }
  }
}

}  // namespace clpersona::persona
