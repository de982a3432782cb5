#include "mockicd/observe/arguments.hpp"

#include <algorithm>

#include "mockicd/core/memory/region.hpp"
#include "mockicd/core/queue.hpp"
#include "support/text.hpp"

namespace clpersona::mockicd {
namespace {

// The call has not been validated yet, so its counts are believed only this far.
constexpr std::uint64_t max_listed_handles = 16;
constexpr std::uint64_t max_coordinates = 3;

Device* own_device(Object& object, Kind kind) {
  if (kind == Kind::device) return &static_cast<Device&>(object);
  const Queue* queue = kind == Kind::queue   ? &static_cast<Queue&>(object)
                       : kind == Kind::event ? static_cast<Event&>(object).queue.get()
                                             : nullptr;
  return queue != nullptr ? queue->device.get() : nullptr;
}

std::uint64_t volume(std::span<const std::size_t> sizes) {
  std::uint64_t product = 1;
  for (const std::size_t size : sizes) {
    product = saturating_multiply(product, std::max<std::size_t>(size, 1));
  }
  return product;
}

}  // namespace

std::pair<Object*, Kind> identify(const void* handle) {
  for (std::size_t index = 0; handle != nullptr && index < kind_count; ++index) {
    const auto kind = static_cast<Kind>(index);
    if (Object* object = Object::find(handle, kind)) return {object, kind};
  }
  return {};
}

Arguments::Arguments(const ApiCall& api_call) {
  std::string_view names = api_call.argument_names;
  arguments_.reserve(api_call.arguments.size());
  for (const std::uint64_t word : api_call.arguments) {
    const std::size_t end = std::min(names.find(','), names.size());
    const bool is_pointer = (api_call.pointers >> arguments_.size() & 1) != 0;
    arguments_.push_back({trim(names.substr(0, end)), word, is_pointer});
    names.remove_prefix(std::min(end + 1, names.size()));
  }
}

Argument Arguments::operator[](std::string_view name) const {
  const auto found = std::ranges::find(arguments_, name, &Argument::name);
  return found != arguments_.end() ? *found : Argument();
}

std::optional<std::span<void* const>> Arguments::handle_list(const Argument& argument) const {
  const bool is_list = argument.name.ends_with("_list") || argument.name == "devices" ||
                       argument.name == "mem_objects" || argument.name == "input_programs";
  if (!is_list || argument.word == 0 || &argument == arguments_.data()) return std::nullopt;
  const Argument& count = *(&argument - 1);
  // With num_entries, the list is the driver's to fill.
  if (count.is_pointer || count.name == "num_entries") return std::nullopt;
  return std::span(argument.as<void*>(), std::min(count.word, max_listed_handles));
}

std::optional<std::span<const std::size_t>> Arguments::coordinates(const Argument& argument) const {
  if (!argument.is_pointer || argument.word == 0) return std::nullopt;
  if (argument.name == "region" || argument.name.ends_with("origin")) {
    return std::span(argument.as<std::size_t>(), max_coordinates);
  }
  if (!argument.name.starts_with("global_work") && !argument.name.starts_with("local_work")) {
    return std::nullopt;
  }
  return std::span(argument.as<std::size_t>(), std::min((*this)["work_dim"].word, max_coordinates));
}

std::vector<Device*> Arguments::devices() const {
  std::vector<Device*> found;
  const Context* context = nullptr;
  const auto visit = [&](const void* handle) {
    const auto [object, kind] = identify(handle);
    if (object == nullptr) return;
    if (Device* device = own_device(*object, kind)) found.push_back(&device->root());
    if (context == nullptr) context = object->owning_context();
  };
  for (const Argument& argument : arguments_) {
    if (!found.empty()) return found;
    if (const auto handles = handle_list(argument)) {
      std::ranges::for_each(*handles, visit);
    } else if (argument.is_pointer) {
      visit(argument.as<void>());
    }
  }
  if (!found.empty() || context == nullptr) return found;
  for (const Ref<Device>& device : context->devices) found.push_back(&device->root());
  return found;
}

std::string_view Arguments::kernel_name() const {
  if (const char* name = (*this)["kernel_name"].as<char>()) return name;
  for (const Argument& argument : arguments_) {
    if (const Object* kernel = Object::find(argument.as<void>(), Kind::kernel)) {
      return kernel->name();
    }
  }
  return {};
}

std::optional<std::uint64_t> Arguments::size() const {
  for (const Argument& argument : arguments_) {
    if (argument.name == "size" || argument.name == "arg_size") return argument.word;
    if (argument.word == 0) continue;
    if (argument.name == "region" || argument.name == "global_work_size") {
      return volume(*coordinates(argument));
    }
    if (argument.name == "image_width") {
      return volume(std::array<std::size_t, 3>{argument.word, (*this)["image_height"].word,
                                               (*this)["image_depth"].word});
    }
    if (argument.name == "image_desc") {
      const cl_image_desc& image = *argument.as<cl_image_desc>();
      return volume(std::array{image.image_width, image.image_height, image.image_depth,
                               image.image_array_size});
    }
  }
  return std::nullopt;
}

}  // namespace clpersona::mockicd
