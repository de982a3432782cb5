#pragma once

#include "mockicd/compiler/spirv.hpp"
#include "mockicd/core/context.hpp"
#include "mockicd/program/build.hpp"

namespace clpersona::mockicd {

class Program final : public ContextObject<Kind::program, cl_program> {
 public:
  enum class Origin : std::uint8_t { source, il, binary, built_in, link };

  struct OnDevice {
    Ref<Device> device;
    std::shared_ptr<Build> build = std::make_shared<Build>();
    compiler::Binary given;  ///< to clCreateProgramWithBinary
  };

  Program(Context& owner, Origin initial_origin, const std::vector<Ref<Device>>& program_devices);

  /// The entry of this device, or of its parent device. Null if there is none.
  OnDevice* find(const Device& device);
  /// Rejects a device that is not associated with the program.
  OnDevice& at(cl_device_id handle, const char* name = "device");
  /// The first that is executable; null if there is none.
  const Build* executable() const;
  Device& device() const { return *devices.front().device; }

  const Origin origin;
  std::vector<OnDevice> devices;
  std::string text;                            ///< source or SPIR-V, as it was given
  std::optional<compiler::SpirvModule> spirv;  ///< with its constants as they were last set
  persona::SpecializationConstants constants;
  std::size_t kernel_count = 0;
  bool is_building = false;
  DestructorCallbacks destructor_callbacks;
};

inline bool is_executable(const Build& build) {
  return build.status == CL_BUILD_SUCCESS && build.binary.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

}  // namespace clpersona::mockicd
