#include "persona/model/answers.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "support/error.hpp"
#include "support/text.hpp"

namespace clpersona::persona {

static_assert(std::endian::native == std::endian::little, "a profile's bytes are little-endian");

const Answer& Answers::operator[](cl_uint id) const {
  const auto found = listed.find(id);
  return found != listed.end() ? found->second : others;
}

std::uint64_t Answers::number(cl_uint id) const {
  const Answer& answer = (*this)[id];
  return answer.ok() ? bytes_number(answer.bytes) : 0;
}

std::vector<std::uint64_t> Answers::numbers(cl_uint id, std::size_t width) const {
  const Answer& answer = (*this)[id];
  std::vector<std::uint64_t> items;
  for (std::size_t at = 0; answer.ok() && at + width <= answer.bytes.size(); at += width) {
    items.push_back(bytes_number(std::string_view(answer.bytes).substr(at, width)));
  }
  return items;
}

std::string_view Answers::text(cl_uint id) const {
  const Answer& answer = (*this)[id];
  return answer.ok() ? bytes_text(answer.bytes) : std::string_view();
}

std::vector<NameVersion> Answers::name_versions(cl_uint id) const {
  constexpr std::size_t width = sizeof(cl_name_version);
  const Answer& answer = (*this)[id];
  std::vector<NameVersion> items;
  for (std::size_t at = 0; answer.ok() && at + width <= answer.bytes.size(); at += width) {
    items.push_back(bytes_name_version(std::string_view(answer.bytes).substr(at, width)));
  }
  return items;
}

std::uint64_t bytes_number(std::string_view bytes) {
  std::uint64_t number = 0;
  bytes.copy(reinterpret_cast<char*>(&number), sizeof number);
  return number;
}

std::string_view bytes_text(std::string_view bytes) { return bytes.substr(0, bytes.find('\0')); }

NameVersion bytes_name_version(std::string_view bytes) {
  return {std::string(bytes_text(bytes.substr(sizeof(cl_version)))),
          static_cast<cl_version>(bytes_number(bytes))};
}

std::string number_bytes(std::uint64_t number, std::size_t width) {
  std::string bytes(reinterpret_cast<const char*>(&number), sizeof number);
  bytes.resize(width);
  return bytes;
}

std::string text_bytes(std::string_view text) { return std::string(text) + '\0'; }

std::string name_version_bytes(const NameVersion& item) {
  if (item.name.size() > CL_NAME_VERSION_MAX_NAME_SIZE) {
    fail("\"{}\" is longer than {} bytes", item.name, CL_NAME_VERSION_MAX_NAME_SIZE);
  }
  std::string bytes = number_bytes(item.version, sizeof item.version) + item.name;
  bytes.resize(sizeof(cl_name_version));
  return bytes;
}

std::string version_text(cl_version version) {
  return format("{}.{}.{}", CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version),
                CL_VERSION_PATCH(version));
}

cl_version parse_version(std::string_view text) {
  constexpr std::array<unsigned, 3> widths{CL_VERSION_MAJOR_BITS, CL_VERSION_MINOR_BITS,
                                           CL_VERSION_PATCH_BITS};
  std::vector<std::string> parts = split(trim(text), ".");
  if (parts.size() == 2) parts.emplace_back("0");
  cl_version version = 0;
  for (std::size_t index = 0; index < widths.size(); ++index) {
    const auto part = parts.size() == widths.size() ? parse_unsigned(parts[index]) : std::nullopt;
    if (!part || *part >> widths.at(index) != 0)
      fail("\"{}\" is not a version such as 3.0.0", text);
    version = version << widths.at(index) | static_cast<cl_version>(*part);
  }
  return version;
}

}  // namespace clpersona::persona
