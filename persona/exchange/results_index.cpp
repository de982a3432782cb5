#include "persona/exchange/results_index.hpp"

#include <charconv>
#include <cstring>
#include <optional>

#include "support/error.hpp"
#include "support/json_text.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

/// Reads the JSON that launch_line() writes. The members come in that order.
class LaunchLineReader {
 public:
  using OnChunk = std::function<void(std::string_view)>;

  /// Without `on_chunk`, it keeps what it reads.
  LaunchLineReader(std::string_view line, ResultsSize& size, const OnChunk* on_chunk)
      : start_(line.data()),
        at_(start_),
        end_(at_ + line.size()),
        size_(size),
        on_chunk_(on_chunk) {}

  void read() {
    text_member('{', "program", key.program);
    text_member(',', "kernel", key.kernel);
    text_member(',', "sizes", key.sizes);
    member(',', "arguments");
    list([&] {
      const std::string_view argument = text();
      if (keeps()) key.arguments.push_back(unescaped(argument));
    });
    text_member(',', "history", key.history);
    member(',', "writes");
    if (list([&] { read_outcome(); }) == 0) expected("at least one outcome");
    take('}');
    if (next() != '\0' || at_ != end_) expected("the end of the line");
  }

  LaunchKey key;
  std::vector<Writes> outcomes;

 private:
  bool keeps() const { return on_chunk_ == nullptr; }

  [[noreturn]] void expected(std::string_view what) const {
    fail("column {}: expected {}", at_ - start_ + 1, what);
  }

  char next() {
    while (at_ != end_ && *at_ == ' ') ++at_;
    return at_ != end_ ? *at_ : '\0';
  }

  bool skip(char sign) {
    if (next() != sign) return false;
    ++at_;
    return true;
  }

  void take(char sign) {
    if (!skip(sign)) expected(format("'{}'", sign));
  }

  /// With its escapes as they are.
  std::string_view text() {
    take('"');
    for (const char* const first = at_;;) {
      const auto* quote = static_cast<const char*>(std::memchr(at_, '"', end_ - at_));
      if (quote == nullptr) expected("the end of a string");
      const char* slash = quote;
      while (slash != first && slash[-1] == '\\') --slash;
      at_ = quote + 1;
      if ((quote - slash) % 2 == 0) return {first, quote};
    }
  }

  /// Only a kernel's name can hold escapes, and then only those that json_string() writes.
  static std::string unescaped(std::string_view text) {
    if (text.find('\\') == std::string_view::npos) return std::string(text);
    constexpr std::string_view letters = "bfnrt";
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
      char character = text[at];
      if (character == '\\') {
        character = text[++at];
        if (const auto control = letters.find(character); control != std::string_view::npos) {
          character = "\b\f\n\r\t"[control];
        } else if (character == 'u') {
          character = static_cast<char>(
              parse_unsigned(std::string("0x").append(text.substr(at + 1, 4))).value_or('?'));
          at += 4;
        }
      }
      plain += character;
    }
    return plain;
  }

  std::size_t number(std::size_t limit) {
    next();
    std::size_t value = 0;
    const auto [after, cause] = std::from_chars(at_, end_, value);
    if (cause != std::errc() || value > limit) expected(format("a number up to {}", limit));
    at_ = after;
    return value;
  }

  void member(char before, std::string_view name) {
    take(before);
    if (text() != name) expected(format("\"{}\"", name));
    take(':');
  }

  void text_member(char before, std::string_view name, std::string& value) {
    member(before, name);
    const std::string_view written = text();
    if (keeps()) value = unescaped(written);
  }

  /// Returns the number of items.
  template <class ReadItem>
  std::size_t list(const ReadItem& read_item) {
    take('[');
    if (skip(']')) return 0;
    std::size_t count = 0;
    do {
      if (++size_.values > max_results_values * size_.allowance) size_.check();
      ++count;
      read_item();
    } while (skip(','));
    take(']');
    return count;
  }

  /// The writes are in order and do not overlap, so replay does no more work than the launch has
  /// memory.
  void read_outcome() {
    if (keeps()) outcomes.emplace_back();
    std::optional<std::pair<std::size_t, std::size_t>> previous;
    list([&] {
      take('[');
      const std::size_t argument = number(UINT32_MAX);
      take(',');
      const std::size_t offset = number(max_launch_bytes);
      if (offset % chunk_bytes != 0 || std::pair(argument, offset) <= previous)
        expected("the offset of a later chunk");
      previous = {argument, offset};
      take(',');
      const std::string_view hash = text();
      take(']');
      if (keeps()) return outcomes.back().push_back({argument, offset, std::string(hash)});
      (*on_chunk_)(hash);
    });
  }

  const char* start_;
  const char* at_;
  const char* end_;
  ResultsSize& size_;
  const OnChunk* on_chunk_;
};

}  // namespace

std::string launch_line(const LaunchKey& key, const std::vector<Writes>& outcomes) {
  std::vector<std::string> arguments(key.arguments.size());
  std::ranges::transform(key.arguments, arguments.begin(), json_string);
  std::vector<std::string> lists;
  for (const Writes& writes : outcomes) {
    std::vector<std::string> items;
    for (const Write& write : writes)
      items.push_back(format(R"([{}, {}, "{}"])", write.argument, write.offset, write.chunk));
    lists.push_back('[' + join(items, ", ") + ']');
  }
  return format(R"({{"program": {}, "kernel": {}, "sizes": {}, "arguments": [{}], )"
                R"("history": {}, "writes": [{}]}})",
                json_string(key.program), json_string(key.kernel), json_string(key.sizes),
                join(arguments, ", "), json_string(key.history), join(lists, ", "));
}

std::pair<LaunchKey, std::vector<Writes>> read_launch_line(std::string_view line) {
  ResultsSize size{.allowance = UINT32_MAX};  // the caller counts
  LaunchLineReader reader(line, size, nullptr);
  reader.read();
  return {std::move(reader.key), std::move(reader.outcomes)};
}

void check_launch_line(std::string_view line, ResultsSize& size,
                       const std::function<void(std::string_view)>& on_chunk) {
  LaunchLineReader(line, size, &on_chunk).read();
}

}  // namespace clpersona::persona
