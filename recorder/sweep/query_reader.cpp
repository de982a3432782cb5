#include "recorder/sweep/query_reader.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "persona/model/profile.hpp"
#include "support/os/memory.hpp"

namespace clpersona::recorder {
namespace {

using persona::Answer;
using persona::Form;
using persona::ValueType;

constexpr std::size_t untouched_size = SIZE_MAX - 0x5A5A;
constexpr std::size_t large_buffer_size = 4096;
constexpr std::size_t spare_bytes = 64;
constexpr char first_pattern = '\xA5';
constexpr char second_pattern = '\x5A';

constexpr const char* uninitialised_mark = "cleared: the driver leaves it uninitialised";
constexpr const char* address_mark = "cleared: an address in the driver";

struct Reply {
  cl_int code = CL_SUCCESS;
  std::size_t size = untouched_size;
  std::string buffer;
};

/// If a driver then returns an uninitialised local variable, we recognise the pattern in it.
[[gnu::noinline, gnu::no_sanitize_address]] void fill_stack(char pattern) {
  std::array<char, 32768> stack;
  std::memset(stack.data(), pattern, stack.size());
  asm volatile("" : : "r"(stack.data()) : "memory");
}

Reply call_with_buffer(const InfoFunction& function, cl_uint id, std::size_t capacity,
                       char pattern) {
  // A driver may write past the size that it was given.
  Reply reply{.buffer = std::string(capacity + large_buffer_size, pattern)};
  fill_stack(pattern);
  reply.code = function(id, capacity, reply.buffer.data(), &reply.size);
  reply.buffer.resize(capacity);
  return reply;
}

/// Returns the first `size` bytes, with zeros wherever both replies still hold their fill pattern.
/// Returns nothing if the replies differ anywhere else.
std::optional<std::string> written_bytes(const Reply& first, const Reply& second, std::size_t size,
                                         const std::function<void(std::string&)>& normalise) {
  std::string one = first.buffer.substr(0, size);
  std::string other = second.buffer.substr(0, size);
  for (std::size_t at = 0; at < size; ++at) {
    if (one[at] == first_pattern && other[at] == second_pattern) one[at] = other[at] = '\0';
  }
  normalise(one);
  normalise(other);
  return one == other ? std::optional(one) : std::nullopt;
}

std::size_t written_extent(const Reply& first, const Reply& second) {
  return std::max(first.buffer.find_last_not_of(first_pattern) + 1,
                  second.buffer.find_last_not_of(second_pattern) + 1);
}

/// Zeroes one element's padding, and whatever follows a string's terminator.
std::string meaningful_bytes(const ValueType& type, std::string_view bytes) {
  std::string kept(bytes);
  if (type.form == Form::text) {
    kept = persona::bytes_text(bytes);
  } else if (type.form == Form::name_version) {
    kept = persona::name_version_bytes(persona::bytes_name_version(bytes));
  } else if (type.form == Form::record) {
    kept.assign(bytes.size(), '\0');
    for (const persona::Field& field : type.fields()) {
      kept.replace(field.offset, field.type.width,
                   meaningful_bytes(field.type, bytes.substr(field.offset, field.type.width)));
    }
  }
  kept.resize(bytes.size());
  return kept;
}

void clear_padding(const ValueType& type, std::string& bytes) {
  const std::size_t width = type.width != 0 ? type.width : bytes.size();
  for (std::size_t at = 0; width != 0 && at + width <= bytes.size(); at += width) {
    bytes.replace(at, width, meaningful_bytes(type, std::string_view(bytes).substr(at, width)));
  }
}

bool looks_like_address(std::uint64_t number) {
  constexpr std::uint64_t lowest = sizeof(void*) == 8 ? std::uint64_t{1} << 32 : 1 << 24;
  return number >= lowest && os::is_mapped_address(number);
}

/// Replaces a handle by its position, a string pointer by the string, and other addresses by zero.
void replace_pointers(Form form, const Handles& handles, Answer& answer) {
  constexpr std::size_t width = sizeof(void*);
  const std::vector<const void*>& known =
      form == Form::platform ? handles.platforms : handles.devices;
  std::string texts;
  for (std::size_t at = 0; at + width <= answer.bytes.size(); at += width) {
    const std::uint64_t word = persona::bytes_number(answer.bytes.substr(at, width));
    const auto* pointer = reinterpret_cast<const char*>(word);
    std::size_t position = 0;
    if (word == 0 || (form == Form::opaque && !looks_like_address(word))) continue;
    if (form == Form::text_pointers) {
      texts += persona::text_bytes(pointer);
    } else if (const auto found = std::ranges::find(known, pointer);
               form != Form::opaque && found != known.end()) {
      position = static_cast<std::size_t>(found - known.begin()) + 1;
    } else {
      answer.inferred = address_mark;
    }
    answer.bytes.replace(at, width, persona::number_bytes(position, width));
  }
  if (form == Form::text_pointers) answer.bytes = texts;
}

}  // namespace

Answer read_answer(const InfoFunction& function, persona::Scope scope, cl_uint id,
                   const Handles& handles) {
  std::size_t reported_size = untouched_size;
  const bool has_size = function(id, 0, nullptr, &reported_size) == CL_SUCCESS &&
                        reported_size <= persona::max_answer_bytes - spare_bytes;
  // Some answers grow with the buffer, and some drivers accept only the exact size.
  std::size_t capacity = has_size ? reported_size + spare_bytes : large_buffer_size;
  Reply first = call_with_buffer(function, id, capacity, first_pattern);
  if (first.code != CL_SUCCESS && has_size) {
    capacity = reported_size;
    first = call_with_buffer(function, id, capacity, first_pattern);
  }
  Reply second = call_with_buffer(function, id, capacity, second_pattern);

  Answer answer{.error = first.code};
  std::size_t size = first.size;
  if (!answer.ok() || size > capacity) size = written_extent(first, second);
  if (!answer.ok() && first.size != untouched_size) {
    const bool is_size = first.size == second.size && first.size <= persona::max_answer_bytes;
    answer.size_on_error = is_size ? first.size : 0;
  }

  const persona::Query* query = answer.ok() ? persona::find_query(scope, id) : nullptr;
  const ValueType type = query != nullptr ? query->type : ValueType{};
  if (query != nullptr && query->variability == persona::Variability::varying) second = first;
  const auto bytes =
      written_bytes(first, second, size, [&](std::string& text) { clear_padding(type, text); });
  answer.bytes = bytes.value_or(std::string(size, '\0'));
  if (!bytes) answer.inferred = uninitialised_mark;
  if (type.form == Form::opaque || type.form == Form::text_pointers ||
      type.form == Form::platform || type.form == Form::device) {
    replace_pointers(type.form, handles, answer);
  }
  return answer;
}

persona::ParamSizeHandling measure_buffer_habits(const InfoFunction& function, cl_uint id,
                                                 persona::ParamSizeHandling usual) {
  using Size = persona::ParamSizeHandling::Size;
  std::size_t needed = untouched_size;
  if (function(id, 0, nullptr, &needed) != CL_SUCCESS || needed > persona::max_answer_bytes) {
    return usual;
  }
  const Reply long_reply = call_with_buffer(function, id, needed + spare_bytes, first_pattern);
  usual.long_zeroed = long_reply.buffer.ends_with(std::string(spare_bytes / 2, '\0'));
  if (needed == 0) {
    usual.empty_code = call_with_buffer(function, id, 0, first_pattern).code;
    return usual;
  }

  const std::size_t given = needed - 1;
  const Reply short_reply = call_with_buffer(function, id, given, first_pattern);
  usual.short_code = short_reply.code;
  if (short_reply.size == untouched_size) {
    usual.short_size = Size::untouched;
  } else if (short_reply.size == given && (given != 0 || usual.short_size == Size::given)) {
    usual.short_size = Size::given;
  } else {
    usual.short_size = short_reply.size == needed ? Size::needed : Size::zero;
  }
  if (given != 0) {
    usual.short_filled =
        written_extent(short_reply, call_with_buffer(function, id, given, second_pattern)) != 0;
  }
  return usual;
}

QuerySample sample_query(const InfoFunction& function, cl_uint id) {
  QuerySample sample;
  std::uint64_t words[large_buffer_size / sizeof(std::uint64_t)];
  words[0] = sample.first_word;
  sample.size_code = function(id, 0, nullptr, &sample.size);
  sample.value_code = function(id, sizeof words, words, &sample.size);
  sample.first_word = words[0];
  return sample;
}

}  // namespace clpersona::recorder
