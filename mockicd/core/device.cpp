#include "mockicd/core/device.hpp"

#include <algorithm>

#include "mockicd/core/call.hpp"
#include "mockicd/core/consulted.hpp"
#include "mockicd/core/machine.hpp"
#include "persona/model/capabilities.hpp"

namespace clpersona::mockicd {
namespace {

std::string pointer_bytes(const void* pointer) {
  return persona::number_bytes(reinterpret_cast<std::uintptr_t>(pointer), sizeof pointer);
}

std::string with_handles(std::string bytes, persona::Form form, Platform& platform) {
  for (std::size_t at = 0; at + sizeof(void*) <= bytes.size(); at += sizeof(void*)) {
    const std::uint64_t position = persona::bytes_number(bytes.substr(at, sizeof(void*)));
    const void* handle = nullptr;
    if (position != 0 && form == persona::Form::platform) {
      handle = platform.borrowed_handle();
    } else if (position != 0 && position <= platform.devices.size()) {
      handle = platform.devices[position - 1]->borrowed_handle();
    }
    bytes.replace(at, sizeof(void*), pointer_bytes(handle));
  }
  return bytes;
}

std::string pointers_to_strings(const std::string& strings) {
  std::string bytes;
  for (std::size_t at = 0; at < strings.size();
       at += persona::bytes_text(std::string_view(strings).substr(at)).size() + 1) {
    bytes += pointer_bytes(strings.c_str() + at);
  }
  return bytes;
}

}  // namespace

LiveAnswers::LiveAnswers(const persona::Answers& recorded) : recorded_(recorded) {
  for (const auto& [id, answer] : recorded.listed) {
    if (id - first_core_id < core_.size()) core_.at(id - first_core_id) = &answer;
  }
}

const persona::Answer& LiveAnswers::find(cl_uint id) const {
  const auto found = replaced_.find(id);
  return found != replaced_.end() ? found->second : recorded_[id];
}

void LiveAnswers::replace(cl_uint id, std::string bytes) {
  persona::Answer& answer = replaced_[id];
  answer = {.bytes = std::move(bytes), .buffers = recorded_[id].buffers};
  if (id - first_core_id < core_.size()) core_.at(id - first_core_id) = &answer;
}

void LiveAnswers::resolve(persona::Scope scope, Platform& platform) {
  for (const persona::Query& query : persona::queries_of(scope)) {
    const persona::Form form = query.type.form;
    const bool is_handle = form == persona::Form::platform || form == persona::Form::device;
    if ((!is_handle && form != persona::Form::text_pointers) || !recorded_.has(query.id)) continue;
    const std::string& bytes = recorded_[query.id].bytes;
    replace(query.id, is_handle ? with_handles(bytes, form, platform) : pointers_to_strings(bytes));
  }
}

Platform::Platform(Machine& owner, const persona::Platform& recorded)
    : machine(owner), profile(recorded), answers(profile.info) {
  borrowed_handle();
  for (const persona::Device& device : profile.devices) {
    devices.push_back(create<Device>(*this, device));
    devices.back()->borrowed_handle();
  }
  answers.resolve(persona::Scope::platform, *this);
  for (const Ref<Device>& device : devices) device->answers.resolve(persona::Scope::device, *this);
  // Every loader drops a platform that has no suffix, and it asks through the application's slot.
  if (profile.info.text(CL_PLATFORM_ICD_SUFFIX_KHR).empty()) {
    answers.replace(CL_PLATFORM_ICD_SUFFIX_KHR, persona::text_bytes("CLPERSONA"));
  }
}

Device::Device(Platform& owner, const persona::Device& recorded, Device* parent_object)
    : platform(owner),
      profile(recorded),
      parent(parent_object),
      api_version(
          std::max(persona::opencl_version(platform.profile), persona::opencl_version(profile))),
      strict(platform.machine.strict),
      max_allocation(profile.info.number(CL_DEVICE_MAX_MEM_ALLOC_SIZE)),
      global_memory(profile.info.number(CL_DEVICE_GLOBAL_MEM_SIZE)),
      answers(profile.info) {
  if (!profile.info.listed.contains(CL_DEVICE_PLATFORM)) {
    answers.replace(CL_DEVICE_PLATFORM, pointer_bytes(platform.borrowed_handle()));
  }
  if (parent) {
    answers.resolve(persona::Scope::device, platform);
    answers.replace(CL_DEVICE_PARENT_DEVICE, pointer_bytes(parent->borrowed_handle()));
  } else {
    make_permanent();
  }
}

std::uint64_t Device::number(cl_uint id) const {
  const persona::Answer& answer = answers[id];
  return answer.ok() ? persona::bytes_number(answer.bytes) : 0;
}

bool Device::has_extension(std::string_view name) const {
  return persona::has_extension(profile, name);
}

std::optional<cl_version> Device::extension_version(std::string_view name) const {
  for (const auto& each : profile.info.name_versions(CL_DEVICE_EXTENSIONS_WITH_VERSION)) {
    if (each.name == name) return each.version;
  }
  return std::nullopt;
}

bool Device::has_trait(persona::Trait trait, persona::Details details) const {
  note_consulted(trait);
  return conduct().has_trait(trait, Call::situation(details));
}

bool Device::has_lax_trait(persona::Trait trait, persona::Details details) const {
  return strict ? persona::all_traits()[static_cast<std::size_t>(trait)].default_value
                : has_trait(trait, details);
}

std::uint64_t Device::measure(persona::Measure measure, persona::Details details) const {
  note_consulted(measure);
  return strict ? persona::all_measures()[static_cast<std::size_t>(measure)].default_value
                : conduct().measure(measure, Call::situation(details));
}

const persona::Outcome* Device::known_outcome(persona::Rule rule) const {
  note_consulted(rule);
  return conduct().outcome(rule, {});
}

const compiler::Target& Device::target() const {
  if (parent) return parent->target();
  if (!target_) target_ = std::make_unique<compiler::Target>(profile, strict);
  return *target_;
}

const std::string& Device::persona_name() const { return platform.machine.profile.name; }

}  // namespace clpersona::mockicd
