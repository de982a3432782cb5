#pragma once

// Writes and reads the files that capture_format.hpp describes.

#include <functional>
#include <memory>
#include <unordered_map>

#include "persona/model/recorded_program.hpp"
#include "recorder/capture/capture_format.hpp"
#include "support/error.hpp"
#include "support/json_text.hpp"

namespace clpersona::recorder::layer {

const std::string& capture_folder();
bool captures_results();

/// That of the whole run; this process's own if it cannot reach that one.
CaptureTally& capture_tally();

/// Something that should be in the recording is not. Any other Error is about something that no
/// recording can hold.
struct Loss : Error {
  using Error::Error;
};

/// Runs `work`, which the application cannot cancel, and tells `record` of any exception, so that
/// none reaches the application.
void contain_errors(const std::function<void()>& work) noexcept;

/// Runs work that opens files, and turns its failure into a Loss.
void with_files(const std::function<void()>& work);

/// Throws Loss if this process cannot write to the capture.
void check_capture_folder();

void capture_note(std::string_view text);
void capture_event(const OrderedJson& event);
std::string identity_of(cl_device_id device);

/// `unversioned_key` is empty unless it identifies the program as surely as `key` does.
void capture_program(const std::string& device, const std::string& key,
                     const std::string& unversioned_key, const persona::RecordedProgram& program);

struct CapturedProgram : persona::RecordedProgram {
  std::unordered_map<std::string, std::size_t> kernel_positions;  ///< by name
};

/// The program, if any process of this run has recorded it; otherwise null.
std::shared_ptr<const CapturedProgram> captured_program(const std::string& device,
                                                        const std::string& key);

void capture_binary(std::string_view bytes, const std::string& key);
/// Empty if the binary did not come from a program of this run.
std::string key_of_binary(std::string_view bytes);

/// Stores one launch's chunks, and returns their hashes. If they would not fit into a results
/// file, it stores none and throws Loss.
std::vector<std::string> capture_chunks(const std::vector<std::string_view>& contents);

}  // namespace clpersona::recorder::layer
