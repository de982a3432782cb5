#include "persona/exchange/launch_key.hpp"

#include "support/format.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace clpersona::persona {
namespace {

std::string extent_text(const std::size_t* sizes, std::size_t count) {
  std::vector<std::string> words(count, "0");
  for (std::size_t at = 0; sizes != nullptr && at < count; ++at)
    words[at] = std::to_string(sizes[at]);
  return join(words, "x");
}

}  // namespace

std::string LaunchKey::digest() const {
  return to_hex(hash_bytes(join({program, kernel, sizes, join(arguments, "\n"), history}, "\n")));
}

std::string sizes_key_text(cl_uint dimensions, const std::size_t* offset, const std::size_t* global,
                           const std::size_t* group) {
  return format("{} from {} in groups of {}", extent_text(global, dimensions),
                extent_text(offset, dimensions),
                group != nullptr ? extent_text(group, dimensions) : "any size");
}

std::string value_key_text(std::string_view bytes, bool is_vector_of_3) {
  if (is_vector_of_3) bytes.remove_suffix(bytes.size() / 4);
  constexpr std::size_t max_inline_bytes = 16;
  if (bytes.size() <= max_inline_bytes) return "the bytes " + to_hex(bytes);
  return format("{} bytes with hash {}", bytes.size(), to_hex(hash_bytes(bytes)));
}

std::string local_key_text(std::size_t bytes) { return format("{} bytes of local memory", bytes); }

std::string sampler_key_text(cl_bool normalized, cl_addressing_mode addressing,
                             cl_filter_mode filter) {
  return format("sampler {} {:#x} {:#x}", normalized, addressing, filter);
}

std::string image_key_text(cl_image_format image_format, std::span<const std::size_t, 3> size) {
  return format("image {} {:#x} {:#x}", extent_text(size.data(), size.size()),
                image_format.image_channel_order, image_format.image_channel_data_type);
}

std::string pointer_key_text(std::size_t offset) {
  return format("pointer {} into memory", offset);
}

std::string memory_key_text(const MemoryView& view, std::span<const MemoryView> earlier) {
  std::string words =
      format("{} of {} bytes with hash {}", view.shape.empty() ? "buffer" : view.shape,
             view.contents.size(), to_hex(hash_bytes(view.contents)));
  for (std::size_t index = 0; index < earlier.size(); ++index) {
    if (earlier[index].root != view.root) continue;
    const auto distance =
        static_cast<std::ptrdiff_t>(view.root_offset - earlier[index].root_offset);
    return words + format(", {} from argument {}", distance, index);
  }
  return words;
}

std::string launch_difference(const LaunchKey& launch, const LaunchKey& recorded) {
  if (launch.sizes != recorded.sizes) {
    return format("its size is {}, not {}", launch.sizes, recorded.sizes);
  }
  if (launch.arguments.size() != recorded.arguments.size()) {
    return "it accesses different memory through pointers";
  }
  for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
    if (launch.arguments[index] == recorded.arguments[index]) continue;
    return format("argument {} is {}, not {}", index, launch.arguments[index],
                  recorded.arguments[index]);
  }
  return "different launches preceded it, and the program has program-scope variables";
}

}  // namespace clpersona::persona
