#pragma once

// The layer's side of capture_format.hpp.

#include <functional>
#include <memory>
#include <mutex>

#include "persona/model/recorded_program.hpp"
#include "support/json_text.hpp"

namespace clpersona::recorder::layer {

const std::string& capture_folder();
bool captures_results();

/// Guards the layer's own tables. It is never held across a call to the driver.
std::mutex& tables_lock();

/// A failure of ours becomes a note, and never the application's.
void quietly(const std::function<void()>& work) noexcept;

void capture_note(std::string_view text);
void capture_event(const OrderedJson& event);
std::string identity_of(cl_device_id device);

void capture_program(const std::string& device, const std::string& key,
                     const persona::RecordedProgram& program);

/// What any process of this run has captured; null if none has.
std::shared_ptr<const persona::RecordedProgram> captured_program(const std::string& device,
                                                                 const std::string& key);

void capture_binary(std::string_view bytes, const std::string& key);
/// Empty for a binary that no program of this run gave.
std::string key_of_binary(std::string_view bytes);

/// Gives its hash.
std::string capture_chunk(std::string_view content);

}  // namespace clpersona::recorder::layer
