#include "mockicd/observe/arguments.hpp"

#include <algorithm>

#include "mockicd/core/hooks.hpp"
#include "mockicd/core/memory/region.hpp"
#include "mockicd/core/queue.hpp"
#include "persona/spec/symbols.hpp"

namespace clpersona::mockicd {
namespace {

// The call has not been validated yet, so its counts are trusted only up to these limits.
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

/// Empty for an argument that is not a query.
std::string query_name_of(const Argument& argument) {
  const auto id = static_cast<cl_uint>(argument.word);
  for (const auto& [meaning, scope] : query_scopes) {
    if (argument.meaning == meaning) return persona::query_name(scope, id);
  }
  if (argument.meaning != Meaning::object_query) return {};
  return persona::symbol_name(persona::Symbols::object_query, id);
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
  arguments_.reserve(api_call.function.parameters.size());
  for (const ApiParameter& parameter : api_call.function.parameters) {
    arguments_.push_back({parameter, api_call.arguments[arguments_.size()]});
  }
}

Argument Arguments::operator[](Meaning meaning) const {
  const auto found = std::ranges::find(arguments_, meaning, &Argument::meaning);
  return found != arguments_.end() ? *found : Argument();
}

std::optional<std::span<void* const>> Arguments::handle_list(const Argument& argument) const {
  if (argument.meaning != Meaning::handle_list || argument.word == 0) return std::nullopt;
  const Argument& count = arguments_.at(&argument - arguments_.data() - 1);
  return std::span(argument.as<void*>(), std::min(count.word, max_listed_handles));
}

std::optional<std::span<const std::size_t>> Arguments::coordinates(const Argument& argument) const {
  if (argument.word == 0) return std::nullopt;
  if (argument.meaning == Meaning::origin || argument.meaning == Meaning::region) {
    return std::span(argument.as<std::size_t>(), max_coordinates);
  }
  if (argument.meaning == Meaning::work_sizes || argument.meaning == Meaning::global_size) {
    return std::span(argument.as<std::size_t>(),
                     std::min((*this)[Meaning::work_dim].word, max_coordinates));
  }
  return std::nullopt;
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
    } else if (is_pointer(argument.meaning)) {
      visit(argument.as<void>());
    }
  }
  if (!found.empty() || context == nullptr) return found;
  for (const Ref<Device>& device : context->devices) found.push_back(&device->root());
  return found;
}

std::string_view Arguments::kernel_name() const {
  if (const char* name = (*this)[Meaning::kernel_name].as<char>()) return name;
  for (const Argument& argument : arguments_) {
    if (const Object* kernel = Object::find(argument.as<void>(), Kind::kernel)) {
      return kernel->name();
    }
  }
  return {};
}

std::optional<std::uint64_t> Arguments::size() const {
  for (const Argument& argument : arguments_) {
    if (argument.meaning == Meaning::byte_count) return argument.word;
    if (argument.word == 0) continue;
    if (argument.meaning == Meaning::region || argument.meaning == Meaning::global_size) {
      return volume(*coordinates(argument));
    }
    if (argument.meaning == Meaning::image_extent) {
      std::vector<std::size_t> extents;
      for (const Argument& each : arguments_) {
        if (each.meaning == Meaning::image_extent) extents.push_back(each.word);
      }
      return volume(extents);
    }
    if (argument.meaning == Meaning::image_desc) {
      const cl_image_desc& image = *argument.as<cl_image_desc>();
      return volume(std::array{image.image_width, image.image_height, image.image_depth,
                               image.image_array_size});
    }
  }
  return std::nullopt;
}

std::optional<std::uint64_t> size_of_call(const ApiCall& api_call) {
  return Arguments(api_call).size();
}

std::string subject_of_call(const ApiCall& api_call) {
  const Arguments arguments(api_call);
  for (const Argument& argument : arguments.all()) {
    if (std::string name = query_name_of(argument); !name.empty()) return name;
  }
  return std::string(arguments.kernel_name());
}

}  // namespace clpersona::mockicd
