#pragma once

// The Emitter that adds steps to a draft.

#include <map>
#include <unordered_map>

#include "mockicd/engine/core/emitter.hpp"
#include "mockicd/engine/draft.hpp"

namespace clpersona::mockicd::engine {

class DraftWriter final : public Emitter {
 public:
  /// The register that is assigned, and the one that is read.
  using Moves = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

  DraftWriter(const Settings& initial_settings, Kernel& kernel)
      : Emitter(initial_settings), kernel_(kernel) {}

  Value call(std::string_view name, Type result, std::vector<Value> arguments) override;
  Value step(Handler handler, Type result, const std::vector<Value>& operands,
             Step::Data data = {}) override;
  Value pure_step(Handler handler, Type result, const std::vector<Value>& operands,
                  Step::Data data = {}) override;
  AddressForm address_form(const Value& pointer) const override;
  void note_address(const Value& pointer, AddressForm form) override;
  bool is_launch_constant(const Value& value) const override;
  Value constant_bits(Scalar scalar, std::uint64_t bits) override;
  std::optional<std::uint64_t> literal(const Value& value) const override;
  Value read_state(std::string_view name) override;
  void write_state(std::string_view name, const Value& value) override;
  void barrier(const Value& flags) override;
  void gather_sub_group() override;
  Value only_where(const Value& condition, const std::function<Value()>& expand) override;
  void keep(std::shared_ptr<const void> data) override;

  Value expand(const Call& call);
  /// A step that abandons the launch.
  void unmodelled(Unmodelled reason);

  std::uint32_t add_register(Draft::Register::Kind kind, bool is_wide, std::uint64_t value = 0);
  std::uint32_t literal_register(bool is_wide, std::uint64_t bits);
  std::uint32_t add_block(std::array<std::uint32_t, 3> position);
  /// A block that comes right after the current one.
  std::uint32_t add_following_block();
  /// The moves happen all at once. Throws Unmodelled if their widths differ.
  void add_edge(std::uint32_t from, std::uint32_t to, const Moves& moves,
                std::uint64_t selected_by = 0);

  Draft draft;
  std::uint32_t current_block = 0;
  code::Location location;

 private:
  Draft::Operation move(std::uint32_t to, std::uint32_t from);
  std::uint32_t state_register(std::string_view name);
  void continue_in_new_block();

  Kernel& kernel_;
  std::array<std::unordered_map<std::uint64_t, std::uint32_t>, 2> literals_;
  std::map<std::string, std::uint32_t, std::less<>> states_;
  std::unordered_map<std::uint32_t, AddressForm> address_forms_;
  std::uint32_t call_depth_ = 0;
};

}  // namespace clpersona::mockicd::engine
