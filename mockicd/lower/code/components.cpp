#include "mockicd/lower/code/components.hpp"

#include <bit>

namespace clpersona::mockicd::lower {
namespace {

constexpr unsigned max_components = 16;
/// How many instructions are followed from a load or to a store.
constexpr unsigned max_distance = 64;

unsigned count_of(llvm::Value vector) { return element_count(llvm::TypeOf(vector)); }

/// Whether it is a vector whose components are each one scalar in memory.
bool is_divisible(llvm::Value value) {
  const llvm::Type type = llvm::TypeOf(value);
  if (llvm::GetTypeKind(type) != TypeKind::vector || count_of(value) > max_components) return false;
  const llvm::Type element = element_type(type, 0);
  if (llvm::GetTypeKind(element) != TypeKind::integer) return true;
  const unsigned bits = llvm::GetIntTypeWidth(element);
  return bits >= 8 && bits <= 64 && std::has_single_bit(bits);
}

bool is_plain(llvm::Value access) {
  return llvm::GetVolatile(access) == 0 && llvm::GetOrdering(access) == 0;
}

/// What the last operand of an extractelement or an insertelement selects. 0 if it is not known.
Components selected_by(llvm::Value instruction) {
  llvm::Value index = llvm::GetOperand(instruction, llvm::GetNumOperands(instruction) - 1);
  if (llvm::IsAConstantInt(index) == nullptr || llvm::GetIntTypeWidth(llvm::TypeOf(index)) > 64) {
    return 0;
  }
  const std::uint64_t position = llvm::ConstIntGetZExtValue(index);
  return position < count_of(llvm::GetOperand(instruction, 0)) ? 1U << position : 0;
}

/// Whether the memory that `store` writes still holds what `load` read.
bool is_written_back(llvm::Value load, llvm::Value store) {
  if (!is_plain(load) || llvm::GetOperand(load, 0) != llvm::GetOperand(store, 1)) return false;
  llvm::Value next = load;
  for (unsigned distance = 0; distance < max_distance; ++distance) {
    next = llvm::GetNextInstruction(next);
    if (next == store || next == nullptr) break;
    const Opcode opcode = opcode_of(next);
    if (opcode == Opcode::store || opcode == Opcode::call || opcode == Opcode::fence ||
        opcode == Opcode::atomic_rmw || opcode == Opcode::atomic_cmp_xchg) {
      break;
    }
  }
  return next == store;
}

Components used_components(llvm::Value vector, unsigned distance);

Components used_by(llvm::Value user, llvm::Value vector, unsigned distance) {
  const Opcode opcode = opcode_of(user);
  if (opcode == Opcode::store) return stored_components(user);
  if (opcode == Opcode::extract_element && selected_by(user) != 0) return selected_by(user);
  if (opcode == Opcode::insert_element) {
    return used_components(user, distance + 1) & ~selected_by(user);
  }
  if (opcode != Opcode::shuffle_vector || !is_divisible(user)) return all_components;
  const Components results = used_components(user, distance + 1);
  const unsigned count = count_of(vector);
  Components used = 0;
  for (unsigned position = 0; position < count_of(user); ++position) {
    const int index = llvm::GetMaskValue(user, position);
    if ((results >> position & 1) != 0 && index >= 0 &&
        llvm::GetOperand(user, index / count) == vector) {
      used |= 1U << index % count;
    }
  }
  return used;
}

Components used_components(llvm::Value vector, unsigned distance) {
  const std::vector<llvm::Value> users = users_of(vector);
  // Only the load may have several users, so the search takes linear time.
  if (distance > max_distance || (distance != 0 && users.size() > 1)) return all_components;
  Components used = 0;
  for (llvm::Value user : users) used |= used_by(user, vector, distance);
  return used;
}

}  // namespace

Components loaded_components(llvm::Value load) {
  return is_plain(load) && is_divisible(load) ? used_components(load, 0) : all_components;
}

Components stored_components(llvm::Value store) {
  llvm::Value value = llvm::GetOperand(store, 0);
  if (!is_plain(store) || !is_divisible(value)) return all_components;
  Components changed = 0;
  for (unsigned distance = 0; distance < max_distance && llvm::IsAInstruction(value) != nullptr;
       ++distance, value = llvm::GetOperand(value, 0)) {
    const Opcode opcode = opcode_of(value);
    if (opcode == Opcode::load && changed != 0 && is_written_back(value, store)) return changed;
    if (opcode == Opcode::insert_element && selected_by(value) != 0) {
      changed |= selected_by(value);
    } else if (opcode == Opcode::shuffle_vector &&
               count_of(llvm::GetOperand(value, 0)) == count_of(value)) {
      for (unsigned position = 0; position < count_of(value); ++position) {
        if (llvm::GetMaskValue(value, position) != static_cast<int>(position)) {
          changed |= 1U << position;
        }
      }
    } else {
      break;
    }
  }
  return all_components;
}

}  // namespace clpersona::mockicd::lower
