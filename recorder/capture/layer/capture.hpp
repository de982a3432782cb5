#pragma once

// Writes and reads the files that capture_format.hpp describes.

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

/// Runs `work`, and turns any exception into a note, so that none reaches the application.
void contain_errors(const std::function<void()>& work) noexcept;

void capture_note(std::string_view text);
void capture_event(const OrderedJson& event);
std::string identity_of(cl_device_id device);

void capture_program(const std::string& device, const std::string& key,
                     const persona::RecordedProgram& program);

/// The program, if any process of this run has recorded it; otherwise null.
std::shared_ptr<const persona::RecordedProgram> captured_program(const std::string& device,
                                                                 const std::string& key);

void capture_binary(std::string_view bytes, const std::string& key);
/// Empty if the binary did not come from a program of this run.
std::string key_of_binary(std::string_view bytes);

/// Stores the content, and returns its hash.
std::string capture_chunk(std::string_view content);

}  // namespace clpersona::recorder::layer
