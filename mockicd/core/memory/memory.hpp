#pragma once

#include <array>
#include <list>
#include <memory>

#include "mockicd/core/call.hpp"
#include "mockicd/core/context.hpp"
#include "mockicd/core/memory/allocation.hpp"
#include "mockicd/core/memory/host_copy_watch.hpp"
#include "mockicd/core/memory/region.hpp"
#include "mockicd/core/memory/storage.hpp"

namespace clpersona::mockicd {

struct ImageShape {
  cl_image_format format{};
  cl_image_desc description{};
  std::size_t element_size = 0;
  /// In elements. An array's images are slices, and a dimension that is not used is 1.
  std::array<std::size_t, 3> size{};
  Layout layout;
  /// What queries say, which may be otherwise.
  Layout reported_layout;
  std::size_t reported_size = 0;
  cl_uint reported_mip_levels = 0;
  /// As in NV12: half as many rows again, of U and V, follow the rows of Y.
  bool has_chroma_plane = false;

  Extent extent() const {
    return {saturating_multiply(size[0], element_size),
            saturating_add(size[1], has_chroma_plane ? size[1] / 2 : 0), size[2]};
  }
};

struct PipeShape {
  cl_uint packet_size = 0;
  cl_uint max_packets = 0;
};

struct Mapping {
  void* pointer = nullptr;
  Layout layout;
  Extent extent;
  cl_map_flags flags = 0;
  /// If the driver maps a copy of the region: its bytes, and how they are laid out.
  std::shared_ptr<Storage> copy;
  Layout copy_layout;

  bool writes() const { return flags != CL_MAP_READ; }
};

/// A buffer, sub-buffer, image or pipe. An access outside its bytes does nothing: some drivers
/// accept such a call, and it must not corrupt the application's heap.
class Memory final : public ContextObject<Kind::memory, cl_mem> {
 public:
  Memory(Context& owner, cl_mem_object_type initial_type, cl_mem_flags initial_flags,
         std::size_t initial_size);

  /// Makes it a view of another's bytes.
  void make_view_of(Memory& parent_object, std::size_t initial_origin);

  /// It will take none of the devices' global memory. This must come before finish_creation().
  void keep_on_host() { allocation_.waive(); }

  /// Takes in the host's data as the flags say, and takes over a deferred error.
  void finish_creation(DeferredErrorSlot& deferred, void* host_data, const Layout& host_layout);

  /// Allocates it on the device before a command uses it. An error that its creation deferred is
  /// thrown, or passed on to the command.
  void prepare_for(Device& device, DeferredErrorSlot& deferred);

  /// The object that owns the bytes, and where this one's start among them.
  Memory& root() { return parent ? parent->root() : *this; }
  std::size_t root_offset() const;
  /// Whether the objects that are created from it may allow more access than it does.
  bool is_unrestricted() const { return (flags & CL_MEM_ACCESS_FLAGS_UNRESTRICTED_INTEL) != 0; }
  StaleMark* stale_mark() override { return &root().stale_mark_; }

  /// Null unless a guess keeps the host's memory apart from the device's copy.
  HostCopyWatch* host_copy_watch() { return root().watch_.get(); }

  /// All of its bytes, up to date, for a kernel. Null if they reach outside its parent's.
  std::byte* bytes();

  void read(const Layout& from, const Extent& extent, void* host, const Layout& to);
  void write(const Layout& to, const Extent& extent, const void* host, const Layout& from);
  void copy(const Layout& to, const Extent& extent, Memory& source, const Layout& from);
  void fill(const Layout& to, const Extent& extent, std::string_view pattern);

  /// The address that a map returns at once. The next two functions are the work of map and unmap.
  void* map_address(const Layout& layout, const Extent& extent);
  /// Memory that belongs to no object, for a map whose region the driver wrongly accepts.
  void* scratch_address(Layout layout, const Extent& extent);
  void copy_to_mapping(const Mapping& mapping);
  void copy_from_mapping(const Mapping& mapping);

  const cl_mem_object_type type;
  const cl_mem_flags flags;
  const std::size_t size;
  Ref<Memory> parent;
  std::size_t origin = 0;
  std::byte* host_pointer = nullptr;  ///< with CL_MEM_USE_HOST_PTR
  void* copied_from = nullptr;        ///< with CL_MEM_COPY_HOST_PTR
  std::unique_ptr<const ImageShape> image;
  PipeShape pipe;
  std::vector<cl_mem_properties> properties;
  std::vector<Mapping> mappings;
  DestructorCallbacks destructor_callbacks;

 private:
  Storage& storage();
  std::optional<Layout> in_root(const Layout& layout, const Extent& extent);
  std::byte* host_copy();
  void watch_host_copy();
  void note_write();
  void write_unwatched(const Layout& to, const Extent& extent, const void* host,
                       const Layout& from);

  std::optional<Storage> storage_;
  /// In a strict run, maps point into this copy, so that data moves only when the specification
  /// says.
  std::unique_ptr<Storage> staging_;
  /// Out-of-range maps that the driver accepts point into these.
  std::list<Storage> scratch_;
  std::unique_ptr<HostCopyWatch> watch_;
  DeviceAllocation allocation_;
  StaleMark stale_mark_;
  std::unique_ptr<DeferredError> deferred_error_;
};

persona::Details host_pointer_details(cl_mem_flags flags);

/// Applies Rule::mem_not_buffer.
Memory& buffer_from_handle(cl_mem handle);

inline std::string argument_name(Memory& memory) {
  return argument_name(memory.handle(), Kind::memory);
}

}  // namespace clpersona::mockicd
